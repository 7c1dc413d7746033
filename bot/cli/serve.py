"""Runs the bot until it is told to stop."""

import asyncio
import logging
import signal

import aiohttp
import discord
from threadpoolctl import threadpool_limits

from bot.app import create_bot
from bot.errors import UserError
from bot.settings import Settings

_TOKEN_HELP = """\
{problem}
Get one at https://discord.com/developers/applications (Bot, then Reset Token) and put DISCORD_TOKEN=… in .env.
To try Movie Night without a token, run `movienight demo`."""


def serve() -> None:
    settings = Settings.from_environment()
    if not settings.token:
        raise UserError(_TOKEN_HELP.format(problem="There is no DISCORD_TOKEN, so the bot can't log in."))
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("bot").setLevel(logging.INFO)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot never joins a call
    tune_process()
    try:
        asyncio.run(_run(settings))
    except discord.LoginFailure:
        raise UserError(_TOKEN_HELP.format(problem="Discord refused the DISCORD_TOKEN.")) from None
    except (aiohttp.ClientError, discord.HTTPException, discord.ConnectionClosed) as error:
        raise UserError(f"Couldn't connect to Discord ({error}). Check the network and try again.") from None


def tune_process() -> None:
    threadpool_limits(1)  # many small jobs at once: BLAS threads would only fight over the cores


async def _run(settings: Settings) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with create_bot(settings) as bot:
        running, stopping = asyncio.create_task(bot.start(settings.token)), asyncio.create_task(stop.wait())
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
        elif not bot.is_ready():
            running.cancel()
            await asyncio.wait([running])
        await bot.close()
