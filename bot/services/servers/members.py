"""Finding a server's people, and adding those who are new."""

from bot.core.clock import HOUR
from bot.core.errors import UserError
from bot.core.person import Person
from bot.services.context import Services
from bot.storage import blocks, people, privacy_log
from bot.storage.database import Sql, StorageError, is_storage_trouble

ACTIVITY_GRAIN = HOUR  # recording activity more often would make every command a write


async def get(services: Services, person_id: int) -> Person | None:
    return await people.get(services.db.read, person_id)


async def find(services: Services, guild_id: int, user_id: int) -> Person | None:
    """Return the person behind a Discord user, without adding one."""
    return await people.find(services.db.read, guild_id, user_id)


async def require_not_blocked(sql: Sql, guild_id: int, user_id: int | None) -> None:
    if user_id and await blocks.exists(sql, guild_id, user_id):
        raise UserError("An admin has blocked you from this server's nights and suggestions. Ask them about it.")


async def get_or_create(services: Services, guild_id: int, user_id: int, name: str) -> Person:
    """Return the person behind a Discord user, updating their activity, and their name unless `name` is empty."""
    now = services.clock()
    person = await people.find(services.db.read, guild_id, user_id)
    if not name:
        name = person.name if person else "A guest"
    if person and person.name == name and now - person.active_at < ACTIVITY_GRAIN:
        return person
    # A restore may have lost someone who hides their ratings.
    hid_before = person is None and await privacy_log.has_asked_to_hide(services.settings.data, guild_id, user_id)
    try:
        async with services.db.write() as sql:
            is_blocked = person is None and await blocks.exists(sql, guild_id, user_id)  # and back after `/forget`
            stored = await people.upsert(sql, guild_id, user_id, name, now, starts_hidden=hid_before or is_blocked)
            if is_blocked:
                await blocks.link(sql, guild_id, user_id, stored.id)
            return stored
    except StorageError as error:
        if person is None or not is_storage_trouble(error):
            raise
        return person  # a full disk needn't stop commands that only read
