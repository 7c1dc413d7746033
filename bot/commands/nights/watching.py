"""The buttons from the result to the reveal."""

from bot.call import Call
from bot.commands.nights.base import NightFeature
from bot.commands.ratings import give
from bot.hosting.changes import SOON
from bot.nights import voting, watching
from bot.nights.night import Night, Phase
from bot.router import on
from bot.views import text
from bot.views.controls import Action, star_rows
from bot.views.reply import Reply


class Watching(NightFeature):
    @NightFeature.listener()
    async def on_night_changed(self, night: Night) -> None:
        await self.bot.host.show(night)

    @on(Action.NIGHT_START)
    async def start_film(self, call: Call, night_id: int) -> None:
        """Whoever holds the remote may press it, so anyone who is in, once it is nearly time."""
        night, person = await self.night(call, night_id), await call.person()
        may_start = person.id in night.attendees and night.starts_at - self.services.clock() <= SOON
        night = night if may_start else await self.hosted(call, night_id)
        await self.apply(call, night, lambda night: watching.start_film(night, self.services.clock()))

    @on(Action.NIGHT_CANNOT_GET)
    async def cannot_get(self, call: Call, night_id: int, film_id: int) -> None:
        night, film = await self.hosted(call, night_id), await call.film(film_id)
        await self.apply(call, night, lambda night: voting.cannot_get(night, film.id, self.services.clock()))

    @on(Action.NIGHT_END)
    async def end_film(self, call: Call, night_id: int) -> None:
        await self.apply(call, await self.hosted(call, night_id), lambda n: watching.end_film(n, self.services.clock()))

    @on(Action.NIGHT_RATE)
    async def rate(self, call: Call, night_id: int, stars: float) -> None:
        """0 stars is "didn't watch"."""
        night, person = await self.night(call, night_id), await call.person()
        if stars and night.phase == Phase.REVEALED:
            await give(call, await call.film(night.film_id or 0), stars, "night")
        sealed = " It's sealed until the reveal." * (night.phase != Phase.REVEALED)
        done = f"You gave it {text.stars(stars)}.{sealed}" if stars else "Noted: you didn't watch it."
        await self.apply(call, night, lambda night: watching.rate(night, person.id, stars or None), done)

    @on(Action.NIGHT_REVEAL)
    async def reveal(self, call: Call, night_id: int) -> None:
        await self.apply(call, await self.hosted(call, night_id), watching.reveal)

    @on(Action.NIGHT_LATE)
    async def ask_stars(self, call: Call, night_id: int) -> None:
        film = await call.film((await self.night(call, night_id)).film_id or 0)
        await call.send(Reply(f"How many stars for {text.title(film)}?", rows=star_rows(Action.NIGHT_RATE, night_id)))
