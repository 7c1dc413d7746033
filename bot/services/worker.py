"""Does the slow work on members' files in a process of its own, so that no file can stall the bot.

The bot sends one pickled job at a time down a pipe, and reads one pickled result back. A job that passes
the limit on time or memory ends the process, and the next job starts a new one.
"""

import asyncio
import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bot.catalog.provider import CatalogProvider
from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.runtime.locks import KeyedLocks
from bot.storage.database import Database, StorageError, open_database

Result = TypeVar("Result")

MOST_SECONDS = 90.0  # for one job
MOST_BYTES = 600 << 20
IDLE_SECONDS = 300.0  # after which the process ends, to give its memory back
_START = f"import gc; gc.disable(); from {__name__} import main; main()"  # collecting slows imports by a fifth
_RESTARTING = "I'm restarting, so that wasn't done. Try again in a minute."
_TOO_MUCH = "That took more time or memory than I allow for one file. Split it into smaller files and try again."


class Workbench(NamedTuple):
    """What a job works with. Its library has no models."""

    db: Database
    catalogs: CatalogProvider


class _Job(NamedTuple):
    function: Callable[..., Awaitable[Any]]
    arguments: tuple[object, ...]
    seconds: float


class Worker:
    """The bot's end of the pipe."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._turns = KeyedLocks()
        self._thread = ThreadPoolExecutor(1, "worker")  # waits on the pipe, and keeps the jobs in order
        self._process: subprocess.Popen[bytes] | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self._closed = False

    async def run(self, guild_id: int, function: Callable[..., Awaitable[Result]], *arguments: object) -> Result:
        """Await `function(workbench, *arguments)` in the worker. Servers take turns, so none can hog it."""
        loop = asyncio.get_running_loop()
        job = _Job(function, arguments, MOST_SECONDS)
        async with self._turns(guild_id):
            try:
                return await loop.run_in_executor(self._thread, self._exchange, job)
            finally:
                self._cancel_idle_timer()
                if not self._closed:
                    self._idle_timer = loop.call_later(IDLE_SECONDS, self._thread.submit, self._end_process)

    async def aclose(self) -> None:
        """End the process, even in the middle of a job."""
        if self._closed:
            return
        self._closed = True
        self._cancel_idle_timer()
        if process := self._process:
            process.kill()
        self._thread.submit(self._end_process)
        await asyncio.to_thread(self._thread.shutdown)

    def _exchange(self, job: _Job) -> Any:
        if self._closed:
            raise UserError(_RESTARTING)
        process = self._running_process()
        assert process.stdin and process.stdout
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            result = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._end_process()
            raise UserError(_RESTARTING if self._closed else _TOO_MUCH) from None
        if isinstance(result, Exception):
            raise result
        return result

    def _running_process(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self._end_process()
            self._process = _start_process(self._data)
        return self._process

    def _end_process(self) -> None:
        if self._process:
            with suppress(OSError), self._process:  # leaving the block closes the pipes and waits
                self._process.kill()
            self._process = None

    def _cancel_idle_timer(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()


def _start_process(data: Path) -> subprocess.Popen[bytes]:
    # -P keeps the working folder off the path, where another `bot` package might be.
    command = [sys.executable, "-P", "-c", _START, str(data), str(MOST_BYTES)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread's buffers would count against the limit
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def main() -> None:
    """Run the worker's end of the pipe, until the bot closes it."""
    _, data, most_bytes = sys.argv
    gc.freeze()
    gc.set_threshold(200_000, 20, 20)
    gc.enable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches this process too, but the bot decides when it ends
    if sys.platform != "win32":
        os.nice(10)
    if sys.platform == "linux":  # no other system enforces it
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (int(most_bytes), int(most_bytes)))
    with suppress(EOFError, BrokenPipeError, MemoryError):
        asyncio.run(_serve(Settings(data=Path(data))))


async def _serve(settings: Settings) -> None:
    async with open_database(settings.database) as db:
        bench = Workbench(db, CatalogProvider(db, settings.data, with_models=False))
        while True:
            job = pickle.load(sys.stdin.buffer)
            # This watchdog needs no help from Python, so it also ends a job that is stuck in a regular expression.
            faulthandler.dump_traceback_later(job.seconds, exit=True)
            pickle.dump(await _result_of(job, bench), sys.stdout.buffer)
            sys.stdout.buffer.flush()
            faulthandler.cancel_dump_traceback_later()


async def _result_of(job: _Job, bench: Workbench) -> object:
    """Run the job. A failure is returned, for the bot to raise."""
    try:
        return await job.function(bench, *job.arguments)
    except (UserError, StorageError) as error:
        return error
    except MemoryError:
        raise
    except Exception:
        return RuntimeError(f"In the worker: {traceback.format_exc()}")
