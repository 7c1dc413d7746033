"""Reading and changing a server's settings."""

from collections.abc import Mapping
from zoneinfo import ZoneInfo

from bot.core.preferences import Preferences
from bot.services.context import Services
from bot.storage import guilds, nights


async def get(services: Services, guild_id: int) -> Preferences:
    return await guilds.preferences(services.db.read, guild_id)


async def zone(services: Services, guild_id: int) -> ZoneInfo:
    """Return the server's time zone, which is UTC until it has chosen one."""
    return await guilds.zone(services.db.read, guild_id)


async def change(services: Services, guild_id: int, changes: Mapping[str, object]) -> Preferences:
    """Set the named fields of `Preferences`, where None restores a default. Returns them all."""
    async with services.db.write() as sql:
        if "choosing" in changes:
            await nights.show_lobbies_again(sql, guild_id)
        return await guilds.update_preferences(sql, guild_id, changes)


async def set_first_zone(services: Services, guild_id: int, zone: str) -> str:
    """Set the time zone unless the server has one already. Returns the one in force."""
    async with services.db.write() as sql:
        zone = (await guilds.preferences(sql, guild_id)).timezone or zone
        await guilds.update_preferences(sql, guild_id, {"timezone": zone})
    return zone
