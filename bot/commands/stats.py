"""/taste, /stats and /recap."""

import asyncio

import discord
from discord import app_commands

from bot.core.errors import UserError
from bot.core.person import Person
from bot.interactions.call import Call
from bot.interactions.feature import Feature, slash
from bot.picks.comparison import compare
from bot.picks.recap import RecapYear, choose_year, club_recap, member_recap
from bot.picks.stats import server_stats
from bot.services.nights import logbook
from bot.services.servers import members, preferences
from bot.views import text
from bot.views.comparison import comparison_card
from bot.views.recap import recap_card
from bot.views.recap_content import RecapContent, club_content, member_content
from bot.views.stats import stats_card


class StatsCommands(Feature):
    @slash()
    @app_commands.describe(member="Who to compare yourself with")
    async def taste(self, call: Call, member: discord.User) -> None:
        """See how alike your taste and a member's are"""
        asker = await call.reader()
        call.expects_public = not asker.hidden
        other = await members.find(self.services, call.guild_id, member.id)
        if other and other.id == asker.id:
            raise UserError("You agree with yourself. Choose someone else.")
        snapshot, me = await call.for_own_screen()
        if other is None or not snapshot.member(other).history:
            raise UserError(f"{text.name(member.display_name)} has no ratings to compare. They can start with `/quiz`.")

        them = snapshot.member(other)
        watched = await logbook.watched_film_ids(self.services, call.guild_id)
        result = await asyncio.to_thread(compare, snapshot, me, them, watched)
        await call.send(comparison_card(me, them, result), public=not me.person.hidden)

    @slash(public=True)
    async def stats(self, call: Call) -> None:
        """The films you've watched together, the best, the most divisive and more"""
        past = await logbook.past_nights(self.services, call.guild_id)
        found = await asyncio.to_thread(server_stats, await call.snapshot(), past)
        await call.send(await asyncio.to_thread(stats_card, found), public=True)

    @slash(public=True)
    @app_commands.describe(member="Whose year, if not the whole club's", year="Which year, if not the latest")
    async def recap(
        self, call: Call, member: discord.User | None = None, year: app_commands.Range[int, 1990, 2100] | None = None
    ) -> None:
        """Sum up the club's year, or a member's, in one picture"""
        if member:
            content = await self._member_content(call, member, year)
        else:
            content = await self._club_content(call, year)
        await call.send(await asyncio.to_thread(recap_card, content), public=True)

    async def _club_content(self, call: Call, wanted_year: int | None) -> RecapContent:
        year = await self._year(call, wanted_year)
        recap = await asyncio.to_thread(club_recap, await call.snapshot(), year)
        guild = call.interaction.guild
        return club_content(recap, guild.name if guild else "")

    async def _member_content(self, call: Call, user: discord.User, wanted_year: int | None) -> RecapContent:
        person = await members.find(self.services, call.guild_id, user.id)
        year = await self._year(call, wanted_year, person)
        if person is None or not year.came(person.id):
            when = f"in {wanted_year}" if wanted_year else "yet"
            raise UserError(f"{text.name(user.display_name)} hasn't been to a movie night {when}.")
        snapshot = await call.snapshot()
        return member_content(await asyncio.to_thread(member_recap, snapshot, year, snapshot.member(person)))

    async def _year(self, call: Call, wanted: int | None, person: Person | None = None) -> RecapYear:
        past = await logbook.past_nights(self.services, call.guild_id)
        zone = await preferences.zone(self.services, call.guild_id)
        return choose_year(past, zone, self.services.clock(), wanted, person)
