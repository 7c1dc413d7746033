"""A member's Letterboxd diary, as its public feed gives it."""

from typing import NamedTuple

FEED_LENGTH = 50  # entries


class FeedEntry(NamedTuple):
    """One viewing. It is also stored as a JSON array, so its fields keep their order."""

    guid: str
    title: str
    year: int | None
    tmdb_id: int | None
    stars: float | None
    dated: int | None  # when it was watched, and never later than it was logged


class Feed(NamedTuple):
    username: str
    entries: list[FeedEntry]  # oldest first
