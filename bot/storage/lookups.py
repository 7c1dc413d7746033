"""The cache of Wikidata's answers, and the queue of films to look up there."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from bot.storage.database import Sql


async def cached(sql: Sql, keys: Iterable[str], since: int) -> dict[str, Any]:
    """Return the answers to these keys that were fetched no earlier than `since`."""
    rows = await sql.rows(
        "SELECT key, answer FROM lookups WHERE key IN (SELECT value FROM json_each(?)) AND fetched_at >= ?",
        json.dumps(list(keys)),
        since,
    )
    return {key: json.loads(answer) for key, answer in rows}


async def cache(sql: Sql, answers: Mapping[str, object], now: int) -> None:
    rows = ((key, json.dumps(answer), now) for key, answer in answers.items())
    await sql.run_many("INSERT OR REPLACE INTO lookups VALUES (?, ?, ?)", rows)


async def remove_before(sql: Sql, moment: int) -> None:
    await sql.run("DELETE FROM lookups WHERE fetched_at < ?", moment)


async def runtimes(sql: Sql) -> dict[int, int]:
    """Return the minutes, by film, that were found for films whose runtime the catalog lacks."""
    pairs = await sql.value("SELECT json_group_array(json_array(film_id, minutes)) FROM runtimes")
    return dict(json.loads(pairs))


async def save_runtimes(sql: Sql, minutes_by_film: Mapping[int, int]) -> None:
    await sql.run_many(
        "INSERT OR REPLACE INTO runtimes SELECT id, ?2 FROM films WHERE id = ?1", minutes_by_film.items()
    )


async def enqueue(sql: Sql, film_ids: Iterable[int]) -> None:
    """Queue films to have their facts looked up."""
    await sql.insert("INSERT OR IGNORE INTO wanted_facts", [(film_id,) for film_id in film_ids])


async def next_queued(sql: Sql, count: int) -> list[tuple[int, int]]:
    """Return the next films to look up, as (server id, film id).

    Those with an IMDb id come first, since many can be asked for at once.
    """
    return await sql.rows(
        "SELECT guild_id, id FROM wanted_facts JOIN films ON id = film_id ORDER BY imdb_id IS NULL, id LIMIT ?", count
    )


async def dequeue(sql: Sql, film_id: int) -> None:
    await sql.run("DELETE FROM wanted_facts WHERE film_id = ?", film_id)
