"""Runs the real bot on simcord, prints its first replies, and serves simcord's page."""

import asyncio
import re
import socket
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

import click
import discord
import simcord

from bot.app import MovieNight, create_bot
from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.demo import data, members
from bot.demo.guests import SampleGuests
from bot.demo.typed_commands import TypedCommands
from bot.runtime.locks import file_lock
from bot.views import layout, text
from bot.views.help import welcome

# The commands that are run and printed first, with their options.
FIRST_COMMANDS: list[tuple[str, dict[str, Any]]] = [
    ("rate", {"movie": "Inception 4"}),
    ("recommend", {}),
    ("similar", {"movie": '"Batman Returns"'}),
]
CHECK_SECONDS = 0.2
ACTION_SECONDS = 5  # a change this soon after an action is taken to be its effect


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
            yield await _create_club(env, bot)
    finally:
        await bot.release()


async def _create_club(env: simcord.Env, bot: MovieNight) -> SampleClub:
    """Create the server and its members, give them their ratings, and post the welcome."""
    guild = env.create_guild("Sample film club")
    channel = guild.create_text_channel("movie-night", topic="Type / to try a command")
    admin = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
    visitor = guild.add_member(env.create_user("You"), roles=[admin])
    samples = [guild.add_member(env.create_user(name)) for name in members.SAMPLE_RATINGS]
    await env.settle()

    with env.time_context():
        people = [await members.seed(bot.services, guild.id, sample.id, sample.name) for sample in samples]
        await members.seed_nights(bot.services, channel.id, people)
        await members.seed_answers(bot.services, people)
        await bot.get_partial_messageable(channel.id).send(**layout.for_sending(welcome()))
    bot.add_listener(SampleGuests(bot, [person.id for person in people]).on_night_shown)
    return SampleClub(env, bot, channel, visitor, samples)


async def _print_first_replies(club: SampleClub) -> None:
    for command, options in FIRST_COMMANDS:
        typed = " ".join([f"/{command}", *options.values()])
        click.secho(f"\n{typed}", bold=True)
        result = await club.visitor.slash(club.channel, command, **options)
        assert result.response is not None
        for line in _plain_lines(layout.texts_of(result.response.message)):
            click.echo(f"  {line}".rstrip())


def _plain_lines(parts: Sequence[str]) -> list[str]:
    """Turn a message's texts into lines for a terminal, without their markdown."""
    unlinked = re.sub(r"\[([^\[\]]*)\]\(https://\S+\)", r"\1", text.lines(parts))
    lines = unlinked.replace(" Trailer\n", "\n").splitlines()
    return [discord.utils.remove_markdown(line.removeprefix("-# ").removeprefix("### ")) for line in lines]


class _StalePageDetector:
    """Detects when the page needs a refresh. simcord redraws it after a visitor's action, but not after a timer."""

    def __init__(self, bot: MovieNight) -> None:
        self.is_stale = False
        self._last_action_at = 0.0
        bot.add_listener(self.on_interaction)
        bot.add_listener(self.on_night_shown)

    async def on_interaction(self, _interaction: object) -> None:
        self._last_action_at = time.time()

    async def on_night_shown(self, _night: object) -> None:
        if time.time() - self._last_action_at > ACTION_SECONDS:
            self.is_stale = True


async def _serve(club: SampleClub, port: int) -> None:
    """Serve the page until it is closed, keeping it and the simulated clock up to date."""
    viewers = [club.visitor, *club.samples]
    async with club.env.preview(club.channel, viewers=viewers, layout="channel", port=port or None) as preview:
        click.echo(
            f"\nOpen {preview.url}\nTry /quiz, Seen any? on your picks, then /night start. Ctrl-C here stops the demo."
        )
        closed = asyncio.create_task(preview.wait_closed())
        watch = _StalePageDetector(club.bot)
        typed = TypedCommands(club.env, club.bot, club.channel)
        while True:
            await asyncio.wait([closed], timeout=CHECK_SECONDS)
            if closed.done():
                return
            _sync_clock(club.env)
            preview.capture_time = club.env.now()  # which the page counts "in 10 minutes" from
            with suppress(simcord.SetupError):  # the visitor is in the middle of something
                watch.is_stale |= await typed.run(viewers)
                if watch.is_stale:
                    await preview.refresh()
                    watch.is_stale = False


def _sync_clock(env: simcord.Env) -> None:
    """Bring simcord's clock up to now. It starts on a fixed date and stands still."""
    seconds_behind = time.time() - env.now().timestamp()
    env.backend.advance_clock(max(seconds_behind, 0))
