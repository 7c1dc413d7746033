"""The films that a club has, on a media server or in lists that its admins imported."""

import json
from collections.abc import Collection, Iterable, Mapping

from bot.core.availability import IMPORTED_LIST, Offer, OfferKind
from bot.storage.database import Sql

_CURRENT = "guild_id = ?1 AND source IN (SELECT value FROM json_each(?2)) AND replaced_by IS NULL"


async def film_ids(sql: Sql, guild_id: int, sources: Collection[str]) -> list[int]:
    statement = f"SELECT json_group_array(DISTINCT film_id) FROM library_films WHERE {_CURRENT}"
    return json.loads(await sql.value(statement, guild_id, json.dumps(list(sources))))


async def exists(sql: Sql, guild_id: int, sources: Collection[str]) -> bool:
    statement = f"SELECT EXISTS (SELECT 1 FROM library_films WHERE {_CURRENT})"
    return bool(await sql.value(statement, guild_id, json.dumps(list(sources))))


async def offers(sql: Sql, guild_id: int, sources: Collection[str], wanted: Iterable[int]) -> dict[int, Offer]:
    """Return where each of these films is, if the club has it. A place with a link is preferred."""
    rows = await sql.rows(
        f"""SELECT film_id, source, link FROM library_films
        WHERE {_CURRENT} AND film_id IN (SELECT value FROM json_each(?3)) ORDER BY link NOT NULL""",
        guild_id,
        json.dumps(list(sources)),
        json.dumps(list(wanted)),
    )
    return {film_id: Offer(source, source, OfferKind.LIBRARY, link) for film_id, source, link in rows}


async def replace_media_server(sql: Sql, guild_id: int, source: str, links: Mapping[int, str | None]) -> None:
    """Store what a media server has now, by film."""
    await sql.run("DELETE FROM library_films WHERE guild_id = ? AND source = ?", guild_id, source)
    rows = [(guild_id, source, film_id, link) for film_id, link in sorted(links.items())]
    await sql.insert("INSERT INTO library_films (guild_id, source, film_id, link)", rows)


async def keep_media_servers(sql: Sql, guild_ids: Collection[int], sources: Collection[str]) -> None:
    """Delete what was read from any other media server, or for any other Discord server."""
    await sql.run(
        """DELETE FROM library_films WHERE source != ?
        AND NOT (guild_id IN (SELECT value FROM json_each(?)) AND source IN (SELECT value FROM json_each(?)))""",
        IMPORTED_LIST,
        json.dumps(list(guild_ids)),
        json.dumps(list(sources)),
    )


async def add_list(sql: Sql, guild_id: int, import_id: int, listed: Iterable[int], replaces: bool) -> None:
    if replaces:
        statement = f"UPDATE library_films SET replaced_by = ?3 WHERE {_CURRENT}"
        await sql.run(statement, guild_id, json.dumps([IMPORTED_LIST]), import_id)
    rows = [(guild_id, IMPORTED_LIST, film_id, import_id) for film_id in sorted(listed)]
    await sql.insert("INSERT OR IGNORE INTO library_films (guild_id, source, film_id, import_id)", rows)


async def take_back_list(sql: Sql, guild_id: int, import_id: int) -> bool:
    """Remove one list's films, if it has any. What it replaced comes back, unless a later list replaced both."""
    await sql.run(
        """UPDATE library_films SET replaced_by = (
            SELECT max(replaced_by) FROM library_films WHERE guild_id = ?1 AND import_id = ?2)
        WHERE replaced_by = ?2""",
        guild_id,
        import_id,
    )
    removed = await sql.rows(
        "DELETE FROM library_films WHERE guild_id = ? AND import_id = ? RETURNING 1", guild_id, import_id
    )
    return bool(removed)


async def remove_lists(sql: Sql, guild_id: int) -> None:
    await sql.run("DELETE FROM library_films WHERE guild_id = ? AND source = ?", guild_id, IMPORTED_LIST)
