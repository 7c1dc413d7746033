"""The kinds of film that members have said they like."""

from collections.abc import Iterable

from bot.storage.database import Sql


async def put(sql: Sql, person_id: int, filter_ids: Iterable[int]) -> None:
    """Replace a person's kinds."""
    await sql.run("DELETE FROM liked_kinds WHERE person_id = ?", person_id)
    await sql.insert("INSERT OR IGNORE INTO liked_kinds", [(person_id, filter_id) for filter_id in filter_ids])
    await sql.run("UPDATE people SET revision = revision + 1 WHERE id = ?", person_id)
