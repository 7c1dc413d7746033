"""The chance that someone would watch each of the most-rated films, from which others they have rated."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.linalg

from recommender.arrays import F32, Floats, Ints, Lookup, Sparse, best_first, chunks, ones, row_counts

FILMS, QUIZ_FILMS = 2000, 1000
TYPICAL_HISTORY = 10
PENALTY = 10.0


@dataclass(frozen=True, eq=False)
class Watch:
    """A ridge regression from a thinned history to the rest of it, averaged exactly over all thinnings.

    It is EASE (Steck, 2019), trained for short histories. Films are in order, most rated first.
    """

    columns: Ints
    weights: Floats  # (films, films)
    intercept: Floats
    shares: Floats  # of people who rated each film
    covariance: Floats  # of having rated each pair of the first QUIZ_FILMS

    @classmethod
    def fit(cls, ratings: Sparse, counts: Ints) -> Self:
        columns, people = best_first(counts)[:FILMS], ratings.shape[0]
        size, asked = len(columns), min(len(columns), QUIZ_FILMS)
        kept = np.minimum(TYPICAL_HISTORY / row_counts(ratings), 0.9).astype(F32)  # each rating's chance
        gram, cross, both = np.zeros((size, size), F32), np.zeros((size, size), F32), np.zeros((asked, asked), F32)
        shown, rest = np.zeros(size, F32), np.zeros(size, F32)
        for rows in chunks(people, 4096):
            x, p = ones(ratings[rows])[:, columns].toarray(), kept[rows]
            for total, scaled in (
                (gram, x * p[:, None]),
                (cross, x * np.sqrt(p * (1 - p))[:, None]),
                (both, x[:, :asked]),
            ):
                total += scaled.T @ scaled
            shown += p @ x
            rest += (1 - p) @ x
        np.fill_diagonal(gram, shown + PENALTY)
        np.fill_diagonal(cross, 0)
        gram -= np.outer(shown, shown / people)
        cross -= np.outer(shown, rest / people)
        factor = scipy.linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
        weights = np.ascontiguousarray(scipy.linalg.cho_solve(factor, cross, overwrite_b=True, check_finite=False))
        shares = (counts[columns] / people).astype(F32)
        covariance = both / people - np.outer(shares[:asked], shares[:asked])
        return cls(columns, weights, (rest - shown @ weights) / people, shares, covariance)

    @cached_property
    def places(self) -> Lookup:
        return Lookup(self.columns)

    def chances(self, rated_columns: Ints) -> Floats:
        """For each of `columns`. A long history is scaled down to the length that was trained for."""
        scale = (TYPICAL_HISTORY / max(len(rated_columns), 1)) ** 0.5
        places = self.places(rated_columns)
        return self.intercept + scale * self.weights[places[places >= 0]].sum(axis=0)
