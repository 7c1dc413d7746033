"""A night's "Seen any?" form, which asks about the films that its ballot may hold."""

from bot.commands.shared.night_cog import NightFeature
from bot.core.errors import UserError
from bot.interactions.call import Call
from bot.interactions.feature import on
from bot.nights import gathering
from bot.nights.night import Phase
from bot.services.nights import ballots, choosing
from bot.services.ratings import seen_forms
from bot.views import seen_form
from bot.views.actions import NightAction
from bot.views.controls import button
from bot.views.reply import Reply


class SeenCommands(NightFeature):
    @on(NightAction.SEEN_FORM)
    async def ask_seen(self, call: Call, night_id: int) -> None:
        self.services.compute_pool.require_capacity()
        night = await self.night(call, night_id)
        person = await call.person()
        gathering.require(night, Phase.GATHERING, Phase.VOTING)
        if person.id not in night.attendees:
            raise UserError("That's for those who are going. Press **Going** first.")
        films = await ballots.questions(self.services, night, person)
        await call.show_form(seen_form.form(films, NightAction.SEEN, night.id))

    @on(NightAction.SEEN)
    async def take_answers(self, call: Call, night_id: int) -> None:
        night = await self.night(call, night_id)
        answers = await seen_forms.store(self.services, await call.person(), seen_form.read(call.ticks))
        said = seen_form.noted(answers)
        if night.phase == Phase.GATHERING:
            said += " I'll go by that when I choose the films."
        await call.send(Reply(said, rows=[[button("Undo", NightAction.UNDO_SEEN, night.id, answers.at)]]))
        await choosing.allow_for_seen(self.services, night)

    @on(NightAction.UNDO_SEEN)
    async def undo_answers(self, call: Call, night_id: int, answered_at: int) -> None:
        await seen_forms.undo(self.services, await call.person(), answered_at)
        await call.answer(Reply(seen_form.UNDONE))
        night = await self.night(call, night_id)
        await choosing.allow_for_seen(self.services, night, after_undo=True)
