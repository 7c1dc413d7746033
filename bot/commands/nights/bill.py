"""The buttons for a night of several films: planning a bill, and going on to another film."""

import asyncio

from bot.commands.shared.night_cog import NightCog
from bot.core.errors import UserError
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import bill, gathering, watching
from bot.nights.night import UPCOMING, Night, Phase
from bot.services.nights import changes, recommender_steps
from bot.services.servers import button_state
from bot.views.actions import NightAction
from bot.views.nights import bill as views


class BillCommands(NightCog):
    @on(NightAction.BILL_FORM)
    async def ask_films(self, ctx: Context, night_id: int, text_id: int = 0) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        gathering.require_phase(night, *UPCOMING, Phase.WATCHING)
        titles = await button_state.load(self.services, await ctx.person(), text_id)
        await ctx.show_form(views.form(night, titles or views.named_so_far(night, await ctx.catalog())))

    @on(NightAction.BILL)
    async def set_bill(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        typed = ctx.field(views.TITLES).strip()
        text_id = await button_state.save(self.services, await ctx.person(), typed)
        changed = await self._name(ctx, night, typed, text_id) if typed else await self._count(ctx, night)
        if changed:
            said = views.settled(changed, await ctx.catalog(), text_id, await self.may_change_series(ctx, changed))
            await self.show_change(ctx, changed, said)

    @on(NightAction.ANOTHER_FILM)
    async def go_on(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        if night.is_a_crowd or not watching.came(night, (await ctx.person()).id):
            night = await self.host_or_take_over(ctx, night_id)
        following = await changes.add_another_film(self.services, night)
        self.scheduler.reserve(following.id, ctx)
        await self.show_change(ctx, await recommender_steps.advance(self.services, following, self.services.clock()))

    async def _count(self, ctx: Context, night: Night) -> Night:
        count = _typed_count(ctx)
        return await changes.change(
            self.services, night, lambda night: bill.set_film_count(night, count, self.services.clock())
        )

    async def _name(self, ctx: Context, night: Night, typed: str, text_id: int) -> Night | None:
        """Make the typed films the bill, or ask about the first line that names no one film."""
        catalog = await ctx.catalog()
        lines = await asyncio.to_thread(views.titles_in, typed, catalog)
        if len(lines) > bill.MOST_FILMS:
            raise UserError(f"A night has {bill.MOST_FILMS} films at most. Leave some out.")
        film_ids = []
        for line in lines:
            found = await asyncio.to_thread(catalog.resolve, line)
            if found.best_guess is None:
                await ctx.answer(views.unclear(night, line, found.films, text_id))
                return None
            film_ids.append(found.best_guess.id)
        return await recommender_steps.name_films(
            self.services, night, await ctx.person(), list(dict.fromkeys(film_ids)), _typed_count(ctx)
        )


def _typed_count(ctx: Context) -> int:
    typed = ctx.field(views.COUNT).strip()
    return int(typed) if typed.isdecimal() else 0
