"""Servers' own films that may be other films: the questions for admins, and their answers that two films differ."""

from collections.abc import Iterable

from bot.storage.database import Sql

Pair = tuple[int, int]  # the id of a server's own film, and of the film that it may be

_OF_GUILD = "own_id IN (SELECT id FROM films WHERE guild_id = ?)"


async def ask(sql: Sql, pairs: Iterable[Pair]) -> None:
    """Note questions. One that has been answered is never asked again."""
    await sql.run_many(
        """INSERT OR IGNORE INTO possible_duplicates (own_id, other_id)
        SELECT own.id, other.id FROM films AS own, films AS other WHERE own.id = ? AND other.id = ?""",
        pairs,
    )


async def drop_questions(sql: Sql, guild_id: int) -> None:
    await sql.run(f"DELETE FROM possible_duplicates WHERE NOT kept_apart AND {_OF_GUILD}", guild_id)


async def keep_apart(sql: Sql, pair: Pair) -> None:
    await sql.run("INSERT OR REPLACE INTO possible_duplicates VALUES (?, ?, 1)", *pair)


async def pairs(sql: Sql, guild_id: int, kept_apart: bool = False) -> list[Pair]:
    """List a server's open questions, private films' too, or else the pairs that its admins keep apart."""
    return await sql.rows(
        f"SELECT own_id, other_id FROM possible_duplicates WHERE kept_apart = ? AND {_OF_GUILD} ORDER BY 1, 2",
        kept_apart,
        guild_id,
    )


async def others_for(sql: Sql, own_id: int) -> list[int]:
    """List the films that an open question pairs with this one."""
    return await sql.column("SELECT other_id FROM possible_duplicates WHERE own_id = ? AND NOT kept_apart", own_id)
