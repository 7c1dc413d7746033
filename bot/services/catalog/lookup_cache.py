"""Keeps outside services' answers in the database, so that a restart doesn't ask again."""

from collections.abc import Iterable, Mapping
from typing import Any

from bot.core.clock import DAY, Clock
from bot.storage import lookups
from bot.storage.database import Database

KEPT_FOR = 7 * DAY


class LookupCache:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db = db
        self._clock = clock

    async def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return the answers that are still fresh."""
        return await lookups.cached(self._db.read, keys, since=self._clock() - KEPT_FOR)

    async def put(self, answers: Mapping[str, object]) -> None:
        async with self._db.write() as sql:
            await lookups.cache(sql, answers, self._clock())
