"""An item-to-item model of who watches what: each popular film's chance, given the films that someone rated.

In shapes, `top` is at most `TOP_FILMS` of the most-rated films.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.linalg

from recommender.arrays import F32, Floats, IdIndex, Ints, Sparse, best_first, chunks, ones, row_counts

TOP_FILMS = 2000
SMOOTHING = 0.02  # added to both chances, so that noise about a rare film is no great lift
TYPICAL_HISTORY = 10  # ratings; histories are thinned to about this many
MAX_SHOWN = 0.9  # of a history, so that even a short one leaves something to predict
PENALTY = 10.0


@dataclass(frozen=True, eq=False)
class CoWatching:
    """A ridge regression from a thinned history to the rest of it, averaged exactly over all thinnings.

    It is EASE (Steck, 2019), trained for short histories. Films are in order, most rated first.
    """

    columns: Ints  # (top,): each film's column in the reference ratings
    weights: Floats  # (top, top): what having rated the row's film adds to the chance of the column's
    intercept: Floats  # (top,)
    shares: Floats  # (top,): of people who rated each film

    @classmethod
    def fit(cls, ratings: Sparse, counts: Ints) -> Self:
        """Learn from who rated what, (people, films), given each film's number of ratings, (films,)."""
        columns = best_first(counts)[:TOP_FILMS]
        person_count = ratings.shape[0]
        sums = _ThinnedSums(ratings, columns)
        weights, intercept = sums.solve()

        shares = (counts[columns] / person_count).astype(F32)
        return cls(columns, weights, intercept, shares)

    @cached_property
    def positions(self) -> IdIndex:
        """Finds each reference column's position in `columns`."""
        return IdIndex(self.columns)

    def lifts(self, rated_columns: Ints) -> Floats:
        """Return the log of how much likelier than anyone someone is to watch each of `columns`. Shape (top,).

        They rated these reference columns. A long history is scaled down to the length that was trained for.
        """
        positions = self.positions(rated_columns)
        positions = positions[positions >= 0]
        scale = (TYPICAL_HISTORY / max(len(rated_columns), 1)) ** 0.5
        chances = self.intercept + scale * self.weights[positions].sum(axis=0)
        lifts = np.log((chances.clip(min=0) + SMOOTHING) / (self.shares + SMOOTHING))
        return lifts * F32(len(positions) / (len(positions) + 1))  # a film or two say little


class _ThinnedSums:
    """Expected sums over people, when each rating is shown to the regression with chance p and otherwise hidden."""

    def __init__(self, ratings: Sparse, columns: Ints) -> None:
        """Sum over `ratings`, (people, films), for the films in `columns`, (top,)."""
        top = len(columns)
        self.person_count = ratings.shape[0]
        self.shown = np.zeros(top, F32)  # Σ p x, where x is 1 for each film that the person rated
        self.hidden = np.zeros(top, F32)  # Σ (1 − p) x
        self.both_shown = np.zeros((top, top), F32)  # Σ p² x xᵀ
        self.shown_and_hidden = np.zeros((top, top), F32)  # Σ p (1 − p) x xᵀ

        show_chances = np.minimum(TYPICAL_HISTORY / row_counts(ratings), MAX_SHOWN).astype(F32)
        for rows in chunks(self.person_count, 2048):
            x = ones(ratings[rows])[:, columns].toarray()  # (rows, top)
            p = show_chances[rows]  # (rows,)
            self.shown += p @ x
            self.hidden += (1 - p) @ x
            self.both_shown += _gram(x * p[:, None])
            self.shown_and_hidden += _gram(x * np.sqrt(p * (1 - p))[:, None])

    def solve(self) -> tuple[Floats, Floats]:
        """Regress hidden on shown, for the weights, (top, top), and the intercept, (top,).

        Call it once: to save memory, it overwrites `both_shown` and `shown_and_hidden`.
        """
        gram = self.both_shown
        cross = self.shown_and_hidden
        # A film paired with itself is shown with chance p, not p², and is never both shown and hidden.
        np.fill_diagonal(gram, self.shown + PENALTY)
        np.fill_diagonal(cross, 0)
        # Centring leaves the intercept free of the penalty.
        gram -= np.outer(self.shown, self.shown / self.person_count)
        cross -= np.outer(self.shown, self.hidden / self.person_count)

        factor = scipy.linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
        weights = np.ascontiguousarray(scipy.linalg.cho_solve(factor, cross, overwrite_b=True, check_finite=False))
        intercept = (self.hidden - self.shown @ weights) / self.person_count
        return weights, intercept


def _gram(matrix: Floats) -> Floats:
    """Compute AᵀA: from (rows, columns) to (columns, columns)."""
    return matrix.T @ matrix
