"""Runs heavy work on the shared catalog in a child process, so that the bot stays quick and survives its failure."""

import logging
import os
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import TypeVar

from bot.catalog import catalog_cache
from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.runtime.child_process import ChildProcess, Crashed, Limits, OnProgress
from bot.runtime.progress import Progress
from bot.services.catalog import editions, shared_films
from bot.services.catalog.editions import EditionReport
from bot.storage import films
from bot.storage.database import Database, StorageError, open_database

log = logging.getLogger(__name__)

Result = TypeVar("Result")

LIMITS = Limits(niceness=19, blas_threads=max((os.cpu_count() or 1) - 1, 1))
LARGE_CATALOG = 20_000  # films
_NO_MEMORY_TO_MERGE = "The machine ran out of memory while updating the catalog. Add swap, or set WIKIDATA=off."
_NO_DISK_TO_MERGE = "The disk filled up while updating the catalog. Make room."
_CRASHED = "The import stopped midway; the bot's log may say why. The catalog is as it was."


async def prepare(db: Database, settings: Settings) -> None:
    """Do `shared_films.prepare`. For a large catalog it takes more memory than serving should be left holding."""
    if await shared_films.is_prepared(db, settings.data):
        return
    if await films.shared_count(db.read) < LARGE_CATALOG:
        await shared_films.prepare(db, settings.data)
        return
    try:
        await _run(_prepare, settings, None, _NO_MEMORY_TO_MERGE, _NO_DISK_TO_MERGE)
    except UserError as error:
        log.warning("Carrying on with the catalog as it was. %s", error)


async def import_edition(settings: Settings, source: str, progress: OnProgress) -> EditionReport:
    """Import an edition for all servers."""
    return await _run(partial(editions.import_for_all, source=source), settings, progress)


async def refit(settings: Settings, progress: OnProgress) -> None:
    await _run(editions.refit, settings, progress)


async def merge_refresh(settings: Settings) -> None:
    """Merge the films that the refresh has gathered into the catalog."""
    await _run(_merge, settings, None, _NO_MEMORY_TO_MERGE, _NO_DISK_TO_MERGE)


async def _run(
    job: Callable[..., Awaitable[Result]],
    settings: Settings,
    progress: OnProgress | None,
    no_memory: str = editions.NO_MEMORY,
    no_disk: str = editions.NO_DISK,
) -> Result:
    try:
        async with aclosing(ChildProcess(LIMITS)) as process:
            return await process.run(partial(_in_child, job, settings, no_memory, no_disk), progress)
    except MemoryError:
        raise UserError(no_memory) from None
    except RuntimeError as error:
        if isinstance(error, Crashed) and error.was_killed:
            raise UserError(no_memory) from None
        log.error("Work on the catalog failed. %s", error)
        raise UserError(_CRASHED) from None


async def _in_child(
    job: Callable[..., Awaitable[Result]],
    settings: Settings,
    no_memory: str,
    no_disk: str,
    progress: Progress | None = None,
) -> Result:
    try:
        with editions.shortages_explained(no_memory, no_disk):
            async with open_database(settings.database) as db:
                return await job(db, settings, progress=progress)
    except (OSError, StorageError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UserError(f"The import wasn't saved ({cause}). The catalog is as it was.") from None


async def _prepare(db: Database, settings: Settings, progress: None) -> None:
    await shared_films.prepare(db, settings.data)


async def _merge(db: Database, settings: Settings, progress: None) -> None:
    catalog_cache.require_disk_space(settings.data)  # before the database grows
    await shared_films.add_refreshed(db, settings.data)
