"""The records that an import keeps of each rating and night, so that it can be undone."""

from enum import Enum, auto
from typing import NamedTuple

from bot.core.rating import Rating, RatingSource


class ImportOutcome(Enum):
    """What an imported score does to the member's existing rating."""

    NEW = auto()
    CHANGES = auto()
    ADDS_REVIEW = auto()
    SAME = auto()
    THEIR_OWN = auto()  # a club's table never changes what a member gave themselves
    OLDER = auto()
    NOT_SHOWN_NEWER = auto()


class ImportedRating(NamedTuple):
    """A file's score of one film, and the rating that the member had before it."""

    offered: Rating  # dated as the file has it
    earlier: Rating | None
    replaces: bool  # whether the member chose the file's scores
    made_at: int = 0
    import_id: int = 0

    @property
    def outcome(self) -> ImportOutcome:
        """Decide what the score does. It replaces another only if dated later, or if the member says so."""
        new, old = self.offered, self.earlier
        if old is None:
            return ImportOutcome.NEW
        is_their_own = new.source == RatingSource.CLUB_TABLE and old.source != RatingSource.CLUB_TABLE
        if old.stars == new.stars:
            return (
                ImportOutcome.ADDS_REVIEW if new.review and not old.review and not is_their_own else ImportOutcome.SAME
            )
        if is_their_own:
            return ImportOutcome.THEIR_OWN
        if new.rated_at and old.rated_at and new.rated_at != old.rated_at:
            return ImportOutcome.CHANGES if new.rated_at > old.rated_at else ImportOutcome.OLDER
        return ImportOutcome.CHANGES if self.replaces else ImportOutcome.NOT_SHOWN_NEWER

    @property
    def result(self) -> Rating:
        """The rating after this row."""
        new, old = self.offered, self.earlier
        if new.rated_at and new.rated_at > self.made_at:
            new = new._replace(rated_at=self.made_at)
        if old is None:
            return new
        match self.outcome:
            case ImportOutcome.CHANGES:
                return new._replace(review=new.review or old.review)
            case ImportOutcome.ADDS_REVIEW:
                return old._replace(review=new.review)
        return old


class ImportedNight(NamedTuple):
    """A night that was imported from a club's log, for comparing with a later log."""

    id: int
    film_id: int
    starts_at: int
    scores: dict[str, float]  # by name in the table, in lower case
    absent: list[str]  # the names that a correction has taken off it
