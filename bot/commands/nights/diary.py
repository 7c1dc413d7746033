"""The buttons that correct or delete a past night."""

import json

from bot.commands.shared import film_option
from bot.commands.shared.night_cog import NightFeature
from bot.core.errors import UserError
from bot.interactions.call import Call
from bot.interactions.feature import on
from bot.nights import corrections
from bot.nights.diary import Past
from bot.nights.night import Night
from bot.services.nights import changes, logbook
from bot.services.servers import button_state, members
from bot.views import text
from bot.views.actions import DiaryAction
from bot.views.controls import PendingAction
from bot.views.nights import history, questions


class DiaryCommands(NightFeature):
    @on(DiaryAction.OPEN)
    async def open_chosen(self, call: Call) -> None:
        await self.show_panel(call, call.chosen_id)

    @on(DiaryAction.PANEL)
    async def show_panel(self, call: Call, night_id: int) -> None:
        night = await self._own(call, night_id)
        await call.answer(history.panel(await _as_past(call, night), await call.snapshot()))

    @on(DiaryAction.FILM_FORM)
    async def ask_film(self, call: Call, night_id: int) -> None:
        await call.show_form(history.film_form((await self._own(call, night_id)).id))

    @on(DiaryAction.FILM_TYPED)
    async def film_typed(self, call: Call, night_id: int) -> None:
        then = PendingAction(DiaryAction.FILM, (night_id,))
        if found := await film_option.settle(call, call.field("title"), then, strict=True):
            await self.set_film(call, found.film.id, night_id)

    @on(DiaryAction.FILM)
    async def set_film(self, call: Call, film_id: int, night_id: int, confirmed: bool = False) -> None:
        night = await self._own(call, night_id)
        film = await call.film(film_id)
        scores_lost = await logbook.scores_left_behind(self.services, call.guild_id, await _as_past(call, night))
        if scores_lost and film.id != night.film_id and not confirmed:
            await call.answer(questions.change_film(night, film, scores_lost))
            return
        await self._corrected(call, await logbook.correct_film(self.services, night, film))

    @on(DiaryAction.DATE_FORM)
    async def ask_date(self, call: Call, night_id: int) -> None:
        await call.show_form(history.date_form((await self._own(call, night_id)).id))

    @on(DiaryAction.DATE)
    async def set_date(self, call: Call, night_id: int) -> None:
        starts_at = await logbook.parse_past_time(self.services, call.guild_id, call.field("when"))
        await self._correct(call, night_id, lambda night: corrections.set_time(night, starts_at))

    @on(DiaryAction.CHOOSER)
    async def set_chooser(self, call: Call, night_id: int) -> None:
        await self._own(call, night_id)
        chooser_id, *_ = await _chosen_people(call)
        await self._correct(call, night_id, lambda night: corrections.set_chooser(night, chooser_id))

    @on(DiaryAction.COMPANY)
    async def set_company(self, call: Call, night_id: int) -> None:
        night = await self._own(call, night_id)
        past = await _as_past(call, night)
        known = (await call.snapshot()).members
        not_in_menu = [person_id for person_id in past.came if known[person_id].person.user_id is None]
        came = [*await _chosen_people(call), *not_in_menu]
        absent = [person_id for person_id in past.came if person_id not in came]
        if absent:
            held = await button_state.hold(self.services, await call.person(), json.dumps([came, absent]))
            await call.answer(questions.drop_scores(night, [known[person_id].name for person_id in absent], held))
            return
        await self._correct(call, night_id, lambda night: corrections.change_company(night, came, []))

    @on(DiaryAction.COMPANY_CONFIRMED)
    async def set_held_company(self, call: Call, night_id: int, held_company: int) -> None:
        """Take off those whom the question named, and nobody who has joined since."""
        held = await button_state.recall(self.services, await call.person(), held_company)
        known = (await call.snapshot()).members
        came, absent = (known.keys() & person_ids for person_ids in json.loads(held or "[[], []]"))
        await self._correct(call, night_id, lambda night: corrections.change_company(night, came, absent))

    @on(DiaryAction.DELETE)
    async def delete(self, call: Call, night_id: int, confirmed: bool) -> None:
        night = await self._own(call, night_id)
        if confirmed:
            await self.apply(call, night, corrections.delete, "It's out of the diary.")
        else:
            await call.answer(history.confirm_deletion(await _as_past(call, night), await call.snapshot()))

    async def _own(self, call: Call, night_id: int) -> Night:
        """Load a past night for its host or an admin."""
        night = await changes.find(self.services.db.read, call.guild_id, night_id)
        self.scheduler.reserve(night.id, call)
        corrections.require_past(night)
        if not (call.is_admin or night.host_id == (await call.person()).id):
            raise UserError("Only that night's host or an admin can change it. Ask one of them.")
        return night

    async def _correct(self, call: Call, night_id: int, rule: changes.Rule) -> None:
        await self._corrected(call, await changes.change(self.services, await self._own(call, night_id), rule))

    async def _corrected(self, call: Call, night: Night) -> None:
        await self.show_change(call, night, history.panel(await _as_past(call, night), await call.snapshot(), "Saved."))


async def _as_past(call: Call, night: Night) -> Past:
    for past in await logbook.past_nights(call.services, call.guild_id):
        if past.id == night.id:
            return past
    raise UserError(f"The night of {text.moment(night.starts_at, 'd')} isn't in the diary. See `/night history`.")


async def _chosen_people(call: Call) -> list[int]:
    if not call.chosen_users:
        raise UserError("Bots don't watch films. Choose at least one person.")
    chosen = [await members.meet(call.services, call.guild_id, *user) for user in call.chosen_users.items()]
    return [person.id for person in chosen]
