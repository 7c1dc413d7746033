"""The refresh from Wikidata: how far it has got, and the films that it has gathered so far."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields

from bot.core.facts import from_json
from bot.core.film import Film
from bot.storage import meta
from bot.storage.database import Sql


@dataclass
class RefreshState:
    finished_at: int | None = None  # the last time that one did
    started_at: int | None = None  # None between refreshes
    new_from: str = ""  # the ISO date from which films count as new
    spans: list[list[str]] = field(default_factory=list)  # of release dates still to list: the first day, and the end
    new_published: bool = False
    skipped_items: list[int] = field(default_factory=list)  # that the service always failed to give
    skipped_years: list[int] = field(default_factory=list)  # in which it always failed to list some releases


async def state(sql: Sql) -> RefreshState:
    stored = await meta.get(sql, "refresh") or {}
    return RefreshState(**{each.name: stored[each.name] for each in fields(RefreshState) if each.name in stored})


async def save_state(sql: Sql, latest: RefreshState) -> None:
    await meta.put(sql, "refresh", asdict(latest))


async def enqueue(sql: Sql, articles_by_number: Mapping[int, int], is_new: bool) -> None:
    """Queue films to fetch. One that is listed as both new and old is an old film that was released again."""
    rows = [(number, articles, is_new) for number, articles in articles_by_number.items()]
    conflict = "IGNORE" if is_new else "REPLACE"
    await sql.insert(f"INSERT OR {conflict} INTO refresh_films (number, articles, is_new)", rows)


async def keep_best_known(sql: Sql, count: int) -> None:
    """Of the older films, keep only this many."""
    await sql.run(
        """DELETE FROM refresh_films WHERE number IN (
            SELECT number FROM refresh_films WHERE NOT is_new ORDER BY articles DESC, number LIMIT -1 OFFSET ?)""",
        count,
    )


async def next_to_fetch(sql: Sql, count: int, is_new: bool) -> list[int]:
    """Return the numbers of the next films to fetch, the best known first."""
    return await sql.column(
        "SELECT number FROM refresh_films WHERE film IS NULL AND is_new = ? ORDER BY articles DESC, number LIMIT ?",
        is_new,
        count,
    )


async def save_fetched(sql: Sql, numbers: Sequence[int], found: Mapping[int, Film]) -> None:
    """Store what was found of these films. One that wasn't found is not asked for again."""
    rows = [(json.dumps(found[number]._asdict() if number in found else None), number) for number in numbers]
    await sql.run_many("UPDATE refresh_films SET film = ? WHERE number = ?", rows)


async def progress(sql: Sql) -> tuple[int, int]:
    """Return how many films have been fetched, and of how many."""
    ((fetched, wanted),) = await sql.rows("SELECT count(film), count(*) FROM refresh_films")
    return fetched, wanted


async def fetched_films(sql: Sql) -> dict[int, Film]:
    """Return the films fetched so far by their numbers, the best known first."""
    rows = await sql.rows("SELECT number, film FROM refresh_films WHERE film != 'null' ORDER BY articles DESC, number")
    return {number: Film(**from_json(json.loads(film))) for number, film in rows}


async def clear(sql: Sql) -> None:
    await sql.run("DELETE FROM refresh_films")
