"""An immutable set of films, searchable by id and by name: the shared films, or one server's own."""

import json
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from bot.catalog import television
from bot.catalog.film_features import shelf_of
from bot.catalog.keyword_index import KeywordIndex
from bot.catalog.name_index import NameIndex
from bot.catalog.packed_strings import PackedStrings
from bot.catalog.title_index import TitleIndex
from bot.core.film import Film
from recommender import Shelf
from recommender.arrays import IdIndex, Ints

UNPACKED_FILMS = 4000  # the most that are kept as objects


@dataclass(frozen=True, eq=False)
class FilmSet:
    """Films and their indexes, all as arrays so that they can be saved and memory-mapped. Films unpack on demand."""

    ids: Ints
    imdb_ids: Ints  # 0 for none, as in the next
    tmdb_ids: Ints
    reference_ids: Ints  # -1 for none
    unconfirmed_ids: Ints  # of the listings that may be television
    records: PackedStrings  # JSON
    index: TitleIndex
    names: NameIndex
    keywords: KeywordIndex
    shelf: Shelf

    @classmethod
    def of(
        cls, films: Sequence[Film], today: date = date.max, not_offered: Container[int] = (), is_shared: bool = True
    ) -> Self:
        """Index films. Only the shared ones are searched by keyword."""
        return cls(
            ids=np.array([film.id for film in films], np.int64),
            imdb_ids=np.array([film.imdb_id or 0 for film in films], np.int64),
            tmdb_ids=np.array([film.tmdb_id or 0 for film in films], np.int64),
            reference_ids=np.array([-1 if f.reference_id is None else f.reference_id for f in films], np.int64),
            unconfirmed_ids=np.array([film.id for film in films if television.is_unconfirmed(film)], np.int64),
            records=PackedStrings.of(json.dumps(film, separators=(",", ":")) for film in films),
            index=TitleIndex.of(films),
            names=NameIndex.of([film for film in films if film.id not in not_offered]),
            keywords=KeywordIndex.of(films if is_shared else []),
            shelf=shelf_of(films, today, not_offered),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Film]:
        return (_unpacked(self.records[position]) for position in range(len(self)))

    def get(self, film_id: int) -> Film | None:
        position = self._positions.one(film_id)
        return self.at(position) if position >= 0 else None

    def with_imdb_id(self, imdb_id: int) -> list[Film]:
        return self._where(self.imdb_ids, imdb_id)

    def with_tmdb_id(self, tmdb_id: int) -> list[Film]:
        return self._where(self.tmdb_ids, tmdb_id)

    def ids_by_reference_id(self) -> dict[int, int]:
        return dict(zip(self.reference_ids.tolist(), self.ids.tolist(), strict=True))

    @cached_property
    def at(self) -> Callable[[int], Film]:
        """The film at a position in the arrays."""
        records = self.records  # the cache must not refer to the set, or only the garbage collector could free them
        return lru_cache(UNPACKED_FILMS)(lambda position: _unpacked(records[position]))

    @cached_property
    def _positions(self) -> IdIndex:
        return IdIndex(self.ids)

    def _where(self, column: Ints, wanted: int) -> list[Film]:
        return [self.at(position) for position in np.flatnonzero(column == wanted).tolist()] if wanted else []


def _unpacked(record: str) -> Film:
    return Film._make([tuple(value) if type(value) is list else value for value in json.loads(record)])
