"""Ratings, reviews and marks: what a person has said about a film."""

from enum import StrEnum, auto
from typing import NamedTuple

from bot.core.errors import UserError

LONGEST_REVIEW = 200  # characters


class RatingSource(StrEnum):
    """Where a rating came from. The values are stored, so none may change."""

    COMMAND = "discord"
    QUIZ = "quiz"
    NIGHT = "night"
    LETTERBOXD = "Letterboxd"
    IMDB = "IMDb"
    TRAKT = "Trakt"
    MOVIELENS = "MovieLens"
    TMDB = "TMDB"
    SIMKL = "Simkl"
    OWN_EXPORT = "Movie Night"
    OWN_SHEET = "a sheet"
    CLUB_TABLE = "table"


class Rating(NamedTuple):
    """It is also stored as a JSON array, so its fields keep their order."""

    film_id: int
    stars: float
    rated_at: int | None  # None if its file gave no usable date
    source: str = RatingSource.COMMAND
    source_value: str | None = None  # as its file had it, such as 9/10
    review: str | None = None

    @property
    def is_imported(self) -> bool:
        return self.source not in (RatingSource.COMMAND, RatingSource.QUIZ, RatingSource.NIGHT)


class Rater(NamedTuple):
    """Someone's rating of a film, as others see it."""

    name: str
    stars: float
    review: str | None


def checked_review(typed: str | None) -> str | None:
    """Make one line of a typed review. An empty one is None."""
    line = " ".join((typed or "").split())
    if len(line) > LONGEST_REVIEW:
        raise UserError(f"A review is one line, of {LONGEST_REVIEW} characters at most. Shorten it and try again.")
    return line or None


class Mark(StrEnum):
    """Something said about a film other than a rating."""

    SEEN = auto()
    DISMISSED = auto()
    WATCHLIST = auto()
    UNSEEN = auto()  # "Haven't seen" in the quiz, or a blank on the "Seen any?" form
