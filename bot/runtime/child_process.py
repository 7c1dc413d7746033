"""Runs jobs in a child process, at low priority and within limits, so that none can stall or crash the bot."""

import asyncio
import faulthandler
import gc
import multiprocessing
import os
import signal
import sqlite3
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from bot.core.errors import Restarting, UserError

Result = TypeVar("Result")
OnProgress = Callable[[str, float], Awaitable[None]]

IDLE_SECONDS = 300.0  # after which the process ends, to give its memory back
_EXIT_TIMED_OUT = 1  # faulthandler's choice
_EXIT_OUT_OF_MEMORY = 12


class Limits(NamedTuple):
    niceness: int
    blas_threads: int
    seconds: float | None = None  # for one job
    memory_bytes: int | None = None  # only Linux enforces it


class Crashed(RuntimeError):
    """The process died in the middle of a job."""

    def __init__(self, exit_code: int | None) -> None:
        super().__init__(f"The child process ended with exit code {exit_code}")
        self.was_killed = sys.platform != "win32" and exit_code == -signal.SIGKILL  # as when the system lacks memory


class _ProgressReport(NamedTuple):
    stage: str
    done: float


class ChildProcess:
    """One process that runs jobs in the order they came. It starts when it is needed, and again after a failure."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._one_job = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1, "child-process")  # waits on the pipe
        self._running: tuple[BaseProcess, Connection] | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self._closed = False

    async def run(self, job: Callable[..., Awaitable[Result]], on_progress: OnProgress | None = None) -> Result:
        """Await `job()` in the process, or `job(progress)` if someone listens. Cancelling this kills the process.

        Raises the job's UserError or database error, TimeoutError or MemoryError at a limit, or else a RuntimeError.
        """
        async with self._one_job:
            if self._closed:
                raise Restarting
            if self._idle_timer:
                self._idle_timer.cancel()
            try:
                outcome = await self._exchange(job, on_progress)
            except BaseException:
                self._kill()
                raise
            self._idle_timer = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._kill)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    async def aclose(self) -> None:
        """End the process, even in the middle of a job."""
        self._closed = True
        self._kill()
        async with self._one_job:
            await asyncio.to_thread(self._thread.shutdown)

    async def _exchange(self, job: Callable[..., object], on_progress: OnProgress | None) -> Any:
        if self._running is None or not self._running[0].is_alive():
            self._kill()
            self._running = _start(self._limits)
        process, pipe = self._running
        started = time.monotonic()

        async def in_thread(call: Callable[..., Any], *arguments: object) -> Any:
            loop = asyncio.get_running_loop()
            try:
                return await loop.run_in_executor(self._thread, call, *arguments)
            except (EOFError, OSError):
                await loop.run_in_executor(self._thread, process.join)
                raise self._cause_of_death(process.exitcode, time.monotonic() - started) from None

        await in_thread(pipe.send, (job, on_progress is not None))
        while True:
            message = await in_thread(pipe.recv)
            if not (on_progress and isinstance(message, _ProgressReport)):
                return message
            await on_progress(*message)

    def _cause_of_death(self, exit_code: int | None, seconds: float) -> Exception:
        if self._closed:
            return Restarting()
        if exit_code == _EXIT_OUT_OF_MEMORY:
            return MemoryError()
        if exit_code == _EXIT_TIMED_OUT and self._limits.seconds and seconds >= self._limits.seconds:
            return TimeoutError()
        return Crashed(exit_code)

    def _kill(self) -> None:
        if self._running:
            process, pipe = self._running
            self._running = None
            process.kill()
            self._thread.submit(process.join)
            self._thread.submit(pipe.close)


def _start(limits: Limits) -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")
    our_end, its_end = context.Pipe()
    process = context.Process(target=_main, args=(its_end, limits), daemon=True)
    # Spawning runs the main script again in the child, unless it is hidden. That is slow, and might start a second bot.
    main_script = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        process.start()
    finally:
        sys.modules["__main__"] = main_script
        its_end.close()
    return process, our_end


def _main(pipe: Connection, limits: Limits) -> None:
    """Be the child. It leaves by `os._exit`, so as not to wait for threads that a job left running."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches this process too, but the bot decides when it ends
    faulthandler.enable()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _apply(limits)
    try:
        _serve(pipe, limits.seconds)
    except MemoryError:
        os._exit(_EXIT_OUT_OF_MEMORY)
    except (EOFError, ConnectionError):
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(2)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)


def _apply(limits: Limits) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = str(limits.blas_threads)  # numpy isn't imported until the first job arrives
    if sys.platform != "win32":
        os.nice(limits.niceness)
    if sys.platform == "linux":
        import resource

        if limits.memory_bytes:
            resource.setrlimit(resource.RLIMIT_DATA, (limits.memory_bytes, limits.memory_bytes))
        with suppress(OSError):
            Path("/proc/self/oom_score_adj").write_text("1000")  # be the one that is killed if memory runs out


def _serve(pipe: Connection, seconds: float | None) -> None:
    def progress(stage: str, done: float) -> None:
        pipe.send(_ProgressReport(stage, done))

    loop = asyncio.new_event_loop()
    gc.disable()  # receiving the first job imports its modules, which collecting slows by a fifth
    job, reports_progress = pipe.recv()
    gc.freeze()
    gc.enable()
    while True:
        if seconds:  # this watchdog needs no help from Python, so it also ends a job stuck in a regular expression
            faulthandler.dump_traceback_later(seconds, exit=True)
        pipe.send(loop.run_until_complete(_outcome_of(job(progress) if reports_progress else job())))
        faulthandler.cancel_dump_traceback_later()
        job, reports_progress = pipe.recv()


async def _outcome_of(job: Awaitable[object]) -> object:
    """Return the job's result, or an error for the bot to raise."""
    try:
        return await job
    except (UserError, sqlite3.DatabaseError) as error:
        return error
    except MemoryError:
        raise
    except Exception:
        return RuntimeError(f"In the child process: {traceback.format_exc()}")
