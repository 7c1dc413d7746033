"""Members whom an admin has blocked. Each is known by a digest, so that a block outlasts `/forget`."""

from typing import NamedTuple

from bot.storage.database import Sql
from bot.storage.privacy_log import user_digest


class Block(NamedTuple):
    hides_by_choice: bool
    cleared: str | None  # as JSON, what was taken away with it


async def exists(sql: Sql, guild_id: int, user_id: int) -> bool:
    digest = user_digest(guild_id, user_id)
    return bool(await sql.value("SELECT 1 FROM blocks WHERE guild_id = ? AND digest = ?", guild_id, digest))


async def add(sql: Sql, guild_id: int, user_id: int, person_id: int, block: Block) -> None:
    digest = user_digest(guild_id, user_id)
    await sql.run("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)", guild_id, digest, person_id, *block)


async def remove(sql: Sql, guild_id: int, user_id: int) -> Block | None:
    rows = await sql.rows(
        "DELETE FROM blocks WHERE guild_id = ? AND digest = ? RETURNING hides_by_choice, cleared",
        guild_id,
        user_digest(guild_id, user_id),
    )
    return Block(*rows[0]) if rows else None


async def link(sql: Sql, guild_id: int, user_id: int, person_id: int) -> None:
    """Tie any block on a user to the person that they have come back as."""
    digest = user_digest(guild_id, user_id)
    await sql.run("UPDATE blocks SET person_id = ? WHERE guild_id = ? AND digest = ?", person_id, guild_id, digest)


async def note_hiding(sql: Sql, person_id: int) -> None:
    """Record that someone wants their ratings hidden, block or no block."""
    await sql.run("UPDATE blocks SET hides_by_choice = 1 WHERE person_id = ?", person_id)


async def is_all_that_hides(sql: Sql, person_id: int) -> bool:
    """Say whether someone's ratings are hidden by a block, and not by their own choice."""
    return bool(await sql.value("SELECT NOT hides_by_choice FROM blocks WHERE person_id = ?", person_id))


async def person_ids(sql: Sql, guild_id: int) -> set[int]:
    return set(await sql.column("SELECT person_id FROM blocks WHERE guild_id = ? AND person_id NOT NULL", guild_id))


async def names(sql: Sql, guild_id: int) -> list[str]:
    return await sql.column(
        "SELECT name FROM blocks JOIN people ON id = person_id WHERE blocks.guild_id = ? ORDER BY name", guild_id
    )
