"""Merging one film into another, with a record by which the two can be split again.

The tables that refer to films are read from the schema, so that neither step can overlook one.
"""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from bot.core.film import Film
from bot.storage import merged_ratings, ratings
from bot.storage.database import Sql
from bot.storage.merged_ratings import Row

# These are true of the old film alone, and not worth keeping.
_LOOK_UPS = ("runtimes", "wanted_facts", "streaming_checks", "streaming_offers", "typed_films")
_MEMBER_TABLES = ("ratings", "marks", "claimed_ratings", "imported_ratings", "imported_marks")
# A film that was merged into one which was then merged itself waits for that one to be split off.
_NOT_NESTED = """film_merges.old_id NOT IN (
    SELECT json_extract(old_row, '$.old_id') FROM merged_rows WHERE table_name = 'film_merges')"""


class Merge(NamedTuple):
    old: Film  # its title, year and ids, as it was listed
    film_id: int  # of the film that it is now part of


class _MergedRow(NamedTuple):
    """What a merge did with one row of the old film."""

    row: Row
    moved: bool
    displaced: Row | None  # the other film's row in the same place
    outcome: Row  # what that film had there afterwards


class _PersonsMerge(NamedTuple):
    """A merge that moved some of one person's rows."""

    old_id: int
    film_id: int  # of the film that it was merged into at the time
    person_id: int
    stand_in: Row  # the old film as their server's own, so that adding it leaves the shared catalog unchanged
    is_nested: bool  # the other film has been merged too
    has_overlap: bool  # they had something on both films, here or in a merge nested in this one


class _Table(NamedTuple):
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


async def merge(sql: Sql, pairs: Sequence[tuple[int, int]], by_admin: bool = False) -> None:
    """Move everything from the first film of each pair to the second, and record how to put it back."""
    if not pairs:
        return
    old_ids = [(old_id,) for old_id, _ in pairs]
    films = await _table(sql, "films")
    await sql.run_many(
        f"INSERT INTO film_merges SELECT id, ?2, guild_id, {int(by_admin)}, {films.as_json} FROM films WHERE id = ?1",
        pairs,
    )
    await _show_nights_again(sql, old_ids)
    for table in await _tables_with_films(sql):
        await _move_rows(sql, table, pairs, by_admin)
    await sql.run_many("INSERT OR REPLACE INTO film_redirects SELECT id, ?2 FROM films WHERE id = ?1", pairs)
    await sql.run_many("DELETE FROM films WHERE id = ?", old_ids)


async def split(sql: Sql, old_id: int) -> None:
    """Bring a merged film back under its old id, with all that it had.

    What was given since the merge stays with the other film, and what was deleted since stays deleted.
    """
    found = await sql.rows("SELECT film_id, old_film FROM film_merges WHERE old_id = ?", old_id)
    if not found:
        return
    film_id, old_film = found[0]
    await _show_nights_again(sql, [(film_id,)])
    await _insert(sql, await _table(sql, "films"), json.loads(old_film))
    tables = await _tables_with_films(sql)
    await _put_rows_back(sql, [table for table in tables if table.name != "ratings"], old_id, film_id)
    await _restore_votes_and_wins(sql, old_id, film_id)
    scores = await merged_ratings.take_later_scores(sql, old_id, film_id)
    await _put_rows_back(sql, [table for table in tables if table.name == "ratings"], old_id, film_id)
    for person_id, score in scores.items():
        await ratings.put(sql, person_id, [score])
    await sql.run("DELETE FROM film_redirects WHERE old_id = ?", old_id)
    await sql.run("DELETE FROM film_merges WHERE old_id = ?", old_id)


