"""What members never want to be offered, as the names of content flags and genres."""

import json
from collections.abc import Collection, Iterable

from bot.storage.database import Sql


async def combined(sql: Sql, guild_id: int, person_ids: Iterable[int]) -> tuple[list[str], str | None]:
    """Return all that any of these people rule out, and their server's audience ceiling."""
    ((names, ceiling),) = await sql.rows(
        """SELECT (SELECT json_group_array(name) FROM limits WHERE person_id IN (SELECT value FROM json_each(?))),
            (SELECT audience FROM guilds WHERE id = ?)""",
        json.dumps(list(person_ids)),
        guild_id,
    )
    return json.loads(names), ceiling


async def by_person(sql: Sql, person_ids: Iterable[int]) -> dict[int, list[str]]:
    """Return the limits of those of these people who have any."""
    rows = await sql.rows(
        """SELECT person_id, json_group_array(name) FROM limits
        WHERE person_id IN (SELECT value FROM json_each(?)) GROUP BY person_id""",
        json.dumps(list(person_ids)),
    )
    return {person_id: json.loads(names) for person_id, names in rows}


async def choose(sql: Sql, person_id: int, among: Collection[str], chosen: Collection[str]) -> None:
    """Set which of these names a person rules out. Their other limits stay."""
    await sql.run_many("DELETE FROM limits WHERE person_id = ? AND name = ?", ((person_id, name) for name in among))
    await sql.insert("INSERT INTO limits", [(person_id, name) for name in among if name in chosen])
