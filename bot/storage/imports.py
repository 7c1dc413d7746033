"""The last week's imports, with the history that is needed to undo them."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bot.core.clock import DAY
from bot.core.imported import ImportedRating
from bot.core.person import Person
from bot.core.rating import Mark, Rating
from bot.storage import private_films
from bot.storage.database import Sql

KEPT_FOR = 7 * DAY
SOURCE_JSON_PATH = f"'$[{Rating._fields.index('source')}]'"  # its place in a `Rating` that is stored as JSON
_RATING_COLUMNS = ", ".join(f"imported_ratings.{column}" for column in Rating._fields)
_SELECT_HISTORY = f"""SELECT {_RATING_COLUMNS}, earlier, replaces, made_at, import_id
    FROM imported_ratings JOIN imports ON imports.id = import_id"""  # the rows that `_by_film` reads


class Import(NamedTuple):
    id: int
    person_id: int | None
    made_at: int
    source: str
    size: int


async def add(sql: Sql, person: Person, source: str, size: int, now: int) -> int:
    return await sql.value(
        "INSERT INTO imports VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id", person.guild_id, person.id, now, source, size
    )


async def since(sql: Sql, guild_id: int, moment: int) -> list[Import]:
    """Return a server's imports, latest first."""
    columns = ", ".join(Import._fields)
    rows = await sql.rows(
        f"SELECT {columns} FROM imports WHERE guild_id = ? AND made_at >= ? ORDER BY id DESC", guild_id, moment
    )
    return [Import(*row) for row in rows]


async def record_ratings(sql: Sql, person_id: int, rows: Iterable[ImportedRating], is_claimed: bool = False) -> None:
    """Add rows to a person's history of imports, or rewrite them."""
    cells = [
        (is_claimed, row.import_id, person_id, *row.offered, row.replaces, row.earlier and json.dumps(row.earlier))
        for row in rows
    ]
    await sql.insert("INSERT OR REPLACE INTO imported_ratings", cells)


async def record_marks(sql: Sql, import_id: int, person_id: int, mark: Mark, film_ids: Iterable[int]) -> None:
    """Record which marks an import lists. Call it before adding them, so that a member's own aren't counted."""
    await sql.run(
        """INSERT OR IGNORE INTO imported_marks SELECT ?1, value, ?2, ?3 FROM json_each(?4)
        WHERE NOT EXISTS (SELECT 1 FROM marks WHERE (person_id, kind, film_id) = (?1, ?2, value))
        OR EXISTS (SELECT 1 FROM imported_marks WHERE (person_id, kind, film_id) = (?1, ?2, value))""",
        person_id,
        mark,
        import_id,
        json.dumps(list(film_ids)),
    )


async def add_marks(sql: Sql, person_id: int, marks: Iterable[tuple[int, Mark, int | None]]) -> None:
    """Add marks, each a film's id, its kind, and when it was given if it was an answer on a form."""
    await sql.insert("INSERT OR IGNORE INTO marks", [(person_id, *mark) for mark in marks])


async def save_title_answers(sql: Sql, import_id: int, person_id: int, answers: Mapping[str, int | None]) -> None:
    """Keep a member's answers about titles, for their next file."""
    rows = [(person_id, title, film_id, import_id) for title, film_id in answers.items()]
    await sql.insert("INSERT OR REPLACE INTO title_answers", rows)


async def title_answers(sql: Sql, person_id: int) -> dict[str, int | None]:
    return dict(await sql.rows("SELECT title, film_id FROM title_answers WHERE person_id = ?", person_id))


async def raters(sql: Sql, import_id: int) -> list[int]:
    """List the people whose scores an import holds."""
    return await sql.column("SELECT DISTINCT person_id FROM imported_ratings WHERE import_id = ?", import_id)


async def history(
    sql: Sql, person_id: int, from_import_id: int = 0, is_claimed: bool = False
) -> dict[int, list[ImportedRating]]:
    """Return a person's imported scores from one import on, by film and oldest first."""
    rows = await sql.rows(
        f"""{_SELECT_HISTORY}
        WHERE imported_ratings.person_id = ? AND is_claimed = ? AND import_id >= ? ORDER BY film_id, import_id""",
        person_id,
        is_claimed,
        from_import_id,
    )
    return await asyncio.to_thread(_by_film, rows)


async def scores_since(sql: Sql, person_id: int, film_id: int, moment: int) -> list[ImportedRating]:
    """Return the scores of one film that were imported for a person, or for their name, since a moment."""
    rows = await sql.rows(
        f"""{_SELECT_HISTORY}
        WHERE imported_ratings.person_id = ? AND film_id = ? AND made_at >= ? ORDER BY import_id""",
        person_id,
        film_id,
        moment,
    )
    return _by_film(rows).get(film_id, [])


def _by_film(rows: Iterable[Sequence[Any]]) -> dict[int, list[ImportedRating]]:
    by_film = defaultdict(list)
    for *cells, packed, replaces, made_at, import_id in rows:
        offered = Rating(*cells)
        earlier = Rating(offered.film_id, *json.loads(packed)[1:]) if packed else None  # a merge may change the id
        by_film[offered.film_id].append(ImportedRating(offered, earlier, bool(replaces), made_at, import_id))
    return dict(by_film)


