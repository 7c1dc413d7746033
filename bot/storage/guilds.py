"""Servers."""

import json
from collections.abc import Iterable, Mapping
from typing import Any
from zoneinfo import ZoneInfo

from bot.core.clock import ClockJump
from bot.core.preferences import Preferences
from bot.storage.database import Sql


async def ids(sql: Sql) -> list[int]:
    return await sql.column("SELECT id FROM guilds")


async def remove(sql: Sql, guild_id: int) -> None:
    """Delete a server with everything that belongs to it."""
    await sql.run("DELETE FROM guilds WHERE id = ?", guild_id)


async def add(sql: Sql, guild_id: int) -> None:
    await sql.run("INSERT OR IGNORE INTO guilds (id) VALUES (?)", guild_id)


async def preferences(sql: Sql, guild_id: int) -> Preferences:
    rows = await sql.rows(f"SELECT {', '.join(Preferences._fields)} FROM guilds WHERE id = ?", guild_id)
    return Preferences(*rows[0]) if rows else Preferences()


async def zone(sql: Sql, guild_id: int) -> ZoneInfo:
    """Return the server's time zone, which is UTC until it has chosen one."""
    return (await preferences(sql, guild_id)).zone


async def update_preferences(sql: Sql, guild_id: int, changes: Mapping[str, Any]) -> Preferences:
    """Change some of a server's preferences, and return them all."""
    await add(sql, guild_id)
    old = await preferences(sql, guild_id)
    new = old._replace(**changes)
    assignments = ", ".join(f"{column} = ?" for column in Preferences._fields)
    await sql.run(f"UPDATE guilds SET {assignments} WHERE id = ?", *new, guild_id)
    return new


async def set_present(sql: Sql, guild_ids: Iterable[int], present: bool, now: int) -> None:
    """Record whether the bot is in these servers. One that was already absent keeps its first date."""
    await sql.run(
        """UPDATE guilds SET left_at = iif(?1, NULL, ?2)
        WHERE id IN (SELECT value FROM json_each(?3)) AND (left_at IS NULL) != ?1""",
        present,
        now,
        json.dumps(list(guild_ids)),
    )


async def present(sql: Sql) -> list[int]:
    return await sql.column("SELECT id FROM guilds WHERE left_at IS NULL")


async def left_before(sql: Sql, moment: int) -> list[int]:
    return await sql.column("SELECT id FROM guilds WHERE left_at < ?", moment)


async def move_departures(sql: Sql, jump: ClockJump) -> None:
    await sql.run("UPDATE guilds SET left_at = left_at + ? WHERE left_at BETWEEN ? AND ?", *jump)
