"""Films that a hidden member added and that only hidden members have. Nobody else may find them."""

import json

from bot.storage.database import Sql

NOT_IN_PUBLIC_USE = """NOT EXISTS (SELECT 1 FROM suggestions WHERE film_id = films.id)
    AND NOT EXISTS (SELECT 1 FROM ballot_entries WHERE film_id = films.id)
    AND NOT EXISTS (SELECT 1 FROM library_films WHERE film_id = films.id)
    AND NOT EXISTS (SELECT 1 FROM nights WHERE film_id = films.id)"""
_HOLDERS = """SELECT id, user_id, hidden FROM people WHERE id IN (
    SELECT person_id FROM ratings WHERE film_id = films.id
    UNION SELECT person_id FROM marks WHERE film_id = films.id
    UNION SELECT films.added_by)"""


async def holders(sql: Sql, guild_id: int | None) -> dict[int, list[int]]:
    """Return a server's private films, each with the Discord ids of the members who have it."""
    rows = await sql.rows(
        f"""SELECT id, (SELECT json_group_array(user_id) FROM ({_HOLDERS})) FROM films
        WHERE added_by IN (SELECT id FROM people WHERE guild_id = ? AND hidden)
        AND NOT EXISTS (SELECT 1 FROM ({_HOLDERS}) WHERE NOT hidden) AND {NOT_IN_PUBLIC_USE}""",
        guild_id,
    )
    return {film_id: json.loads(user_ids) for film_id, user_ids in rows}


async def invalidate_catalog(sql: Sql, guild_id: int) -> None:
    """Have a server's catalog reloaded if a hidden member has added to it, as its private films may have changed."""
    await sql.run(
        """UPDATE catalog_revisions SET revision = revision + 1 WHERE scope = ?1
        AND EXISTS (SELECT 1 FROM films WHERE added_by IN (SELECT id FROM people WHERE guild_id = ?1 AND hidden))""",
        guild_id,
    )


async def add_again(sql: Sql, film_id: int, person_id: int) -> None:
    """Note that someone else has added a private film, so that they have it too."""
    await sql.run("UPDATE films SET added_by = ? WHERE id = ?", person_id, film_id)


async def remove_or_reassign(sql: Sql, person_id: int) -> None:
    """Delete the films that only this hidden member has, and pass the rest on to someone else who has them."""
    theirs = "added_by = ?1 AND (SELECT hidden FROM people WHERE id = ?1)"
    others = f"SELECT id FROM ({_HOLDERS}) WHERE id != ?1"
    await sql.run(f"DELETE FROM films WHERE {theirs} AND NOT EXISTS ({others}) AND {NOT_IN_PUBLIC_USE}", person_id)
    await sql.run(f"UPDATE films SET added_by = ({others}) WHERE {theirs}", person_id)
    await sql.run(
        """UPDATE film_merges SET old_film = json_set(old_film, '$.added_by', coalesce(
            (SELECT person_id FROM merged_rows WHERE old_id = film_merges.old_id AND person_id != ?1), ?1))
        WHERE json_extract(old_film, '$.added_by') = ?1 AND (SELECT hidden FROM people WHERE id = ?1)""",
        person_id,
    )