@asynccontextmanager
async def temporarily_split(sql: Sql, person_ids: Sequence[int], only_overlaps: bool = False) -> AsyncIterator[None]:
    """Split these people's ratings and marks of merged films for the block, and merge them again after it.

    This is for rewriting what happened before a merge, as undoing an import does. A rating that has changed since
    the merge stays where it is. With `only_overlaps`, so does what someone had on just one of the two films.
    """
    recorded = await _merges_of_people(sql, person_ids)
    if not recorded:
        yield
        return
    films = await _table(sql, "films")
    tables = [await _table(sql, name) for name in _MEMBER_TABLES]
    opened: dict[int, int] = {}
    holders: dict[tuple[int, int], int] = {}  # by old film and person: the film that has their rating in the block
    left_merged = []
    for old_id, film_id, person_id, stand_in, is_nested, has_overlap in recorded:
        holder_id = holders.get((film_id, person_id)) if is_nested else film_id
        if holder_id is None or await merged_ratings.has_changed(sql, person_id, old_id, holder_id):
            continue
        if only_overlaps and not has_overlap:
            holders[old_id, person_id] = holder_id
            left_merged.append((person_id, old_id, holder_id))
            continue
        if old_id not in opened:
            await _insert(sql, films, stand_in)
            opened[old_id] = film_id
        await _put_rows_back(sql, tables, old_id, film_id, person_id)
        used = f"old_id = ? AND person_id = ? AND table_name IN {_MEMBER_TABLES}"
        await sql.run(f"DELETE FROM merged_rows WHERE {used}", old_id, person_id)
        holders[old_id, person_id] = old_id
    yield
    await _record_ratings_again(sql, left_merged)
    for pair in reversed(opened.items()):
        for table in tables:
            await _move_rows(sql, table, [pair])
    await sql.run_many("DELETE FROM films WHERE id = ?", [(old_id,) for old_id in opened])


async def automatic(sql: Sql, guild_id: int | None) -> list[Merge]:
    """List the merges that no admin made: of one server's own films, or with None of shared ones."""
    return await _merges(sql, f"guild_id IS ? AND NOT by_admin AND {_NOT_NESTED}", guild_id)


async def merged_into(sql: Sql, guild_id: int, film_id: int, user_id: int) -> list[Merge]:
    """List a server's own films that are now part of this one, but for those that are private to other members."""
    return await _merges(
        sql,
        f"""guild_id = ?1 AND film_id = ?2 AND {_NOT_NESTED} AND (
            NOT EXISTS (SELECT 1 FROM people WHERE id = json_extract(old_film, '$.added_by')
                AND hidden AND user_id IS NOT ?3)
            OR EXISTS (SELECT 1 FROM merged_rows LEFT JOIN people ON id = person_id
                WHERE old_id = film_merges.old_id AND (
                    merged_rows.table_name IN ('suggestions', 'ballot_entries', 'nights')
                    OR merged_rows.table_name IN ('ratings', 'marks') AND (NOT hidden OR user_id = ?3))))""",
        guild_id,
        film_id,
        user_id,
    )


async def guilds_with_merges(sql: Sql) -> list[int]:
    return await sql.column("SELECT DISTINCT guild_id FROM film_merges WHERE guild_id NOT NULL")


async def overlaps(sql: Sql, guild_id: int, old_id: int, film_id: int) -> list[tuple[str, float, float]]:
    """List who has openly rated both films: their name, the stars that a merge keeps, and those that it sets aside."""
    rows = await sql.rows(
        """SELECT name, json_object('stars', old.stars, 'source', old.source, 'rated_at', old.rated_at),
            json_object('stars', other.stars, 'source', other.source, 'rated_at', other.rated_at)
        FROM visible_ratings AS old JOIN ratings AS other USING (person_id) JOIN people ON id = person_id
        WHERE old.guild_id = ? AND old.film_id = ? AND other.film_id = ? ORDER BY id""",
        guild_id,
        old_id,
        film_id,
    )
    found = []
    for name, old, other in rows:
        kept, set_aside = merged_ratings.by_precedence(json.loads(old), json.loads(other))
        found.append((name, kept["stars"], set_aside["stars"]))
    return found


async def _merges(sql: Sql, condition: str, *values: object) -> list[Merge]:
    rows = await sql.rows(f"SELECT old_film, film_id FROM film_merges WHERE {condition}", *values)
    return [Merge(_film(json.loads(old_film)), film_id) for old_film, film_id in rows]


