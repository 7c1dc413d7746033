"""Small facts about the installation, as JSON values."""

import json
from typing import Any, Literal

from bot.storage.database import Sql

Key = Literal["commands", "edition", "starter"]


async def get(sql: Sql, key: Key) -> Any:
    return json.loads(await sql.value("SELECT value FROM meta WHERE key = ?", key) or "null")


async def put(sql: Sql, key: Key, value: object) -> None:
    await sql.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, json.dumps(value))
