"""Text that a member's button needs and that is too long for its id."""

from bot.storage.database import Sql


async def add(sql: Sql, person_id: int, text: str, now: int) -> int:
    return await sql.value("INSERT INTO held_texts VALUES (NULL, ?, ?, ?) RETURNING id", person_id, now, text)


async def get(sql: Sql, person_id: int, text_id: int) -> str | None:
    return await sql.value("SELECT text FROM held_texts WHERE id = ? AND person_id = ?", text_id, person_id)


async def remove_before(sql: Sql, moment: int) -> None:
    await sql.run("DELETE FROM held_texts WHERE held_at < ?", moment)
