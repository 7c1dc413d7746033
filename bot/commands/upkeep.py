"""Work that nobody asks for: backups, expiry, servers that have gone, and imported films' facts."""

import asyncio

import discord

from bot import backups
from bot.alarm import LONGEST_SLEEP
from bot.lookups import facts
from bot.lookups.wikidata import CACHE_SECONDS
from bot.nights.night import DAY
from bot.router import Feature
from bot.storage import drafts, guilds, lookups

KEPT_AFTER_LEAVING, DRAFTS_KEPT = 30 * DAY, 7 * DAY


class Upkeep(Feature):
    async def cog_load(self) -> None:
        self._tidied_at = 0
        self._tidying = self.bot.alarm(self._tidy)
        self._filling = self.bot.alarm(lambda: facts.fill_imported(self.services))

    @Feature.listener()
    async def on_ready(self) -> None:
        """The bot may have been removed while it was down. A server in an outage is still listed, so it is safe."""
        listed = {guild.id for guild in self.bot.guilds}
        async with self.services.db.write() as sql:
            await guilds.set_present(sql, listed, True, self.services.clock())
            await guilds.set_present(sql, set(await guilds.ids(sql)) - listed, False, self.services.clock())
        self._tidying.ring()
        self._filling.ring()

    @Feature.listener()
    async def on_imported(self) -> None:
        self._filling.ring()
        self.bot.host.alarm.ring()  # it may have held tonight's last rating

    @Feature.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._set_present(guild, True)

    @Feature.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._set_present(guild, False)

    async def _set_present(self, guild: discord.Guild, present: bool) -> None:
        async with self.services.db.write() as sql:
            await guilds.set_present(sql, [guild.id], present, self.services.clock())

    async def _tidy(self) -> float:
        db, now = self.services.db, self.services.clock()
        if now - self._tidied_at >= DAY:
            gone = [g for g in await guilds.left_before(db.read, now - KEPT_AFTER_LEAVING) if not self.bot.get_guild(g)]
            for guild_id in gone:
                async with db.write() as sql:
                    await guilds.remove(sql, [guild_id])
            self.services.servers.drop(gone)
            async with db.write() as sql:
                await drafts.remove_before(sql, now - DRAFTS_KEPT)
                await lookups.remove_before(sql, now - CACHE_SECONDS)
            await asyncio.to_thread(backups.daily, self.services.settings.database, now)
            self._tidied_at = now
        return LONGEST_SLEEP
