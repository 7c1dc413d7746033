"""Reading and changing a server's settings."""

from collections.abc import Mapping
from zoneinfo import ZoneInfo

from bot.core.errors import UserError
from bot.core.preferences import Preferences
from bot.services.context import Services
from bot.services.nights import logbook
from bot.storage import guilds, nights
from bot.storage.database import Sql


async def get(services: Services, guild_id: int) -> Preferences:
    return await guilds.preferences(services.db.read, guild_id)


async def zone(services: Services, guild_id: int) -> ZoneInfo:
    """Return the server's time zone, which is UTC until it has chosen one."""
    return await guilds.zone(services.db.read, guild_id)


async def change(services: Services, guild_id: int, changes: Mapping[str, object]) -> Preferences:
    """Set the named fields of `Preferences`, where None restores a default. Returns them all."""
    if not changes:
        return await get(services, guild_id)
    async with services.db.write() as sql:
        if "timezone" in changes and changes["timezone"] is None:
            await _require_no_series(sql, guild_id)
        if "choosing" in changes:
            await nights.show_lobbies_again(sql, guild_id)
        chosen = await guilds.update_preferences(sql, guild_id, changes)
        if "timezone" in changes and chosen.timezone:
            await logbook.settle_dates(sql, guild_id, chosen.timezone)
        if "channel_id" in changes and chosen.channel_id:
            await nights.move_series_to(sql, guild_id, chosen.channel_id)
        return chosen


async def set_first_zone(services: Services, guild_id: int, zone: str) -> str:
    """Set the time zone unless the server has one already. Returns the one in force."""
    async with services.db.write() as sql:
        zone = (await guilds.preferences(sql, guild_id)).timezone or zone
        await guilds.update_preferences(sql, guild_id, {"timezone": zone})
        await logbook.settle_dates(sql, guild_id, zone)
    return zone


async def _require_no_series(sql: Sql, guild_id: int) -> None:
    """Refuse to clear a time zone that a repeating night keeps its hour by."""
    has_zone = (await guilds.preferences(sql, guild_id)).timezone
    if has_zone and any(night.repeat for night in await nights.open_in(sql, guild_id)):
        raise UserError("Nothing was changed: a repeating night needs a time zone. Keep this one, or choose another.")
