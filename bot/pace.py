"""Long Python work in a thread, done so that members' commands go first.

Such a thread holds Python's lock, and every array operation and database call elsewhere must then
wait its turn to get the lock back, which makes a 20 ms command take half a second.
"""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import partial
from typing import TypeVar

from bot.locks import KeyedLocks

Value = TypeVar("Value")
WORK, REST = 0.001, 0.005  # seconds, while others are waiting
_others_wait: ContextVar[Callable[[], bool]] = ContextVar("others_wait", default=lambda: False)


class SlowLane:
    """One thread, at which servers take turns. `under_way` counts all commands, these included."""

    def __init__(self, under_way: Callable[[], int]) -> None:
        self._under_way, self._jobs = under_way, 0
        self._turns = KeyedLocks()
        self._thread = ThreadPoolExecutor(1, "slow-lane")

    async def run(self, guild_id: int, work: Callable[..., Value], *arguments: object) -> Value:
        context = copy_context()
        context.run(_others_wait.set, lambda: self._under_way() > self._jobs)
        self._jobs += 1
        try:
            async with self._turns(guild_id):
                job = partial(context.run, work, *arguments)
                return await asyncio.get_running_loop().run_in_executor(self._thread, job)
        finally:
            self._jobs -= 1


def paced(items: Iterable[Value]) -> Iterator[Value]:
    """The items, with rests between them if this is the slow lane and others are waiting."""
    others_wait, since = _others_wait.get(), time.perf_counter()
    for item in items:
        if time.perf_counter() - since > WORK:
            if others_wait():
                time.sleep(REST)
            since = time.perf_counter()
        yield item
