"""/suggest and /queue."""

from discord import app_commands

from bot.commands.shared import film_option, suggestions_message, theme_option
from bot.commands.shared.film_option import TypedTitle
from bot.commands.shared.theme_option import TypedTheme
from bot.core.errors import UserError
from bot.core.film import Film
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.services.nights import suggesting
from bot.services.picks import stored_filters
from bot.sources import letterboxd
from bot.views import queue as views
from bot.views import suggestions, text
from bot.views.actions import FilmAction, QueueAction
from bot.views.controls import PendingAction
from bot.views.films import not_this_one
from bot.views.reply import Reply


class QueueCommands(RoutedCog):
    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT, theme="Tag it for themed nights, such as christmas")
    @app_commands.autocomplete(movie=film_option.autocomplete, theme=theme_option.autocomplete)
    async def suggest(self, ctx: Context, movie: TypedTitle, theme: TypedTheme | None = None) -> None:
        """Add a film to this server's queue"""
        await ctx.require_not_blocked()
        if letterboxd.is_list_link(movie):
            raise UserError(letterboxd.HOW_TO_BRING_A_LIST)
        tags, left_out = await theme_option.read_description(ctx, theme)
        if found := await film_option.resolve_or_ask(ctx, movie, _suggesting(tags.id), ask_on_typo=True):
            await self.suggest_pressed(
                ctx,
                found.film.id,
                even_if_watched=False,
                chosen_among_namesakes=found.chosen_among_namesakes,
                filter_id=tags.id,
            )
        await theme_option.report_left_out(ctx, left_out)

    @on(QueueAction.SUGGEST)
    async def suggest_pressed(
        self,
        ctx: Context,
        film_id: int,
        even_if_watched: bool,
        chosen_among_namesakes: bool = False,
        filter_id: int = 0,
    ) -> None:
        """Queue a film or back it. The filter is what to tag it with."""
        film = await ctx.film(film_id)
        person = await ctx.person()
        theme = await stored_filters.load(self.services.db.read, filter_id)
        if not even_if_watched and await _ask_if_watched(ctx, film, filter_id):
            return
        backers = await suggesting.suggest(self.services, person, film.id, theme, is_admin=ctx.is_admin)
        was_the_answer = await suggestions_message.add(ctx, film.id)
        news = suggestions.confirmed(film, person.id, backers, theme)
        if chosen_among_namesakes:
            way_back = not_this_one(QueueAction.NOT_THIS, film.id, filter_id)
            if person.id in backers:  # they only tagged it, so their earlier backing must stay
                way_back = not_this_one(FilmAction.NAMESAKES, film.id, _suggesting(filter_id))
            await ctx.send(Reply(news, rows=[[way_back]]))
        elif not was_the_answer:
            await ctx.send(Reply(news))

    @on(QueueAction.BACK)
    async def back(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        if not await _ask_if_watched(ctx, film, filter_id=0):
            await suggesting.suggest(self.services, await ctx.person(), film.id, is_admin=ctx.is_admin)
            await suggestions_message.refresh_pressed(ctx)

    @on(QueueAction.NOT_THIS)
    async def not_this(self, ctx: Context, film_id: int, filter_id: int) -> None:
        """Take back a suggestion that went to the wrong film, and offer its namesakes."""
        film = await ctx.film(film_id)
        await suggesting.take_back(self.services, await ctx.person(), film.id)
        await suggestions_message.refresh(ctx, film.id)
        await film_option.ask_among_namesakes(ctx, film, _suggesting(filter_id))

    @slash("queue", public=True)
    async def show(self, ctx: Context) -> None:
        """List the suggested films, best fit first"""
        self.services.compute_pool.require_capacity()
        await ctx.send(await self._page(ctx, 0), public=True)

    @on(QueueAction.PAGE)
    async def turn_page(self, ctx: Context, page: int) -> None:
        await ctx.update(await self._page(ctx, page))

    @on(QueueAction.WITHDRAW)
    async def withdraw(self, ctx: Context, page: int) -> None:
        film = await ctx.chosen_film()
        person = await ctx.person()
        backers = await suggesting.backers(self.services, ctx.guild_id, film.id)
        others = len(set(backers) - {person.id})
        is_suggester = backers[:1] == [person.id]
        if others and (person.id not in backers or (is_suggester and not ctx.is_admin)):
            suggesting.require_may_remove(backers, person, ctx.is_admin)
            await ctx.send(views.confirm_removal(film, others, backs_it=is_suggester))
            return
        reply = await self._withdraw_own(ctx, film)
        await self.turn_page(ctx, page)
        await ctx.send(reply)
        await suggestions_message.refresh(ctx, film.id)

    @on(QueueAction.WITHDRAW_MINE)
    async def withdraw_mine(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        await ctx.answer(await self._withdraw_own(ctx, film))
        await suggestions_message.refresh(ctx, film.id)

    @on(QueueAction.BACK_AGAIN)
    async def back_again(self, ctx: Context, film_id: int, since: int, filter_id: int) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        theme = await stored_filters.load(self.services.db.read, filter_id)
        await suggesting.suggest(self.services, person, film.id, theme, since, ctx.is_admin)
        await ctx.answer(Reply(f"Undone. You back {text.title(film)} again."))
        await suggestions_message.refresh(ctx, film.id)

    @on(QueueAction.REMOVE)
    async def remove(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        await suggesting.remove(self.services, await ctx.person(), film.id, ctx.is_admin)
        await ctx.answer(Reply(f"{text.title(film)} is off the queue."))
        await suggestions_message.refresh(ctx, film.id)

    async def _withdraw_own(self, ctx: Context, film: Film) -> Reply:
        person = await ctx.person()
        backing = await suggesting.take_back(self.services, person, film.id)
        if backing is None:
            return Reply(f"You don't back {text.title(film)}. `/queue` shows the queue as it is now.")
        others = await suggesting.backers(self.services, ctx.guild_id, film.id)
        return views.withdrawn(film, backing.suggested_at, backing.filter_id, len(others), ctx.is_admin)

    async def _page(self, ctx: Context, number: int) -> Reply:
        return views.queue(await suggesting.ranked(self.services, ctx.guild_id), number)


async def _ask_if_watched(ctx: Context, film: Film, filter_id: int) -> bool:
    """Ask before queueing a film that the server has watched. Returns whether it did."""
    watched_at = await suggesting.watched_before(ctx.services, ctx.guild_id, film.id)
    if watched_at:
        await ctx.send(views.watched_already(film, watched_at, filter_id))
    return bool(watched_at)


def _suggesting(filter_id: int) -> PendingAction:
    return PendingAction(QueueAction.SUGGEST, (False, False, filter_id))
