"""Work that nobody asks for: backups, expiry, servers that have gone, and keeping up with outside sources."""

import asyncio
import logging

import discord
from discord.ext import commands

from bot.background.edition_loader import EditionLoader
from bot.background.recurring import LONGEST_SLEEP, RecurringTasks
from bot.core.clock import DAY, MINUTE
from bot.core.errors import UserError
from bot.nights.night import UNDECIDED, Night
from bot.services.availability.libraries import LibraryReader
from bot.services.catalog import fact_lookups
from bot.services.catalog.refreshing import Refresher
from bot.services.context import Services
from bot.services.imports.feed_reader import FeedReader
from bot.services.upkeep import housekeeping
from bot.storage.database import StorageError

log = logging.getLogger(__name__)

RETRY_SECONDS = 10


class Upkeep(commands.Cog):
    def __init__(
        self, client: discord.Client, services: Services, recurring: RecurringTasks, loader: EditionLoader
    ) -> None:
        self._client = client
        self._services = services
        self._tidied_at = 0
        self._tidying = recurring.create(self._tidy_daily)
        self._scrubbing = recurring.create(self._empty_log)
        self._filling = recurring.create(lambda: fact_lookups.look_up_imported(services))
        self._refreshing = recurring.create(self._refresh)
        self._refresher = Refresher(services)
        self._loader = loader
        library_reader = LibraryReader(services)
        self._reading_libraries = recurring.create(lambda: library_reader.step(self._guild_ids()))
        self._reading_feeds = recurring.create(FeedReader(services).step)
        self._listing_countries = recurring.create(self._list_countries)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Catch up, as the bot may have been removed while it was down. A server in an outage is still listed."""
        assert self._client.application_id
        try:
            await housekeeping.record_servers(self._services, self._client.application_id, self._guild_ids())
        except UserError as refusal:
            self._client.dispatch("refusal", refusal)
            return
        except StorageError:
            log.exception("I can't note which servers I am in, and will carry on without")
        self._client.dispatch("servers_known")
        self._scrubbing.wake()
        self._tidying.wake()
        self._filling.wake()
        self._refreshing.wake()
        self._reading_libraries.wake()
        if self._services.settings.letterboxd:
            self._reading_feeds.wake()
        if self._services.settings.streaming_key:
            self._listing_countries.wake()

    @commands.Cog.listener()
    async def on_night_shown(self, night: Night) -> None:
        if night.phase in UNDECIDED and self._services.settings.letterboxd:
            self._reading_feeds.wake()  # someone may have said that they are going

    @commands.Cog.listener()
    async def on_imported(self) -> None:
        self._filling.wake()

    @commands.Cog.listener()
    async def on_forgotten(self) -> None:
        self._scrubbing.wake()

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await housekeeping.set_present(self._services, guild.id, True)
        if guild.id in self._services.settings.library_servers:
            self._reading_libraries.wake()

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await housekeeping.set_present(self._services, guild.id, False)

    async def _tidy_daily(self) -> float:
        now = self._services.clock()
        if abs(now - self._tidied_at) >= DAY:
            await housekeeping.tidy(self._services, self._guild_ids())
            self._tidied_at = now
            self._scrubbing.wake()
        return LONGEST_SLEEP

    async def _empty_log(self) -> float:
        return LONGEST_SLEEP if await self._services.db.empty_log() else RETRY_SECONDS

    async def _refresh(self) -> float:
        if self._loader.activity:
            return MINUTE  # a small machine has room for only one of them at a time
        return await self._refresher.step()

    async def _list_countries(self) -> float:
        await asyncio.gather(*self._services.streaming.fetch_countries())
        return LONGEST_SLEEP if self._services.streaming.countries else MINUTE

    def _guild_ids(self) -> set[int]:
        return {guild.id for guild in self._client.guilds}
