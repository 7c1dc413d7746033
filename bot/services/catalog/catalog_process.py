"""Runs heavy work on the shared catalog in a child process, so that the bot stays quick and survives its failure.

The child reads one job as JSON and prints JSON lines: progress, then a result or an error.
"""

import asyncio
import json
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from bot.catalog import catalog_cache
from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.services.catalog import editions, shared_films
from bot.services.catalog.editions import EditionReport
from bot.storage.database import StorageError, open_database

OnProgress = Callable[[str, float], Awaitable[None]]

_NO_MEMORY_TO_MERGE = "The machine ran out of memory while updating the catalog. Add swap, or set WIKIDATA=off."
_NO_DISK_TO_MERGE = "The disk filled up while updating the catalog. Make room."


async def import_edition(settings: Settings, source: str, progress: OnProgress) -> EditionReport:
    """Import an edition for all servers."""
    return EditionReport(**await _run(settings, progress, task="import", source=source))


async def refit(settings: Settings, progress: OnProgress) -> None:
    await _run(settings, progress, task="refit")


async def merge_refresh(settings: Settings) -> None:
    """Merge the films that the refresh has gathered into the catalog."""
    await _run(settings, None, task="merge")


async def _run(settings: Settings, progress: OnProgress | None, **job: str) -> Any:
    job |= {"data": str(settings.data), "url": settings.movielens_url}
    pipe = asyncio.subprocess.PIPE
    # -P keeps the working folder off the path, where another `bot` package might be.
    child = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe)
    assert child.stdin and child.stdout
    try:
        child.stdin.write(json.dumps(job).encode() + b"\n")
        async for line in child.stdout:
            match json.loads(line):
                case {"stage": stage, "done": done} if progress:
                    await progress(stage, done)
                case {"error": message}:
                    raise UserError(message)
                case {"result": result}:
                    return result
        if sys.platform != "win32" and await child.wait() == -signal.SIGKILL:  # as the system does, for memory
            no_memory, _ = _shortage_messages(job["task"])
            raise UserError(no_memory)
        raise UserError("The import stopped midway; the bot's log may say why. The catalog is as it was.")
    finally:
        child.stdin.close()
        await child.wait()


def _shortage_messages(task: str) -> tuple[str, str]:
    """Return what to say if this task runs out of memory, and of disk."""
    if task == "merge":
        return _NO_MEMORY_TO_MERGE, _NO_DISK_TO_MERGE
    return editions.NO_MEMORY, editions.NO_DISK


def _main() -> None:
    job = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _give_way_to_the_bot()
    try:
        with editions.shortages_explained(*_shortage_messages(job["task"])):
            _say(result=asyncio.run(_work(job)))
    except UserError as error:
        _say(error=str(error))
    except (OSError, StorageError) as error:
        cause = getattr(error, "strerror", None) or error
        _say(error=f"The import wasn't saved ({cause}). The catalog is as it was.")
    except KeyboardInterrupt:
        pass


def _give_way_to_the_bot() -> None:
    if sys.platform != "win32":
        os.nice(19)
    cores = os.cpu_count() or 1
    threadpool_limits(max(cores - 1, 1))
    with suppress(OSError):  # on Linux, be the one that is killed if memory runs out
        Path("/proc/self/oom_score_adj").write_text("1000")


async def _work(job: dict[str, Any]) -> dict[str, Any] | None:
    settings = Settings(data=Path(job["data"]), movielens_url=job["url"])
    async with open_database(settings.database) as db:
        match job["task"]:
            case "import":
                return asdict(await editions.import_for_all(db, settings, job["source"], _say_progress))
            case "refit":
                await editions.refit(db, settings, _say_progress)
            case "merge":
                catalog_cache.require_disk_space(settings.data)  # before the database grows
                await shared_films.add_refreshed(db, settings.data)
    return None


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _say_progress(stage: str, done: float) -> None:
    _say(stage=stage, done=done)


def _exit_with_parent() -> None:
    """Exit when standard input closes, as it does when the bot stops or dies. The work is safe to cut off."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    _main()
