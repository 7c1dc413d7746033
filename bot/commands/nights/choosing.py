"""The lobby's and the ballot's buttons."""

from collections.abc import Callable, Sequence

import discord

from bot import sheets
from bot.call import Call
from bot.catalog.film import genres_in
from bot.commands import film_option
from bot.commands.nights.base import NightFeature
from bot.errors import UserError
from bot.hosting import ballots
from bot.nights import gathering, voting
from bot.nights.night import OPEN, Entry, Night, Phase
from bot.router import on
from bot.storage import nights
from bot.views.controls import Action
from bot.views.nights import private
from recommender import GENRES


class Choosing(NightFeature):
    @NightFeature.listener()
    async def on_voice_state_update(
        self, member: discord.Member, old: discord.VoiceState, new: discord.VoiceState
    ) -> None:
        if old.channel != new.channel:
            for night in await nights.open_in(self.services.db.read, member.guild.id):
                if (changed := await self.bot.host.with_voice(night)).revision != night.revision:
                    await self.bot.host.show(changed)

    @on(Action.NIGHT_GOING)
    async def going(self, call: Call, night_id: int, going: bool) -> None:
        night, person = await self.night(call, night_id), await call.person()
        await self.apply(call, night, lambda night: gathering.answer(night, person.id, going))

    @on(Action.NIGHT_TOOLS)
    async def tools(self, call: Call, night_id: int) -> None:
        night = await self.hosted(call, night_id)
        gathering.require(night, *OPEN)
        await call.send(private.host_tools(night))

    @on(Action.NIGHT_OPEN)
    async def open_vote(self, call: Call, night_id: int) -> None:
        await self._with_ballot(call, night_id, voting.open_vote)

    @on(Action.NIGHT_PICK)
    async def just_pick(self, call: Call, night_id: int) -> None:
        await self._with_ballot(call, night_id, voting.just_pick)

    @on(Action.NIGHT_PICKER)
    async def picker(self, call: Call, night_id: int) -> None:
        night, person = await self.night(call, night_id), await call.person()
        gathering.require(night, Phase.VOTING)
        await call.send(private.picker(night, person.id, await call.catalog()))

    @on(Action.NIGHT_VOTE)
    async def vote(self, call: Call, night_id: int) -> None:
        night, person = await self.night(call, night_id), await call.person()
        film_ids = [(await call.film(film_id)).id for film_id in call.chosen_ids]
        night = await self.bot.host.change(night, lambda night: voting.vote(night, person.id, film_ids))
        await call.answer(private.picker(night, person.id, await call.catalog()))
        await self.bot.host.show(night, call)

    @on(Action.NIGHT_ABSTAIN)
    async def abstain(self, call: Call, night_id: int) -> None:
        await self.vote(call, night_id)

    @on(Action.NIGHT_VETO_MENU)
    async def veto_menu(self, call: Call, night_id: int) -> None:
        night = await self.night(call, night_id)
        gathering.require(night, Phase.VOTING)
        await call.send(private.veto_menu(night, await call.catalog()))

    @on(Action.NIGHT_VETO)
    async def veto(self, call: Call, night_id: int) -> None:
        night, person, film = await self.night(call, night_id), await call.person(), await call.chosen_film()
        night = await self.bot.host.change(
            night, lambda night: voting.veto(night, person.id, film.id, self.services.clock())
        )
        await call.answer(private.vetoed(film))
        await self.bot.host.show(night)  # never through the call, whose messages carry the member's name

    @on(Action.NIGHT_CLOSE)
    async def close_vote(self, call: Call, night_id: int) -> None:
        await self.apply(call, await self.hosted(call, night_id), lambda n: voting.close_vote(n, self.services.clock()))

    @on(Action.NIGHT_NAME_FORM)
    async def ask_title(self, call: Call, night_id: int) -> None:
        await call.show_form(private.name_form(await self.hosted(call, night_id)))

    @on(Action.NIGHT_NAME_TYPED)
    async def title_typed(self, call: Call, night_id: int) -> None:
        if film := await film_option.settle(
            call, call.fields.get("title", ""), Action.NAME_FILM, night_id, strict=True
        ):
            await self.name_film(call, film.id, night_id)

    @on(Action.NAME_FILM)
    async def name_film(self, call: Call, film_id: int, night_id: int) -> None:
        night = await self.hosted(call, night_id)
        entry = await ballots.named(self.services, night, (await call.film(film_id)).id)
        await self.apply(call, night, lambda night: voting.name_film(night, entry, self.services.clock()))

    @on(Action.NIGHT_LIMITS_FORM)
    async def ask_limits(self, call: Call, night_id: int) -> None:
        await call.show_form(private.limits_form(await self.hosted(call, night_id)))

    @on(Action.NIGHT_LIMITS)
    async def set_limits(self, call: Call, night_id: int) -> None:
        genre, runtime = (call.fields.get(key, "").strip() for key in ("genre", "runtime"))
        genres, minutes = genres_in(genre), sheets.whole_number(runtime)
        if genre and len(genres) != 1:
            raise UserError(f"Choose one genre from {', '.join(GENRES)}.")
        if runtime and minutes not in range(30, 601):
            raise UserError("The runtime should be from 30 to 600 minutes. Try again, or leave it empty.")

        def limit(night: Night) -> None:
            gathering.require(night, Phase.GATHERING)
            night.genre, night.max_runtime = "".join(genres) or None, minutes

        await self.apply(call, await self.hosted(call, night_id), limit)

    async def _with_ballot(
        self, call: Call, night_id: int, rule: Callable[[Night, Sequence[Entry], int], None]
    ) -> None:
        night = await self.hosted(call, night_id)
        ballot = (
            await ballots.make(self.services, night)
            if night.phase == Phase.GATHERING
            else ballots.Ballot([], night.turn_id)
        )

        def with_ballot(night: Night) -> None:
            rule(night, ballot.entries, self.services.clock())
            night.turn_id = ballot.turn_id

        await self.apply(call, night, with_ballot)
