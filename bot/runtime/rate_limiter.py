"""Rate and concurrency limits on members' actions, and waiting for those under way at shutdown."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from cachetools import LRUCache

from bot.core.errors import Overloaded, Restarting, UserError
from bot.runtime.token_bucket import TokenBucket

ALL_ACTIONS_AT_ONCE = 1000
AUTOCOMPLETES_AT_ONCE = 50
ACTIONS_AT_ONCE = 4
ACTIONS_IN_A_BURST = 300
ACTIONS_A_SECOND = 1.0
UPLOADS_IN_A_BURST = 30
UPLOADS_A_SECOND = 1 / 60
_MEMBERS_REMEMBERED = 10_000


class RateLimiter:
    def __init__(self) -> None:
        self._actions: LRUCache[int, TokenBucket] = LRUCache(_MEMBERS_REMEMBERED)
        self._uploads: LRUCache[int, TokenBucket] = LRUCache(_MEMBERS_REMEMBERED)
        self._under_way: Counter[int] = Counter()
        self._total = 0
        self._autocompletes = 0
        self._keystrokes: dict[int, object] = {}  # each member's latest that is still unanswered
        self._closed = False
        self._idle = asyncio.Event()

    @contextmanager
    def admit(self, user_id: int) -> Iterator[None]:
        """Count the block as one of a member's actions, or refuse it."""
        if self._closed:
            raise Restarting
        if self._total >= ALL_ACTIONS_AT_ONCE:
            raise Overloaded
        if self._under_way[user_id] >= ACTIONS_AT_ONCE:
            raise UserError("I'm still working on your last few commands. Try again when they're done.")
        _take(self._actions.setdefault(user_id, TokenBucket(ACTIONS_IN_A_BURST, ACTIONS_A_SECOND)), "commands")
        self._under_way[user_id] += 1
        self._total += 1
        try:
            yield
        finally:
            self._total -= 1
            self._under_way[user_id] -= 1
            if not self._under_way[user_id]:
                del self._under_way[user_id]
            if self._closed and not self._under_way:
                self._idle.set()

    @contextmanager
    def admit_keystroke(self, user_id: int) -> Iterator[Callable[[], bool]]:
        """Count the block as an autocomplete. Yields a test of whether it is still worth answering."""
        ticket = self._keystrokes[user_id] = object()
        has_room = self._autocompletes < AUTOCOMPLETES_AT_ONCE
        self._autocompletes += 1
        try:
            yield lambda: has_room and self._keystrokes.get(user_id) is ticket
        finally:
            self._autocompletes -= 1
            if self._keystrokes.get(user_id) is ticket:
                del self._keystrokes[user_id]

    def admit_upload(self, user_id: int) -> None:
        _take(self._uploads.setdefault(user_id, TokenBucket(UPLOADS_IN_A_BURST, UPLOADS_A_SECOND)), "files")

    async def close(self, timeout: float) -> None:
        """Admit no more, and wait this many seconds at most for what is under way."""
        self._closed = True
        if self._under_way:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._idle.wait(), timeout)


def _take(bucket: TokenBucket, things: str) -> None:
    if delay := bucket.delay():
        raise UserError(f"That's a lot of {things} at once. Try again in {math.ceil(delay)} s.")
