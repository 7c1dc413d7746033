"""A small thread pool for CPU-heavy work, which turns requests away when its queue is too long."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from bot.core.errors import Overloaded

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

THREADS = 2  # they share one core, so the second is only there to get past a slow job
LONGEST_WAIT = 1.5  # seconds
ALWAYS_ADMITTED = 20  # jobs, however slow the last ones were
MOST_QUEUED_WRITES = 30  # past this, computing is taking the core that members' writes need
_DECAY = 0.95  # of the moving average of a job's time


class ComputePool:
    def __init__(self, queued_writes: Callable[[], int]) -> None:
        self._queued_writes = queued_writes
        self._threads = ThreadPoolExecutor(THREADS, "compute")
        self._waiting = 0
        self._average_seconds = 0.0

    def require_capacity(self) -> None:
        """Refuse a member's request if it would wait too long. Call it before anything is read or written for it."""
        if self._waiting > ALWAYS_ADMITTED and self._waiting * self._average_seconds / THREADS > LONGEST_WAIT:
            raise Overloaded
        if self._queued_writes() > MOST_QUEUED_WRITES:
            raise Overloaded

    async def run(
        self, job: Callable[Arguments, Result], *arguments: Arguments.args, **options: Arguments.kwargs
    ) -> Result:
        def timed() -> Result:
            started = time.perf_counter()
            result = job(*arguments, **options)
            self._average_seconds += (1 - _DECAY) * (time.perf_counter() - started - self._average_seconds)
            return result

        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, timed)
        finally:
            self._waiting -= 1

    async def aclose(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
