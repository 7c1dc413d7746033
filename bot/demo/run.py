"""Runs the real bot on simcord, prints its first replies, and serves simcord's page."""

import asyncio
import contextvars
import socket
import time
from collections.abc import AsyncIterator, Coroutine
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Any

import click
import discord
import simcord

from bot.app import MovieNight, create_bot
from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.demo import data, members, transcript
from bot.demo.guests import SampleGuests
from bot.demo.page import Page
from bot.demo.posters import PosterDownloads
from bot.demo.typed_commands import TypedCommands
from bot.runtime.locks import file_lock
from bot.views import layout
from bot.views.help import welcome

# The commands that are run and printed first, with their options.
FIRST_COMMANDS: list[tuple[str, dict[str, Any]]] = [
    ("rate", {"movie": "Inception 4"}),
    ("recommend", {}),
    ("similar", {"movie": '"Batman Returns"'}),
]
CHECK_SECONDS = 0.2


@dataclass(frozen=True)
class SampleClub:
    """A simulated server with the bot, the sample members and a visitor who is its admin."""

    env: simcord.Env
    bot: MovieNight
    channel: simcord.ChannelHandle
    visitor: simcord.MemberActor
    samples: list[simcord.MemberActor]


async def run_demo(settings: Settings, serve: bool, port: int) -> None:
    """Print the first replies, then with `serve` keep the page open. Port 0 is any free one."""
    if serve and port:
        _require_free(port)
    with file_lock(settings.data / "demo.lock", "The demo is already running. Use its page, or stop it first."):
        async with open_club(settings) as club:
            await _print_first_replies(club)
            if serve:
                await _serve(club, port)


def _require_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise UserError(f"Port {port} isn't free. Choose another, or leave out --port.") from None


@asynccontextmanager
async def open_club(settings: Settings) -> AsyncIterator[SampleClub]:
    """Run the bot in a simulated server for the length of the block."""
    bot = create_bot(await data.prepare(settings))
    try:
        async with simcord.run(bot, shard_count=1, settle_timeout=15) as env:
            env.backend.bot_user.name = "Movie Night"
            _sync_clock(env)
            bot.services.background_tasks.create_task = _skip
            club = await _create_club(env, bot)
            await env.settle()
            _detach_background_tasks(env, bot)
            yield club
    finally:
        await bot.release()


async def _create_club(env: simcord.Env, bot: MovieNight) -> SampleClub:
    """Create the server and its members, give them their ratings, and post the welcome."""
    guild = env.create_guild("Sample film club")
    channel = guild.create_text_channel("movie-night", topic="Type / to try a command")
    admin = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
    visitor = guild.add_member(env.create_user("Visitor"), roles=[admin])
    samples = [guild.add_member(env.create_user(name)) for name in members.SAMPLE_RATINGS]
    await env.settle()

    with env.time_context():
        people = [await members.seed(bot.services, guild.id, sample.id, sample.name) for sample in samples]
        await members.seed_nights(bot.services, channel.id, people)
        await members.seed_library(bot.services, guild.id)
        await members.seed_answers(bot.services, people)
        await bot.get_partial_messageable(channel.id).send(**layout.for_sending(welcome()))
    guests = SampleGuests(bot, [person.id for person in people])
    bot.add_listener(guests.on_night_shown)
    bot.add_listener(guests.on_poll_shown)
    return SampleClub(env, bot, channel, visitor, samples)


async def _print_first_replies(club: SampleClub) -> None:
    for command, options in FIRST_COMMANDS:
        typed = " ".join([f"/{command}", *options.values()])
        click.secho(f"\n{typed}", bold=True)
        result = await club.visitor.slash(club.channel, command, **options)
        assert result.response is not None
        for line in transcript.plain_lines(layout.texts_of(result.response.message)):
            click.echo(f"  {line}")


async def _serve(club: SampleClub, port: int) -> None:
    """Serve the page until it is closed, keeping it and the simulated clock up to date."""
    viewers = [club.visitor, *club.samples]
    preview = club.env.preview(club.channel, viewers=viewers, layout="channel", port=port or None)
    page = Page(preview)
    typed = TypedCommands(club.env, club.bot, club.channel, viewers)
    async with preview, aclosing(PosterDownloads(club.bot.services, page)) as posters:
        click.echo(
            f"\nOpen {preview.url}\nTry /quiz, Seen any? on your picks, then /night start. "
            "The club has a sample library. Ctrl-C here stops the demo."
        )
        closed = asyncio.create_task(preview.wait_closed())
        requests_seen = 0
        while True:
            await asyncio.wait([closed], timeout=CHECK_SECONDS)
            if closed.done():
                return
            _sync_clock(club.env)
            preview.capture_time = club.env.now()  # which the page counts "in 10 minutes" from
            if requests_seen != len(club.env.http_requests):
                requests_seen = len(club.env.http_requests)
                posters.start(message for viewer in viewers for message in club.channel.history(viewer=viewer))
            async with page.lock:
                await typed.run()
                if page.is_stale and not closed.done():
                    await preview.refresh()


def _skip(job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Drop a background job. Posters for the sample diary would use up the few requests that Wikimedia allows."""
    job.close()
    return asyncio.create_task(asyncio.sleep(0))


def _detach_background_tasks(env: simcord.Env, bot: MovieNight) -> None:
    """Keep Wikipedia from delaying a reply. simcord shows one only when all the work that it began has ended."""
    with env.time_context():
        outside_the_bot = contextvars.copy_context()
    bot.services.background_tasks.create_task = lambda job: outside_the_bot.run(asyncio.create_task, job)


def _sync_clock(env: simcord.Env) -> None:
    """Bring simcord's clock up to now. It starts on a fixed date and stands still."""
    seconds_behind = time.time() - env.now().timestamp()
    env.backend.advance_clock(max(seconds_behind, 0))
