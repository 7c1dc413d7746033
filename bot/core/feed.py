"""A member's Letterboxd diary, as its public feed gives it."""

from typing import NamedTuple

FEED_LENGTH = 50  # entries
ARRIVALS = "your Letterboxd diary"  # stored as the source of an import that came by itself


class FeedEntry(NamedTuple):
    """One viewing. It is also stored as a JSON array, so its fields keep their order."""

    guid: str
    title: str
    year: int | None
    tmdb_id: int | None
    stars: float | None
    dated: int | None  # when it was watched, and never later than it was logged
    old_stars: float | None = None  # if it has been edited since it was last read


class Feed(NamedTuple):
    username: str
    entries: list[FeedEntry]  # oldest first
