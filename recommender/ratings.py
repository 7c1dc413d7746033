"""Who gave what to which film. A missing rating is missing, never zero."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp

from recommender.arrays import F32, Floats, Ids, Ints, Lookup, Sparse, column_sums, divide, ones


@dataclass(frozen=True, eq=False)
class History:
    """One person's ratings. `prompted` lists the films that they rated only because they were asked to."""

    films: Ints
    stars: Floats
    prompted: Sequence[int] = ()

    @classmethod
    def of(cls, stars_by_film: Mapping[int, float]) -> Self:
        return cls(np.fromiter(stars_by_film, np.int64), np.fromiter(stars_by_film.values(), F32))

    def __len__(self) -> int:
        return len(self.films)

    def without(self, films: Ids) -> "History":
        kept = ~np.isin(self.films, films)
        return History(self.films[kept], self.stars[kept], self.prompted)

    def chosen(self) -> "History":
        """The part that is a sample of what they watch."""
        return self.without(self.prompted) if self.prompted else self

    def get(self, film: int) -> float | None:
        found = self.stars[self.films == film]
        return float(found[0]) if len(found) else None


@dataclass(frozen=True, eq=False)
class Ratings:
    """Many people's ratings. `people` and `films` are the ids of the matrix's rows and columns."""

    people: Ints
    films: Ints
    matrix: Sparse

    @classmethod
    def of(cls, people: Mapping[int, History | Mapping[int, float]]) -> Self:
        """Rows keep the mapping's order."""
        histories = [given if isinstance(given, History) else History.of(given) for given in people.values()]
        everything = [History.of({}), *histories]
        films, columns = np.unique(np.concatenate([h.films for h in everything]), return_inverse=True)
        stars = np.concatenate([h.stars for h in everything])
        starts = np.cumsum([len(h) for h in everything])
        matrix = sp.csr_array((stars, columns.astype(np.int32), starts.astype(np.int32)), (len(people), len(films)))
        return cls(np.fromiter(people, np.int64), films, matrix)

    @classmethod
    def from_columns(cls, people: Ints, films: Ints, stars: Floats) -> Self:
        """From three parallel arrays. Of two ratings of one film by one person, the later counts."""
        person_ids, film_ids = np.unique(people), np.unique(films)
        cells = np.searchsorted(person_ids, people) * len(film_ids)
        cells += np.searchsorted(film_ids, films)
        if np.any(cells[1:] <= cells[:-1]):
            order = np.argsort(cells, kind="stable")
            cells.sort()
            last = np.append(cells[1:] != cells[:-1], True)
            cells, stars = cells[last], stars[order][last]
        starts = np.searchsorted(cells, np.arange(len(person_ids) + 1) * len(film_ids)).astype(np.int32)
        cells %= max(len(film_ids), 1)
        matrix = sp.csr_array((stars.astype(F32), cells.astype(np.int32), starts), (len(person_ids), len(film_ids)))
        return cls(person_ids.astype(np.int64), film_ids.astype(np.int64), matrix)

    def __len__(self) -> int:
        return self.matrix.nnz

    @cached_property
    def columns(self) -> Lookup:
        return Lookup(self.films)

    @cached_property
    def film_counts(self) -> Ints:
        return column_sums(ones(self.matrix)).astype(np.int64)

    @cached_property
    def film_means(self) -> Floats:
        return divide(column_sums(self.matrix), self.film_counts)

    def history(self, person: int) -> History:
        """Empty for someone who is not here."""
        rows = np.flatnonzero(self.people == person)
        cells = slice(*self.matrix.indptr[rows[0] : rows[0] + 2]) if len(rows) else slice(0)
        return History(self.films[self.matrix.indices[cells]], self.matrix.data[cells])
