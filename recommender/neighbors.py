"""Nearest neighbours: what the people who rate most like you gave the film.

The distance between two people sums, over every film but the one being predicted, |a − b| where
both rated it, |a − 3| where one did and 0 where neither did. Euclidean distance is the root of the
same terms' summed squares. Only people who rated the film are neighbours; ties go to the earlier row.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, Ints, row_counts, with_values
from recommender.ratings import History, Ratings

Distance = Literal["manhattan", "euclidean"]
NEUTRAL = 3.0  # stands in for a missing rating
_POWERS = {"manhattan": 1, "euclidean": 2}


class Neighbor(NamedTuple):
    """Someone who rated the film, how far away they are, and what they gave it."""

    person: int
    distance: float
    stars: float


class _NextNearest(NamedTuple):
    """One more neighbour for each film that still has one. Every array is (such films,)."""

    positions: Ints  # the film's position among those asked about
    rows: Ints  # the neighbour's row in the ratings
    distances: Floats
    stars: Floats


class Neighbors:
    """Estimates stars as the mean of the `k` nearest people's ratings; if `weighted`, by 1 / (1 + distance)."""

    def __init__(self, ratings: Ratings, k: int = 1, weighted: bool = False, distance: Distance = "manhattan") -> None:
        if k < 1:
            raise ValueError("k must be at least 1")
        self.ratings = ratings
        self.k = k
        self.weighted = weighted
        self._power = _POWERS[distance]
        self._by_film = ratings.matrix.T.tocsr().astype(float)  # (films, people)

    def estimate(self, history: History, films: Ids, person: int | None = None) -> Floats:
        """Estimate one person's stars. Shape (films,).

        `person` is whose history this is, so that they are not their own neighbour.
        """
        columns = self.ratings.columns(films)
        known = np.flatnonzero(columns >= 0)
        total_stars = np.zeros(len(columns))
        total_weight = np.zeros(len(columns))
        for nearest in self._nearest(history, columns[known], person):
            weights = 1 / (1 + nearest.distances) if self.weighted else 1.0
            positions = known[nearest.positions]
            total_stars[positions] += weights * nearest.stars
            total_weight[positions] += weights
        return total_stars / np.where(total_weight > 0, total_weight, np.nan)

    def explain(self, history: History, film: int, person: int | None = None) -> list[Neighbor]:
        """List the neighbours behind one estimate, nearest first."""
        columns = self.ratings.columns([film])
        neighbors = []
        for nearest in self._nearest(history, columns[columns >= 0], person):
            neighbor_id = int(self.ratings.people[nearest.rows[0]])
            neighbors.append(Neighbor(neighbor_id, float(nearest.distances[0]), float(nearest.stars[0])))
        return neighbors

    def _nearest(self, history: History, columns: Ints, person: int | None) -> Iterator[_NextNearest]:
        """Yield the nearest neighbour for each of the columns' films, then the next, at most `k` times."""
        raters = self._by_film[columns]  # (films asked about, people)
        if not raters.nnz:
            return
        own_stars = self._stars_by_column(history)
        person_gaps = self._total_gaps(history, own_stars)
        person_gaps[self.ratings.people == person] = np.inf

        # From here on, arrays have an entry for each cell of `raters`: one person's rating of one film.
        positions = np.repeat(np.arange(len(columns)), row_counts(raters))
        predicted_film_gaps = self._gap(raters.data, own_stars[columns][positions])
        gaps = person_gaps[raters.indices] - predicted_film_gaps
        for _ in range(self.k):
            least_by_film = np.minimum.reduceat(gaps, raters.indptr[:-1])
            tied = np.flatnonzero((gaps == least_by_film[positions]) & np.isfinite(gaps))
            if not len(tied):
                return
            is_first_of_film = np.diff(positions[tied], prepend=-1) > 0
            cells = tied[is_first_of_film]
            distances = gaps[cells].clip(0) ** (1 / self._power)
            yield _NextNearest(positions[cells], raters.indices[cells], distances, raters.data[cells])
            gaps[cells] = np.inf  # so that they are not chosen again

    def _gap(self, stars: Floats, other_stars: Floats | float) -> Floats:
        """Measure what each pair of ratings adds to a distance, before any root is taken."""
        return abs(stars - other_stars) ** self._power

    def _total_gaps(self, history: History, own_stars: Floats) -> Floats:
        """Sum the gaps between the history and each person, over every film. Shape (people,)."""
        matrix = self.ratings.matrix
        # Start from someone who rated nothing, then correct for each film that the other person did rate.
        to_nobody = self._gap(history.stars.astype(float), NEUTRAL).sum()
        corrections = self._gap(matrix.data, own_stars[matrix.indices])
        corrections -= self._gap(own_stars, NEUTRAL)[matrix.indices]
        return to_nobody + with_values(matrix, corrections).sum(axis=1)

    def _stars_by_column(self, history: History) -> Floats:
        """Lay the history out as a row of the ratings, with `NEUTRAL` for what it lacks. Shape (all films,)."""
        columns = self.ratings.columns(history.films)
        known = columns >= 0
        stars = np.full(len(self.ratings.films), NEUTRAL)
        stars[columns[known]] = history.stars[known]
        return stars
