"""Films' facts as columns of arrays: all that is known about them apart from their ratings.

Picking takes many small views of one large shelf. So a view copies a column only when it is read, and a derived
column is computed once, for the whole shelf.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import F32, Floats, IdIndex, Ids, Ints, Mask, chunks, gather
from recommender.vocabulary import (
    CINEMA,
    DIRECTORS,
    LANGUAGE,
    LEADS,
    NO_TRAIT,
    SERIES,
    THEMES,
    TRAIT_COLUMNS,
    Vocabulary,
    genre_bits,
    genre_matrix,
    trait_hash,
)

_DERIVED_AT_ONCE = 4096  # films, which bounds the memory that it takes

FilmPredicate = Callable[["Shelf"], Mask]
"""Says which of a shelf's films pass."""

Derivation = Callable[["Shelf"], NDArray[Any]]
"""Works out a row for each film, from that film alone."""


class FilmFacts(NamedTuple):
    """One film's facts, for `Shelf.of`. Only the first two are needed."""

    year: int | None
    genres: Iterable[str]
    fame: float = 0  # about 9 if everyone has seen it, and one less for each halving of its audience
    acclaim: float | None = None  # the mean stars of a wide audience
    themes: Sequence[str] = ()  # the most defining first
    cinema: str | None = None  # the tradition that it belongs to, such as Korean or Indian; None for English
    language: str | None = None
    series: str | None = None
    directors: Sequence[str] = ()
    leads: Sequence[str] = ()
    minutes: int | None = None
    least_age: int | None = None
    offered: bool = True  # whether it may be recommended
    contains: int = 0  # a bit for each kind of content that it is known to have
    free_of: int = 0  # and for each that it is known not to have


@dataclass(frozen=True, eq=False)
class Shelf:
    """Parallel arrays, one row a film. Whatever is unknown is 0. No array may be written to."""

    films: Ints
    years: Ints
    genres: Ints  # as `genre_bits`
    fame: Floats
    acclaim: Floats
    minutes: Ints
    least_ages: Ints
    offered: Mask
    contains: Ints
    free_of: Ints
    traits: Ints  # (films, TRAIT_COLUMNS): ids in the vocabulary
    vocabulary: Vocabulary

    @classmethod
    def of(cls, facts: Mapping[int, FilmFacts | tuple[int | None, Iterable[str]]]) -> Self:
        """Build a shelf from `{film: Facts}`, or just `{film: (year, genres)}`."""
        rows = [FilmFacts(*given) for given in facts.values()]
        hashes = np.fromiter(chain.from_iterable(map(_trait_hashes, rows)), np.int64).reshape(-1, TRAIT_COLUMNS)
        known, ids = np.unique(np.append(NO_TRAIT, hashes), return_inverse=True)
        traits = ids[1:].reshape(hashes.shape).astype(np.int32)
        years = np.array([row.year or 0 for row in rows], np.int16)
        genres = np.array([genre_bits(row.genres) for row in rows], np.int32)
        least_ages = np.array([row.least_age or 0 for row in rows], np.int8)
        fame = np.array([row.fame for row in rows], F32)
        return cls(
            films=np.fromiter(facts, np.int64),
            years=years,
            genres=genres,
            fame=fame,
            acclaim=np.array([row.acclaim or 0 for row in rows], F32),
            minutes=np.array([row.minutes or 0 for row in rows], np.int16),
            least_ages=least_ages,
            offered=np.array([row.offered for row in rows], bool),
            contains=np.array([row.contains for row in rows], np.uint8),
            free_of=np.array([row.free_of for row in rows], np.uint8),
            traits=traits,
            vocabulary=Vocabulary.of(known, traits, genres, years, least_ages, fame),
        )

    def __len__(self) -> int:
        return len(self.films)

    def positions(self, films: Ids) -> Ints:
        """Return each film's position, or -1 for one that is not on the shelf."""
        if "_lookup" not in vars(self):
            vars(self)["_lookup"] = IdIndex(self.films)
        return vars(self)["_lookup"](films)

    def derived(self, derive: Derivation) -> NDArray[Any]:
        """Return `derive(self)`, cached. `derive` is the cache's key, so it must be the same object each time."""
        known = vars(self).setdefault("_derived", {})
        if derive not in known:
            known[derive] = self._derive(derive)
        return known[derive]

    def only(self, films: Ids) -> "Shelf":
        """Take these films, in this order. Nothing is known of one that is not on the shelf."""
        positions = self.positions(films)
        if positions.min(initial=0) >= 0:
            return self.rows(positions)
        columns = {name: gather(column, positions, 0) for name, column in self._columns().items()}
        return self.replace(**columns | {"films": np.asarray(films, np.int64)})

    def rows(self, positions: Ints | Mask | slice) -> "Shelf":
        """Take the films at these positions."""
        return _ShelfView(self, _positions(positions, len(self)))

    def where(self, predicate: FilmPredicate) -> "Shelf":
        return self.rows(predicate(self))

    def has(self, columns: slice, name: str) -> Mask:
        """Say which films have a trait."""
        return self.has_trait(self.vocabulary.id_of(columns, name), columns)

    def has_trait(self, trait: int, columns: slice = slice(0, TRAIT_COLUMNS)) -> Mask:
        """Say which films have the trait with this id in the vocabulary."""
        has_it = np.zeros(len(self), bool)
        if trait != NO_TRAIT:  # finding the cells in the flat array is several times quicker than `any` along its rows
            rows, places = np.divmod(np.flatnonzero(self.traits == trait), TRAIT_COLUMNS)
            has_it[rows[(places >= columns.start) & (places < columns.stop)]] = True
        return has_it

    def has_genre(self, genre: str) -> Mask:
        return (self.genres & genre_bits([genre])) > 0

    def genre_matrix(self) -> Floats:
        """Return films × `GENRES`, 0 or 1."""
        return genre_matrix(self.genres)

    def is_described(self) -> Mask:
        """Say which films have any trait."""
        return self.derived(_has_traits)

    def in_vocabulary_of(self, other: "Shelf") -> "Shelf":
        """Give the traits another shelf's ids. Those that it doesn't know are dropped."""
        if self.vocabulary is other.vocabulary:
            return self
        ids = other.vocabulary.ids_of(self.vocabulary.hashes)
        return self.replace(traits=ids[self.traits], vocabulary=other.vocabulary)

    def replace(self, **changes: Any) -> "Shelf":
        """Copy the shelf with these columns, or the vocabulary, replaced."""
        return Shelf(**{**self._columns(), "vocabulary": self.vocabulary, **changes})

    def __add__(self, other: "Shelf") -> "Shelf":
        """Join two shelves of one vocabulary."""
        theirs = other._columns()
        return self.replace(**{name: np.concatenate([ours, theirs[name]]) for name, ours in self._columns().items()})

    def _columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _COLUMNS}

    def _derive(self, derive: Derivation) -> NDArray[Any]:
        if len(self) <= _DERIVED_AT_ONCE:
            return derive(self)
        return np.concatenate([derive(self.rows(rows).replace()) for rows in chunks(len(self), _DERIVED_AT_ONCE)])

    def _take(self, array_of: Derivation, positions: Ints) -> NDArray[Any]:
        return array_of(self).take(positions, axis=0)


