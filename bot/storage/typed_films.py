"""Films that a member typed in, which stay out of others' autocomplete until someone else vouches for them."""

import json
from collections.abc import Collection

from bot.storage.database import Sql

# Those who have used a film: rated, marked or suggested it, or watched it on a night.
_USERS = """SELECT person_id FROM ratings WHERE film_id = typed.film_id
    UNION ALL SELECT person_id FROM marks WHERE film_id = typed.film_id AND kind != 'dismissed'
    UNION ALL SELECT person_id FROM suggestions WHERE film_id = typed.film_id
    UNION ALL SELECT person_id FROM seats WHERE (going OR voted) AND night_id IN (
        SELECT id FROM nights WHERE film_id = typed.film_id AND started_at NOT NULL)"""


async def note_added(sql: Sql, film_ids: Collection[int], typist_id: int | None) -> None:
    """Record who typed these films in, or with None that they need no vouching.

    A film that was private starts afresh, so that nothing shows that a hidden member had it first.
    """
    await approve(sql, film_ids)
    await sql.insert("INSERT INTO typed_films", [(film_id, typist_id) for film_id in film_ids if typist_id])


async def approve(sql: Sql, film_ids: Collection[int]) -> None:
    await sql.run(
        "DELETE FROM typed_films WHERE film_id IN (SELECT value FROM json_each(?))", json.dumps(list(film_ids))
    )


async def withheld(sql: Sql, film_ids: Collection[int], user_id: int | None) -> set[int]:
    """Return those of the films that a user isn't offered. A hidden member's use counts only for them."""
    found = await sql.column(
        f"""SELECT film_id FROM typed_films AS typed WHERE film_id IN (SELECT value FROM json_each(?1))
        AND NOT EXISTS (SELECT 1 FROM people WHERE id = typed.person_id AND user_id = ?2)
        AND NOT EXISTS (SELECT 1 FROM people WHERE id IN ({_USERS})
            AND id IS NOT typed.person_id AND (NOT hidden OR user_id = ?2))""",
        json.dumps(list(film_ids)),
        user_id,
    )
    return set(found)
