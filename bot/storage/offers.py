"""Films lately offered to groups."""

import json
from collections.abc import Sequence

from bot.core.clock import DAY
from bot.storage.database import Sql

MEMORY_SECONDS = 30 * DAY


async def record(sql: Sql, person_ids: Sequence[int], film_ids: Sequence[int], now: int) -> None:
    """Note that these people were offered these films."""
    rows = [(person_id, film_id, now) for person_id in person_ids for film_id in film_ids]
    await sql.insert("INSERT OR REPLACE INTO offers", rows)


async def withdraw(sql: Sql, person_ids: Sequence[int], film_ids: Sequence[int]) -> None:
    """Forget that these people were offered these films, which were replaced without being turned down."""
    rows = [(person_id, film_id) for person_id in person_ids for film_id in film_ids]
    if rows:
        await sql.run_many("DELETE FROM offers WHERE person_id = ? AND film_id = ?", rows)


async def share_offered(sql: Sql, person_ids: Sequence[int], now: int) -> dict[int, float]:
    """Return, for each film, the share of these people who were offered it lately."""
    rows = await sql.rows(
        """SELECT film_id, count(*) FROM offers
        WHERE person_id IN (SELECT value FROM json_each(?)) AND offered_at >= ? GROUP BY film_id""",
        json.dumps(person_ids),
        now - MEMORY_SECONDS,
    )
    return {film_id: count / len(person_ids) for film_id, count in rows}


async def to_all_since(sql: Sql, person_ids: Sequence[int], moment: int) -> list[int]:
    """List the films that every one of these people has been offered since a moment."""
    return await sql.column(
        """SELECT film_id FROM offers WHERE person_id IN (SELECT value FROM json_each(?)) AND offered_at >= ?
        GROUP BY film_id HAVING count(*) = ?""",
        json.dumps(person_ids),
        moment,
        len(person_ids),
    )


async def remove_expired(sql: Sql, now: int) -> None:
    await sql.run("DELETE FROM offers WHERE offered_at < ?", now - MEMORY_SECONDS)
