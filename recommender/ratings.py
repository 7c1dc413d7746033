"""One person's ratings, and a sparse matrix of many people's. A missing rating is missing, never zero."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp

from recommender.arrays import F32, Floats, IdIndex, Ids, Ints, Sparse, chunks, column_sums, divide, row_cells


@dataclass(frozen=True, eq=False)
class History:
    """One person's ratings."""

    films: Ints  # (ratings,)
    stars: Floats  # (ratings,)
    prompted: Sequence[int] = ()  # the films that they rated only because they were asked to

    @classmethod
    def of(cls, stars_by_film: Mapping[int, float]) -> Self:
        """Build a history from `{film: stars}`."""
        films = np.fromiter(stars_by_film.keys(), np.int64)
        stars = np.fromiter(stars_by_film.values(), F32)
        return cls(films, stars)

    def __len__(self) -> int:
        return len(self.films)

    def equals(self, other: "History") -> bool:
        """Compare by contents. `==` goes by identity, since histories are the keys of caches."""
        same_ratings = np.array_equal(self.films, other.films) and np.array_equal(self.stars, other.stars)
        return same_ratings and self.prompted == other.prompted

    def without(self, films: Ids) -> "History":
        """Copy the history, leaving these films out."""
        kept = ~np.isin(self.films, films)
        return History(self.films[kept], self.stars[kept], self.prompted)

    def unprompted(self) -> "History":
        """Drop the prompted ratings, which are no sample of what they choose to watch."""
        return self.without(self.prompted) if self.prompted else self

    def get(self, film: int) -> float | None:
        """Return the film's stars, or None if it is unrated."""
        found = self.stars[self.films == film]
        return float(found[0]) if len(found) else None


@dataclass(frozen=True, eq=False)
class Ratings:
    """Many people's ratings."""

    people: Ints  # (people,): each row's id
    films: Ints  # (films,): each column's id
    matrix: Sparse  # (people, films): stars

    @classmethod
    def of(cls, people: Mapping[int, History | Mapping[int, float]]) -> Self:
        """Build the matrix from each person's ratings. Rows keep the mapping's order."""
        # An empty history goes first: it starts the first row at 0, and numpy can't concatenate nothing.
        histories = [History.of({})]
        for given in people.values():
            histories.append(given if isinstance(given, History) else History.of(given))

        rated_films = np.concatenate([history.films for history in histories])
        stars = np.concatenate([history.stars for history in histories])
        row_starts = np.cumsum([len(history) for history in histories])
        films, columns = np.unique(rated_films, return_inverse=True)
        shape = (len(people), len(films))
        matrix = sp.csr_array((stars, columns.astype(np.int32), row_starts.astype(np.int32)), shape)
        return cls(np.fromiter(people, np.int64), films, matrix)

    @classmethod
    def from_columns(cls, people: Ints, films: Ints, stars: Floats) -> Self:
        """Build the matrix from three arrays of shape (ratings,).

        Of two ratings of one film by one person, the later counts.
        """
        person_ids = np.unique(people)
        film_ids = np.unique(films)
        height = len(person_ids)
        width = len(film_ids)

        # Each rating's cell is row × width + column. There can be tens of millions, so the work is done in place.
        cells = np.searchsorted(person_ids, people) * width
        cells += np.searchsorted(film_ids, films)
        if np.any(cells[1:] <= cells[:-1]):  # out of order, or repeated
            order = np.argsort(cells, kind="stable")
            cells.sort()
            is_latest = np.append(cells[1:] != cells[:-1], True)
            cells = cells[is_latest]
            stars = stars[order][is_latest]

        row_starts = np.searchsorted(cells, np.arange(height + 1) * width).astype(np.int32)
        columns = np.remainder(cells, max(width, 1), out=cells)
        matrix = sp.csr_array((stars.astype(F32), columns.astype(np.int32), row_starts), (height, width))
        return cls(person_ids.astype(np.int64), film_ids.astype(np.int64), matrix)

    def __len__(self) -> int:
        return self.matrix.nnz

    @cached_property
    def columns(self) -> IdIndex:
        """Finds each film's column."""
        return IdIndex(self.films)

    @cached_property
    def film_counts(self) -> Ints:
        """How many ratings each film has. Shape (films,)."""
        counts = np.zeros(len(self.films), np.int64)
        for cells in chunks(len(self), 1 << 20):  # bincount copies its input
            counts += np.bincount(self.matrix.indices[cells], minlength=len(counts))
        return counts

    @cached_property
    def film_means(self) -> Floats:
        """Each film's mean stars, or 0 if it has none. Shape (films,)."""
        return divide(column_sums(self.matrix), self.film_counts)

    def table(self, films: Ints) -> tuple[Ints, Floats]:
        """Make a dense table of some distinct films' ratings.

        Returns the rows of those who rated any, and their stars, (films, those people), with 0 for no rating.
        """
        film_rows = np.full(len(self.films) + 1, -1)  # a film that nobody rated lands in the spare last slot
        film_rows[self.columns(films)] = np.arange(len(films))
        by_cell = film_rows.take(self.matrix.indices)
        cells = np.flatnonzero(by_cell >= 0)
        people, columns = np.unique(self.matrix.indptr.searchsorted(cells, "right") - 1, return_inverse=True)
        stars = np.zeros((len(films), len(people)), F32)
        stars[by_cell[cells], columns] = self.matrix.data[cells]
        return people, stars

    def history(self, person: int) -> History:
        """Return one person's ratings, which are empty for someone who is not here."""
        rows = np.flatnonzero(self.people == person)
        cells = row_cells(self.matrix, int(rows[0])) if len(rows) else slice(0, 0)
        columns = self.matrix.indices[cells]
        return History(self.films[columns], self.matrix.data[cells])
