"""Reads and writes any table's rows about a film, as dictionaries.

The tables are read from the schema, so that neither a merge nor a split can overlook one.
"""

import json
from typing import Any, NamedTuple

from bot.storage.database import Sql

Row = dict[str, Any]

# These are true of a merged film alone, and not worth keeping.
_LOOK_UPS = ("runtimes", "wanted_facts", "streaming_checks", "streaming_offers", "typed_films")


class Table(NamedTuple):
    name: str
    columns: list[str]
    key: list[str]  # the columns that tell one film's rows apart

    @property
    def as_json(self) -> str:
        return "json_object({})".format(", ".join(f"'{column}', {column}" for column in self.columns))

    @property
    def one_row(self) -> str:
        """The condition for a row, whose values are given by `values_for`."""
        return " AND ".join(f"{column} IS ?" for column in ("film_id", *self.key))

    def values_for(self, film_id: int, row: Row) -> list[object]:
        return [film_id, *(row.get(column) for column in self.key)]


async def all_with_films(sql: Sql) -> list[Table]:
    names = await sql.column(
        """SELECT tables.name FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name) AS keys
        WHERE tables.type = 'table' AND keys."table" = 'films' AND keys."from" = 'film_id'"""
    )
    return [await named(sql, name) for name in names if name not in _LOOK_UPS]


async def named(sql: Sql, name: str) -> Table:
    columns = await sql.rows("SELECT name, pk FROM pragma_table_info(?)", name)
    unique_with_film = await sql.column(
        """SELECT parts.name FROM pragma_index_list(?) AS indexes, pragma_index_info(indexes.name) AS parts
        WHERE indexes."unique" AND 'film_id' IN (SELECT name FROM pragma_index_info(indexes.name))""",
        name,
    )
    key = unique_with_film or [column for column, is_primary in columns if is_primary]
    if name == "statements":  # its index is on an expression, which the schema doesn't name
        key = ["origin", "guild_id"]
    return Table(name, [column for column, _ in columns], [column for column in key if column != "film_id"])


async def find(sql: Sql, table: Table, film_id: int, row: Row) -> Row | None:
    """Find a film's row in the same place as this one: the same person's rating, or the same night's entry."""
    statement = f"SELECT {table.as_json} FROM {table.name} WHERE {table.one_row}"
    found = await sql.value(statement, *table.values_for(film_id, row))
    return json.loads(found) if found else None


async def overwrite(sql: Sql, table: Table, film_id: int, row: Row) -> None:
    row = await _as_storable(sql, table, row) | {"film_id": film_id}
    statement = f"UPDATE {table.name} SET {', '.join(f'{column} = ?' for column in row)} WHERE {table.one_row}"
    await sql.run(statement, *row.values(), *table.values_for(film_id, row))


async def insert(sql: Sql, table: Table, row: Row) -> None:
    row = await _as_storable(sql, table, row)
    if "id" in row and await sql.value(f"SELECT 1 FROM {table.name} WHERE id = ?", row["id"]):
        del row["id"]  # it has been given out again
    statement = f"INSERT OR IGNORE INTO {table.name} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    await sql.run(statement, *row.values())


async def _as_storable(sql: Sql, table: Table, recorded: Row) -> Row:
    """Clear a recorded row's references to what has been deleted since, such as a forgotten member."""
    row = {column: value for column, value in recorded.items() if column in table.columns}
    references = await sql.rows('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)', table.name)
    for column, parent, parent_key in references:
        if not await sql.value(f"SELECT 1 FROM {parent} WHERE {parent_key or 'id'} = ?", row.get(column)):
            row[column] = None
    return row
