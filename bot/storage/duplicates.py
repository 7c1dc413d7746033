"""Pairs of films that may be duplicates, for admins to merge or keep apart."""

from collections.abc import Iterable

from bot.storage.database import Sql

Pair = tuple[int, int]  # the id of a server's own film, and of the film that it may be


async def add(sql: Sql, pairs: Iterable[Pair]) -> None:
    """Store pairs to ask admins about. A pair that they have kept apart stays so."""
    await sql.run_many(
        """INSERT OR IGNORE INTO possible_duplicates (own_id, other_id)
        SELECT own.id, other.id FROM films AS own, films AS other WHERE own.id = ? AND other.id = ?""",
        pairs,
    )


async def keep_apart(sql: Sql, pair: Pair) -> None:
    await sql.run("INSERT OR REPLACE INTO possible_duplicates VALUES (?, ?, 1)", *pair)


async def pairs(sql: Sql, guild_id: int, kept_apart: bool = False) -> list[Pair]:
    """List a server's open questions, private films' too, or else the pairs that its admins keep apart."""
    return await sql.rows(
        """SELECT own_id, other_id FROM possible_duplicates JOIN films ON id = own_id
        WHERE kept_apart = ? AND guild_id = ? ORDER BY 1, 2""",
        kept_apart,
        guild_id,
    )
