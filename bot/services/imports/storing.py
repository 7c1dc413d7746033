"""Stores a confirmed import in one transaction, with what is needed to undo it."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from bot.core.clock import date_of
from bot.core.errors import UserError
from bot.core.facts import Origin
from bot.core.feed import ARRIVALS, Feed
from bot.core.imported import ImportedRating
from bot.core.person import Person
from bot.core.rating import Rating, RatingSource
from bot.imports.draft import LIST_SOURCES, Destination, Draft, ImportChoice, ImportChoices, Topic
from bot.nights import corrections
from bot.nights.night import BallotEntry
from bot.nights.suggestions import MOST_QUEUED
from bot.services.context import Services
from bot.services.imports import jobs
from bot.services.imports.drafts import contents_of
from bot.services.imports.jobs import DraftStatus
from bot.services.imports.writes import Writes
from bot.services.nights import suggesting
from bot.services.ratings import rating
from bot.services.servers import members, privacy
from bot.storage import (
    drafts,
    feeds,
    films,
    guilds,
    imported_nights,
    imports,
    library,
    lookups,
    nights,
    people,
    private_films,
    queue,
    table_names,
    typed_films,
)
from bot.storage.database import Sql


class Confirmation(NamedTuple):
    """A member's confirmation of a draft, with the options that they chose."""

    draft_id: int
    channel_id: int
    is_admin: bool
    hide: bool = False
    with_nights: bool = False
    replaces_library: bool = False


async def store_draft(services: Services, person: Person, confirmation: Confirmation) -> tuple[DraftStatus, int | None]:
    """Store a draft. Returns what it did and the import's id, which is None if a question is still open."""
    contents = await contents_of(services, person, confirmation.draft_id)
    async with _planned(services, person, contents, confirmation.with_nights) as (sql, status, writes):
        understood = status.interpretation
        if writes is None or (understood.needs_an_admin and not confirmation.is_admin):
            return status, None
        if not await drafts.remove(sql, person.id, confirmation.draft_id):
            raise UserError("That import is already finished. See `/ratings`.")
        now = services.clock()
        source = LIST_SOURCES.get(understood.destination, understood.source)
        import_id = await imports.add(sql, person, source, writes.size, now)
        writer = _ImportWriter(sql, person, import_id, now)
        await writer.write(writes, confirmation)
        is_typed = understood.source == RatingSource.OWN_SHEET and not confirmation.is_admin
        added = {*writer.new_film_ids, *writes.private_duplicates}
        await typed_films.note_added(sql, added, person.id if is_typed else None)
        await writer.add_to_list(understood.destination, writes.list_films, confirmation)
        if writes.feed and understood.links_feed:
            await feeds.link(sql, person.id, writes.feed.username, import_id, now)
        if writes.feed and await _is_linked(sql, person, writes.feed):
            await feeds.note_seen(sql, person.id, writes.feed.entries, writes.in_doubt)
        if confirmation.hide:
            await privacy.log_hiding(services, sql, person.id)
    return status, import_id


async def store_new_entries(services: Services, person: Person, feed: Feed) -> bool:
    """Import a linked feed's new entries unasked, leaving any guess for the member. Says if anything changed."""
    no_guessing = ImportChoices([ImportChoice(Topic.ASK_GUESSES, "", True)])
    contents = Draft([], RatingSource.LETTERBOXD, no_guessing, feed=feed).to_json()
    async with _planned(services, person, contents, with_nights=False) as (sql, _, writes):
        person = await people.get(sql, person.id) or person
        if writes is None or not await _is_linked(sql, person, feed):
            return False
        await feeds.note_seen(sql, person.id, feed.entries, writes.in_doubt)
        if writes.size:
            now = services.clock()
            import_id = await imports.add(sql, person, ARRIVALS, writes.size, now)
            await _ImportWriter(sql, person, import_id, now).write(writes, Confirmation(0, 0, is_admin=False))
    return bool(writes.size)


@asynccontextmanager
async def _planned(
    services: Services, person: Person, contents: str, with_nights: bool
) -> AsyncIterator[tuple[Sql, DraftStatus, Writes | None]]:
    """Plan a draft, and open the transaction to write it in. It is planned again if what it read has changed."""
    while True:
        before = await jobs.plan_revisions(services.db.read, person)
        status, writes = await services.worker.run(
            person.guild_id, jobs.plan_writes, person, contents, with_nights, services.clock()
        )
        async with services.db.write() as sql:
            if await jobs.plan_revisions(sql, person) == before:
                yield sql, status, writes
                return


async def _is_linked(sql: Sql, person: Person, feed: Feed) -> bool:
    link = await feeds.of_person(sql, person.id)
    return link is not None and link.username == feed.username


