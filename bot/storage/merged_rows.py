"""Moves a merged film's rows to the other film, with a record of each by which it can be put back."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from bot.storage import film_tables, merged_ratings
from bot.storage.database import Sql
from bot.storage.film_tables import Row, Table


class _MergedRow(NamedTuple):
    """What a merge did with one row of the old film."""

    row: Row
    moved: bool
    displaced: Row | None  # the other film's row in the same place
    outcome: Row  # what that film had there afterwards


async def move(sql: Sql, table: Table, pairs: Sequence[tuple[int, int]], by_admin: bool = False) -> None:
    person = "person_id" if "person_id" in table.columns else "NULL"
    await sql.run_many(
        f"""INSERT INTO merged_rows (old_id, person_id, table_name, old_row)
        SELECT film_id, {person}, '{table.name}', {table.as_json} FROM {table.name} WHERE film_id = ?""",
        [(old_id,) for old_id, _ in pairs],
    )
    movable = "1"
    if table.name == "statements":
        # Corrections of a server's own film hold for the other only where an id shows that it is the same listing.
        movable = "guild_id IS NULL" if by_admin else "guild_id IS NULL OR origin = 'admin'"
    await sql.run_many(f"UPDATE OR IGNORE {table.name} SET film_id = ?2 WHERE film_id = ?1 AND ({movable})", pairs)

    new_ids = dict(pairs)
    left_behind = await sql.column(
        f"SELECT {table.as_json} FROM {table.name} WHERE film_id IN (SELECT value FROM json_each(?))",
        json.dumps(list(new_ids)),
    )
    for old_row in left_behind:
        row = json.loads(old_row)
        film_id = new_ids[row["film_id"]]
        displaced = outcome = None
        other = await film_tables.find(sql, table, film_id, row)
        if other:
            combined = _combined(table, row, other)
            if combined != other:
                await film_tables.overwrite(sql, table, film_id, combined)
            displaced, outcome = json.dumps(other), json.dumps(combined)
        await sql.run(
            """UPDATE merged_rows SET moved = 0, displaced = ?, outcome = ?
            WHERE old_id = ? AND table_name = ? AND old_row = ?""",
            displaced,
            outcome,
            row["film_id"],
            table.name,
            old_row,
        )


async def put_back(sql: Sql, tables: Sequence[Table], old_id: int, film_id: int, person_id: int | None = None) -> None:
    """Give a merged film its rows again, or only one person's."""
    recorded = await sql.rows(
        """SELECT table_name, old_row, moved, displaced, outcome FROM merged_rows
        WHERE old_id = ?1 AND (?2 IS NULL OR person_id = ?2) ORDER BY rowid""",
        old_id,
        person_id,
    )
    by_name = {table.name: table for table in tables}
    for name, old_row, moved, displaced, outcome in recorded:
        if name in by_name:
            record = _MergedRow(
                json.loads(old_row), moved, json.loads(displaced or "null"), json.loads(outcome or old_row)
            )
            await _put_row_back(sql, by_name[name], film_id, record)


async def remove_orphans(sql: Sql, now: int, before: int) -> None:
    """Note which records are of people's rows that are gone, and delete those whose rows went before `before`.

    The wait is for Undo, which brings a row back. A block can be undone for as long as it holds what it cleared.
    """
    for table in await film_tables.all_with_films(sql):
        if "person_id" in table.columns:
            same_place = " AND ".join(f"kept.{column} IS json_extract(old_row, '$.{column}')" for column in table.key)
            is_needed = f"""EXISTS (SELECT 1 FROM film_merges JOIN {table.name} AS kept USING (film_id)
                WHERE film_merges.old_id = merged_rows.old_id AND {same_place})
                OR person_id IN (SELECT person_id FROM blocks WHERE cleared NOT NULL)"""
            await sql.run(
                f"""UPDATE merged_rows SET orphaned_since = iif({is_needed}, NULL, coalesce(orphaned_since, ?))
                WHERE table_name = '{table.name}'""",
                now,
            )
    await sql.run("DELETE FROM merged_rows WHERE orphaned_since < ?", before)


def _combined(table: Table, old: Row, other: Row) -> Row:
    """Make one row of the two that both films have in one place."""
    if table.name == "ballot_entries" and other["state"] == "reserve":
        return old  # which keeps its place on the ballot
    return merged_ratings.combined(old, other) if table.name == "ratings" else other


async def _put_row_back(sql: Sql, table: Table, film_id: int, record: _MergedRow) -> None:
    row, moved, displaced, outcome = record
    current = await film_tables.find(sql, table, film_id, row)
    if current is None:
        if table.name == "statements":
            await film_tables.insert(sql, table, row)
    elif table.name == "ratings":
        old, other = merged_ratings.separated(row, displaced, outcome, current)
        await sql.run(f"DELETE FROM ratings WHERE {table.one_row}", *table.values_for(film_id, row))
        await film_tables.insert(sql, table, old)
        if other:
            await film_tables.insert(sql, table, other | {"film_id": film_id})
    elif moved:
        statement = f"UPDATE {table.name} SET film_id = ? WHERE {table.one_row}"
        await sql.run(statement, row["film_id"], *table.values_for(film_id, row))
    else:
        await film_tables.insert(sql, table, row)
        if displaced and _is_unchanged(current, outcome):
            await film_tables.overwrite(sql, table, film_id, displaced)


def _is_unchanged(current: Row, recorded: Row) -> bool:
    return all(current.get(column, value) == value for column, value in recorded.items() if column != "film_id")
