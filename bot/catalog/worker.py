"""Runs an import or a refit in a child process, so that the bot stays quick and survives whatever happens to it.

The child reads one job as JSON and prints JSON lines: progress, then a result or an error.
"""

import asyncio
import json
import os
import sys
import threading
from collections.abc import Awaitable, Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from bot.catalog import editions
from bot.catalog.editions import Outcome
from bot.errors import UserError
from bot.settings import Settings
from bot.storage.database import StorageError, open_database

OnProgress = Callable[[str, float], Awaitable[None]]


async def import_edition(settings: Settings, source: str, guild_id: int | None, progress: OnProgress) -> Outcome:
    """For one server, or with None for all."""
    return Outcome(**await _run(settings, {"source": source, "guild_id": guild_id}, progress))


async def refit(settings: Settings, progress: OnProgress) -> None:
    await _run(settings, {}, progress)


async def _run(settings: Settings, job: dict[str, Any], progress: OnProgress) -> Any:
    pipe = asyncio.subprocess.PIPE
    # -P keeps the working folder off the path, where another `bot` package might be.
    child = await asyncio.create_subprocess_exec(sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe)
    assert child.stdin and child.stdout
    try:
        child.stdin.write(
            json.dumps({**job, "data": str(settings.data), "url": settings.movielens_url}).encode() + b"\n"
        )
        async for line in child.stdout:
            match json.loads(line):
                case {"stage": stage, "done": done}:
                    await progress(stage, done)
                case {"error": message}:
                    raise UserError(message)
                case {"result": result}:
                    return result
        raise UserError("The import stopped midway, perhaps for lack of memory or disk. The catalog is as it was.")
    finally:
        child.stdin.close()
        await child.wait()


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _progress(stage: str, done: float) -> None:
    _say(stage=stage, done=done)


async def _work(job: dict[str, Any]) -> Outcome | None:
    settings = replace(Settings(), data=Path(job["data"]), movielens_url=job["url"])
    async with open_database(settings.database) as db:
        if "source" not in job:
            await editions.refit(db, settings, _progress)
            return None
        if job["guild_id"]:
            return await editions.import_for_server(db, job["guild_id"], Path(job["source"]), _progress)
        return await editions.import_for_all(db, settings, job["source"], _progress)


def _exit_with_parent() -> None:
    """Standard input closes when the bot stops or dies. An import is safe to cut off at any point."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _main() -> None:
    job = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(19)
    threadpool_limits(max((os.cpu_count() or 1) - 1, 1))  # one core is the bot's
    try:
        outcome = asyncio.run(_work(job))
        _say(result=outcome and asdict(outcome))
    except UserError as error:
        _say(error=str(error))
    except (OSError, StorageError) as error:
        _say(error=f"The import wasn't saved ({getattr(error, 'strerror', error)}). The catalog is as it was.")
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    _main()
