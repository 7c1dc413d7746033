"""/similar and /predict."""

from typing import Literal

from discord import app_commands

from bot.commands.shared import film_option
from bot.commands.shared.film_option import TypedTitle
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.picks.methods import Tuning
from bot.picks.predict import Prediction, predict
from bot.picks.query import METHODS
from bot.picks.similar import SimilarMethod, similar_films
from bot.picks.snapshot import Snapshot
from bot.services.picks import limits
from bot.views.actions import CardAction, FilmAction
from bot.views.controls import PendingAction
from bot.views.predictions import predictions
from bot.views.reply import Reply
from bot.views.similar import similar_list

SIMILAR_COUNT = 5
MAX_K = 25


class ExploreCommands(RoutedCog):
    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT, method="How to compare films")
    @app_commands.autocomplete(movie=film_option.autocomplete)
    async def similar(self, ctx: Context, movie: TypedTitle, method: SimilarMethod = "taste") -> None:
        """Find the films most like this one"""
        if found := await film_option.resolve_or_ask(ctx, movie, PendingAction(FilmAction.SIMILAR, (method,))):
            await self.show_similar(ctx, found.film.id, method)

    @on(FilmAction.SIMILAR)
    async def show_similar(self, ctx: Context, film_id: int, method: str) -> None:
        await ctx.send(await self._similar(ctx, film_id, method, is_private=False), public=True)

    @on(FilmAction.SIMILAR_IN_PRIVATE)
    async def show_similar_in_private(self, ctx: Context, film_id: int, method: str) -> None:
        await ctx.answer(await self._similar(ctx, film_id, method, is_private=True))

    @on(CardAction.SIMILAR)
    async def show_similar_under_card(self, ctx: Context, film_id: int) -> None:
        await ctx.send(await self._similar(ctx, film_id, "taste", is_private=True))

    async def _similar(self, ctx: Context, film_id: int, method: str, is_private: bool) -> Reply:
        film = await ctx.film(film_id)
        self.services.compute_pool.require_capacity()
        snapshot = Snapshot(await ctx.catalog(), [])  # no member's ratings come into it
        checked: SimilarMethod = "svd" if method == "svd" else "taste"
        bound = [(await ctx.person_for_reading()).id] if is_private else []  # a public list mustn't show their limits
        binding = await limits.of_people(self.services, ctx.guild_id, bound)
        result = await self.services.compute_pool.run(
            similar_films, snapshot, film, checked, SIMILAR_COUNT, None, binding
        )
        return similar_list(result, bool(snapshot.catalog.shared.models), is_private)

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