class _ImportWriter:
    def __init__(self, sql: Sql, member: Person, import_id: int, now: int) -> None:
        self._sql = sql
        self._member = member
        self._import_id = import_id
        self._now = now
        self._new_ids: Mapping[int, int] = {}
        self._owners: dict[str, Person] = {}

    @property
    def new_film_ids(self) -> list[int]:
        return list(self._new_ids.values())

    async def write(self, writes: Writes, confirmation: Confirmation) -> None:
        sql = self._sql
        if confirmation.hide:
            await people.set_hidden(sql, self._member.id, True)
            self._member = self._member._replace(hidden=True)
        member = self._member
        new_films = [film._replace(guild_id=member.guild_id) for film in writes.new_films]
        new_ids = await films.add(sql, new_films, Origin.UPLOAD, member.id, self._import_id)
        await lookups.enqueue(sql, new_ids)
        self._new_ids = {-number: film_id for number, film_id in enumerate(new_ids, 1)}
        self._owners = await table_names.owners(sql, member.guild_id)

        for name, scores in writes.scores.items():
            await self._rate(member if name is None else await self._owner(name), scores)
        for mark, film_ids in writes.listed.items():
            await imports.record_marks(sql, self._import_id, member.id, mark, map(self._stored_id, film_ids))
        new_marks = [(self._stored_id(film_id), mark, answered_at) for film_id, mark, answered_at in writes.new_marks]
        await imports.add_marks(sql, member.id, new_marks)
        await self._rescore_nights(writes, confirmation.with_nights)
        await self._record_nights(writes, confirmation.channel_id)
        answers = {key: film_id and self._stored_id(film_id) for key, film_id in writes.answers.items()}
        await imports.save_title_answers(sql, self._import_id, member.id, answers)
        for other_name, name in writes.other_names.items():
            if owner := self._owners.get(name.casefold()):
                await table_names.add_other_name(sql, owner.id, other_name, self._import_id)
        if writes.private_duplicates:
            await private_films.invalidate_catalog(sql, member.guild_id)

    async def add_to_list(self, destination: Destination, listed: Sequence[int], confirmation: Confirmation) -> None:
        sql = self._sql
        guild_id = self._member.guild_id
        film_ids = list(map(self._stored_id, listed))
        if destination == Destination.LIBRARY:
            await library.add_list(sql, guild_id, self._import_id, film_ids, confirmation.replaces_library)
            await nights.show_upcoming_again(sql, guild_id)
        elif destination == Destination.QUEUE:
            await members.require_not_blocked(sql, guild_id, self._member.user_id)
            if not confirmation.is_admin:
                queued = await queue.of_guild(sql, guild_id)
                await suggesting.require_room(sql, self._member, queued, adding=len(set(film_ids) - queued.keys()))
            await queue.add_list(sql, self._member.id, film_ids, self._now, self._import_id)
            if len(await queue.of_guild(sql, guild_id)) > MOST_QUEUED:
                raise UserError("The queue has filled up since that preview. Import the list again.")

    async def _rate(self, owner: Person, scores: list[ImportedRating]) -> None:
        rows, changed = await asyncio.to_thread(self._applied, scores)
        await rating.record(self._sql, owner, changed, self._now)
        await imports.record_ratings(self._sql, owner.id, rows)
        await table_names.clear_set_aside(self._sql, owner.id, [row.offered.film_id for row in rows if not row.earlier])

    def _applied(self, scores: list[ImportedRating]) -> tuple[list[ImportedRating], list[Rating]]:
        """Return the scores as this import's history, and the ratings that they change."""
        rows = []
        changed = []
        for offered, earlier, replaces, *_ in scores:
            if offered.film_id < 0:
                offered = offered._replace(film_id=self._stored_id(offered.film_id))
            row = ImportedRating(offered, earlier, replaces, self._now, self._import_id)
            rows.append(row)
            if (result := row.result) != earlier:
                changed.append(result)
        return rows, changed

    async def _rescore_nights(self, writes: Writes, with_nights: bool) -> None:
        known = writes.known_nights
        scores = [(night_id, (await self._owner(name)).id, stars) for night_id, name, stars in known.scores]
        await imported_nights.set_scores(self._sql, self._import_id, scores)
        if with_nights:
            await imported_nights.link_to_import(self._sql, self._import_id, known.ids)

    async def _record_nights(self, writes: Writes, channel_id: int) -> None:
        past = []
        for film, starts_at, picker, scores in writes.logged_nights:
            entry = BallotEntry(self._stored_id(film.id), runtime_minutes=film.runtime_minutes)
            by_person = {}
            for name, stars in scores.items():
                owner = await self._owner(name)
                by_person[owner.id] = stars
            chooser_id = (await self._owner(picker)).id if picker else None
            past.append(corrections.imported_night(self._member, channel_id, entry, starts_at, chooser_id, by_person))
        if not (await guilds.preferences(self._sql, self._member.guild_id)).timezone:
            for night in past:
                night.typed_when = json.dumps([date_of(night.starts_at).isoformat(), self._now])
        await nights.add_imported(self._sql, past, self._import_id)

    async def _owner(self, name: str) -> Person:
        """Return the person with a table's name, who is added if it is new."""
        if name.casefold() not in self._owners:
            added = await table_names.add(self._sql, self._member.guild_id, name, self._import_id, self._now)
            self._owners[name.casefold()] = added
        return self._owners[name.casefold()]

    def _stored_id(self, film_id: int) -> int:
        return self._new_ids.get(film_id, film_id)