_COLUMNS = [field.name for field in fields(Shelf) if field.name != "vocabulary"]


class StackedShelf:
    """Overlays a few films on a large shelf without copying it. For a film that is on both, the top wins.

    Its positions are those of the base, and then those of the top.
    """

    def __init__(self, base: Shelf, top: Shelf) -> None:
        self.base = base if len(base) else top.rows(slice(0))
        self.top = top.in_vocabulary_of(self.base)
        self.vocabulary = self.base.vocabulary

    def positions(self, films: Ids) -> Ints:
        on_top = self.top.positions(films)
        return np.where(on_top >= 0, on_top + len(self.base), self.base.positions(films))

    def only(self, films: Ids) -> Shelf:
        positions = self.positions(films)
        if positions.min(initial=0) >= 0:
            return self.rows(positions)
        films = np.asarray(films, np.int64)
        return (self.rows(positions[positions >= 0]) + self.base.only(films[positions < 0])).rows(
            _restoring_order(positions < 0)
        )

    def rows(self, positions: Ints) -> Shelf:
        if positions.max(initial=-1) < len(self.base):
            return self.base.rows(positions)
        return _ShelfView(self, positions)

    def where(self, predicate: FilmPredicate) -> Shelf:
        in_base = np.flatnonzero(predicate(self.base) & (self.top.positions(self.base.films) < 0))
        return self.rows(np.append(np.flatnonzero(predicate(self.top)) + len(self.base), in_base))

    def _take(self, array_of: Derivation, positions: Ints) -> NDArray[Any]:
        if not len(self.base):
            return array_of(self.top).take(positions, axis=0)
        on_top = np.flatnonzero(positions >= len(self.base))
        values = array_of(self.base).take(positions, axis=0, mode="clip")
        values[on_top] = array_of(self.top)[positions[on_top] - len(self.base)]
        return values


class _ShelfView(Shelf):
    """A lazy view of some rows of a larger shelf."""

    _whole: Shelf | StackedShelf
    _positions: Ints

    def __init__(self, whole: Shelf | StackedShelf, positions: Ints) -> None:
        vars(self).update(_whole=whole, _positions=positions, vocabulary=whole.vocabulary)

    def __getattr__(self, name: str) -> Any:
        """Copy a column from the whole, the first time that it is read."""
        if name not in _COLUMNS:
            raise AttributeError(name)
        vars(self)[name] = self._whole._take(attrgetter(name), self._positions)
        return vars(self)[name]

    def __len__(self) -> int:
        return len(self._positions)

    def rows(self, positions: Ints | Mask | slice) -> Shelf:
        return self._whole.rows(self._positions[positions])

    def _derive(self, derive: Derivation) -> NDArray[Any]:
        return self._whole._take(lambda shelf: shelf.derived(derive), self._positions)


def _positions(positions: Ints | Mask | slice, length: int) -> Ints:
    if isinstance(positions, slice):
        return np.arange(*positions.indices(length))
    return np.flatnonzero(positions) if positions.dtype == bool else np.asarray(positions, np.intp)


def _restoring_order(goes_last: Mask) -> Ints:
    """Return the order that puts rows back, after those that `goes_last` marks were moved to the end."""
    return np.argsort(np.argsort(goes_last, kind="stable"))


def _has_traits(shelf: Shelf) -> Mask:
    return np.asarray(shelf.traits.any(axis=1))


def _trait_hashes(facts: FilmFacts) -> list[int]:
    row = [NO_TRAIT] * TRAIT_COLUMNS
    named: list[tuple[slice, Sequence[str | None]]] = [
        (THEMES, facts.themes),
        (CINEMA, [facts.cinema]),
        (LANGUAGE, [facts.language]),
        (SERIES, [facts.series]),
        (DIRECTORS, facts.directors),
        (LEADS, facts.leads),
    ]
    for columns, names in named:
        for column, name in zip(range(columns.start, columns.stop), names, strict=False):
            if name:
                row[column] = trait_hash(columns, name)
    return row
