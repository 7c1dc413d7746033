"""Nearest neighbours: what the people who rate most like you gave the film.

The distance between two people sums, over every film but the one being predicted, |a − b| where
both rated it, |a − 3| where one did and 0 where neither did. Euclidean distance is the root of the
same terms' summed squares. Only people who rated the film are neighbours; ties go to the earlier row.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Ints, gather, row_counts, with_values
from recommender.ratings import History, Ratings

Distance = Literal["manhattan", "euclidean"]
NEUTRAL = 3.0


class Neighbor(NamedTuple):
    person: int
    distance: float
    stars: float


class Neighbors:
    """The mean of the `k` nearest people's ratings; if `weighted`, by 1 / (1 + distance)."""

    def __init__(self, ratings: Ratings, k: int = 1, weighted: bool = False, distance: Distance = "manhattan") -> None:
        if k < 1:
            raise ValueError("k must be at least 1")
        self.ratings, self.k, self.weighted = ratings, k, weighted
        self._power = {"manhattan": 1, "euclidean": 2}[distance]
        self._by_film = ratings.matrix.T.tocsr().astype(float)

    def estimate(self, history: History, films: Ids, person: int | None = None) -> Floats:
        """`person` is whose history this is, so that they are not their own neighbour."""
        columns = self.ratings.columns(films)
        known = np.flatnonzero(columns >= 0)
        total, weight = np.zeros(len(columns)), np.zeros(len(columns))
        for places, _, distances, stars in self._nearest(history, columns[known], person):
            weights = 1 / (1 + distances) if self.weighted else 1.0
            total[known[places]] += weights * stars
            weight[known[places]] += weights
        return total / np.where(weight > 0, weight, np.nan)

    def explain(self, history: History, film: int, person: int | None = None) -> list[Neighbor]:
        """The neighbours behind one estimate, nearest first."""
        columns = self.ratings.columns([film])
        return [
            Neighbor(int(self.ratings.people[rows[0]]), float(distances[0]), float(stars[0]))
            for _, rows, distances, stars in self._nearest(history, columns[columns >= 0], person)
        ]

    def _nearest(
        self, history: History, columns: Ints, person: int | None
    ) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
        """For the nearest neighbour, then the next: which columns have one, and its row, distance and stars."""
        matrix, power = self.ratings.matrix, self._power
        mine = gather(history.stars.astype(float), self._positions(history), NEUTRAL)
        # Start from someone who rated nothing, then correct for each film that the other person did rate.
        change = abs(matrix.data - mine[matrix.indices]) ** power - abs(mine - NEUTRAL)[matrix.indices] ** power
        totals = (abs(history.stars.astype(float) - NEUTRAL) ** power).sum() + with_values(matrix, change).sum(axis=1)
        totals[self.ratings.people == person] = np.inf

        raters = self._by_film[columns]
        place = np.repeat(np.arange(len(columns)), row_counts(raters))
        sums = totals[raters.indices] - abs(raters.data - mine[columns][place]) ** power
        for _ in range(self.k if raters.nnz else 0):
            least = np.minimum.reduceat(sums, raters.indptr[:-1])
            tied = np.flatnonzero((sums == least[place]) & np.isfinite(sums))
            if not len(tied):
                return
            cells = tied[np.diff(place[tied], prepend=-1) > 0]
            yield place[cells], raters.indices[cells], sums[cells].clip(0) ** (1 / power), raters.data[cells]
            sums[cells] = np.inf

    def _positions(self, history: History) -> Ints:
        """Where in the history each column's film is, or -1."""
        columns = self.ratings.columns(history.films)
        positions = np.full(len(self.ratings.films), -1)
        positions[columns[columns >= 0]] = np.flatnonzero(columns >= 0)
        return positions
