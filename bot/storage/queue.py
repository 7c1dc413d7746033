"""The films that members have suggested."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from bot.storage.database import Sql

_QUEUED_IN_GUILD = "film_id = ? AND night_id IS NULL AND person_id IN (SELECT id FROM people WHERE guild_id = ?)"


class Backing(NamedTuple):
    """One person's suggestion of a film, or support for it."""

    suggested_at: int
    filter_id: int  # of what they tagged it with, or 0


class Queued(NamedTuple):
    """A film in the queue. `people` are the suggester and then the supporters."""

    film_id: int
    suggested_at: int
    people: list[int]
    filter_ids: list[int]  # of what any of them tagged it with


async def of_guild(sql: Sql, guild_id: int) -> dict[int, Queued]:
    """Return a server's queue by film, longest waiting first."""
    rows = await sql.rows(
        """SELECT film_id, suggested_at, person_id, filter_id FROM people JOIN suggestions ON person_id = people.id
        WHERE guild_id = ? AND night_id IS NULL ORDER BY suggestions.id""",
        guild_id,
    )
    queue: dict[int, Queued] = {}
    for film_id, suggested_at, person_id, filter_id in rows:
        if film_id not in queue:
            queue[film_id] = Queued(film_id, suggested_at, people=[], filter_ids=[])
        queue[film_id].people.append(person_id)
        if filter_id:
            queue[film_id].filter_ids.append(filter_id)
    return queue


async def add(sql: Sql, person_id: int, film_id: int, now: int, filter_id: int = 0) -> None:
    """Store someone's suggestion or support, or if they have given it already replace its tags."""
    await sql.run(
        "DELETE FROM suggestions WHERE person_id = ? AND film_id = ? AND night_id NOT NULL", person_id, film_id
    )
    suggestion_id = await sql.value(
        """INSERT INTO suggestions (person_id, film_id, suggested_at, filter_id) VALUES (?, ?, ?, ?)
        ON CONFLICT (person_id, film_id) DO UPDATE SET filter_id = excluded.filter_id RETURNING id""",
        person_id,
        film_id,
        now,
        filter_id,
    )
    await sql.run("DELETE FROM imported_suggestions WHERE suggestion_id = ?", suggestion_id)  # it is now their own


async def add_list(sql: Sql, person_id: int, film_ids: Sequence[int], now: int, import_id: int) -> None:
    """Store someone's suggestions from a list. One that they have given by hand stays their own."""
    theirs = "person_id = ?1 AND film_id IN (SELECT value FROM json_each(?2))"
    listed = json.dumps(film_ids)
    await sql.run(f"DELETE FROM suggestions WHERE {theirs} AND night_id NOT NULL", person_id, listed)
    latest_id = await sql.value("SELECT coalesce(max(id), 0) FROM suggestions")
    rows = [(person_id, film_id, now) for film_id in film_ids]
    await sql.insert("INSERT OR IGNORE INTO suggestions (person_id, film_id, suggested_at)", rows)
    await sql.run(
        f"""INSERT INTO imported_suggestions SELECT id, ?3 FROM suggestions
        WHERE {theirs} AND (id > ?4 OR id IN (SELECT suggestion_id FROM imported_suggestions))""",
        person_id,
        listed,
        import_id,
        latest_id,
    )


async def take_back_list(sql: Sql, import_id: int) -> None:
    """Remove the queued suggestions that only this list has made."""
    await sql.run(
        """DELETE FROM suggestions WHERE night_id IS NULL AND id IN (
            SELECT suggestion_id FROM imported_suggestions GROUP BY 1 HAVING count(*) = 1 AND max(import_id) = ?)""",
        import_id,
    )


async def own_filter_id(sql: Sql, person_id: int, film_id: int) -> int:
    """Return the id of what a person has tagged a queued film with, or 0."""
    return await sql.value(
        "SELECT coalesce(max(filter_id), 0) FROM suggestions WHERE person_id = ? AND film_id = ? AND night_id IS NULL",
        person_id,
        film_id,
    )


async def withdraw(sql: Sql, person_id: int, film_id: int) -> Backing | None:
    """Remove one person's support for a film, and return it if there was any."""
    rows = await sql.rows(
        """DELETE FROM suggestions WHERE person_id = ? AND film_id = ? AND night_id IS NULL
        RETURNING suggested_at, filter_id""",
        person_id,
        film_id,
    )
    return Backing(*rows[0]) if rows else None


async def remove(sql: Sql, guild_id: int, film_id: int) -> None:
    """Take a film off the queue, whoever supports it."""
    await sql.run(f"DELETE FROM suggestions WHERE {_QUEUED_IN_GUILD}", film_id, guild_id)


async def mark_watched(sql: Sql, guild_id: int, film_id: int, night_id: int) -> None:
    """Take a night's film off the queue, in a way that `unmark_watched` can reverse."""
    await sql.run(f"UPDATE suggestions SET night_id = ? WHERE {_QUEUED_IN_GUILD}", night_id, film_id, guild_id)


async def unmark_watched(sql: Sql, night_id: int) -> None:
    """Put back what a night took off the queue, with its place, supporters and tags."""
    await sql.run("UPDATE suggestions SET night_id = NULL WHERE night_id = ?", night_id)


async def take_all(sql: Sql, person_id: int) -> list[Any]:
    """Remove all of someone's suggestions and support, and return them for `put_back`."""
    rows = await sql.rows(
        """SELECT id, film_id, suggested_at, filter_id,
            (SELECT json_group_array(import_id) FROM imported_suggestions WHERE suggestion_id = id)
        FROM suggestions WHERE person_id = ? AND night_id IS NULL ORDER BY id""",
        person_id,
    )
    await sql.run("DELETE FROM suggestions WHERE person_id = ? AND night_id IS NULL", person_id)
    return rows


async def put_back(sql: Sql, person_id: int, taken: Sequence[Any], taken_at: int) -> None:
    """Return suggestions to their places, but not those of films that have since been watched or removed."""
    for *row, import_ids in taken:
        suggestion_id = await sql.value(
            """INSERT OR IGNORE INTO suggestions (id, person_id, film_id, suggested_at, filter_id)
            SELECT iif(EXISTS (SELECT 1 FROM suggestions WHERE id = ?3), NULL, ?3), ?1, id, ?5, ?6 FROM films
            WHERE id = coalesce((SELECT film_id FROM film_redirects WHERE old_id = ?4), ?4)
            AND NOT EXISTS (SELECT 1 FROM nights WHERE guild_id = (SELECT guild_id FROM people WHERE id = ?1)
                AND film_id = films.id AND phase = 'revealed' AND revealed_at >= ?2) RETURNING id""",
            person_id,
            taken_at,
            *row,
        )
        await sql.run(
            """INSERT INTO imported_suggestions SELECT ?1, id FROM imports
            WHERE ?1 NOT NULL AND id IN (SELECT value FROM json_each(?2))""",
            suggestion_id,
            import_ids,
        )
