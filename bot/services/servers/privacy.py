"""Hiding a member's ratings, and forgetting a member."""

from pathlib import Path

from bot.core.errors import UserError
from bot.core.person import Person
from bot.services.context import Services
from bot.services.nights import changes
from bot.storage import blocks, member_data, people, privacy_log, table_names
from bot.storage.database import Database, Sql
from bot.storage.privacy_log import Request


async def set_hidden(services: Services, person: Person, hidden: bool) -> None:
    async with services.db.write() as sql:
        if not hidden and person.id in await blocks.person_ids(sql, person.guild_id):
            raise UserError("An admin has blocked you here, so your ratings stay hidden. Ask them about it.")
        await people.set_hidden(sql, person.id, hidden)
        await log_hiding(services, sql, person.id, hidden)


async def is_hidden_by_a_block(services: Services, person: Person) -> bool:
    return await blocks.is_all_that_hides(services.db.read, person.id)


async def log_hiding(services: Services, sql: Sql, person_id: int, hidden: bool = True) -> None:
    """Note whether someone hides their ratings, so that no backup shows them, under their name in a table either."""
    request = Request.HIDE if hidden else Request.SHOW
    if hidden:
        await blocks.note_hiding(sql, person_id)
    digests = await privacy_log.digests_of(sql, person_id)
    await privacy_log.add(sql, services.settings.data, request, digests, services.clock())


async def forget(services: Services, user_id: int, guild_id: int | None) -> None:
    """Delete all that is held about a Discord user in one server, or with None in every server."""
    async with services.db.write() as sql:
        guild_ids = [guild_id] if guild_id else await member_data.guilds_of(sql, user_id)
        found = [person for place in guild_ids if (person := await people.find(sql, place, user_id))]
        digests = [privacy_log.user_digest(guild_id, user_id)]
        for person in found:
            names = await table_names.of_person(sql, person.id)
            digests += [privacy_log.table_name_digest(person.guild_id, name) for name in names]
        await log_forgetting(services, sql, digests)
        for person in found:
            await member_data.forget(sql, person.id)
            # A night may have been waiting only for them.
            await changes.advance_open_nights(sql, person.guild_id, services.clock())
    services.snapshots.drop(guild_ids)


async def log_forgetting(services: Services, sql: Sql, digests: list[str]) -> None:
    """Note people who are about to be deleted, so that no backup brings them back."""
    await privacy_log.add(sql, services.settings.data, Request.FORGET, digests, services.clock())


async def apply_privacy_log(db: Database, data: Path, now: int) -> None:
    """Forget and hide whoever has asked for it since this database was last in use. Nobody is ever shown by this."""
    found = await privacy_log.differences(db.read, data)
    if not found and await privacy_log.is_applied(db.read, data):
        return
    async with db.write() as sql:
        for person_id in found.to_forget:
            await member_data.forget(sql, person_id)
        for person_id in found.to_hide:
            await people.set_hidden(sql, person_id, True)
            await blocks.note_hiding(sql, person_id)
        if found.unlogged:
            await privacy_log.add(sql, data, Request.HIDE, found.unlogged, now)
        await privacy_log.mark_applied(sql, data)