async def _merges_of_people(sql: Sql, person_ids: Sequence[int]) -> list[_PersonsMerge]:
    """List the merges that moved these people's rows, latest first."""
    nested = await sql.rows(
        """SELECT json_extract(old_row, '$.old_id'), old_id FROM merged_rows
        WHERE table_name = 'film_merges' ORDER BY rowid DESC"""
    )
    first_merged_into = dict(nested)
    recorded = await sql.rows(
        f"""SELECT old_id, film_id, person_id, people.guild_id, old_film, min(moved)
        FROM merged_rows JOIN film_merges USING (old_id) JOIN people ON people.id = person_id
        WHERE person_id IN (SELECT value FROM json_each(?)) AND merged_rows.table_name IN {_MEMBER_TABLES}
        GROUP BY old_id, person_id ORDER BY max(merged_rows.rowid)""",
        json.dumps(list(person_ids)),
    )
    found = []
    holding_overlaps = set()  # a nested merge can be split only after the one around it
    for old_id, latest_id, person_id, guild_id, old_film, all_moved in recorded:
        film_id = first_merged_into.get(old_id, latest_id)
        is_nested = old_id in first_merged_into
        has_overlap = not all_moved or (old_id, person_id) in holding_overlaps
        if has_overlap:
            holding_overlaps.add((film_id, person_id))
        stand_in = json.loads(old_film) | {"guild_id": guild_id}
        found.append(_PersonsMerge(old_id, film_id, person_id, stand_in, is_nested, has_overlap))
    return found[::-1]


async def _record_ratings_again(sql: Sql, moved: Sequence[tuple[int, int, int]]) -> None:
    """Make rewritten ratings the ones that a split gives back. Each is a person, the old film and the film it is on."""
    table = await _table(sql, "ratings")
    await sql.run_many(
        f"""UPDATE merged_rows SET old_row = coalesce(
            (SELECT json_set({table.as_json}, '$.film_id', ?2) FROM ratings WHERE person_id = ?1 AND film_id = ?3),
            old_row)
        WHERE person_id = ?1 AND old_id = ?2 AND table_name = 'ratings'""",
        moved,
    )


def _film(row: Row) -> Film:
    columns = ("id", "guild_id", "title", "year", "runtime_minutes", "movielens_id", "imdb_id")
    return Film(**{column: row[column] for column in columns}, aliases=tuple(row["aliases"].splitlines()))


async def _move_rows(sql: Sql, table: _Table, pairs: Sequence[tuple[int, int]], by_admin: bool = False) -> None:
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
        other = await _find(sql, table, film_id, row)
        if other:
            combined = _combined(table, row, other)
            if combined != other:
                await _overwrite(sql, table, film_id, combined)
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


def _combined(table: _Table, old: Row, other: Row) -> Row:
    """Make one row of the two that both films have in one place."""
    if table.name == "ballot_entries" and other["state"] == "reserve":
        return old  # which keeps its place on the ballot
    return merged_ratings.combined(old, other) if table.name == "ratings" else other


async def _put_rows_back(
    sql: Sql, tables: Sequence[_Table], old_id: int, film_id: int, person_id: int | None = None
) -> None:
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
            await _put_back(sql, by_name[name], film_id, record)


async def _put_back(sql: Sql, table: _Table, film_id: int, record: _MergedRow) -> None:
    row, moved, displaced, outcome = record
    current = await _find(sql, table, film_id, row)
    if current is None:
        if table.name == "statements":
            await _insert(sql, table, row)
    elif table.name == "ratings":
        old, other = merged_ratings.separated(row, displaced, outcome, current)
        await sql.run(f"DELETE FROM ratings WHERE {table.one_row}", *table.values_for(film_id, row))
        await _insert(sql, table, old)
        if other:
            await _insert(sql, table, other | {"film_id": film_id})
    elif moved:
        statement = f"UPDATE {table.name} SET film_id = ? WHERE {table.one_row}"
        await sql.run(statement, row["film_id"], *table.values_for(film_id, row))
    else:
        await _insert(sql, table, row)
        if displaced and _is_unchanged(current, outcome):
            await _overwrite(sql, table, film_id, displaced)


