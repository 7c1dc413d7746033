"""Background work that runs when it is due, and sleeps in between."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

log = logging.getLogger(__name__)

LONGEST_SLEEP = 3600.0  # seconds; also bounds the drift after the machine was suspended
AFTER_FAILURE = 60.0

Job = Callable[[], Awaitable[float]]
"""Does some work, and returns the seconds until it should run again."""


class RecurringTask:
    """Runs a job again and again. A crash is logged and retried.

    Between runs there is only a timer and no waiting task, which is what lets simulated time skip ahead.
    """

    def __init__(self, job: Job) -> None:
        self._job = job
        self._timer: asyncio.TimerHandle | None = None
        self._running: asyncio.Task[None] | None = None
        self._again = False
        self._stopped = False

    def wake(self) -> None:
        """Run now, or once more straight after the run that is under way."""
        self._again = True
        if not self._stopped and (self._running is None or self._running.done()):
            self._running = asyncio.create_task(self._run())

    async def stop(self) -> None:
        """Cancel the run that is under way, and all later ones."""
        self._stopped = True
        if self._timer:
            self._timer.cancel()
        if self._running and not self._running.done():
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _run(self) -> None:
        if self._timer:
            self._timer.cancel()
        delay = LONGEST_SLEEP
        while self._again and not self._stopped:
            self._again = False
            try:
                delay = await self._job()
            except Exception:
                log.exception("Background work failed, and will be tried again")
                delay = AFTER_FAILURE
        if not self._stopped:
            self._timer = asyncio.get_running_loop().call_later(min(delay, LONGEST_SLEEP), self.wake)


class RecurringTasks:
    """All of a bot's recurring tasks, so that they stop together."""

    def __init__(self) -> None:
        self._recurring: list[RecurringTask] = []

    def create(self, job: Job) -> RecurringTask:
        """Create a task that stops with the bot. It first runs when it is woken."""
        task = RecurringTask(job)
        self._recurring.append(task)
        return task

    async def stop(self) -> None:
        for task in self._recurring:
            await task.stop()
