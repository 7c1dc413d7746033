"""Re-ranks a list so that it covers a person's kinds of film in about their proportions (calibration).

The further the list falls behind the share of one of their kinds, the more that kind's films gain. A taste with no
distinctive kinds keeps its order, but for a small cost on repeating a director.
"""

from collections.abc import Callable, Iterator

import numpy as np

from recommender.arrays import F32, Floats
from recommender.shelf import Shelf
from recommender.taste import fact_overlap
from recommender.taste.habits import Habits

PER_SLOT_OWED = 2.0  # on the score
SAME_DIRECTOR = 0.6  # off the score, for each earlier film that shares one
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
    owed = np.zeros(len(shares), F32)  # slots of the list, to each kind
    adjustments = np.zeros(len(films), F32)
    left = np.arange(len(films))
    while len(left):
        owed += shares
        gains = PER_SLOT_OWED * owed.clip(min=0) @ is_of_kind
        best = left[np.argsort(-(scores + gains + adjustments)[left], kind="stable")[:LOOK_AHEAD]].tolist()
        position = next(filter(may_come_next, best), best[0])
        yield position

        left = left[left != position]
        owed -= is_of_kind[:, position]
        shared = fact_overlap.FactOverlap(films.rows(slice(position, position + 1)), films)
        adjustments = DECAY * adjustments - SAME_DIRECTOR * shared.director[0]
        if same_kind:
            adjustments -= same_kind * shared.likeness()[0]
