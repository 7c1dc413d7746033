"""Members' buttons before the film is chosen: coming, voting, vetoing and taking a turn."""

import asyncio

from bot.commands.shared import film_option
from bot.commands.shared.limit_warning import warn
from bot.commands.shared.night_cog import NightCog
from bot.core.errors import UserError
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import gathering, turns
from bot.nights.night import UPCOMING, Night, Phase
from bot.services.nights import ballots, changes, limit_warnings, recommender_steps, votes
from bot.services.picks import stored_filters
from bot.views import text
from bot.views.actions import NightAction
from bot.views.controls import FilmIds, PendingAction
from bot.views.nights import host_tools, private, vote_form
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Reply


class ChoosingCommands(NightCog):
    @on(NightAction.GOING)
    async def going(self, ctx: Context, night_id: int, going: bool) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        was_in = person.id in night.attendees
        night = await changes.change(self.services, night, lambda night: gathering.answer(night, person.id, going))
        if going != was_in:
            night = await recommender_steps.refresh_for_guests(self.services, night)
        await self.show_change(ctx, night)
        if going:
            await warn(ctx, await limit_warnings.on_ballot(self.services, night, person))

    @on(NightAction.MAYBE)
    async def maybe(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        now = self.services.clock()
        if night.phase in UPCOMING and not gathering.takes_maybes(night, now):
            raise UserError("It's nearly time, so I couldn't ask you again. Tap **Going** if you make it.")
        await self.apply(ctx, night, lambda night: gathering.answer_maybe(night, person.id, now))

    @on(NightAction.VOTE_FORM)
    async def ask_vote(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        gathering.require_phase(night, Phase.VOTING)
        films = private.ballot_films(night, await ctx.catalog())
        if not films:
            raise UserError("The ballot's films have been removed. Ask the host to deal others.")
        seen_ids = await votes.seen_on_ballot(self.services, night, person)
        breaches = await limit_warnings.on_ballot(self.services, night, person)
        await ctx.show_form(vote_form.form(night, person.id, films, seen_ids, breaches))

    @on(NightAction.VOTE)
    async def vote(self, ctx: Context, night_id: int, listed: FilmIds) -> None:
        night = await self.night(ctx, night_id)
        paper = vote_form.read(listed, ctx.ticks)
        receipt = await votes.hand_in(self.services, night, await ctx.person(), paper)
        await ctx.answer(vote_form.answered(receipt, paper, await ctx.catalog()))
        # A veto is never shown through the interaction, whose messages carry the member's name.
        await self.scheduler.show(receipt.night, None if receipt.veto else ctx)

    @on(NightAction.UNDO_VOTE_SEEN)
    async def undo_seen(self, ctx: Context, night_id: int, answered_at: int) -> None:
        night = await self.night(ctx, night_id)
        await votes.undo_seen(self.services, night, await ctx.person(), answered_at)
        await ctx.answer(Reply("Undone: those films are no longer marked as seen. Your vote is as it was."))

    @on(NightAction.SHORTLIST)
    async def shortlist(self, ctx: Context, night_id: int) -> None:
        night = await self._their_turn(ctx, night_id)
        entries = await ballots.shortlist(self.services, night, (await ctx.person()).id)
        film_filter = await stored_filters.load(self.services.db.read, night.filter_id)
        wheres = await (await ballots.viewers_of(self.services, night)).where([entry.film_id for entry in entries])
        presenter = NightPresenter(night, await ctx.snapshot(), self.services.clock(), film_filter, wheres=wheres)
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
        await self.show_change(ctx, night, f"You chose {text.title(film)}. To take that back, press **Can't get it**.")

    async def _their_turn(self, ctx: Context, night_id: int) -> Night:
        night = await self.night(ctx, night_id)
        turns.require_turn(night, (await ctx.person()).id)
        return night
