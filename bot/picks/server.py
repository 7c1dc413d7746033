"""One server's members and ratings at one moment, and the cache that keeps them current."""

import asyncio
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from cachetools import LRUCache

from bot.catalog.library import Catalog, Library
from bot.locks import KeyedLocks, once
from bot.storage import marks, people, ratings
from bot.storage.database import Database
from bot.storage.marks import Mark
from bot.storage.people import Person
from recommender import History, Ratings, Svd
from recommender.arrays import F32, Ints
from recommender.taste import Circle

ACTIVE_SECONDS = 90 * 86400
CACHE_BYTES = 80 << 20  # over all servers; one that is larger by itself is still kept, alone
NOTHING = History.of({})


@dataclass(frozen=True, eq=False)
class Member:
    """`visible` is what others may see. `history` is all of their ratings, for working out their own estimates."""

    person: Person
    history: History = NOTHING
    visible: History = NOTHING
    marks: Mapping[Mark, Sequence[int]] = field(default_factory=dict)

    def marked(self, mark: Mark) -> Ints:
        return np.array(self.marks.get(mark, ()), np.int64)

    @property
    def seen(self) -> Ints:
        """The films that they have rated or marked as seen."""
        return np.append(self.history.films, self.marked(Mark.SEEN))

    @property
    def id(self) -> int:
        return self.person.id

    @property
    def name(self) -> str:
        return self.person.name


class Server:
    """It never changes, so it is safe to work on in a thread. Its models are built when first needed."""

    def __init__(self, catalog: Catalog, members: Iterable[Member], before: "Server | None" = None) -> None:
        self.catalog = catalog
        self._last_circle: Circle | None = before._last_circle if before else None
        self.members = {member.id: member for member in members}

    def member(self, person: Person) -> Member:
        return self.members.get(person.id) or Member(person)

    def stranger(self, guild_id: int) -> Member:
        """Someone of whom nothing is known, for when there is nobody to pick for."""
        return Member(Person(0, guild_id, None, "", 0, False, 0))

    def everyone(self, now: int) -> list[Member]:
        """Those who have rated and were active in the last 90 days, most recently active first."""
        active = [m for m in self.members.values() if m.person.user_id and now - m.person.active_at <= ACTIVE_SECONDS]
        return sorted((member for member in active if len(member.history)), key=lambda m: -m.person.active_at)

    def raters(self, film_id: int) -> list[tuple[Member, float]]:
        """The film's visible ratings, highest first."""
        matrix, column = self.ratings.matrix, self.ratings.columns([film_id])[0]
        cells = np.flatnonzero(matrix.indices == column)
        person_ids = self.ratings.people[np.searchsorted(matrix.indptr, cells, "right") - 1]
        given = [
            (self.members[person_id], float(s)) for person_id, s in zip(person_ids, matrix.data[cells], strict=True)
        ]
        return sorted(given, key=lambda pair: -pair[1])

    @once
    def ratings(self) -> Ratings:
        return Ratings.of({member.id: member.visible for member in self.members.values() if len(member.visible)})

    @once
    def circle(self) -> Circle:
        visible = {member.id: member.visible for member in self.members.values() if len(member.visible)}
        self._last_circle = Circle(self.catalog.shared.prior, self.catalog.shelf, visible, self._last_circle)
        return self._last_circle

    @once
    def svd(self) -> Svd:
        models = self.catalog.shared.models
        return models.svd if models else Svd.fit(self.ratings)


class Servers:
    def __init__(self, db: Database, library: Library) -> None:
        self._db, self._library = db, library
        self._cache: LRUCache[int, Server] = LRUCache(CACHE_BYTES, _weight)
        self._loading = KeyedLocks()

    async def get(self, guild_id: int) -> Server:
        """Always current. Only the people whose ratings have changed are read again."""
        async with self._loading(guild_id):
            cached = self._cache.get(guild_id)
            known = cached.members if cached else {}
            persons = await people.in_guild(self._db.read, guild_id)
            stale = [p for p in persons if p.id not in known or known[p.id].person.revision != p.revision]
            fresh = await self._read(stale) if stale else {}
            catalog = await self._library.catalog(guild_id)  # after the ratings, so that it has all of their films
            if cached and cached.catalog is catalog and persons == [member.person for member in known.values()]:
                return cached
            members = (fresh.get(p.id) or _renamed(known[p.id], p) for p in persons)
            self._cache[guild_id] = server = Server(catalog, members, cached)
            return server

    def drop(self, guild_ids: Iterable[int]) -> None:
        """So that deleted data doesn't linger in memory."""
        for guild_id in guild_ids:
            self._cache.pop(guild_id, None)

    async def _read(self, persons: list[Person]) -> dict[int, Member]:
        rows = await ratings.visible(self._db.read, (person.id for person in persons))
        hiding = [person.id for person in persons if person.hidden]
        hidden = await ratings.hidden(self._db.read, hiding) if hiding else []

        marked = await marks.of_people(self._db.read, (person.id for person in persons))

        def build() -> dict[int, Member]:
            visible = {row[0]: _history(*map(json.loads, row[1:])) for row in rows}
            own = visible | {row[0]: _history(*map(json.loads, row[1:])) for row in hidden}
            return {
                p.id: Member(p, own.get(p.id, NOTHING), visible.get(p.id, NOTHING), marked.get(p.id, {}))
                for p in persons
            }

        return await asyncio.to_thread(build)


def _history(films: list[int], stars: list[float], from_quiz: list[int]) -> History:
    return History(np.array(films), np.array(stars, F32), from_quiz)


def _renamed(member: Member, person: Person) -> Member:
    return member if member.person == person else replace(member, person=person)


def _weight(server: Server) -> int:
    """Roughly its bytes, once its models are built. Most are the covariances of the films that it has rated."""
    given, catalog = sum(len(member.history) for member in server.members.values()), server.catalog
    films = min(given, len(catalog.shared.films) + len(catalog.own))
    return min(30 * given + 2000 * films + 3000 * len(server.members) + catalog.bytes, CACHE_BYTES)
