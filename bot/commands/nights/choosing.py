"""Members' buttons until there is a film: coming, voting, vetoing and taking a turn."""

import asyncio

from bot.commands.shared import film_option
from bot.commands.shared.night_cog import NightFeature
from bot.interactions.call import Call
from bot.interactions.feature import on
from bot.nights import ballot, gathering, turns, voting
from bot.nights.night import Night, Phase
from bot.services.nights import ballots, changes, choosing
from bot.services.picks import stored_filters
from bot.views import text
from bot.views.actions import NightAction
from bot.views.controls import PendingAction
from bot.views.nights import host_tools, private
from bot.views.nights.context import NightContext


class ChoosingCommands(NightFeature):
    @on(NightAction.GOING)
    async def going(self, call: Call, night_id: int, going: bool) -> None:
        night = await self.night(call, night_id)
        person = await call.person()
        await self.apply(call, night, lambda night: gathering.answer(night, person.id, going))

    @on(NightAction.VOTE_MENU)
    async def vote_menu(self, call: Call, night_id: int) -> None:
        night = await self.night(call, night_id)
        person = await call.person()
        gathering.require(night, Phase.VOTING)
        await call.send(private.vote_menu(night, person.id, await call.catalog()))

    @on(NightAction.VOTE)
    async def vote(self, call: Call, night_id: int) -> None:
        night = await self.night(call, night_id)
        person = await call.person()
        film_ids = [(await call.film(film_id)).id for film_id in call.chosen_ids]
        try:
            night = await changes.change(self.services, night, lambda night: voting.vote(night, person.id, film_ids))
        except voting.BallotChanged as problem:
            night = await self.night(call, night_id)
            gathering.require(night, Phase.VOTING)
            await call.answer(private.vote_menu(night, person.id, await call.catalog(), str(problem)))
            return
        await self.show_change(call, night, private.vote_menu(night, person.id, await call.catalog()))

    @on(NightAction.ABSTAIN)
    async def abstain(self, call: Call, night_id: int) -> None:
        await self.vote(call, night_id)  # a button has no chosen films

    @on(NightAction.VETO_MENU)
    async def veto_menu(self, call: Call, night_id: int) -> None:
        night = await self.night(call, night_id)
        ballot.require_veto(night, (await call.person()).id)
        await call.send(private.veto_menu(night, await call.catalog()))

    @on(NightAction.VETO)
    async def veto(self, call: Call, night_id: int) -> None:
        night = await self.night(call, night_id)
        person = await call.person()
        film = await call.chosen_film()
        now = self.services.clock()
        night = await changes.change(self.services, night, lambda night: ballot.veto(night, person.id, film.id, now))
        await call.answer(private.vetoed(film))
        await self.scheduler.show(night)  # never through the call, whose messages carry the member's name

    @on(NightAction.SHORTLIST)
    async def shortlist(self, call: Call, night_id: int) -> None:
        night = await self._their_turn(call, night_id)
        entries = await ballots.shortlist(self.services, night, (await call.person()).id)
        film_filter = await stored_filters.load(self.services.db.read, night.filter_id)
        context = NightContext(night, await call.snapshot(), self.services.clock(), film_filter)
        await call.send(await asyncio.to_thread(private.shortlist, context, entries))

    @on(NightAction.PASS)
    async def pass_turn(self, call: Call, night_id: int) -> None:
        night = await self.night(call, night_id)
        person = await call.person()
        said = "You passed, and keep your place for next time."
        await self.apply(call, night, lambda night: turns.pass_turn(night, person.id, self.services.clock()), said)

    @on(NightAction.TURN_CHOSEN)
    async def chosen_from_shortlist(self, call: Call, night_id: int) -> None:
        await self.take_turn(call, call.chosen_id, night_id)

    @on(NightAction.TURN_FORM)
    async def ask_title(self, call: Call, night_id: int) -> None:
        night = await self._their_turn(call, night_id)
        await call.show_form(host_tools.title_form("Name the film", NightAction.TURN_TYPED, night))

    @on(NightAction.TURN_TYPED)
    async def title_typed(self, call: Call, night_id: int) -> None:
        then = PendingAction(NightAction.TURN_FILM, (night_id,))
        if found := await film_option.settle(call, call.field("title"), then, strict=True):
            await self.take_turn(call, found.film.id, night_id)

    @on(NightAction.TURN_FILM)
    async def take_turn(self, call: Call, film_id: int, night_id: int) -> None:
        night = await self._their_turn(call, night_id)
        film = await call.film(film_id)
        night = await choosing.take_turn(self.services, night, await call.person(), film.id)
        await self.show_change(call, night, f"You chose {text.title(film)}. **Can't get it** takes that back.")

    async def _their_turn(self, call: Call, night_id: int) -> Night:
        night = await self.night(call, night_id)
        turns.require_turn(night, (await call.person()).id)
        return night
