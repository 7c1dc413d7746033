"""Builds and wires the bot."""

import hashlib
import json
import logging
from contextlib import AsyncExitStack

import discord
from discord import app_commands
from discord.ext import commands

from bot.background.edition_loader import EditionLoader
from bot.background.recurring import RecurringTasks
from bot.background.scheduler import Scheduler
from bot.background.upkeep import Upkeep
from bot.commands.blocks import BlockCommands
from bot.commands.catalog import CatalogCommands
from bot.commands.confirming import ConfirmCommands
from bot.commands.duplicates import DuplicateCommands
from bot.commands.explore import ExploreCommands
from bot.commands.film_card import FilmCardCommands
from bot.commands.group_pick import GroupPickCommands
from bot.commands.help import HelpCommands
from bot.commands.imports import ImportCommands
from bot.commands.lists import ListCommands
from bot.commands.nights.arranging import ArrangingCommands
from bot.commands.nights.bill import BillCommands
from bot.commands.nights.choosing import ChoosingCommands
from bot.commands.nights.diary import DiaryCommands
from bot.commands.nights.hosting import HostingCommands
from bot.commands.nights.planning import NightCommands
from bot.commands.nights.polling import PollCommands
from bot.commands.nights.seen import SeenCommands
from bot.commands.nights.watching import WatchingCommands
from bot.commands.own_films import OwnFilmCommands
from bot.commands.own_list import OwnListCommands
from bot.commands.preferences import PreferenceCommands
from bot.commands.privacy import PrivacyCommands
from bot.commands.queue import QueueCommands
from bot.commands.quiz import QuizCommands
from bot.commands.ratings import RatingCommands
from bot.commands.recommend import RecommendCommands
from bot.commands.reviews import ReviewCommands
from bot.commands.settings import SettingsCommands
from bot.commands.stats import StatsCommands
from bot.commands.table_names import TableNameCommands
from bot.core.clock import Clock
from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.interactions.router import Router
from bot.services.context import Services
from bot.services.startup import open_services
from bot.services.upkeep import housekeeping
from bot.storage import meta

log = logging.getLogger(__name__)

COGS = (
    RatingCommands,
    ReviewCommands,
    ListCommands,
    QuizCommands,
    RecommendCommands,
    OwnListCommands,
    GroupPickCommands,
    FilmCardCommands,
    ExploreCommands,
    OwnFilmCommands,
    DuplicateCommands,
    QueueCommands,
    StatsCommands,
    SettingsCommands,
    BlockCommands,
    ImportCommands,
    TableNameCommands,
    PreferenceCommands,
    PrivacyCommands,
    ConfirmCommands,
    HelpCommands,
)
NIGHT_COGS = (
    NightCommands,
    ArrangingCommands,
    PollCommands,
    BillCommands,
    HostingCommands,
    ChoosingCommands,
    SeenCommands,
    WatchingCommands,
    DiaryCommands,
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
SECONDS_TO_FINISH = 3  # for commands that are under way when the bot is told to stop
SECONDS_TO_APOLOGISE = 0.5

# The bot never joins a call, so it needs no voice libraries.
discord.VoiceClient.warn_nacl = False
discord.VoiceClient.warn_dave = False


class MovieNight(commands.AutoShardedBot):
    scheduler: Scheduler
    _edition_loader: EditionLoader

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
        self._settings = settings
        self._clock = clock
        self._recurring = RecurringTasks()
        self._resources = AsyncExitStack()
        self._running = False
        self.refusal: UserError | None = None  # why it stopped itself, if it did

    @property
    def router(self) -> Router:
        assert isinstance(self.tree, Router)
        return self.tree

    @property
    def services(self) -> Services:
        return self.router.services

    async def setup_hook(self) -> None:
        await self.prepare()
        await self._sync_if_changed()
        self._recurring.create(self._edition_loader.ensure_loaded).wake()
        assert self.application_id
        log.info("Data is in %s", self._settings.data)
        log.info("Invite the bot: %s", discord.utils.oauth_url(self.application_id, permissions=PERMISSIONS))

    async def prepare(self) -> None:
        """Do all of starting up that needs no connection to Discord."""
        services = await self._resources.enter_async_context(open_services(self._settings, self._clock))
        await services.catalogs.catalog()

        router = self.router
        router.services = services
        self.scheduler = Scheduler(self, services, self._recurring)
        self._resources.push_async_callback(self.scheduler.stop)
        self._resources.push_async_callback(self._recurring.stop)
        self._edition_loader = EditionLoader(services)
        cogs = [
            self.scheduler,
            Upkeep(self, services, self._recurring, self._edition_loader),
            CatalogCommands(router, self._edition_loader, self.is_owner),
            *(cog(router) for cog in COGS),
            *(cog(router, self.scheduler) for cog in NIGHT_COGS),
        ]
        for cog in cogs:
            await self.add_cog(cog)
        self.add_listener(router.on_control, "on_interaction")
        self._running = True

    async def on_refusal(self, refusal: UserError) -> None:
        self.refusal = refusal
        await self.close()

    async def close(self) -> None:
        try:
            if self._running:
                self._running = False
                await self.router.rate_limiter.close(SECONDS_TO_FINISH)
                await self.services.worker.aclose()  # while Discord can still be told that an upload was cut off
                await self.router.rate_limiter.close(SECONDS_TO_APOLOGISE)
            await super().close()
        finally:
            await self.release()

    async def release(self) -> None:
        """Stop the background work and close the database."""
        await self._resources.aclose()

    async def _sync_if_changed(self) -> None:
        """Send Discord the commands only if they differ from its own, since it limits how often that may be done."""
        ours = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        version = hashlib.sha256(json.dumps([self.application_id, ours], sort_keys=True).encode()).hexdigest()
        unchanged = await meta.get(self.services.db.read, "commands") == version
        if unchanged and await self.tree.fetch_commands():  # they may have been wiped
            return
        await self.tree.sync()
        await housekeeping.note_synced_commands(self.services, version)


def create_bot(settings: Settings | None = None, clock: Clock | None = None) -> MovieNight:
    """Build the bot, not yet started. With no arguments it is set up from the environment."""
    return MovieNight(settings or Settings.from_environment(), clock or _discords_clock)


def _discords_clock() -> int:
    return int(discord.utils.utcnow().timestamp())
