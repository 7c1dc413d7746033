"""What a file's score does to the rating that it meets, and what is left when an import is taken out of history.

An import and its undoing use the same rule, so undoing one gives what the other steps alone would have.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.core.rating import Rating, Source


class Verdict(Enum):
    NEW = auto()
    CHANGES = auto()
    ADDS_REVIEW = auto()
    SAME = auto()
    THEIR_OWN = auto()  # a club's table never changes what a member gave themselves
    OLDER = auto()
    NOT_SHOWN_NEWER = auto()


class ImportedRating(NamedTuple):
    """A file's score of one film, and the rating that it met."""

    offered: Rating  # dated as the file has it
    earlier: Rating | None
    replaces: bool  # whether the member chose the file's scores
    made_at: int = 0
    import_id: int = 0

    @property
    def verdict(self) -> Verdict:
        """A score replaces another only if both have dates that show it to be newer, or the member says so."""
        new, old = self.offered, self.earlier
        if old is None:
            return Verdict.NEW
        is_their_own = new.source == Source.TABLE and old.source != Source.TABLE
        if old.stars == new.stars:
            return Verdict.ADDS_REVIEW if new.review and not old.review and not is_their_own else Verdict.SAME
        if is_their_own:
            return Verdict.THEIR_OWN
        if new.rated_at and old.rated_at and new.rated_at != old.rated_at:
            return Verdict.CHANGES if new.rated_at > old.rated_at else Verdict.OLDER
        return Verdict.CHANGES if self.replaces else Verdict.NOT_SHOWN_NEWER

    @property
    def result(self) -> Rating:
        """The rating after this row."""
        new, old = self.offered, self.earlier
        if new.rated_at and new.rated_at > self.made_at:
            new = new._replace(rated_at=self.made_at)
        if old is None:
            return new
        match self.verdict:
            case Verdict.CHANGES:
                return new._replace(review=new.review or old.review)
            case Verdict.ADDS_REVIEW:
                return old._replace(review=new.review)
        return old


class ImportedNight(NamedTuple):
    """A night that a club's log recorded, as a later log meets it."""

    id: int
    film_id: int
    starts_at: int
    scores: dict[str, float]  # by name in the table, in lower case
    absent: list[str]  # the names that a correction has taken off it


class Replay(NamedTuple):
    rating: Rating | None
    rows: list[ImportedRating]  # each with the rating that it meets now
    was_changed_by_hand: bool


def replay(start: Rating | None, was: Rating | None, rows: Sequence[ImportedRating], current: Rating | None) -> Replay:
    """Work out today's rating of a film if it had been `start` where it `was` another, before these rows.

    Where a row met something else than the row before had left, its member changed the rating in between. That stands.
    """
    rating = start
    replayed = []
    was_changed = False
    for row in rows:
        was_changed |= not _is_same(was, row.earlier)
        replayed.append(row._replace(earlier=_with_changes(rating, was, row.earlier)))
        rating = replayed[-1].result
        was = row.result
    was_changed |= not _is_same(was, current)
    return Replay(_with_changes(rating, was, current), replayed, was_changed)


def _with_changes(rating: Rating | None, before: Rating | None, after: Rating | None) -> Rating | None:
    """Do to a rating what its member did between `before` and `after`."""
    if _is_same(before, after):
        return rating
    if before and after and before.review == after.review:  # they gave new stars, and the review only stayed
        return after._replace(review=rating.review if rating else None)
    return after


def _is_same(one: Rating | None, other: Rating | None) -> bool:
    if one is None or other is None:
        return one is other
    return one._replace(source_value=other.source_value) == other
