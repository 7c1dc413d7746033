"""Re-ranks a list so that it covers a person's kinds of film in about their proportions (calibration).

The further the list falls behind the share of one of their kinds, the more that kind's films gain. A taste with no
distinctive kinds keeps its order, but for a small cost on repeating a director.
"""

from collections.abc import Callable, Iterator

import numpy as np

from recommender.arrays import F32, Floats
from recommender.shelf import Shelf
from recommender.taste.fact_overlap import FactOverlap
from recommender.taste.habits import Habits
from recommender.vocabulary import DIRECTORS, NO_TRAIT

PER_SLOT_OWED = 2.0  # on the score
SAME_DIRECTOR = 0.6  # off the score, for each earlier film whose first-named director it has
DECAY = 0.9  # each film of the list counts this much less for every one after it
LOOK_AHEAD = 30


def diversified(
    habits: Habits, films: Shelf, scores: Floats, may_come_next: Callable[[int], bool], same_kind: float = 0
) -> Iterator[int]:
    """Yield every film's position, in the new order.

    A film for which `may_come_next` is false waits, unless none of the next few may come either.
    `same_kind` comes off a film's score as far as it is like an earlier one.
    """
    is_of_kind, shares = habits.kinds(films)
    gains = is_of_kind * F32(PER_SLOT_OWED)  # (kinds, films)
    owed = np.zeros(len(shares), F32)  # slots of the list, to each kind
    adjustments = np.zeros(len(films), F32)
    directors, co_directors = films.traits[:, DIRECTORS].T
    scores = scores.astype(F32)  # with minus infinity for those that have had their place
    for left in range(len(films), 0, -1):
        owed += shares
        totals = scores + adjustments + np.maximum(owed, 0) @ gains
        position = _best_allowed(totals, min(left, LOOK_AHEAD), may_come_next)
        yield position

        scores[position] = -np.inf
        owed -= is_of_kind[:, position]
        adjustments *= DECAY
        director = directors[position]
        if director != NO_TRAIT:
            adjustments[(directors == director) | (co_directors == director)] -= SAME_DIRECTOR
        if same_kind:
            adjustments -= same_kind * FactOverlap(films.rows(slice(position, position + 1)), films).likeness()[0]


def _best_allowed(totals: Floats, tries: int, may_come_next: Callable[[int], bool]) -> int:
    """Find the best of the top few that may come next, or else the best of all. `totals` is used up."""
    best = position = int(totals.argmax())
    for _ in range(tries):
        if may_come_next(position):
            return position
        totals[position] = -np.inf
        position = int(totals.argmax())
    return best
