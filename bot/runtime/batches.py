"""Groups jobs that arrive together into batches, without making a lone job wait."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_BATCH_SIZE = 50  # jobs, so that no batch keeps others waiting long


class Batcher(Generic[Key, Job, Result]):
    """Hands each key's waiting jobs to `run_batch`, which returns each one's result or error.

    A batch runs in a task of its own, so a caller who is cancelled takes nobody else's work along.
    """

    def __init__(self, run_batch: Callable[[Key, Sequence[Job]], Awaitable[Sequence[Result | Exception]]]) -> None:
        self._run_batch = run_batch
        self._waiting: dict[Key, list[tuple[Job, asyncio.Future[Result]]]] = {}
        self._workers: dict[Key, asyncio.Task[None]] = {}

    async def submit(self, key: Key, job: Job) -> Result:
        """Run a job in the next batch of its key, and return its result."""
        done: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, []).append((job, done))
        if key not in self._workers:
            self._workers[key] = asyncio.create_task(self._drain(key))
        return await done

    async def aclose(self) -> None:
        """Wait for what has been submitted."""
        await asyncio.gather(*self._workers.values())

    async def _drain(self, key: Key) -> None:
        waiting = self._waiting[key]
        try:
            while batch := waiting[:MAX_BATCH_SIZE]:
                del waiting[:MAX_BATCH_SIZE]
                await self._do_batch(key, batch)
        finally:
            del self._waiting[key], self._workers[key]

    async def _do_batch(self, key: Key, batch: Sequence[tuple[Job, asyncio.Future[Result]]]) -> None:
        try:
            results = await self._run_batch(key, [job for job, _ in batch])
        except Exception as error:
            results = [error] * len(batch)
        for (_, done), result in zip(batch, results, strict=True):
            if done.cancelled():
                continue
            if isinstance(result, Exception):
                done.set_exception(result)
            else:
                done.set_result(result)
