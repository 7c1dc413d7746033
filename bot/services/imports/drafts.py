"""Keeps a file while its member answers questions about it and looks at its preview."""

from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.person import Person
from bot.imports.draft import ButtonAnswer, Draft
from bot.services.context import Services
from bot.services.imports import jobs
from bot.services.imports.jobs import DraftStatus
from bot.storage import drafts


class StoredDraft(NamedTuple):
    id: int
    status: DraftStatus


async def start(services: Services, person: Person, name: str, data: bytes) -> StoredDraft:
    """Read a file, and keep it in place of the person's earlier draft, whose buttons then stop working."""
    prepared = await services.worker.run(person.guild_id, jobs.start, person, name, data, services.clock())
    return await _store(services, person, *prepared)


async def start_from(services: Services, person: Person, draft: Draft) -> StoredDraft:
    """Keep a draft that needs no opening, as `start` does a file."""
    contents = draft.to_json()
    found = await services.worker.run(person.guild_id, jobs.status_of, person, contents, services.clock())
    return await _store(services, person, contents, found)


async def answer(services: Services, person: Person, draft_id: int, given: ButtonAnswer | None) -> StoredDraft:
    """Take an answer, or with None go back on the last one."""
    contents = await contents_of(services, person, draft_id)
    prepared = await services.worker.run(person.guild_id, jobs.amend, person, contents, given, services.clock())
    return await _store(services, person, *prepared)


async def current(services: Services, person: Person, draft_id: int) -> StoredDraft:
    """Return a stored draft with its present status."""
    contents = await contents_of(services, person, draft_id)
    return StoredDraft(
        draft_id, await services.worker.run(person.guild_id, jobs.status_of, person, contents, services.clock())
    )


async def cancel(services: Services, person: Person, draft_id: int) -> bool:
    """Drop a draft. Returns whether it was still there."""
    async with services.db.write() as sql:
        return await drafts.remove(sql, person.id, draft_id)


async def contents_of(services: Services, person: Person, draft_id: int) -> str:
    contents = await drafts.get(services.db.read, person.id, draft_id)
    if contents is None:
        raise UserError("That import is finished, or has been replaced. To do it again, use `/import`.")
    return contents


async def _store(services: Services, person: Person, contents: str, found: DraftStatus) -> StoredDraft:
    async with services.db.write() as sql:
        return StoredDraft(await drafts.put(sql, person.id, contents, services.clock()), found)
