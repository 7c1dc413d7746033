"""/preferences: what a member never wants to be offered, what they can stream, and their Letterboxd link."""

from collections.abc import Collection

from bot.commands.shared.limit_warning import warn
from bot.core.content import Content
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.services.availability import subscribing
from bot.services.imports import feeds
from bot.services.nights import limit_warnings, planning, recommender_steps
from bot.services.picks import limits
from bot.views import preferences as views
from bot.views.actions import PreferenceAction
from bot.views.preferences import MemberPreferences
from recommender import GENRES

_SAVED = "Saved."


class PreferenceCommands(RoutedCog):
    @slash()
    async def preferences(self, ctx: Context) -> None:
        """Choose what I should never offer you, and which streaming services you have"""
        await self._show(ctx)

    @on(PreferenceAction.SHOW)
    async def show_again(self, ctx: Context) -> None:
        await self._show(ctx)

    @on(PreferenceAction.COUNTRIES)
    async def ask_country(self, ctx: Context) -> None:
        countries = await subscribing.countries(self.services)
        subscription = await subscribing.chosen_by(self.services, await ctx.person_for_reading())
        await ctx.answer(views.which_country(countries, has_chosen=subscription is not None))

    @on(PreferenceAction.COUNTRY)
    async def choose_country(self, ctx: Context, _menu: int) -> None:
        await subscribing.choose_country(self.services, await ctx.person(), "".join(ctx.values))
        await self._show(ctx, _SAVED)

    @on(PreferenceAction.SERVICES)
    async def choose_services(self, ctx: Context, country: str) -> None:
        person = await ctx.person()
        await subscribing.choose_services(self.services, person, country, ctx.values)
        await self._show(ctx, _SAVED)
        for night in await planning.open_nights(self.services, ctx.guild_id):
            if person.id in night.attendees:
                await recommender_steps.refresh_for_guests(self.services, night)

    @on(PreferenceAction.NO_STREAMING)
    async def clear_services(self, ctx: Context) -> None:
        await subscribing.clear(self.services, await ctx.person())
        await self._show(ctx, "Your country and services are removed.")

    @on(PreferenceAction.UNLINK)
    async def unlink(self, ctx: Context) -> None:
        await feeds.unlink(self.services, await ctx.person())
        await self._show(ctx, "Letterboxd is unlinked, and your ratings stay. `/import` links it again.")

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
        await self._show(ctx, _SAVED)
        for night in await planning.open_nights(self.services, ctx.guild_id):
            if person.id in night.attendees:
                night = await recommender_steps.refresh_for_guests(self.services, night)
                breaches = await limit_warnings.on_ballot(self.services, night, person)
                breaches |= await limit_warnings.take_for_guest(self.services, night, person)
                await warn(ctx, breaches)

    async def _show(self, ctx: Context, news: str | None = None) -> None:
        services = self.services
        person = await ctx.person_for_reading()
        chosen = MemberPreferences(
            limits=await limits.of_person(services, person),
            has_streaming=bool(services.settings.streaming_key),
            subscription=await subscribing.of_person(services, person),
            countries=services.streaming.countries,
            feed=await feeds.status(services, person),
        )
        await ctx.answer(views.preferences(chosen, news))
