"""Builds and wires the bot."""

import hashlib
import json
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

import discord
from discord import app_commands
from discord.ext import commands

from bot.alarm import Alarm
from bot.catalog.keeper import Keeper
from bot.commands.catalog import Catalog
from bot.commands.explore import Explore
from bot.commands.fun import Fun
from bot.commands.help import Help
from bot.commands.imports import Imports
from bot.commands.nights.choosing import Choosing
from bot.commands.nights.planning import Planning
from bot.commands.nights.queue import Queue
from bot.commands.nights.watching import Watching
from bot.commands.own_films import OwnFilms
from bot.commands.privacy import Privacy
from bot.commands.quiz import Quiz
from bot.commands.ratings import Ratings
from bot.commands.recommend import Recommend
from bot.commands.settings import ServerSettings
from bot.commands.upkeep import Upkeep
from bot.hosting.host import Host
from bot.router import Router
from bot.services import Clock, Services, open_services
from bot.settings import Settings
from bot.storage import meta

log = logging.getLogger(__name__)

FEATURES = (
    Ratings,
    Quiz,
    Recommend,
    Explore,
    OwnFilms,
    Catalog,
    Queue,
    Planning,
    Choosing,
    Watching,
    Fun,
    ServerSettings,
    Imports,
    Privacy,
    Upkeep,
    Help,
)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_messages_in_threads=True,
    create_events=True,
)

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # the bot never joins a call


class MovieNight(commands.AutoShardedBot):
    services: Services
    keeper: Keeper
    host: Host

    def __init__(self, settings: Settings, clock: Clock) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True, voice_states=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            max_messages=None,
            tree_cls=Router,
        )
        self._settings, self._clock = settings, clock
        self._resources = AsyncExitStack()

    @property
    def router(self) -> Router:
        assert isinstance(self.tree, Router)
        return self.tree

    async def setup_hook(self) -> None:
        await self.prepare()
        await self._sync_if_changed()
        self.alarm(self.keeper.tend).ring()
        log.info("Data is in %s", self._settings.data)
        log.info("Invite the bot: %s", discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS))

    async def prepare(self) -> None:
        """All of starting up that needs no connection to Discord."""
        self.services = await self._resources.enter_async_context(open_services(self._settings, self._clock))
        await self.services.library.catalog()
        self.keeper = Keeper(self.services)
        self.host = Host(self, self.services)
        self._resources.push_async_callback(self.host.alarm.stop)
        for feature in FEATURES:
            await self.add_cog(feature(self))
        self.add_listener(self.router.on_control, "on_interaction")

    async def on_ready(self) -> None:
        """Not before, since a night needs its server's channels and voice states."""
        self.host.alarm.ring()

    def alarm(self, job: Callable[[], Awaitable[float]]) -> Alarm:
        """One that stops when the bot does."""
        alarm = Alarm(job)
        self._resources.push_async_callback(alarm.stop)
        return alarm

    async def close(self) -> None:
        try:
            if hasattr(self, "services"):
                await self.services.gate.close(patience=3)
            await super().close()
        finally:
            await self.release()

    async def release(self) -> None:
        """Stop the background work and close the database."""
        await self._resources.aclose()

    async def _sync_if_changed(self) -> None:
        """Discord limits how often commands may be created. It is asked what it has, in case they were wiped."""
        ours = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        version = hashlib.sha256(json.dumps([self.application_id, ours], sort_keys=True).encode()).hexdigest()
        if await meta.get(self.services.db.read, "commands") == version and await self.tree.fetch_commands():
            return
        await self.tree.sync()
        async with self.services.db.write() as sql:
            await meta.put(sql, "commands", version)


def create_bot(settings: Settings | None = None, clock: Clock | None = None) -> MovieNight:
    """The bot, not yet started. With no arguments it is set up from the environment."""
    return MovieNight(
        settings or Settings.from_environment(), clock or (lambda: int(discord.utils.utcnow().timestamp()))
    )
