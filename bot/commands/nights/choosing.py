"""Members' buttons before the film is chosen: coming, voting, vetoing and taking a turn."""

import asyncio

from bot.commands.shared import film_option
from bot.commands.shared.night_cog import NightCog
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import ballot, gathering, turns, voting
from bot.nights.night import Night, Phase
from bot.services.nights import ballots, changes, recommender_steps
from bot.services.picks import stored_filters
from bot.views import text
from bot.views.actions import NightAction
from bot.views.controls import PendingAction
from bot.views.nights import host_tools, private
from bot.views.nights.presenter import NightPresenter


class ChoosingCommands(NightCog):
    @on(NightAction.GOING)
    async def going(self, ctx: Context, night_id: int, going: bool) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        await self.apply(ctx, night, lambda night: gathering.answer(night, person.id, going))

    @on(NightAction.VOTE_MENU)
    async def vote_menu(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        gathering.require_phase(night, Phase.VOTING)
        await ctx.send(private.vote_menu(night, person.id, await ctx.catalog()))

    @on(NightAction.VOTE)
    async def vote(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        film_ids = [(await ctx.film(film_id)).id for film_id in ctx.chosen_ids]
        try:
            night = await changes.change(self.services, night, lambda night: voting.vote(night, person.id, film_ids))
        except voting.BallotChanged as problem:
            night = await self.night(ctx, night_id)
            gathering.require_phase(night, Phase.VOTING)
            await ctx.answer(private.vote_menu(night, person.id, await ctx.catalog(), str(problem)))
            return
        await self.show_change(ctx, night, private.vote_menu(night, person.id, await ctx.catalog()))

    @on(NightAction.ABSTAIN)
    async def abstain(self, ctx: Context, night_id: int) -> None:
        await self.vote(ctx, night_id)  # a button has no chosen films

    @on(NightAction.VETO_MENU)
    async def veto_menu(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        ballot.require_veto(night, (await ctx.person()).id)
        await ctx.send(private.veto_menu(night, await ctx.catalog()))

    @on(NightAction.VETO)
    async def veto(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        film = await ctx.chosen_film()
        now = self.services.clock()
        night = await changes.change(self.services, night, lambda night: ballot.veto(night, person.id, film.id, now))
        await ctx.answer(private.vetoed(film))
        await self.scheduler.show(night)  # never through the call, whose messages carry the member's name

    @on(NightAction.SHORTLIST)
    async def shortlist(self, ctx: Context, night_id: int) -> None:
        night = await self._their_turn(ctx, night_id)
        entries = await ballots.shortlist(self.services, night, (await ctx.person()).id)
        film_filter = await stored_filters.load(self.services.db.read, night.filter_id)
        presenter = NightPresenter(night, await ctx.snapshot(), self.services.clock(), film_filter)
        await ctx.send(await asyncio.to_thread(private.shortlist, presenter, entries))

    @on(NightAction.PASS)
    async def pass_turn(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        said = "You passed, and keep your place for next time."
        await self.apply(ctx, night, lambda night: turns.pass_turn(night, person.id, self.services.clock()), said)

    @on(NightAction.TURN_CHOSEN)
    async def chosen_from_shortlist(self, ctx: Context, night_id: int) -> None:
        await self.take_turn(ctx, ctx.chosen_id, night_id)

    @on(NightAction.TURN_FORM)
    async def ask_title(self, ctx: Context, night_id: int) -> None:
        night = await self._their_turn(ctx, night_id)
        await ctx.show_form(host_tools.title_form("Name the film", NightAction.TURN_TYPED, night))

    @on(NightAction.TURN_TYPED)
    async def title_typed(self, ctx: Context, night_id: int) -> None:
        then = PendingAction(NightAction.TURN_FILM, (night_id,))
        if found := await film_option.resolve_or_ask(ctx, ctx.field("title"), then, ask_on_typo=True):
            await self.take_turn(ctx, found.film.id, night_id)

    @on(NightAction.TURN_FILM)
    async def take_turn(self, ctx: Context, film_id: int, night_id: int) -> None:
        night = await self._their_turn(ctx, night_id)
        film = await ctx.film(film_id)
        night = await recommender_steps.take_turn(self.services, night, await ctx.person(), film.id)
        await self.show_change(ctx, night, f"You chose {text.title(film)}. **Can't get it** takes that back.")

    async def _their_turn(self, ctx: Context, night_id: int) -> Night:
        night = await self.night(ctx, night_id)
        turns.require_turn(night, (await ctx.person()).id)
        return night
