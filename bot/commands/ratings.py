"""/rate, /unrate and /ratings."""

import asyncio

import discord
from discord import app_commands

from bot import rating
from bot import stars as scale
from bot.call import Call
from bot.catalog import rating_text
from bot.catalog.film import Film
from bot.catalog.rating_text import Reading
from bot.catalog.resolver import MAX_RESULTS, picked_id
from bot.commands import film_option
from bot.commands.film_option import Typed
from bot.errors import UserError
from bot.picks.server import Server
from bot.router import Feature, on, slash
from bot.storage import people, ratings
from bot.storage.ratings import Rating
from bot.views import ratings as views
from bot.views import text
from bot.views.controls import Action, Next
from bot.views.films import Choice
from bot.views.paging import Page
from bot.views.reply import Reply


class Ratings(Feature):
    @slash()
    @app_commands.describe(movie=film_option.HINT, stars="1 to 5, halves allowed")
    @app_commands.autocomplete(movie=film_option.suggest_with_stars)
    async def rate(self, call: Call, movie: Typed, stars: float | None = None) -> None:
        """Rate a film from 1 to 5 stars"""
        film_option.require_text(movie)
        readings = await asyncio.to_thread(rating_text.readings, await call.catalog(), movie, stars)
        first = readings[0]
        if first.stars is not None:
            scale.checked(first.stars)
        if first.found.sure and len(readings) == 1:
            await rate_film(call, first.found.sure, first.stars)
        elif (film_id := picked_id(first.text)) is not None:  # merged or removed since it was suggested
            await rate_film(call, await call.film(film_id), first.stars)
        else:
            choices = [_choice(film, r) for r in readings for film in r.found.films[: 4 // len(readings)]]
            await film_option.ask(call, first.text, choices, first.found, _next(first))

    @on(Action.RATE)
    async def rate_pressed(self, call: Call, film_id: int, stars: float) -> None:
        await rate_film(call, await call.film(film_id), stars)

    @on(Action.ASK_STARS)
    async def ask_stars(self, call: Call, film_id: int) -> None:
        await rate_film(call, await call.film(film_id), None)

    @on(Action.UNDO_RATING)
    async def undo(
        self, call: Call, film_id: int, stars: float, old_stars: float, old_time: int, source: str, value: str
    ) -> None:
        film, person = await call.film(film_id), await call.person()
        await rating.undo(
            self.services.db, person.id, stars, Rating(film.id, old_stars, old_time or None, source, value or None)
        )
        await call.answer(views.undone(film, old_stars))

    @slash()
    @app_commands.describe(movie="A film that you have rated")
    async def unrate(self, call: Call, movie: Typed) -> None:
        """Remove your rating of a film, or take back Seen it or Not interested"""
        mine = await self._rated_among(call.guild_id, call.user.id, movie, named_only=True)
        if film := mine[0] if len(mine) == 1 else await film_option.settle(call, movie, Action.UNRATE, strict=True):
            await self.unrate_pressed(call, film.id)

    @unrate.autocomplete("movie")
    async def suggest_rated(self, interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return film_option.choices(await self._rated_among(interaction.guild_id or 0, interaction.user.id, typed))

    @on(Action.UNRATE)
    async def unrate_pressed(self, call: Call, film_id: int) -> None:
        film, person = await call.film(film_id), await call.person()
        if await unseal(call, film):
            await call.answer(Reply(f"Removed your sealed rating of {text.title(film)}."))
            return
        await call.answer(views.unrated(film, await rating.remove(self.services.db, person.id, film.id)))

    @slash("ratings")
    @app_commands.describe(member="Whose ratings; yours if left out")
    async def list_ratings(self, call: Call, member: discord.User | None = None) -> None:
        """List your ratings, or a member's"""
        person = await people.find(self.services.db.read, call.guild_id, (member or call.user).id)
        if person is None:
            await call.send(views.no_ratings((member or call.user).display_name, member in (None, call.user)))
        else:
            await self.show_page(call, person.id, 0)

    @on(Action.RATINGS_PAGE)
    async def show_page(self, call: Call, person_id: int, page: int) -> None:
        own = (await call.person()).id == person_id
        server = await call.server()
        if person_id not in server.members:
            raise UserError("That member's ratings are no longer here. `/ratings` shows your own.")
        listed = await asyncio.to_thread(_best_first, server, person_id, own)
        await call.answer(views.rating_list(server.members[person_id].person, own, Page(listed, page, 15)))

    async def _rated_among(self, guild_id: int, user_id: int, typed: str, named_only: bool = False) -> list[Film]:
        """The member's rated films that fit the text; with no text, the latest."""
        db, catalog = self.services.db, await self.services.library.catalog(guild_id)
        person = await people.find(db.read, guild_id, user_id)
        given = sorted(await ratings.own(db.read, person.id), key=lambda r: -(r.rated_at or 0)) if person else []
        if not typed.strip():
            return [] if named_only else [film for r in given[:MAX_RESULTS] if (film := catalog.get(r.film_id))]
        found = (
            catalog.namesakes(typed, None) if named_only else (await asyncio.to_thread(catalog.resolve, typed)).films
        )
        rated = {r.film_id for r in given}
        return [film for film in found if film.id in rated]


async def rate_film(call: Call, film: Film, stars: float | None) -> None:
    """Store the rating and confirm it, or with no stars ask for them."""
    person, services = await call.person(), call.services
    if stars is None:
        await call.answer(views.ask_stars(film, await ratings.get(services.db.read, person.id, film.id)))
    else:
        given = await give(call, film, stars)
        await call.answer(views.rated(film, stars, given, person.hidden))


async def give(call: Call, film: Film, stars: float, source: str = "discord") -> rating.Given:
    given = await rating.give(
        call.services.db, await call.person(), Rating(film.id, stars, call.services.clock(), source)
    )
    if given.sealed_in:
        call.interaction.client.dispatch("night_changed", given.sealed_in)
    return given


async def unseal(call: Call, film: Film) -> bool:
    night = await rating.unseal(call.services.db, await call.person(), film.id, call.services.clock())
    if night:
        call.interaction.client.dispatch("night_changed", night)
    return night is not None


def _choice(film: Film, reading: Reading) -> Choice:
    return Choice(film, _next(reading), f" {text.stars(reading.stars)}" if reading.stars else "")


def _next(reading: Reading) -> Next:
    return Next(Action.RATE, (reading.stars,)) if reading.stars else Next(Action.ASK_STARS)


def _best_first(server: Server, person_id: int, own: bool) -> list[tuple[Film, float]]:
    member = server.members[person_id]
    history = member.history if own else member.visible
    listed = zip(map(server.catalog.__getitem__, history.films.tolist()), history.stars.tolist(), strict=True)
    return sorted(listed, key=lambda pair: (-pair[1], pair[0].title))
