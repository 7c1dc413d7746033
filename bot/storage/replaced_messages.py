"""Nights' messages that a newer one has replaced, until they have been deleted."""

from typing import NamedTuple

from bot.storage.database import Sql


class Replaced(NamedTuple):
    night_id: int
    channel_id: int
    message_id: int


async def add_current(sql: Sql, night_id: int, unless_message_id: int | None) -> None:
    """Count the message on a night's record as replaced, unless it is this one."""
    await sql.run(
        """INSERT OR IGNORE INTO replaced_messages SELECT message_id, message_channel_id, id FROM nights
        WHERE id = ? AND message_id NOT NULL AND message_id IS NOT ?""",
        night_id,
        unless_message_id,
    )


async def waiting(sql: Sql) -> list[Replaced]:
    rows = await sql.rows("SELECT night_id, channel_id, message_id FROM replaced_messages ORDER BY message_id")
    return [Replaced(*row) for row in rows]


async def remove(sql: Sql, message_id: int) -> None:
    await sql.run("DELETE FROM replaced_messages WHERE message_id = ?", message_id)
