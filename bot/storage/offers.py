"""Films lately offered to groups."""

import json
from collections.abc import Sequence
from itertools import product

from bot.storage.database import Sql

MEMORY_SECONDS = 30 * 86400


async def record(sql: Sql, person_ids: Sequence[int], film_ids: Sequence[int], now: int) -> None:
    expired = "DELETE FROM offers WHERE person_id IN (SELECT value FROM json_each(?)) AND offered_at < ?"
    await sql.run(expired, json.dumps(person_ids), now - MEMORY_SECONDS)
    await sql.insert("INSERT OR REPLACE INTO offers", list(product(person_ids, film_ids, [now])))


async def shares(sql: Sql, person_ids: Sequence[int], now: int) -> dict[int, float]:
    """For each film, the share of these people who were offered it lately."""
    rows = await sql.rows(
        """SELECT film_id, count(*) FROM offers
        WHERE person_id IN (SELECT value FROM json_each(?)) AND offered_at >= ? GROUP BY film_id""",
        json.dumps(person_ids),
        now - MEMORY_SECONDS,
    )
    return {film_id: count / len(person_ids) for film_id, count in rows}
