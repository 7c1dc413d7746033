"""Filters as JSON, by id. A row never changes, and names no member or server."""

import json
from collections.abc import Iterable

from bot.storage.database import Sql

_USES = (
    ("nights", "filter_id"),
    ("nights", "series_filter_id"),
    ("suggestions", "filter_id"),
    ("liked_kinds", "filter_id"),
)


async def add(sql: Sql, filter_id: int, clauses: str) -> None:
    await sql.run("INSERT OR IGNORE INTO filters VALUES (?, ?)", filter_id, clauses)


async def get(sql: Sql, filter_ids: Iterable[int]) -> dict[int, str]:
    rows = await sql.rows(
        "SELECT id, clauses FROM filters WHERE id IN (SELECT value FROM json_each(?))", json.dumps(list(filter_ids))
    )
    return dict(rows)


async def worded(sql: Sql) -> dict[int, str]:
    """Return the filters that an earlier release stored as words, by the provisional ids that stand for them."""
    return dict(await sql.rows("SELECT -id, wording FROM worded_filters"))


async def replace_worded(sql: Sql, provisional_id: int, filter_id: int) -> None:
    for table, column in _USES:
        await sql.run(f"UPDATE OR REPLACE {table} SET {column} = ? WHERE {column} = ?", filter_id, provisional_id)
    await sql.run("DELETE FROM worded_filters WHERE id = ?", -provisional_id)
