"""The names in a club's table: matching them to members, undoing that, or deleting them."""

from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.person import Person
from bot.services.context import Services
from bot.services.imports.undoing import release_name
from bot.services.servers import privacy
from bot.storage import member_data, merges, people, privacy_log, table_names
from bot.storage.database import Sql
from bot.storage.imports import KEPT_FOR
from bot.storage.table_names import Claim


class SecondName(NamedTuple):
    """A claim of a second name for one member. It can't be undone, so an admin must confirm it."""

    name: Person
    member: Person
    held_name: str


async def unclaimed(services: Services, guild_id: int) -> list[Person]:
    return [person for person in await people.in_guild(services.db.read, guild_id) if person.user_id is None]


async def find(sql: Sql, guild_id: int, person_id: int) -> Person:
    name = await people.get(sql, person_id)
    if name is None or name.guild_id != guild_id or name.user_id is not None:
        raise UserError("That name has been dealt with. Run `/import` with no file to see the rest.")
    return name


async def claim(services: Services, name_id: int, member: Person) -> Claim | SecondName:
    """Give a name's ratings and nights to a member, unless they have a name already."""
    async with services.db.write() as sql:
        name = await find(sql, member.guild_id, name_id)
        if held := await table_names.of_person(sql, member.id):
            return SecondName(name, member, held[0])
        return await _claim(services, sql, name, member)


async def claim_second_name(services: Services, guild_id: int, name_id: int, member_id: int) -> Claim:
    """Give a member a second name, which later tables read as another spelling of their first."""
    async with services.db.write() as sql:
        name = await find(sql, guild_id, name_id)
        member = await people.get(sql, member_id)
        if member is None or member.guild_id != guild_id or not await table_names.of_person(sql, member_id):
            raise UserError("That member no longer has a name in the table. Run `/import` with no file to go on.")
        return await _claim(services, sql, name, member)


async def undoable(services: Services, person: Person, is_admin: bool) -> list[Claim]:
    return await _undoable(services.db.read, person, is_admin, services.clock())


async def release(services: Services, person: Person, claim_id: int, is_admin: bool) -> Claim:
    """Undo a claim, so that the name is a person of its own again."""
    now = services.clock()
    async with services.db.write() as sql:
        for undone in await _undoable(sql, person, is_admin, now):
            if undone.id == claim_id:
                async with merges.temporarily_split(sql, [undone.member.id]):
                    await release_name(sql, undone, now)
                return undone
    raise UserError("That match is undone already, or is over a week old. Run `/import` with no file to see the rest.")


async def delete(services: Services, guild_id: int, name_id: int) -> Person:
    async with services.db.write() as sql:
        name = await find(sql, guild_id, name_id)
        await privacy.log_forgetting(services, sql, await privacy_log.digests_of(sql, name.id))
        await member_data.forget(sql, name.id)
    return name


async def _claim(services: Services, sql: Sql, name: Person, member: Person) -> Claim:
    async with merges.temporarily_split(sql, [name.id, member.id]):
        if await table_names.of_person(sql, member.id):
            await table_names.make_other_name(sql, name, member)
        made = await table_names.claim(sql, name, member, services.clock())
    if member.hidden or name.hidden:
        await privacy.log_hiding(services, sql, member.id, member.hidden)
    return made


async def _undoable(sql: Sql, person: Person, is_admin: bool, now: int) -> list[Claim]:
    """List the last week's matches: all of them for an admin, and their own for anyone else."""
    recent = await table_names.claims_since(sql, person.guild_id, now - KEPT_FOR)
    return [each for each in recent if is_admin or each.member.id == person.id]
