"""Works out a rating as if one import had never happened, for Undo import.

An import and its undoing use the same rule, so undoing one gives what the other steps alone would have.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.imported import ImportedRating
from bot.core.rating import Rating


class Replay(NamedTuple):
    rating: Rating | None
    rows: list[ImportedRating]  # each with the rating that it meets now
    was_changed_by_hand: bool


def replay(start: Rating | None, was: Rating | None, rows: Sequence[ImportedRating], current: Rating | None) -> Replay:
    """Recompute a film's rating by applying `rows` to `start`, in place of `was`, which they really followed.

    A row whose earlier rating isn't what the row before left shows a change by the member, and that change stands.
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
    """Apply to a rating the change that its member made between `before` and `after`."""
    if _is_same(before, after):
        return rating
    if before and after and before.review == after.review:  # they gave new stars, and the review only stayed
        return after._replace(review=rating.review if rating else None)
    return after


def _is_same(one: Rating | None, other: Rating | None) -> bool:
    if one is None or other is None:
        return one is other
    return one._replace(source_value=other.source_value) == other
