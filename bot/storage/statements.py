"""What each origin says about each film."""

import asyncio
import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.core.facts import Origin, Statement, from_json
from bot.storage.database import Sql


class StatementRow(NamedTuple):
    film_id: int
    guild_id: int | None  # None if it holds for every server
    origin: Origin
    facts: Statement


async def load(sql: Sql, guild_id: int | None) -> dict[int, dict[Origin, Statement]]:
    """Return one server's own statements, by film and origin. If `guild_id` is None, return the shared ones."""
    rows = await sql.rows("SELECT film_id, origin, facts FROM statements WHERE guild_id IS ?", guild_id)

    def by_film() -> dict[int, dict[Origin, Statement]]:
        found: dict[int, dict[Origin, Statement]] = {}
        for film_id, origin, facts in rows:
            found.setdefault(film_id, {})[Origin(origin)] = from_json(json.loads(facts))
        return found

    return await asyncio.to_thread(by_film)


async def put(sql: Sql, statements: Sequence[StatementRow]) -> None:
    """Store statements, each in place of its origin's last one about that film."""
    rows = [(row.film_id, row.guild_id, row.origin, json.dumps(row.facts)) for row in statements]
    await sql.insert("INSERT OR REPLACE INTO statements", rows)


async def remove(sql: Sql, film_ids: Iterable[int], guild_id: int | None, origin: Origin) -> None:
    await sql.run_many(
        "DELETE FROM statements WHERE film_id = ? AND guild_id IS ? AND origin = ?",
        ((film_id, guild_id, origin) for film_id in film_ids),
    )
