"""People. Each belongs to one server, so one Discord user in two servers is two people."""

from typing import NamedTuple

from bot.storage import guilds
from bot.storage.database import Sql


class Person(NamedTuple):
    id: int
    guild_id: int
    user_id: int | None
    name: str
    active_at: int
    hidden: bool
    revision: int


_COLUMNS = ", ".join(Person._fields)


async def find(sql: Sql, guild_id: int, user_id: int) -> Person | None:
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM people WHERE guild_id = ? AND user_id = ?", guild_id, user_id)
    return Person(*rows[0]) if rows else None


async def in_guild(sql: Sql, guild_id: int) -> list[Person]:
    return [
        Person(*row)
        for row in await sql.rows(f"SELECT {_COLUMNS} FROM people WHERE guild_id = ? ORDER BY id", guild_id)
    ]


async def meet(sql: Sql, guild_id: int, user_id: int | None, name: str, now: int) -> Person:
    """Record that someone was active, adding them and their server if they are new."""
    await guilds.add(sql, guild_id)
    rows = await sql.rows(
        f"""INSERT INTO people (guild_id, user_id, name, active_at) VALUES (?, ?, ?, ?)
        ON CONFLICT (guild_id, user_id) DO UPDATE SET name = excluded.name, active_at = excluded.active_at
        RETURNING {_COLUMNS}""",
        guild_id,
        user_id,
        name,
        now,
    )
    return Person(*rows[0])


async def get(sql: Sql, person_id: int) -> Person | None:
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM people WHERE id = ?", person_id)
    return Person(*rows[0]) if rows else None
