"""/preferences: what a member never wants to be offered."""

from collections.abc import Collection

from bot.commands.shared.limit_warning import warn
from bot.core.content import Content
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.services.nights import limit_warnings, planning, recommender_steps
from bot.services.picks import limits
from bot.views import limits as views
from bot.views.actions import PreferenceAction
from recommender import GENRES


class PreferenceCommands(RoutedCog):
    @slash()
    async def preferences(self, ctx: Context) -> None:
        """Choose what I should never offer you, such as gore or musicals"""
        await ctx.send(views.preferences(await limits.of_person(self.services, await ctx.person_for_reading())))

    @on(PreferenceAction.CONTENT)
    async def choose_content(self, ctx: Context) -> None:
        await self._choose(ctx, among=list(Content))

    @on(PreferenceAction.GENRES)
    async def choose_genres(self, ctx: Context) -> None:
        await self._choose(ctx, among=GENRES)

    async def _choose(self, ctx: Context, among: Collection[str]) -> None:
        """Save a menu's ticks, and apply them to the nights that are open."""
        person = await ctx.person()
        await limits.choose(self.services, person, among, ctx.values)
        await ctx.answer(views.preferences(await limits.of_person(self.services, person), changed=True))
        for night in await planning.open_nights(self.services, ctx.guild_id):
            if person.id in night.attendees:
                night = await recommender_steps.refresh_for_guests(self.services, night)
                breaches = await limit_warnings.on_ballot(self.services, night, person)
                breaches |= await limit_warnings.take_for_guest(self.services, night, person)
                await warn(ctx, breaches)
