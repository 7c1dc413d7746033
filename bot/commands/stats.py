"""/taste, /stats and /recap."""

import asyncio

import discord
from discord import app_commands

from bot.core.errors import UserError
from bot.core.person import Person
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.picks.comparison import compare
from bot.picks.recap import RecapYear, choose_year, club_recap, member_recap
from bot.picks.stats import ServerStats, server_stats
from bot.services.nights import logbook
from bot.services.picks import limits
from bot.services.servers import members, preferences
from bot.views import text
from bot.views.actions import StatsAction
from bot.views.comparison import comparison_card
from bot.views.recap import recap_card
from bot.views.recap_content import RecapContent, club_content, member_content
from bot.views.stats import more_stats, stats_card


class StatsCommands(RoutedCog):
    @slash()
    @app_commands.describe(member="Who to compare yourself with")
    async def taste(self, ctx: Context, member: discord.User) -> None:
        """See how alike your taste and a member's are"""
        asker = await ctx.person_for_reading()
        ctx.expects_public = not asker.hidden
        other = await members.find(self.services, ctx.guild_id, member.id)
        if other and other.id == asker.id:
            raise UserError("You agree with yourself. Choose someone else.")
        snapshot, me = await ctx.with_private_member()
        if other is None or not snapshot.member(other).history:
            raise UserError(f"{text.name(member.display_name)} has no ratings to compare. They can start with `/quiz`.")

        them = snapshot.member(other)
        watched = await logbook.watched_film_ids(self.services, ctx.guild_id)
        their_limits = await limits.of_people(self.services, ctx.guild_id, [me.id, them.id])
        result = await asyncio.to_thread(compare, snapshot, me, them, watched, their_limits)
        await ctx.send(comparison_card(me, them, result), public=not me.person.hidden)

    @slash(public=True)
    async def stats(self, ctx: Context) -> None:
        """The films you've watched together, the best, the most divisive and more"""
        await ctx.send(await asyncio.to_thread(stats_card, await self._server_stats(ctx)), public=True)

    @on(StatsAction.MORE)
    async def show_more(self, ctx: Context) -> None:
        await ctx.send(more_stats(await self._server_stats(ctx)))

    @slash(public=True)
    @app_commands.describe(member="Whose year, if not the whole club's", year="Which year, if not the latest")
    async def recap(
        self, ctx: Context, member: discord.User | None = None, year: app_commands.Range[int, 1990, 2100] | None = None
    ) -> None:
        """Sum up the club's year, or a member's, in one picture"""
        if member:
            content = await self._member_content(ctx, member, year)
        else:
            content = await self._club_content(ctx, year)
        await ctx.send(await asyncio.to_thread(recap_card, content), public=True)

    async def _server_stats(self, ctx: Context) -> ServerStats:
        past = await logbook.past_nights(self.services, ctx.guild_id)
        return await asyncio.to_thread(server_stats, await ctx.snapshot(), past)

    async def _club_content(self, ctx: Context, wanted_year: int | None) -> RecapContent:
        year = await self._year(ctx, wanted_year)
        recap = await asyncio.to_thread(club_recap, await ctx.snapshot(), year)
        guild = ctx.interaction.guild
        return club_content(recap, guild.name if guild else "")

    async def _member_content(self, ctx: Context, user: discord.User, wanted_year: int | None) -> RecapContent:
        person = await members.find(self.services, ctx.guild_id, user.id)
        year = await self._year(ctx, wanted_year, person)
        if person is None or not year.came(person.id):
            when = f"in {wanted_year}" if wanted_year else "yet"
            raise UserError(f"{text.name(user.display_name)} hasn't been to a movie night {when}.")
        snapshot = await ctx.snapshot()
        return member_content(await asyncio.to_thread(member_recap, snapshot, year, snapshot.member(person)))

    async def _year(self, ctx: Context, wanted: int | None, person: Person | None = None) -> RecapYear:
        past = await logbook.past_nights(self.services, ctx.guild_id)
        zone = await preferences.zone(self.services, ctx.guild_id)
        return choose_year(past, zone, self.services.clock(), wanted, person)
