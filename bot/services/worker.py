"""Does the slow work on members' files in a child process, so that no file can stall the bot."""

import gc
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from bot.catalog.provider import CatalogProvider
from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.runtime.child_process import ChildProcess, Crashed, Limits
from bot.runtime.locks import KeyedLocks
from bot.storage.database import Database, open_database

log = logging.getLogger(__name__)

Result = TypeVar("Result")

LIMITS = Limits(niceness=10, blas_threads=1, seconds=90, memory_bytes=600 << 20)
_TOO_SLOW = "That took more time than I allow for one file. Split it into smaller files and try again."
_TOO_LARGE = "That took more memory than I allow for one file. Split it into smaller files and try again."
_CRASHED = "Something broke on my side, so that wasn't done. Try again, and tell the bot's owner if it happens again."


class JobContext(NamedTuple):
    """The child's own database connection, and catalogs without their models."""

    db: Database
    catalogs: CatalogProvider


class Worker:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._turns = KeyedLocks()
        self._process = ChildProcess(LIMITS)

    async def run(self, guild_id: int, job: Callable[..., Awaitable[Result]], *arguments: object) -> Result:
        """Await `job(context, *arguments)` in the child. Servers take turns, so none can hog it."""
        try:
            async with self._turns(guild_id):
                return await self._process.run(partial(_with_context, self._data, job, *arguments))
        except TimeoutError:
            raise UserError(_TOO_SLOW) from None
        except MemoryError:
            raise UserError(_TOO_LARGE) from None
        except Crashed as crash:
            log.error("The worker crashed in %s. %s", job.__name__, crash)
            raise UserError(_CRASHED) from None

    async def aclose(self) -> None:
        await self._process.aclose()


_context: JobContext | None = None  # in the child, from its first job until it ends
_kept_open = AsyncExitStack()


async def _with_context(data: Path, job: Callable[..., Awaitable[Result]], *arguments: object) -> Result:
    global _context
    if _context is None:
        gc.set_threshold(200_000, 20, 20)  # a file's rows are many small objects that all stay alive
        db = await _kept_open.enter_async_context(open_database(Settings(data=data).database))
        _context = JobContext(db, CatalogProvider(db, data, with_models=False))
    return await job(_context, *arguments)
