"""The Letterboxd feeds that members have linked, and what has been taken from each."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from bot.core.feed import FeedEntry
from bot.storage.database import Sql


class Link(NamedTuple):
    person_id: int
    username: str
    checked_at: int
    is_missing: bool  # whether Letterboxd last said that it has no such member


_COLUMNS = ", ".join(Link._fields)


async def of_person(sql: Sql, person_id: int) -> Link | None:
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM feeds WHERE person_id = ?", person_id)
    return Link(*rows[0]) if rows else None


async def in_use(sql: Sql) -> list[Link]:
    """List the links in the servers that still have the bot."""
    rows = await sql.rows(
        f"""SELECT {_COLUMNS} FROM feeds JOIN people ON people.id = person_id JOIN guilds ON guilds.id = guild_id
        WHERE left_at IS NULL"""
    )
    return [Link(*row) for row in rows]


async def coming_nights(sql: Sql) -> list[tuple[int, int, bool, int | None]]:
    """List linked members with the nights that they are going to.

    A row has the person, the night's start, whether it is scheduled, and when its vote opens if that is still to come.
    """
    return await sql.rows(
        """SELECT person_id, starts_at, scheduled, iif(scheduled AND phase = 'gathering', deadline, NULL)
        FROM nights CROSS JOIN seats ON night_id = nights.id JOIN feeds USING (person_id)
        WHERE due_at NOT NULL AND phase IN ('gathering', 'voting', 'choosing')
        AND coalesce(going, in_voice OR voted OR invited OR maybe)"""
    )


async def link(sql: Sql, person_id: int, username: str, import_id: int, now: int) -> None:
    """Link a feed in place of any other. Linking the same one again changes nothing."""
    await sql.run("DELETE FROM feeds WHERE person_id = ? AND username != ?", person_id, username)
    await sql.run("INSERT OR IGNORE INTO feeds VALUES (?, ?, ?, ?, 0)", person_id, username, import_id, now)


async def unlink(sql: Sql, person_id: int) -> None:
    await sql.run("DELETE FROM feeds WHERE person_id = ?", person_id)


async def unlink_by_import(sql: Sql, import_id: int) -> bool:
    """Remove the link that an import made, and say whether it made one."""
    return bool(await sql.rows("DELETE FROM feeds WHERE import_id = ? RETURNING 1", import_id))


async def note_checked(sql: Sql, username: str, now: int, is_missing: bool | None = None) -> None:
    await sql.run(
        "UPDATE feeds SET checked_at = ?, is_missing = coalesce(?, is_missing) WHERE username = ?",
        now,
        is_missing,
        username,
    )


async def seen_stars(sql: Sql, person_id: int, entries: Iterable[FeedEntry]) -> dict[str, float | None]:
    """Return the stars that these entries had when they were last read, by guid. A new one is left out."""
    rows = await sql.rows(
        "SELECT guid, stars FROM feed_entries WHERE person_id = ? AND guid IN (SELECT value FROM json_each(?))",
        person_id,
        json.dumps([entry.guid for entry in entries]),
    )
    return dict(rows)


async def note_seen(sql: Sql, person_id: int, entries: Iterable[FeedEntry], in_doubt: Collection[str]) -> None:
    """Record entries as dealt with, but for those with these guids, which wait for the member."""
    rows = [(person_id, each.guid, each.stars, json.dumps(each) if each.guid in in_doubt else None) for each in entries]
    await sql.insert("INSERT OR REPLACE INTO feed_entries", rows)


async def waiting(sql: Sql, person_id: int) -> list[FeedEntry]:
    """List the entries whose film is in doubt, oldest first."""
    packed = await sql.column("SELECT waiting FROM feed_entries WHERE person_id = ? AND waiting NOT NULL", person_id)
    return sorted((FeedEntry(*json.loads(entry)) for entry in packed), key=lambda entry: entry.dated or 0)


async def note_removed_rating(sql: Sql, person_id: int, film_id: int, now: int) -> None:
    """Record that a member removed a rating, if they have a feed that could bring it back."""
    await sql.run(
        "INSERT OR REPLACE INTO removed_ratings SELECT person_id, ?, ? FROM feeds WHERE person_id = ?",
        film_id,
        now,
        person_id,
    )


async def removed_ratings(sql: Sql, person_id: int) -> dict[int, int]:
    """Return when each was removed, by film."""
    return dict(await sql.rows("SELECT film_id, removed_at FROM removed_ratings WHERE person_id = ?", person_id))
