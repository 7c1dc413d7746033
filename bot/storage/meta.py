"""Small facts about the installation, as JSON values."""

import json
from typing import Any, Literal, NamedTuple

from bot.core.edition import EditionInfo
from bot.storage.database import Sql

Key = Literal[
    "application",
    "tidied",
    "clock",
    "privacy_log",
    "commands",
    "edition",
    "outages",
    "guide",
    "publication",
    "refresh",
    "streaming_countries",
]


class Publication(NamedTuple):
    """The shared films as servers see them. Later writes to them are unseen until the next publication."""

    pack: str  # the name of the folder that holds them, packed
    revision: int  # of the shared films, when they were packed
    edition: EditionInfo | None


async def get(sql: Sql, key: Key) -> Any:
    """Return the stored value, or None."""
    stored = await sql.value("SELECT value FROM meta WHERE key = ?", key)
    return None if stored is None else json.loads(stored)


async def put(sql: Sql, key: Key, value: object) -> None:
    await sql.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, json.dumps(value))


async def edition(sql: Sql) -> EditionInfo | None:
    """Return the MovieLens edition in use, if there is one."""
    return _edition(await get(sql, "edition"))


async def publication(sql: Sql) -> Publication | None:
    stored = await get(sql, "publication")
    if stored is None:
        return None
    pack, revision, its_edition = stored
    return Publication(pack, revision, _edition(its_edition))


def has_same_films(first: str | None, second: str | None) -> bool:
    """Say whether two publications, as they are stored, differ in nothing but their packs and models."""
    return bool(first and second and Publication(*json.loads(first))[1:] == Publication(*json.loads(second))[1:])


def _edition(stored: Any) -> EditionInfo | None:
    return EditionInfo(*stored) if stored else None
