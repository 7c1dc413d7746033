"""Members' countries and streaming services."""

import json

from bot.core.availability import Subscription
from bot.storage.database import Sql


async def in_guild(sql: Sql, guild_id: int, with_hidden: bool = False) -> dict[int, Subscription]:
    """Return them by person."""
    rows = await sql.rows(
        """SELECT person_id, country, services FROM people JOIN subscriptions ON person_id = id
        WHERE guild_id = ? AND (? OR NOT hidden)""",
        guild_id,
        with_hidden,
    )
    return {person_id: Subscription(country, tuple(json.loads(services))) for person_id, country, services in rows}


async def usual_country(sql: Sql, guild_id: int) -> str | None:
    """Return the country in a server's settings, or else that of most of its members who aren't hidden."""
    return await sql.value(
        """SELECT coalesce((SELECT country FROM guilds WHERE id = ?1), (
            SELECT country FROM people JOIN subscriptions ON person_id = id WHERE guild_id = ?1 AND NOT hidden
            GROUP BY country ORDER BY count(*) DESC, country LIMIT 1))""",
        guild_id,
    )


async def all_countries(sql: Sql) -> list[str]:
    """List the countries that any member or server has chosen."""
    return await sql.column("SELECT country FROM subscriptions UNION SELECT country FROM guilds WHERE country NOT NULL")


async def put(sql: Sql, person_id: int, subscription: Subscription) -> None:
    country, services = subscription
    await sql.run("INSERT OR REPLACE INTO subscriptions VALUES (?, ?, ?)", person_id, country, json.dumps(services))


async def remove(sql: Sql, person_id: int) -> None:
    await sql.run("DELETE FROM subscriptions WHERE person_id = ?", person_id)
