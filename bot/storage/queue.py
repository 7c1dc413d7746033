"""The films that members have suggested."""

from collections.abc import Iterable
from typing import NamedTuple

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
    await sql.run(
        """INSERT INTO suggestions (person_id, film_id, suggested_at, filter_id) VALUES (?, ?, ?, ?)
        ON CONFLICT (person_id, film_id) DO UPDATE SET filter_id = excluded.filter_id""",
        person_id,
        film_id,
        now,
        filter_id,
    )


async def add_list(sql: Sql, person_id: int, film_ids: Iterable[int], now: int, import_id: int) -> None:
    """Store someone's suggestions from a list. One that they have given already stays their own."""
    rows = [(person_id, film_id) for film_id in film_ids]
    await sql.run_many("DELETE FROM suggestions WHERE person_id = ? AND film_id = ? AND night_id NOT NULL", rows)
    await sql.insert(
        "INSERT OR IGNORE INTO suggestions (person_id, film_id, suggested_at, import_id)",
        [(*row, now, import_id) for row in rows],
    )


async def take_back_list(sql: Sql, import_id: int) -> int:
    """Remove the suggestions from a list that are still queued, and count them."""
    return len(
        await sql.rows("DELETE FROM suggestions WHERE import_id = ? AND night_id IS NULL RETURNING 1", import_id)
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
