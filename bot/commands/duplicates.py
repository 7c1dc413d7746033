"""An admin's answers to whether two films are one, reached from `/catalog status` and a film's card."""

from bot.commands.shared.duplicates import load_pair, question_about
from bot.interactions.cog import RoutedCog, on
from bot.interactions.context import Context
from bot.services.catalog import own_duplicates
from bot.views import duplicates as views
from bot.views.actions import FilmAction


class DuplicateCommands(RoutedCog):
    @on(FilmAction.DUPLICATES)
    async def ask_next(self, ctx: Context) -> None:
        ctx.require_admin()
        questions = await own_duplicates.unanswered(self.services, ctx.guild_id)
        if not questions:
            await ctx.answer(views.nothing_to_check())
            return
        await ctx.answer(await question_about(ctx, *questions[0], close=len(own_duplicates.exact_matches(questions))))

    @on(FilmAction.ASK_IF_SAME)
    async def ask(self, ctx: Context, own_id: int, other_id: int) -> None:
        ctx.require_admin()
        own, other = await ctx.film(own_id), await ctx.film(other_id)
        await ctx.send(views.nothing_to_check() if own.id == other.id else await question_about(ctx, own, other))

    @on(FilmAction.MERGE)
    async def merge(self, ctx: Context, own_id: int, other_id: int) -> None:
        ctx.require_admin()
        question = await load_pair(ctx, own_id, other_id)
        await own_duplicates.merge(self.services, ctx.guild_id, [question])
        await ctx.answer(views.merged(*question, await self._left(ctx)))

    @on(FilmAction.MERGE_ALL)
    async def merge_all(self, ctx: Context, confirmed: bool) -> None:
        ctx.require_admin()
        close = own_duplicates.exact_matches(await own_duplicates.unanswered(self.services, ctx.guild_id))
        if not confirmed:
            await ctx.answer(views.confirm_merging_all([each.own for each in close]))
            return
        await own_duplicates.merge(self.services, ctx.guild_id, close)
        await ctx.answer(views.merged_all(len(close), await self._left(ctx)))

    @on(FilmAction.KEEP_APART)
    async def keep_apart(self, ctx: Context, own_id: int, other_id: int) -> None:
        ctx.require_admin()
        question = await load_pair(ctx, own_id, other_id)
        await own_duplicates.keep_apart(self.services, ctx.guild_id, question)
        await ctx.answer(views.kept_apart(await self._left(ctx)))

    @on(FilmAction.SPLIT_MENU)
    async def ask_which_to_split(self, ctx: Context, film_id: int) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        merged = await own_duplicates.merged_into(self.services, ctx.guild_id, film.id, ctx.user.id)
        await ctx.send(views.which_to_split(film, merged))

    @on(FilmAction.SPLIT)
    async def split(self, ctx: Context, film_id: int, old_id: int) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        await own_duplicates.split(self.services, ctx.guild_id, film.id, old_id, ctx.user.id)
        await ctx.answer(views.split(await ctx.film(old_id), await ctx.film(film.id)))

    async def _left(self, ctx: Context) -> int:
        return len(await own_duplicates.unanswered(self.services, ctx.guild_id))
