"""What is known about films apart from their ratings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from recommender.arrays import F32, Floats, Ids, Ints, Lookup

GENRES = (
    "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
    "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
)  # fmt: skip
_BITS = {genre: 1 << place for place, genre in enumerate(GENRES)}


def genre_bits(genres: Iterable[str]) -> int:
    """A set of genres as one number. Names outside `GENRES` are ignored."""
    return sum(_BITS.get(genre, 0) for genre in set(genres))


@dataclass(frozen=True, eq=False)
class Shelf:
    """Parallel arrays, one entry a film. An unknown year is 0, and genres are `genre_bits`."""

    films: Ints
    years: Ints
    genres: Ints

    @classmethod
    def of(cls, facts: Mapping[int, tuple[int | None, Iterable[str]]]) -> Self:
        """From `{film: (year, genres)}`."""
        years = np.array([year or 0 for year, _ in facts.values()], np.int16)
        genres = np.array([genre_bits(names) for _, names in facts.values()], np.int32)
        return cls(np.fromiter(facts, np.int64), years, genres)

    def __len__(self) -> int:
        return len(self.films)

    @cached_property
    def places(self) -> Lookup:
        return Lookup(self.films)

    def only(self, films: Ids) -> "Shelf":
        """These films in this order. One that is not on the shelf has no year and no genres."""
        places = self.places(films)
        years, genres = np.zeros(len(places), np.int16), np.zeros(len(places), np.int32)
        known = places >= 0
        years[known], genres[known] = self.years[places[known]], self.genres[places[known]]
        return Shelf(np.asarray(films, np.int64), years, genres)

    def genre_matrix(self) -> Floats:
        """Films × `GENRES`, 0 or 1."""
        return (self.genres[:, None] >> np.arange(len(GENRES)) & 1).astype(F32)
