"""The films that a person or a group took to or didn't, each weighed by how much it says of what they want.

A group's are held one member after another in flat arrays, so that all members are worked on at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recommender.arrays import F32, Floats, Ids, Ints, divide, run_numbers
from recommender.ratings import History
from recommender.shelf import FilmPredicate, Shelf, StackedShelf

# How much each kind of evidence says that they want more like it. A rating of 4.5 counts about 1.
WANTED_WEIGHT = 0.8
SEEN_MARK_WEIGHT = 0.4
DISMISSED_WEIGHT = -0.5
USUAL_STARS = 3.5
MOST_STRONGEST = 150  # films of each sign
MAX_WEIGHT_IN_A_GROUP = 5.0  # the evidence that one person can bring, which a handful of liked films reaches


@dataclass(frozen=True)
class ImplicitFeedback:
    """What someone has said about films other than by rating them."""

    wanted: Ids = ()
    seen: Ids = ()
    dismissed: Ids = ()
    kinds: Sequence[FilmPredicate] = ()  # of film that they said they like
    ticked: Ids = ()  # those of `seen` that they named only because they were asked
    unseen: Ids = ()  # the films that they were asked about and hadn't seen


NO_FEEDBACK = ImplicitFeedback()
People = Sequence[tuple[History, ImplicitFeedback]]


class WeightedFilms(NamedTuple):
    films: Shelf
    weights: Floats  # (films,)


class Likes:
    """Every film that some people have rated or marked, with a weight that is negative if they didn't take to it."""

    def __init__(self, shelf: Shelf | StackedShelf, people: People) -> None:
        self._people_count = len(people)
        histories = [history for history, _ in people]
        marks = [_weighted_marks(history, feedback) for history, feedback in people]
        raters = run_numbers(histories)
        self.rated = np.concatenate([history.films for history in histories])
        marked = np.array([film for theirs in marks for film in theirs], np.int64)
        self.films = shelf.only(np.concatenate([self.rated, marked]))
        self._owners = np.concatenate([raters, run_numbers(marks)])

        rating_weights = _rating_weights(np.concatenate([history.stars for history in histories]), raters)
        mark_weights = [weight for theirs in marks for weight in theirs.values()]
        self.weights = np.concatenate([rating_weights, mark_weights], dtype=F32)
        if len(people) > 1:  # so that a long history doesn't outweigh the rest of the group
            totals = np.bincount(self._owners, abs(self.weights))[self._owners]
            self.weights *= MAX_WEIGHT_IN_A_GROUP / np.maximum(totals, MAX_WEIGHT_IN_A_GROUP)

    @cached_property
    def liked(self) -> WeightedFilms:
        return self._strongest(self.weights)

    @cached_property
    def disliked(self) -> WeightedFilms:
        """The films that they took to least, with positive weights."""
        return self._strongest(-self.weights)

    def _strongest(self, weights: Floats) -> WeightedFilms:
        """Keep each person's films of greatest positive weight, and let those carry the weight of their others."""
        shuffled = self.films.films * 2654435761 % 2**32  # breaks ties evenly, whatever order the catalog is in
        order = np.lexsort((shuffled, -weights, self._owners))
        order = order[weights[order] > 0]
        owners = self._owners[order]
        weights = weights[order]

        ranks = np.arange(len(order)) - owners.searchsorted(owners)  # within each person's films
        is_kept = ranks < max(MOST_STRONGEST // self._people_count, 3)
        scales = divide(np.bincount(owners, weights).astype(F32), np.bincount(owners, weights * is_kept))
        return WeightedFilms(self.films.rows(order[is_kept]), (weights * scales[owners])[is_kept])


def _rating_weights(stars: Floats, raters: Ints) -> Floats:
    """Weigh ratings against their rater's usual stars. All arrays are (ratings,)."""
    usual = (np.bincount(raters, stars) + 5 * USUAL_STARS) / (np.bincount(raters) + 5)
    neutral = np.minimum(usual, USUAL_STARS) - 0.75  # even a middling rating is of a film that they chose to watch
    weights = ((stars - neutral[raters]) / 1.75).clip(-1, 1.3)
    return weights * abs(weights) ** 0.5


def _weighted_marks(history: History, feedback: ImplicitFeedback) -> dict[int, float]:
    """Weigh the films that someone has marked and not rated."""
    weights = dict.fromkeys(feedback.seen, SEEN_MARK_WEIGHT)
    weights |= dict.fromkeys(feedback.wanted, WANTED_WEIGHT)
    weights |= dict.fromkeys(feedback.dismissed, DISMISSED_WEIGHT)
    rated = set(history.films.tolist()) if weights else ()
    return {int(film): weight for film, weight in weights.items() if film not in rated}
