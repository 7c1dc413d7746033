"""Filters as JSON, by id. A row names no member or server, and goes a while after it was last typed or held."""

import json
from collections.abc import Iterable

from bot.storage.database import Sql

_USES = (
    ("nights", "filter_id"),
    ("nights", "series_filter_id"),
    ("suggestions", "filter_id"),
    ("liked_kinds", "filter_id"),
)
_USES_IN_JSON = (
    "SELECT json_extract(plan, '$.filter_id') FROM date_polls",
    "SELECT json_extract(old_row, '$.filter_id') FROM merged_rows WHERE table_name = 'suggestions'",
    "SELECT json_extract(value, '$[3]') FROM blocks, json_each(cleared, '$.suggestions')",  # as `queue.take_all` gives
)


async def add(sql: Sql, filter_id: int, clauses: str) -> None:
    await sql.run("INSERT OR REPLACE INTO filters VALUES (?, ?, NULL)", filter_id, clauses)


async def is_in_use(sql: Sql, filter_id: int) -> bool:
    """Say whether a filter is stored, and not on its way to being deleted."""
    return bool(await sql.value("SELECT 1 FROM filters WHERE id = ? AND unused_since IS NULL", filter_id))


async def remove_unused(sql: Sql, now: int, before: int) -> None:
    """Note which filters nothing holds now, and delete those that nothing has held since `before`."""
    held = " UNION ".join([*(f"SELECT {column} FROM {table}" for table, column in _USES), *_USES_IN_JSON])
    await sql.run(f"UPDATE filters SET unused_since = iif(id IN ({held}), NULL, coalesce(unused_since, ?))", now)
    await sql.run("DELETE FROM filters WHERE unused_since < ?", before)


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
