"""Members' marks on films: seen, not seen, watchlist and not interested."""

import json
from collections.abc import Iterable, Mapping

from bot.core.rating import Mark
from bot.storage.database import Sql


async def add(sql: Sql, person_id: int, mark: Mark, film_ids: Iterable[int]) -> None:
    """Mark films. A mark that a form or an import gave becomes one of their own, which its Undo leaves alone."""
    rows = [(person_id, film, mark) for film in film_ids]
    await sql.insert("INSERT OR REPLACE INTO marks", [(*row, None) for row in rows])
    await sql.run_many("DELETE FROM imported_marks WHERE (person_id, film_id, kind) = (?, ?, ?)", rows)


async def add_answers(sql: Sql, person_id: int, answers: Mapping[int, Mark], now: int) -> int:
    """Store a form's ticks and blanks, by film, and return the form's time.

    An answer that an earlier form gave too becomes this one's. Any other mark stays as it is.
    """
    latest = await sql.value("SELECT coalesce(max(answered_at), 0) FROM marks WHERE person_id = ?", person_id)
    answered_at = max(now, latest + 1)
    rows = [(person_id, film_id, mark, answered_at) for film_id, mark in answers.items()]
    await sql.run_many(
        """INSERT INTO marks VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET answered_at = excluded.answered_at WHERE answered_at NOT NULL""",
        rows,
    )
    return answered_at


async def ticked(sql: Sql, person_id: int, answered_at: int) -> list[int]:
    """List the films that were ticked on one form."""
    return await sql.column(
        "SELECT film_id FROM marks WHERE person_id = ? AND kind = 'seen' AND answered_at = ?", person_id, answered_at
    )


async def seen_among(sql: Sql, person_id: int, film_ids: Iterable[int]) -> set[int]:
    """Return those of these films that someone has rated or marked as seen."""
    found = await sql.column(
        """SELECT value FROM json_each(?2)
        WHERE EXISTS (SELECT 1 FROM marks WHERE person_id = ?1 AND kind = 'seen' AND film_id = value)
            OR EXISTS (SELECT 1 FROM ratings WHERE person_id = ?1 AND film_id = value)""",
        person_id,
        json.dumps(list(film_ids)),
    )
    return set(found)


async def remove_answers(sql: Sql, person_id: int, answered_at: int) -> bool:
    """Remove one form's ticks and blanks, and say whether there were any."""
    removed = await sql.rows(
        "DELETE FROM marks WHERE person_id = ? AND answered_at = ? RETURNING 1", person_id, answered_at
    )
    return bool(removed)


async def remove(sql: Sql, person_id: int, film_id: int, *kinds: Mark) -> bool:
    """Remove these kinds of mark from a film, and say whether there was any."""
    removed = await sql.rows(
        """DELETE FROM marks WHERE person_id = ? AND film_id = ? AND kind IN (SELECT value FROM json_each(?))
        RETURNING 1""",
        person_id,
        film_id,
        json.dumps(kinds),
    )
    return bool(removed)


async def of_person(sql: Sql, person_id: int) -> dict[Mark, list[int]]:
    rows = await sql.rows("SELECT kind, json_group_array(film_id) FROM marks WHERE person_id = ? GROUP BY 1", person_id)
    return {Mark(kind): json.loads(film_ids) for kind, film_ids in rows}
