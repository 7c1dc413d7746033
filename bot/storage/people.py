"""People. Each belongs to one server, so one Discord user in two servers is two people."""

from bot.core.person import Person
from bot.storage import diary, guilds, nights, private_films
from bot.storage.database import Sql

_COLUMNS = ", ".join(Person._fields)


async def find(sql: Sql, guild_id: int, user_id: int) -> Person | None:
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM people WHERE guild_id = ? AND user_id = ?", guild_id, user_id)
    return Person(*rows[0]) if rows else None


async def in_guild(sql: Sql, guild_id: int) -> list[Person]:
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM people WHERE guild_id = ? ORDER BY id", guild_id)
    return [Person(*row) for row in rows]


async def upsert(
    sql: Sql, guild_id: int, user_id: int | None, name: str, now: int, starts_hidden: bool = False
) -> Person:
    """Record that someone was active, adding them and their server if they are new."""
    await guilds.add(sql, guild_id)
    rows = await sql.rows(
        f"""INSERT INTO people (guild_id, user_id, name, active_at, hidden) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (guild_id, user_id) DO UPDATE SET name = excluded.name, active_at = excluded.active_at
        RETURNING {_COLUMNS}""",
        guild_id,
        user_id,
        name,
        now,
        starts_hidden,
    )
    return Person(*rows[0])


async def get(sql: Sql, person_id: int) -> Person | None:
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM people WHERE id = ?", person_id)
    return Person(*rows[0]) if rows else None


async def set_hidden(sql: Sql, person_id: int, hidden: bool) -> None:
    guild_id = await sql.value("UPDATE people SET hidden = 1 WHERE id = ? RETURNING guild_id", person_id)
    await private_films.invalidate_catalog(sql, guild_id)  # while they count as hidden, whichever way they are going
    await sql.run("UPDATE people SET hidden = ? WHERE id = ?", hidden, person_id)
    await diary.mark_verdicts_stale(sql, person_id)
    if hidden:
        await nights.clear_estimates_of(sql, person_id)
