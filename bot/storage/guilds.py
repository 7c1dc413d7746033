"""Servers."""

from collections.abc import Iterable

from bot.storage.database import Sql


async def ids(sql: Sql) -> list[int]:
    return await sql.column("SELECT id FROM guilds")


async def remove(sql: Sql, guild_ids: Iterable[int]) -> None:
    """With everything that belongs to them."""
    await sql.run_many("DELETE FROM guilds WHERE id = ?", ((guild_id,) for guild_id in guild_ids))


async def add(sql: Sql, guild_id: int) -> None:
    await sql.run("INSERT OR IGNORE INTO guilds (id) VALUES (?)", guild_id)
