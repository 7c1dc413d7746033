"""/movie, /similar and /predict."""

from typing import Literal

from discord import app_commands

from bot.commands.shared import duplicates, film_option
from bot.commands.shared.film_option import TypedTitle
from bot.core.film import Film
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.picks.methods import Tuning
from bot.picks.predict import Prediction, predict
from bot.picks.query import METHODS
from bot.picks.similar import SimilarMethod, similar_films
from bot.picks.snapshot import Snapshot
from bot.services.catalog import artwork
from bot.services.ratings import rated_films
from bot.services.servers import preferences
from bot.views.actions import FilmAction
from bot.views.controls import PendingAction
from bot.views.film_card import FilmCard
from bot.views.films import not_this_one
from bot.views.predictions import predictions
from bot.views.reply import Row
from bot.views.similar import similar_list

SIMILAR_COUNT = 5
MAX_K = 25


class ExploreCommands(RoutedCog):
    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT)
    @app_commands.autocomplete(movie=film_option.autocomplete)
    async def movie(self, ctx: Context, movie: TypedTitle) -> None:
        """Show a film, and what this server gave it"""
        then = PendingAction(FilmAction.CARD)
        if found := await film_option.resolve_or_ask(ctx, movie, then):
            way_back = [not_this_one(FilmAction.NAMESAKES, found.film.id, then)] if found.chosen_among_namesakes else []
            await self._send_card(ctx, found.film, public=True, extra=way_back)

    @on(FilmAction.CARD)
    async def show_card(self, ctx: Context, film_id: int) -> None:
        await self._send_card(ctx, await ctx.film(film_id), public=True)

    @on(FilmAction.PRIVATE_CARD)
    async def show_private_card(self, ctx: Context, film_id: int) -> None:
        await self._send_card(ctx, await ctx.film(film_id), public=False)

    @on(FilmAction.OPEN)
    async def open_from_list(self, ctx: Context) -> None:
        await self._send_card(ctx, await ctx.chosen_film(), public=False)

    @on(FilmAction.NAMESAKES)
    async def show_namesakes(self, ctx: Context, film_id: int, then: PendingAction) -> None:
        await film_option.ask_among_namesakes(ctx, await ctx.film(film_id), then)

    async def _send_card(self, ctx: Context, film: Film, public: bool, extra: Row = ()) -> None:
        """Send the card at once, and add the poster and summary when they arrive."""
        services = self.services
        raters = await rated_films.visible_raters(services, ctx.guild_id, film.id)
        country = (await preferences.get(services, ctx.guild_id)).country
        extra = [*await duplicates.card_tools(ctx, film), *extra]
        card = FilmCard(film, raters, ctx.is_admin, country, services.settings.tmdb_logo_url, extra)
        reply = card.reply(await artwork.cached(services, film, country))
        message = await ctx.send_as_is(reply, public)

        async def add_artwork() -> None:
            if await artwork.fetch(services, film, country):
                await ctx.amend(message, reply, card.reply(await artwork.cached(services, film, country)))

        services.background_tasks.start(add_artwork())

    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT, method="How to compare films")
    @app_commands.autocomplete(movie=film_option.autocomplete)
    async def similar(self, ctx: Context, movie: TypedTitle, method: SimilarMethod = "taste") -> None:
        """Find the films most like this one"""
        if found := await film_option.resolve_or_ask(ctx, movie, PendingAction(FilmAction.SIMILAR, (method,))):
            await self.show_similar(ctx, found.film.id, method)

    @on(FilmAction.SIMILAR)
    async def show_similar(self, ctx: Context, film_id: int, method: str) -> None:
        film = await ctx.film(film_id)
        self.services.compute_pool.require_capacity()
        snapshot = Snapshot(await ctx.catalog(), [])  # no member's ratings come into it
        checked: SimilarMethod = "svd" if method == "svd" else "taste"
        result = await self.services.compute_pool.run(similar_films, snapshot, film, checked, SIMILAR_COUNT)
        await ctx.send(similar_list(result, has_svd=bool(snapshot.catalog.shared.models)), public=True)

    @slash("predict")
    @app_commands.describe(
        movie=film_option.HINT,
        k="How many neighbours to average; 1 if left out",
        weighted="Let nearer neighbours count for more",
        distance="How to measure who is nearest",
        rank="The SVD's rank",
    )
    @app_commands.autocomplete(movie=film_option.autocomplete)
    async def predict_film(
        self,
        ctx: Context,
        movie: TypedTitle,
        k: app_commands.Range[int, 1, MAX_K] | None = None,
        weighted: bool | None = None,
        distance: Literal["manhattan", "euclidean"] | None = None,
        rank: app_commands.Range[int, 1, 10_000] | None = None,
    ) -> None:
        """See what I think you'd give a film"""
        is_tuned = any(option is not None for option in (k, weighted, distance, rank))
        options = (k or 1, bool(weighted), distance == "euclidean", rank or 0, is_tuned)
        if found := await film_option.resolve_or_ask(ctx, movie, PendingAction(FilmAction.PREDICT, options)):
            await self.show_predictions(ctx, found.film.id, *options)

    @on(FilmAction.PREDICT)
    async def show_predictions(
        self, ctx: Context, film_id: int, k: int, weighted: bool, euclidean: bool, rank: int, classic: bool = True
    ) -> None:
        """Show the estimate, and with `classic` the other methods' too. A `rank` of 0 is the default one."""
        film = await ctx.film(film_id)
        self.services.compute_pool.require_capacity()
        snapshot, member = await ctx.with_private_member()
        tuning = Tuning(
            k=min(max(k, 1), MAX_K),
            weighted=weighted,
            distance="euclidean" if euclidean else "manhattan",
            rank=rank if rank > 0 else None,
        )

        def by_each_method() -> list[Prediction]:
            return [predict(snapshot, member, film, method, tuning) for method in (METHODS if classic else METHODS[:1])]

        leading, *others = await self.services.compute_pool.run(by_each_method)
        await ctx.answer(predictions(film, leading, others, member.history.get(film.id)))
