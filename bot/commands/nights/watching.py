"""The buttons from the result to the reveal."""

from bot.commands.shared.night_cog import NightCog
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import deciding, gathering, hosting, watching
from bot.nights.night import Phase
from bot.services.ratings import rated_films, rating
from bot.views import ratings
from bot.views.actions import NightAction
from bot.views.nights import after_film, questions


class WatchingCommands(NightCog):
    @on(NightAction.START_FILM)
    async def start_film(self, ctx: Context, night_id: int, confirmed: bool = False) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        if not hosting.may_start_film(night, person.id, self.services.clock()):
            night = await self.host_or_take_over(ctx, night_id)
        if night.phase == Phase.PICKED and not gathering.starts_soon(night, self.services.clock()) and not confirmed:
            await ctx.answer(questions.start_early(night))
            return
        await self.apply(ctx, night, lambda night: watching.start_film(night, self.services.clock()))

    @on(NightAction.CANNOT_GET)
    async def cannot_get(self, ctx: Context, night_id: int, film_id: int) -> None:
        night = await self.night(ctx, night_id)
        if night.chooser_id != (await ctx.person()).id:
            night = await self.host_or_take_over(ctx, night_id)
        film = await ctx.film(film_id)
        await self.apply(ctx, night, lambda night: deciding.cannot_get(night, film.id, self.services.clock()))

    @on(NightAction.END_FILM)
    async def end_film(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        await self.apply(ctx, night, lambda night: watching.end_film(night, self.services.clock()))

    @on(NightAction.RATE)
    async def rate(self, ctx: Context, night_id: int, stars: float, confirmed: bool = False) -> None:
        """Take an answer on the rating card, where 0 stars is "didn't watch"."""
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        if not stars and watching.has_scored(night, person.id) and not confirmed:
            await ctx.answer(questions.did_not_watch(night))
            return
        if not stars:
            said = "Noted: you didn't watch it."
            await self.apply(ctx, night, lambda night: watching.did_not_watch(night, person.id), said)
            return
        old = await rated_films.rating_of(self.services, person, night.film_id or 0)
        rated = await rating.give_on_card(self.services, person, night.id, stars)
        film = (await ctx.catalog()).get(night.film_id or 0)
        if night.phase == rated.phase == Phase.REVEALED:
            reply = after_film.rated_late(night, film, stars, night.seat(person.id).stars, old)
        else:
            reply = after_film.rated(rated, film, stars)
        await self.show_change(ctx, rated, reply)

    @on(NightAction.UNDO_RATE)
    async def undo_late_rating(
        self,
        ctx: Context,
        night_id: int,
        film_id: int,
        stars: float,
        old_score: float,
        old_stars: float,
        old_time: int,
        source: str,
        value: str,
    ) -> None:
        """Go back from `stars` to the old score and the old rating. In a button's id, 0 stands for none."""
        night = await self.night(ctx, night_id)
        film = await ctx.film(film_id)
        before = ratings.rating_from_arguments(film.id, old_stars, old_time, source, value)
        night = await rating.undo_late_score(self.services, await ctx.person(), night.id, stars, old_score, before)
        await self.show_change(ctx, night, ratings.undone(film, old_stars))

    @on(NightAction.REVEAL)
    async def reveal(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        await self.apply(ctx, night, lambda night: watching.reveal(night, self.services.clock()))
