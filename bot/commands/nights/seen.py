"""A night's "Seen any?" form, which asks about the films that its ballot may hold."""

from bot.commands.shared.night_cog import NightCog
from bot.core.errors import UserError
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import gathering
from bot.nights.night import Phase
from bot.services.nights import ballots, recommender_steps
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
        if person.id not in night.attendees:
            raise UserError("That's for those who are going. Press **Going** first.")
        films = await ballots.seen_form_films(self.services, night, person)
        await ctx.show_form(seen_form.form(films, NightAction.SEEN, night.id))

    @on(NightAction.SEEN)
    async def take_answers(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        answers = await seen_forms.store(self.services, await ctx.person(), seen_form.read(ctx.ticks))
        said = seen_form.noted(answers)
        if night.phase == Phase.GATHERING:
            said += " I'll go by that when I choose the films."
        await ctx.send(Reply(said, rows=[[button("Undo", NightAction.UNDO_SEEN, night.id, answers.at)]]))
        await recommender_steps.refresh_for_seen(self.services, night)

    @on(NightAction.UNDO_SEEN)
    async def undo_answers(self, ctx: Context, night_id: int, answered_at: int) -> None:
        await seen_forms.undo(self.services, await ctx.person(), answered_at)
        await ctx.answer(Reply(seen_form.UNDONE))
        night = await self.night(ctx, night_id)
        await recommender_steps.refresh_for_seen(self.services, night, after_undo=True)
