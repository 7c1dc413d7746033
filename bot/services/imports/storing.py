"""Stores a confirmed import in one transaction, with what is needed to undo it."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.facts import Origin
from bot.core.imported import ImportedRating
from bot.core.person import Person
from bot.core.rating import Rating
from bot.nights import corrections
from bot.nights.night import BallotEntry
from bot.services.context import Services
from bot.services.imports import jobs
from bot.services.imports.drafts import contents_of
from bot.services.imports.jobs import DraftStatus
from bot.services.imports.writes import Writes
from bot.services.ratings import rating
from bot.services.servers import privacy
from bot.storage import drafts, films, imported_nights, imports, lookups, nights, people, private_films, table_names
from bot.storage.database import Sql


class Confirmation(NamedTuple):
    """A member's confirmation of a draft, with the options that they chose."""

    draft_id: int
    channel_id: int
    is_admin: bool
    hide: bool = False
    with_nights: bool = False


async def store_draft(services: Services, person: Person, confirmation: Confirmation) -> tuple[DraftStatus, int | None]:
    """Store a draft. Returns what it did and the import's id, which is None if a question is still open.

    The plan is made outside the transaction, and again if anything that it read has changed by then.
    """
    contents = await contents_of(services, person, confirmation.draft_id)
    while True:
        before = await jobs.plan_revisions(services.db.read, person)
        now = services.clock()
        status, writes = await services.worker.run(
            person.guild_id, jobs.plan_writes, person, contents, confirmation.with_nights, now
        )
        if writes is None or (status.interpretation.is_club_table and not confirmation.is_admin):
            return status, None
        async with services.db.write() as sql:
            if await jobs.plan_revisions(sql, person) != before:
                continue
            if not await drafts.remove(sql, person.id, confirmation.draft_id):
                raise UserError("That import is already finished. See `/ratings`.")
            import_id = await imports.add(sql, person, status.interpretation.source, writes.size, now)
            await _ImportWriter(sql, person, import_id, now).write(writes, confirmation)
            if confirmation.hide:
                await privacy.log_hiding(services, sql, person.id)
        return status, import_id


class _ImportWriter:
    def __init__(self, sql: Sql, member: Person, import_id: int, now: int) -> None:
        self._sql = sql
        self._member = member
        self._import_id = import_id
        self._now = now
        self._new_ids: Mapping[int, int] = {}
        self._owners: dict[str, Person] = {}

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
        if writes.shares_private_films:
            await private_films.invalidate_catalog(sql, member.guild_id)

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
        await nights.add_imported(self._sql, past, self._import_id)

    async def _owner(self, name: str) -> Person:
        """Return the person with a table's name, who is added if it is new."""
        if name.casefold() not in self._owners:
            added = await table_names.add(self._sql, self._member.guild_id, name, self._import_id, self._now)
            self._owners[name.casefold()] = added
        return self._owners[name.casefold()]

    def _stored_id(self, film_id: int) -> int:
        return self._new_ids.get(film_id, film_id)
