"""Caches each server's snapshot, and is the only way to a hidden member's taste."""

import asyncio
import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from bot.catalog.provider import LARGE_CATALOG, CatalogProvider
from bot.core.person import Person
from bot.core.rating import Mark
from bot.filters.film_filter import FilmFilter
from bot.picks.group import MIN_GROUP_FOR_HIDDEN, Group
from bot.picks.snapshot import EMPTY_HISTORY, Member, Snapshot
from bot.runtime.locks import KeyedLocks
from bot.storage import people, tastes
from bot.storage.database import Database
from bot.storage.tastes import PackedTaste
from recommender import History
from recommender.arrays import F32

CACHE_BYTES = 40 << 20  # over all servers; one that is larger by itself is still kept, alone
_QUICK_TO_UNPACK = 10_000  # characters, which take less time than a thread would
_BYTES_PER_RATING = 150
_BYTES_PER_RATED_FILM = 400
_BYTES_PER_MEMBER = 14_000


class _CacheEntry(NamedTuple):
    snapshot: Snapshot
    members: Mapping[int, Member]  # by id, with all that the hidden ones have said


class SnapshotCache:
    """Each server's latest snapshot, for as many servers as fit in `CACHE_BYTES`."""

    def __init__(self, db: Database, catalogs: CatalogProvider) -> None:
        self._db = db
        self._catalogs = catalogs
        self._cache: LRUCache[int, _CacheEntry] = LRUCache(CACHE_BYTES, _estimated_bytes)
        catalogs.on_release = self._cache.clear
        self._with_large_catalogs: set[int] = set()
        self._loading = KeyedLocks()

    async def get(self, guild_id: int) -> Snapshot:
        """Return a server's current snapshot, in which hidden members are blank."""
        return (await self._current(guild_id)).snapshot

    async def with_private_member(self, person: Person) -> tuple[Snapshot, Member]:
        """Return the snapshot, and one person with all that they have said, for a reply that only they see."""
        server = await self._current(person.guild_id)
        return server.snapshot, server.members.get(person.id) or Member(person)

    async def for_group_choice(self, guild_id: int, group: Group) -> Group:
        """Fill in a group's hidden members' tastes, if it is large enough that its picks can't reveal them.

        It is for choosing films. Whatever is said about them must come from the group that was passed in.
        """
        if len(group.members) < MIN_GROUP_FOR_HIDDEN or not group.has_hidden_members:
            return group
        known = (await self._current(guild_id)).members

        def filled_in(members: Iterable[Member]) -> list[Member]:
            return [known.get(member.id, member) if member.person.hidden else member for member in members]

        return replace(group, members=filled_in(group.members), others=filled_in(group.others))

    def drop(self, guild_ids: Iterable[int]) -> None:
        """Forget these servers' snapshots, so that deleted data doesn't linger in memory."""
        for guild_id in guild_ids:
            self._cache.pop(guild_id, None)

    async def _current(self, guild_id: int) -> _CacheEntry:
        """Bring a server up to date. Only the people whose ratings have changed are read again."""
        async with self._loading(guild_id):
            known = self._cache[guild_id].members if guild_id in self._cache else {}
            persons = await people.in_guild(self._db.read, guild_id)
            fresh = await self._read([person for person in persons if _is_stale(person, known)], known)
            catalog = await self._catalogs.catalog(guild_id)  # after the ratings, so that it has all of their films

            cached = self._cache.get(guild_id)  # only now, or it would hold on to a catalog that was being replaced
            same_people = persons == [member.person for member in known.values()]
            if cached and cached.snapshot.catalog is catalog and same_people:
                return cached
            latest = {**known, **fresh}
            members = {person.id: _with_person(latest[person.id], person) for person in persons}
            server = _CacheEntry(
                Snapshot(catalog, members.values(), before=cached.snapshot if cached else None), members
            )
            if self._catalogs.is_current(catalog):
                self._cache[guild_id] = server
            if len(catalog.own) >= LARGE_CATALOG:
                self._with_large_catalogs.add(guild_id)
                self._drop_with_evicted_catalogs()
            return server

    def _drop_with_evicted_catalogs(self) -> None:
        """Let go of the large catalogs that only snapshots still hold, since no bound counts those."""
        for guild_id in list(self._with_large_catalogs):
            if not self._catalogs.holds(guild_id):
                self._with_large_catalogs.remove(guild_id)
                self._cache.pop(guild_id, None)

    async def _read(self, persons: list[Person], known: Mapping[int, Member]) -> dict[int, Member]:
        """Read these people's ratings and marks."""
        if not persons:
            return {}
        packed = {taste.person_id: taste for taste in await tastes.of_people(self._db.read, (p.id for p in persons))}

        def unpack() -> dict[int, Member]:
            return {person.id: _member(person, packed.get(person.id), known.get(person.id)) for person in persons}

        is_small = sum(len(taste.json) for taste in packed.values()) < _QUICK_TO_UNPACK
        return unpack() if is_small else await asyncio.to_thread(unpack)


def _is_stale(person: Person, known: Mapping[int, Member]) -> bool:
    return person.id not in known or known[person.id].person.revision != person.revision


def _member(person: Person, taste: PackedTaste | None, before: Member | None) -> Member:
    if taste is None:  # they were forgotten a moment ago
        return Member(person)
    films, stars, from_quiz, marks, kinds = json.loads(taste.json)
    history = History(np.array(films), np.array(stars, F32), from_quiz) if films else EMPTY_HISTORY
    if before and before.history.equals(history):
        history = before.history  # with all that has been worked out from it
    if taste.is_hidden:  # they may have hidden since `person` was read
        person = person._replace(hidden=True)
    member = Member(person, history, kinds=[FilmFilter.from_json(kind) for kind in kinds])
    return _with_marks(member, marks) if marks else member


def _with_marks(member: Member, marks: list[tuple[str, int, bool]]) -> Member:
    seen = {*member.history.films.tolist(), *(film_id for kind, film_id, _ in marks if kind == Mark.SEEN)}
    marked: dict[Mark, list[int]] = {}
    answers: dict[str, list[int]] = {Mark.SEEN: [], Mark.UNSEEN: []}
    for kind, film_id, is_from_form in marks:
        if kind == Mark.UNSEEN and film_id in seen:
            continue  # it stays stored, so that undoing the rating or the Seen it brings it back
        marked.setdefault(Mark(kind), []).append(film_id)
        if is_from_form:
            answers[kind].append(film_id)
    return replace(member, marks=marked, ticked=answers[Mark.SEEN], left_blank=answers[Mark.UNSEEN])


def _with_person(member: Member, person: Person) -> Member:
    """Bring a member's name and activity up to date, keeping the same object if nothing has changed."""
    if member.person == person:
        return member
    person = person._replace(hidden=member.person.hidden)  # which goes with the reading of their ratings
    return replace(member, person=person)


def _estimated_bytes(server: _CacheEntry) -> int:
    """Estimate a snapshot's bytes, once its models are built."""
    catalog = server.snapshot.catalog
    rating_count = sum(len(member.history) for member in server.members.values())
    most_films_rated = min(rating_count, len(catalog.shared.films) + len(catalog.own))
    size = (
        _BYTES_PER_RATING * rating_count
        + _BYTES_PER_RATED_FILM * most_films_rated
        + _BYTES_PER_MEMBER * len(server.members)
    )
    return min(size, CACHE_BYTES)