async def _restore_votes_and_wins(sql: Sql, old_id: int, film_id: int) -> None:
    """After a split, move votes and wins back to the old film on the ballots that list it."""
    ballots = """SELECT night_id FROM ballot_entries WHERE film_id = ?1 AND state != 'reserve'
        EXCEPT SELECT night_id FROM ballot_entries WHERE film_id = ?2 AND state != 'reserve'"""
    for table, night in (("votes", "night_id"), ("nights", "id")):
        statement = f"UPDATE OR REPLACE {table} SET film_id = ?1 WHERE film_id = ?2 AND {night} IN ({ballots})"
        await sql.run(statement, old_id, film_id)


def _is_unchanged(current: Row, recorded: Row) -> bool:
    return all(current.get(column, value) == value for column, value in recorded.items() if column != "film_id")


async def _find(sql: Sql, table: _Table, film_id: int, row: Row) -> Row | None:
    """Find a film's row in the same place as this one: the same person's rating, or the same night's entry."""
    statement = f"SELECT {table.as_json} FROM {table.name} WHERE {table.one_row}"
    found = await sql.value(statement, *table.values_for(film_id, row))
    return json.loads(found) if found else None


async def _overwrite(sql: Sql, table: _Table, film_id: int, row: Row) -> None:
    row = await _as_storable(sql, table, row) | {"film_id": film_id}
    statement = f"UPDATE {table.name} SET {', '.join(f'{column} = ?' for column in row)} WHERE {table.one_row}"
    await sql.run(statement, *row.values(), *table.values_for(film_id, row))


async def _insert(sql: Sql, table: _Table, row: Row) -> None:
    row = await _as_storable(sql, table, row)
    if "id" in row and await sql.value(f"SELECT 1 FROM {table.name} WHERE id = ?", row["id"]):
        del row["id"]  # it has been given out again
    statement = f"INSERT OR IGNORE INTO {table.name} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    await sql.run(statement, *row.values())


async def _as_storable(sql: Sql, table: _Table, recorded: Row) -> Row:
    """Clear a recorded row's references to what has been deleted since, such as a forgotten member."""
    row = {column: value for column, value in recorded.items() if column in table.columns}
    references = await sql.rows('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)', table.name)
    for column, parent, parent_key in references:
        if not await sql.value(f"SELECT 1 FROM {parent} WHERE {parent_key or 'id'} = ?", row.get(column)):
            row[column] = None
    return row


async def _show_nights_again(sql: Sql, film_ids: Sequence[tuple[int]]) -> None:
    await sql.run_many(
        """UPDATE nights SET revision = revision + 1
        WHERE due_at NOT NULL AND (film_id = ?1 OR id IN (SELECT night_id FROM ballot_entries WHERE film_id = ?1))""",
        film_ids,
    )


async def _tables_with_films(sql: Sql) -> list[_Table]:
    names = await sql.column(
        """SELECT tables.name FROM sqlite_master AS tables, pragma_foreign_key_list(tables.name) AS keys
        WHERE tables.type = 'table' AND keys."table" = 'films' AND keys."from" = 'film_id'"""
    )
    return [await _table(sql, name) for name in names if name not in _LOOK_UPS]


async def _table(sql: Sql, name: str) -> _Table:
    columns = await sql.rows("SELECT name, pk FROM pragma_table_info(?)", name)
    unique_with_film = await sql.column(
        """SELECT parts.name FROM pragma_index_list(?) AS indexes, pragma_index_info(indexes.name) AS parts
        WHERE indexes."unique" AND 'film_id' IN (SELECT name FROM pragma_index_info(indexes.name))""",
        name,
    )
    key = unique_with_film or [column for column, is_primary in columns if is_primary]
    if name == "statements":  # its index is on an expression, which the schema doesn't name
        key = ["origin", "guild_id"]
    return _Table(name, [column for column, _ in columns], [column for column in key if column != "film_id"])
