"""Merging one film into another, with a record by which the two can be split again."""

import json
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from bot.core.film import Film
from bot.storage import film_tables, merged_ratings, merged_rows, ratings
from bot.storage.database import Sql
from bot.storage.film_tables import Row

_MEMBER_TABLES = ("ratings", "marks", "claimed_ratings", "imported_ratings", "imported_marks")
# A film that was merged into one which was then merged itself waits for that one to be split off.
_NOT_NESTED = """film_merges.old_id NOT IN (
    SELECT json_extract(old_row, '$.old_id') FROM merged_rows WHERE table_name = 'film_merges')"""


class Merge(NamedTuple):
    old: Film  # its title, year and ids, as it was listed
    film_id: int  # of the film that it is now part of


class _PersonsMerge(NamedTuple):
    """A merge that moved some of one person's rows."""

    old_id: int
    film_id: int  # of the film that it was merged into at the time
    person_id: int
    stand_in: Row  # the old film as their server's own, so that adding it leaves the shared catalog unchanged
    is_nested: bool  # the other film has been merged too
    has_overlap: bool  # they had something on both films, here or in a merge nested in this one


async def merge(sql: Sql, pairs: Sequence[tuple[int, int]], by_admin: bool = False) -> None:
    """Move everything from the first film of each pair to the second, and record how to put it back."""
    if not pairs:
        return
    old_ids = [(old_id,) for old_id, _ in pairs]
    films = await film_tables.named(sql, "films")
    await sql.run_many(
        f"INSERT INTO film_merges SELECT id, ?2, guild_id, {int(by_admin)}, {films.as_json} FROM films WHERE id = ?1",
        pairs,
    )
    await _show_nights_again(sql, old_ids)
    for table in await film_tables.all_with_films(sql):
        await merged_rows.move(sql, table, pairs, by_admin)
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
    await film_tables.insert(sql, await film_tables.named(sql, "films"), json.loads(old_film))
    tables = await film_tables.all_with_films(sql)
    await merged_rows.put_back(sql, [table for table in tables if table.name != "ratings"], old_id, film_id)
    await _restore_votes_and_wins(sql, old_id, film_id)
    scores = await merged_ratings.take_later_scores(sql, old_id, film_id)
    await merged_rows.put_back(sql, [table for table in tables if table.name == "ratings"], old_id, film_id)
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
    films = await film_tables.named(sql, "films")
    tables = [await film_tables.named(sql, name) for name in _MEMBER_TABLES]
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
            await film_tables.insert(sql, films, stand_in)
            opened[old_id] = film_id
        await merged_rows.put_back(sql, tables, old_id, film_id, person_id)
        used = f"old_id = ? AND person_id = ? AND table_name IN {_MEMBER_TABLES}"
        await sql.run(f"DELETE FROM merged_rows WHERE {used}", old_id, person_id)
        holders[old_id, person_id] = old_id
    yield
    await _record_ratings_again(sql, left_merged)
    for pair in reversed(opened.items()):
        for table in tables:
            await merged_rows.move(sql, table, [pair])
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
    table = await film_tables.named(sql, "ratings")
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


async def _restore_votes_and_wins(sql: Sql, old_id: int, film_id: int) -> None:
    """After a split, move votes and wins back to the old film on the ballots that list it."""
    ballots = """SELECT night_id FROM ballot_entries WHERE film_id = ?1 AND state != 'reserve'
        EXCEPT SELECT night_id FROM ballot_entries WHERE film_id = ?2 AND state != 'reserve'"""
    for table, night in (("votes", "night_id"), ("nights", "id")):
        statement = f"UPDATE OR REPLACE {table} SET film_id = ?1 WHERE film_id = ?2 AND {night} IN ({ballots})"
        await sql.run(statement, old_id, film_id)


async def _show_nights_again(sql: Sql, film_ids: Sequence[tuple[int]]) -> None:
    await sql.run_many(
        """UPDATE nights SET revision = revision + 1
        WHERE due_at NOT NULL AND (film_id = ?1 OR id IN (SELECT night_id FROM ballot_entries WHERE film_id = ?1))""",
        film_ids,
    )
