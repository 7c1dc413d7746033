"""Doing work that arrives at once in batches, without making a lone piece wait."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Piece = TypeVar("Piece")
Result = TypeVar("Result")

LARGEST = 50  # pieces, so that no batch keeps others waiting long


class Batcher(Generic[Key, Piece, Result]):
    """Hands the waiting pieces of each key to `do_all`, which returns each one's result or error.

    A batch runs in a task of its own, so a caller who is cancelled takes nobody else's work along.
    """

    def __init__(self, do_all: Callable[[Key, Sequence[Piece]], Awaitable[Sequence[Result | Exception]]]) -> None:
        self._do_all = do_all
        self._waiting: dict[Key, list[tuple[Piece, asyncio.Future[Result]]]] = {}
        self._workers: dict[Key, asyncio.Task[None]] = {}

    async def submit(self, key: Key, piece: Piece) -> Result:
        """Have a piece done along with the others of its key that wait."""
        done: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(key, []).append((piece, done))
        if key not in self._workers:
            self._workers[key] = asyncio.create_task(self._work_through(key))
        return await done

    async def aclose(self) -> None:
        """Wait for what has been submitted."""
        await asyncio.gather(*self._workers.values())

    async def _work_through(self, key: Key) -> None:
        waiting = self._waiting[key]
        try:
            while batch := waiting[:LARGEST]:
                del waiting[:LARGEST]
                await self._do_batch(key, batch)
        finally:
            del self._waiting[key], self._workers[key]

    async def _do_batch(self, key: Key, batch: Sequence[tuple[Piece, asyncio.Future[Result]]]) -> None:
        try:
            results = await self._do_all(key, [piece for piece, _ in batch])
        except Exception as error:
            results = [error] * len(batch)
        for (_, done), result in zip(batch, results, strict=True):
            if done.cancelled():
                continue
            if isinstance(result, Exception):
                done.set_exception(result)
            else:
                done.set_result(result)
