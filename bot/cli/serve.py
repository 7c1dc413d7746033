"""Runs the bot until it is told to stop."""

import asyncio
import ctypes
import gc
import logging
import os
import re
import signal
import sys
import threading
from contextlib import suppress

import aiohttp
import discord
from threadpoolctl import threadpool_limits

from bot.app import create_bot
from bot.cli.doctor import discord_checks
from bot.core.errors import UserError
from bot.core.settings import BOT_LOCK, Settings
from bot.runtime.locks import file_lock

_TOKEN_HELP = """\
{problem}
Get one at https://discord.com/developers/applications (Bot, then Reset Token) and put DISCORD_TOKEN=… in .env, \
beside WIKIDATA_CONTACT=your email address.
To try Movie Night without a token, run `movienight demo`."""

HARD_STOP = 4.5  # seconds after a signal; cutting off what is left loses nothing that was confirmed

# For glibc's malloc, by the numbers in malloc.h. Left alone, it keeps most of what a replaced catalog has freed.
_MALLOC_OPTIONS = {
    -8: 1,  # M_ARENA_MAX: one heap for all threads
    -3: 2 << 20,  # M_MMAP_THRESHOLD: larger arrays go back to the system when they are freed
    -1: 8 << 20,  # M_TRIM_THRESHOLD: room for a pick's arrays, which would otherwise be fetched each time
}
_TOKEN_IN_URL = r"(?P<path>/(?:webhooks|interactions)/\d+/)[\w.-]+"


class RedactingFormatter(logging.Formatter):
    """Takes tokens out of every line, whichever library wrote it."""

    def __init__(self, settings: Settings) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        secrets = (
            settings.token,
            settings.tmdb_token,
            settings.streaming_key,
            settings.jellyfin_token,
            settings.plex_token,
        )
        own_tokens = [re.escape(token) for token in secrets if token]
        self._any_token = re.compile("|".join([_TOKEN_IN_URL, *own_tokens]))

    def format(self, record: logging.LogRecord) -> str:
        return self._any_token.sub(r"\g<path>[token]", super().format(record))


def serve() -> None:
    """Run the bot. Raises UserError if it can't log in or connect, or is running already."""
    settings = Settings.from_environment()
    if not settings.token:
        raise UserError(_TOKEN_HELP.format(problem="There is no DISCORD_TOKEN, so the bot can't log in."))
    _set_up_logging(settings)
    tune_process()
    try:
        with file_lock(settings.data / BOT_LOCK, f"Movie Night is already running on {settings.data}. Stop it first."):
            asyncio.run(_run(settings))
    except discord.LoginFailure:
        raise UserError(_TOKEN_HELP.format(problem="Discord refused the DISCORD_TOKEN.")) from None
    except discord.HTTPException as error:
        raise UserError(". ".join(discord_checks.explain_refusal(error))) from None
    except discord.ConnectionClosed as error:
        raise UserError(f"Discord closed the connection, with code {error.code}. Run `movienight doctor`.") from None
    except aiohttp.ClientError as error:
        cause = type(error).__name__
        raise UserError(f"Couldn't connect to Discord ({cause}). Check the network and try again.") from None


def tune_process() -> None:
    """Tune the interpreter for many small jobs at once."""
    threadpool_limits(1)  # BLAS threads would only fight over the cores
    sys.setswitchinterval(0.0005)  # a database round trip waits out this interval while a worker thread runs Python
    # A collection stops everything, so young ones are kept short. Full ones are rare, but without them memory creeps.
    gc.set_threshold(1000, 2, 150)
    gc.freeze()  # no collection need ever walk the libraries' objects
    with suppress(OSError):  # there is no glibc
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL("libc.so.6").mallopt(option, value)


def _set_up_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(settings))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("bot").setLevel(logging.INFO)


async def _run(settings: Settings) -> None:
    stop = _event_set_by_stop_signals()
    async with create_bot(settings) as bot:
        running = asyncio.create_task(bot.start(settings.token))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()  # raises whatever ended it
        if bot.refusal:
            raise bot.refusal

        _exit_after(HARD_STOP)
        never_connected = not bot.shards
        if never_connected:
            running.cancel()
            await asyncio.wait([running])
        await bot.close()


def _event_set_by_stop_signals() -> asyncio.Event:
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


def _exit_after(seconds: float) -> None:
    """End the process if it is still running by then. A thread, such as a large import's, can't be cancelled."""
    timer = threading.Timer(seconds, os._exit, args=[0])
    timer.daemon = True
    timer.start()
