"""/movie, /similar and /predict."""

import asyncio
from typing import Literal

from discord import app_commands

from bot.call import Call
from bot.catalog.film import Film
from bot.commands import film_option
from bot.commands.film_option import Typed
from bot.picks.methods import Tuning
from bot.picks.predict import predict
from bot.picks.query import METHODS
from bot.picks.similar import SimilarMethod, similar_films
from bot.router import Feature, on, slash
from bot.storage import guilds
from bot.views import working
from bot.views.controls import Action
from bot.views.films import add_details, film_card
from bot.views.reply import Reply

SIMILAR_COUNT = 5
MAX_K = 25


class Explore(Feature):
    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT)
    @app_commands.autocomplete(movie=film_option.suggest)
    async def movie(self, call: Call, movie: Typed) -> None:
        """Show a film, and what this server gave it"""
        if film := await film_option.settle(call, movie, Action.MOVIE):
            await self.show_card(call, film.id)

    @on(Action.MOVIE)
    async def show_card(self, call: Call, film_id: int) -> None:
        await call.send(await card_of(call, await call.film(film_id)), public=True)

    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT, method="How to compare films")
    @app_commands.autocomplete(movie=film_option.suggest)
    async def similar(self, call: Call, movie: Typed, method: SimilarMethod = "taste") -> None:
        """Find the five films most like this one"""
        if film := await film_option.settle(call, movie, Action.SIMILAR, method):
            await self.show_similar(call, film.id, method)

    @on(Action.SIMILAR)
    async def show_similar(self, call: Call, film_id: int, method: str) -> None:
        film, server = await call.film(film_id), await call.server()
        result = await asyncio.to_thread(
            similar_films, server, film, "svd" if method == "svd" else "taste", SIMILAR_COUNT
        )
        await call.send(working.similar(result, has_svd=bool(server.catalog.shared.models)), public=True)

    @slash("predict")
    @app_commands.describe(
        movie=film_option.HINT,
        k="How many neighbours to average; 1 if left out",
        weighted="Let nearer neighbours count for more",
        distance="How to measure who is nearest",
        rank="The SVD's rank",
    )
    @app_commands.autocomplete(movie=film_option.suggest)
    async def predict_film(
        self,
        call: Call,
        movie: Typed,
        k: app_commands.Range[int, 1, MAX_K] = 1,
        weighted: bool = False,
        distance: Literal["manhattan", "euclidean"] = "manhattan",
        rank: app_commands.Range[int, 1, 10_000] | None = None,
    ) -> None:
        """See what each method thinks you'd give a film"""
        options = (k, weighted, distance == "euclidean", rank or 0)
        if film := await film_option.settle(call, movie, Action.PREDICT, *options):
            await self.show_predictions(call, film.id, *options)

    @on(Action.PREDICT)
    async def show_predictions(
        self, call: Call, film_id: int, k: int, weighted: bool, euclidean: bool, rank: int
    ) -> None:
        film, person, server = await call.film(film_id), await call.person(), await call.server()
        member = server.member(person)
        tuning = Tuning(
            min(max(k, 1), MAX_K), weighted, "euclidean" if euclidean else "manhattan", max(rank, 0) or None
        )
        results = await asyncio.to_thread(lambda: [predict(server, member, film, name, tuning) for name in METHODS])
        await call.answer(working.predictions(film, results, member.history.get(film.id)))


async def card_of(call: Call, film: Film) -> Reply:
    services = call.services
    raters = await asyncio.to_thread((await call.server()).raters, film.id)
    country = (await guilds.preferences(services.db.read, call.guild_id)).country
    reply = film_card(film, raters, call.is_admin, country)
    if reply.embed and (details := await services.tmdb.details(film, country)):
        add_details(reply.embed, details, country, services.settings.tmdb_logo_url)
    return reply
