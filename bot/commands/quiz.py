"""/quiz. In its buttons, 0 stars is "haven't seen"."""

from bot.commands.shared import theme_option
from bot.commands.shared.own_list import show_new_list
from bot.core.stars import SCALE
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.picks.query import Query
from bot.picks.quiz import QuizProgress
from bot.services.ratings import quiz
from bot.services.ratings.quiz import Favourites
from bot.views import filters
from bot.views import quiz as views
from bot.views.actions import QuizAction
from bot.views.quiz import LastAnswer
from bot.views.ratings import rating_from_arguments


class QuizCommands(RoutedCog):
    @slash("quiz")
    async def command(self, ctx: Context) -> None:
        """Teach me your taste in a minute"""
        await self.start(ctx)

    @on(QuizAction.START)
    async def start(self, ctx: Context) -> None:
        progress = await quiz.progress(self.services, await ctx.person())
        if progress.asked:
            await self._ask(ctx, progress, news="Carrying on where you left off.")
        else:
            await self._open(ctx)

    @on(QuizAction.OPENING)
    async def reopen(self, ctx: Context) -> None:
        await self._open(ctx)

    @on(QuizAction.KINDS)
    async def choose_kinds(self, ctx: Context) -> None:
        await quiz.choose_kinds(self.services, await ctx.person(), ctx.chosen_ids)
        await self._open(ctx)

    @on(QuizAction.KIND_FORM)
    async def ask_kind(self, ctx: Context) -> None:
        await ctx.show_form(views.kind_form())

    @on(QuizAction.TYPED_KIND)
    async def take_kind(self, ctx: Context) -> None:
        kind, left_out = await theme_option.read_description(ctx, ctx.field("kind"))
        if kind:
            await quiz.add_typed_kind(self.services, await ctx.person(), kind)
        await self._open(ctx, news=filters.left_out(left_out))

    @on(QuizAction.DROP_KIND)
    async def drop_kind(self, ctx: Context, filter_id: int) -> None:
        await quiz.drop_kind(self.services, await ctx.person(), filter_id)
        await self._open(ctx)

    @on(QuizAction.FAVOURITES_FORM)
    async def ask_favourites(self, ctx: Context) -> None:
        await ctx.show_form(views.favourites_form())

    @on(QuizAction.FAVOURITES)
    async def take_favourites(self, ctx: Context) -> None:
        typed = map(ctx.field, views.FAVOURITE_BOXES)
        await self._open(ctx, await quiz.take_favourites(self.services, await ctx.person(), typed))

    @on(QuizAction.CHOOSE_FAVOURITES)
    async def choose_favourites(self, ctx: Context) -> None:
        films = [await ctx.film(film_id) for film_id in ctx.chosen_ids]
        await self._open(ctx, await quiz.rate_favourites(self.services, await ctx.person(), films))

    @on(QuizAction.DROP_FAVOURITE)
    async def drop_favourite(self, ctx: Context) -> None:
        wrong = await ctx.chosen_film()
        await quiz.take_back(self.services, await ctx.person(), wrong.id, SCALE[-1], None)
        others = [await ctx.film(film_id) for film_id in ctx.offered_ids if film_id != wrong.id]
        await self._open(ctx, Favourites(others, [], [], []))

    @on(QuizAction.ASK)
    async def first_question(self, ctx: Context) -> None:
        await self._ask(ctx, await quiz.progress(self.services, await ctx.person()))

    @on(QuizAction.ANSWER)
    async def answer(self, ctx: Context, asked: int, rated: int, film_id: int, stars: float) -> None:
        film = await ctx.film(film_id)
        given = await quiz.answer(self.services, await ctx.person(), film.id, stars or None)
        if given:
            rated += 1
        await self._ask(ctx, QuizProgress(asked + 1, rated), LastAnswer(film.id, stars, given.old if given else None))

    @on(QuizAction.BACK)
    async def back(
        self,
        ctx: Context,
        asked: int,
        rated: int,
        film_id: int,
        stars: float,
        old_stars: float,
        old_time: int,
        source: str,
        value: str,
    ) -> None:
        film = await ctx.film(film_id)
        before = rating_from_arguments(film.id, old_stars, old_time, source, value)
        await quiz.take_back(self.services, await ctx.person(), film.id, stars or None, before)
        if stars:
            rated -= 1
        await ctx.answer(views.question(film, QuizProgress(asked - 1, rated), last=None))

    async def _open(self, ctx: Context, favourites: Favourites | None = None, news: str | None = None) -> None:
        _, member = await ctx.with_private_member()
        await ctx.answer(views.opening(member.kinds, favourites, news))

    async def _ask(
        self, ctx: Context, progress: QuizProgress, last: LastAnswer | None = None, news: str | None = None
    ) -> None:
        """Ask the next question, or if there is none show the member's picks."""
        film = None if progress.finished else await quiz.next_question(self.services, await ctx.person())
        if film:
            await ctx.answer(views.question(film, progress, last, news))
        else:
            await show_new_list(ctx, Query(), views.finished(progress))
