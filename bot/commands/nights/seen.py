"""A night's "Seen any?" form, which asks about the films that its ballot may hold."""

from bot.commands.shared.night_cog import NightCog
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import gathering
from bot.nights.night import UNDECIDED, Phase
from bot.services.nights import ballots, changes, recommender_steps
from bot.services.ratings import seen_forms
from bot.views import seen_form
from bot.views.actions import NightAction
from bot.views.controls import button
from bot.views.reply import Reply


class SeenCommands(NightCog):
    @on(NightAction.SEEN_FORM)
    async def ask_seen(self, ctx: Context, night_id: int) -> None:
        self.services.compute_pool.require_capacity()
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        gathering.require_phase(night, Phase.GATHERING, Phase.VOTING)
        films = await ballots.seen_form_films(self.services, night, person)
        await ctx.show_form(seen_form.form(films, NightAction.SEEN, night.id))

    @on(NightAction.SEEN)
    async def take_answers(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        answers = await seen_forms.store(self.services, person, seen_form.read(ctx.ticks))
        said = seen_form.noted(answers)
        if night.phase in UNDECIDED and person.id not in (*night.attendees, *night.declined):
            night = await changes.change(self.services, night, lambda night: gathering.answer(night, person.id, True))
            said += " I've put you down as going."
        if night.phase == Phase.GATHERING and person.id in night.attendees:
            said += " I'll go by that when I choose the films."
        await ctx.send(Reply(said, rows=[[button("Undo", NightAction.UNDO_SEEN, night.id, answers.at)]]))
        await recommender_steps.refresh_for_seen(self.services, night)

    @on(NightAction.UNDO_SEEN)
    async def undo_answers(self, ctx: Context, night_id: int, answered_at: int) -> None:
        await seen_forms.undo(self.services, await ctx.person(), answered_at)
        await ctx.answer(Reply(seen_form.UNDONE))
        night = await self.night(ctx, night_id)
        await recommender_steps.refresh_for_seen(self.services, night, after_undo=True)