async def remove_marks(sql: Sql, import_id: int) -> int:
    """Delete the marks that only this import holds, and count them."""
    removed = await sql.rows(
        """DELETE FROM marks WHERE (person_id, kind, film_id) IN (
            SELECT person_id, kind, film_id FROM imported_marks AS undone WHERE import_id = ?1 AND NOT EXISTS (
                SELECT 1 FROM imported_marks WHERE import_id != ?1
                AND (person_id, kind, film_id) = (undone.person_id, undone.kind, undone.film_id)))
        RETURNING 1""",
        import_id,
    )
    return len(removed)


async def mark_as_seen(sql: Sql, person_id: int, film_ids: Iterable[int]) -> None:
    """Mark those of these films that an import lists as seen. While they had ratings, they needed no mark."""
    await sql.run(
        """INSERT OR IGNORE INTO marks SELECT person_id, film_id, kind, NULL FROM imported_marks
        WHERE person_id = ? AND kind = 'seen' AND film_id IN (SELECT value FROM json_each(?))""",
        person_id,
        json.dumps(list(film_ids)),
    )


async def remove(sql: Sql, done: Import, guild_id: int) -> None:
    """Delete an undone import, with the names and films that it added and that nothing else uses."""
    await sql.run("DELETE FROM imports WHERE id = ?", done.id)
    await sql.run("DELETE FROM title_answers WHERE person_id = ? AND import_id = ?", done.person_id, done.id)
    await sql.run("DELETE FROM other_table_names WHERE import_id = ?", done.id)
    await _remove_names(sql, done.id, guild_id)
    await sql.run(
        f"""DELETE FROM films WHERE guild_id = ? AND import_id = ? AND {private_films.NOT_IN_PUBLIC_USE}
        AND NOT EXISTS (SELECT 1 FROM ratings WHERE film_id = films.id)
        AND NOT EXISTS (SELECT 1 FROM marks WHERE film_id = films.id)
        AND NOT EXISTS (SELECT 1 FROM claimed_ratings WHERE film_id = films.id)
        AND NOT EXISTS (SELECT 1 FROM statements WHERE film_id = films.id AND origin = 'admin')""",
        guild_id,
        done.id,
    )
    await _reassign_leftovers(sql, done.id, guild_id)
    await private_films.invalidate_catalog(sql, guild_id)


async def remove_before(sql: Sql, moment: int) -> None:
    """Make older imports final. Their marks and suggestions become the member's own, which no Undo takes."""
    await sql.run(
        """DELETE FROM imported_marks WHERE (person_id, kind, film_id) IN (
            SELECT imported_marks.person_id, kind, film_id FROM imported_marks JOIN imports ON id = import_id
            WHERE made_at < ?)""",
        moment,
    )
    await sql.run(
        """DELETE FROM imported_suggestions WHERE suggestion_id IN (
            SELECT suggestion_id FROM imported_suggestions JOIN imports ON id = import_id WHERE made_at < ?)""",
        moment,
    )
    await sql.run("DELETE FROM imports WHERE made_at < ?", moment)


async def _reassign_leftovers(sql: Sql, import_id: int, guild_id: int) -> None:
    """Reassign an undone import's remaining names and films to a later import or a member that uses them."""
    await sql.run(
        """UPDATE people SET import_id = (SELECT min(import_id) FROM imported_ratings WHERE person_id = people.id
            AND source = 'table') WHERE guild_id = ? AND import_id = ?""",
        guild_id,
        import_id,
    )
    await sql.run(
        """UPDATE films SET import_id = (SELECT import_id FROM imported_ratings WHERE film_id = films.id
            UNION SELECT import_id FROM imported_marks WHERE film_id = films.id),
        added_by = (SELECT person_id FROM ratings WHERE film_id = films.id
            UNION SELECT person_id FROM marks WHERE film_id = films.id)
        WHERE guild_id = ? AND import_id = ?""",
        guild_id,
        import_id,
    )


async def _remove_names(sql: Sql, import_id: int, guild_id: int) -> None:
    """Delete the names that an import added and that have nothing left. A member who took one only loses the name."""
    emptied: Sequence[int] = await sql.column(
        """SELECT id FROM people WHERE guild_id = ? AND import_id = ?
        AND NOT EXISTS (SELECT 1 FROM ratings WHERE person_id = people.id AND source = 'table')
        AND NOT EXISTS (SELECT 1 FROM claimed_ratings WHERE person_id = people.id)
        AND NOT EXISTS (SELECT 1 FROM seats JOIN nights ON nights.id = night_id
            WHERE person_id = people.id AND nights.import_id NOT NULL)
        AND NOT EXISTS (SELECT 1 FROM nights WHERE chooser_id = people.id AND import_id NOT NULL)""",
        guild_id,
        import_id,
    )
    among = "IN (SELECT value FROM json_each(?))"
    await sql.run(f"DELETE FROM people WHERE user_id IS NULL AND id {among}", json.dumps(emptied))
    await sql.run(f"UPDATE people SET table_name = NULL, import_id = NULL WHERE id {among}", json.dumps(emptied))
    for table in ("claims", "other_table_names"):
        await sql.run(f"DELETE FROM {table} WHERE person_id {among}", json.dumps(emptied))
