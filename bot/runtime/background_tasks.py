"""Small jobs that nobody waits for, such as fetching a poster for a reply that has already gone."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

log = logging.getLogger(__name__)

MOST_AT_ONCE = 200


class BackgroundTasks:
    def __init__(self) -> None:
        self.create_task: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]] = asyncio.create_task
        self._running: set[asyncio.Task[None]] = set()

    def start(self, job: Coroutine[Any, Any, None]) -> None:
        """Run a job in the background, or drop it if there are too many. A crash is logged."""
        if len(self._running) >= MOST_AT_ONCE:
            job.close()
            return
        task = self.create_task(job)
        self._running.add(task)
        task.add_done_callback(self._forget)

    async def aclose(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and task.exception():
            log.error("A background task failed", exc_info=task.exception())
