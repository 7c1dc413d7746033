"""Limits on each member, and knowing when all work under way has finished."""

import asyncio
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cachetools import LRUCache

from bot.errors import UserError
from bot.limits import Bucket

ACTIONS_AT_ONCE, ACTIONS_IN_A_BURST, ACTIONS_A_SECOND = 4, 300, 1.0
UPLOADS_IN_A_BURST, UPLOADS_A_SECOND = 30, 1 / 60
_REMEMBERED = 10_000  # members


class Gate:
    def __init__(self) -> None:
        self._actions: LRUCache[int, Bucket] = LRUCache(_REMEMBERED)
        self._uploads: LRUCache[int, Bucket] = LRUCache(_REMEMBERED)
        self._under_way: Counter[int] = Counter()
        self.total = 0  # of `_under_way`, as a plain number that other threads can read
        self._closed, self._idle = False, asyncio.Event()

    @contextmanager
    def admit(self, user_id: int) -> Iterator[None]:
        if self._closed:
            raise UserError("I'm restarting, so that wasn't done. Try again in a minute.")
        if self._under_way[user_id] >= ACTIONS_AT_ONCE:
            raise UserError("I'm still working on your last few commands. Try again when they're done.")
        _take(self._actions.setdefault(user_id, Bucket(ACTIONS_IN_A_BURST, ACTIONS_A_SECOND)), "commands")
        self._under_way[user_id] += 1
        self.total += 1
        try:
            yield
        finally:
            self._under_way -= Counter([user_id])
            self.total -= 1
            if self._closed and not self._under_way:
                self._idle.set()

    def admit_upload(self, user_id: int) -> None:
        _take(self._uploads.setdefault(user_id, Bucket(UPLOADS_IN_A_BURST, UPLOADS_A_SECOND)), "files")

    async def close(self, patience: float) -> None:
        """Admit no more, and wait for what is under way."""
        was_closed, self._closed = self._closed, True
        if self._under_way and not was_closed:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), patience)


def _take(bucket: Bucket, things: str) -> None:
    if delay := bucket.delay():
        raise UserError(f"That's a lot of {things} at once. Try again in {math.ceil(delay)} s.")
