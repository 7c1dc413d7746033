"""What is known about films apart from their ratings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from recommender.arrays import F32, Floats, Ids, Ints, Lookup, gather

GENRES = (
    "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
    "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
)  # fmt: skip
_BITS = {genre: 1 << place for place, genre in enumerate(GENRES)}


class Renown(IntEnum):
    """How well known a film is, for when there are no ratings to tell."""

    UNKNOWN = 0
    NAMED = 1  # someone cared enough to add it
    ACCLAIMED = 2
    EVERYWHERE = 3  # acclaimed, and most people have seen it


def genre_bits(genres: Iterable[str]) -> int:
    """A set of genres as one number. Names outside `GENRES` are ignored."""
    return sum(_BITS.get(genre, 0) for genre in set(genres))


@dataclass(frozen=True, eq=False)
class Shelf:
    """Parallel arrays, one entry a film. An unknown year is 0, and genres are `genre_bits`."""

    films: Ints
    years: Ints
    genres: Ints
    renown: Ints

    @classmethod
    def of(cls, facts: Mapping[int, tuple[int | None, Iterable[str]]], renown: Sequence[int] = ()) -> Self:
        """From `{film: (year, genres)}`."""
        years = np.array([year or 0 for year, _ in facts.values()], np.int16)
        genres = np.array([genre_bits(names) for _, names in facts.values()], np.int32)
        return cls(np.fromiter(facts, np.int64), years, genres, np.array(renown or [0] * len(facts), np.int8))

    def __len__(self) -> int:
        return len(self.films)

    @cached_property
    def places(self) -> Lookup:
        return Lookup(self.films)

    def only(self, films: Ids) -> "Shelf":
        """These films in this order. One that is not on the shelf has no year and no genres."""
        places = self.places(films)
        return Shelf(np.asarray(films, np.int64), *(gather(facts, places, 0) for facts in self._columns()[1:]))

    def __add__(self, other: "Shelf") -> "Shelf":
        return Shelf(*map(np.append, self._columns(), other._columns()))

    def _columns(self) -> tuple[Ints, ...]:
        return self.films, self.years, self.genres, self.renown

    def genre_matrix(self) -> Floats:
        """Films × `GENRES`, 0 or 1."""
        return (self.genres[:, None] >> np.arange(len(GENRES)) & 1).astype(F32)


def genre_overlap(first: Shelf, second: Shelf) -> Floats:
    """The cosine of each pair's genres, 0 where either has none."""
    a, b = first.genre_matrix(), second.genre_matrix()
    a, b = (matrix / np.sqrt(np.maximum(matrix.sum(axis=1, keepdims=True), 1)) for matrix in (a, b))
    return a @ b.T
