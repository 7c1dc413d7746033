"""The controls on a member's own list of picks."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.commands.shared.own_list import show_list, show_new_list
from bot.core.rating import RatingSource
from bot.interactions.cog import RoutedCog, on
from bot.interactions.context import Context
from bot.picks.query import QueryId
from bot.picks.saved_list import Cursor
from bot.services.picks import own_list, stored_filters
from bot.services.picks.own_list import ListExpired
from bot.services.ratings import rating, seen_forms
from bot.views import own_list as views
from bot.views import seen_form, text
from bot.views.actions import OwnListAction
from bot.views.film_list import listed_in
from bot.views.own_list import RatingRound
from bot.views.ratings import confirmation
from bot.views.reply import NO_NOTICE, Notice, Reply


class OwnListCommands(RoutedCog):
    @on(OwnListAction.NEW)
    async def new(self, ctx: Context, query_id: QueryId) -> None:
        self.services.compute_pool.require_capacity()
        await show_new_list(ctx, await stored_filters.load_query(self.services.db.read, query_id))

    @on(OwnListAction.DROP_PART)
    async def drop_part(self, ctx: Context, query_id: QueryId, position: int) -> None:
        self.services.compute_pool.require_capacity()
        await show_new_list(ctx, await stored_filters.without_part(self.services.db, query_id, position))

    @on(OwnListAction.PAGE)
    async def turn(self, ctx: Context, cursor: Cursor) -> None:
        self.services.compute_pool.require_capacity()
        await _show_page(ctx, cursor)

    @on(OwnListAction.SHARE)
    async def share(self, ctx: Context, cursor: Cursor) -> None:
        page = await own_list.as_shown(self.services, await ctx.person(), cursor, _on_screen(ctx))
        await ctx.send(views.shared(page), public=True)

    @on(OwnListAction.SEEN_FORM)
    async def ask_seen(self, ctx: Context, cursor: Cursor) -> None:
        self.services.compute_pool.require_capacity()
        films = await own_list.seen_form_films(self.services, await ctx.person(), cursor, _on_screen(ctx))
        await ctx.show_form(seen_form.form(films, OwnListAction.SEEN, cursor))

    @on(OwnListAction.SEEN)
    async def take_answers(self, ctx: Context, cursor: Cursor) -> None:
        person = await ctx.person()
        answers = await seen_forms.store(self.services, person, seen_form.read(ctx.ticks))
        async with _told_even_if_expired(ctx, views.noted(answers, cursor)):
            page = await own_list.redo(self.services, person, cursor)
            await show_list(ctx, page, views.answered(answers, cursor, page.cursor if page.cursor.list_id else cursor))

    @on(OwnListAction.UNDO_SEEN)
    async def undo_answers(self, ctx: Context, cursor: Cursor, answered_at: int) -> None:
        await seen_forms.undo(self.services, await ctx.person(), answered_at)
        await _show_page(ctx, cursor, Notice(seen_form.UNDONE))

    @on(OwnListAction.ASK_TICKED)
    async def ask_ticked(self, ctx: Context, cursor: Cursor, progress: RatingRound) -> None:
        await _carry_on_rating(ctx, cursor, progress)

    @on(OwnListAction.RATE_TICKED)
    async def rate_ticked(
        self, ctx: Context, cursor: Cursor, progress: RatingRound, film_id: int, stars: float
    ) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        change = await rating.give(self.services, person, film.id, stars, RatingSource.QUIZ)  # since it was asked for
        said = confirmation(film, stars, change, person.hidden)
        notice = views.rated_ticked(said, cursor, progress, film, stars, change)
        await _carry_on_rating(ctx, cursor, progress._replace(step=progress.step + 1, rated=progress.rated + 1), notice)

    @on(OwnListAction.UNRATE_TICKED)
    async def unrate_ticked(
        self, ctx: Context, cursor: Cursor, progress: RatingRound, film_id: int, stars: float
    ) -> None:
        film = await ctx.film(film_id)
        await rating.take_back(self.services, await ctx.person(), film.id, stars, before=None)
        await _carry_on_rating(ctx, cursor, progress, views.unrated(film))


async def _show_page(ctx: Context, cursor: Cursor, notice: Notice = NO_NOTICE) -> None:
    async with _told_even_if_expired(ctx, notice):
        await show_list(ctx, await own_list.turn_to(ctx.services, await ctx.person(), cursor), notice)


@asynccontextmanager
async def _told_even_if_expired(ctx: Context, notice: Notice) -> AsyncIterator[None]:
    """Say what a press did even if its list can no longer be shown, since a bare error would imply that it failed."""
    try:
        yield
    except ListExpired as expired:
        if not notice.text:
            raise
        await ctx.answer(Reply(text.lines([notice.text, str(expired)]), rows=[notice.buttons]))


async def _carry_on_rating(ctx: Context, cursor: Cursor, progress: RatingRound, notice: Notice = NO_NOTICE) -> None:
    """Ask about the next of a form's ticks, or go back to the list, which is redone if any were rated."""
    person = await ctx.person()
    films = await seen_forms.to_rate(ctx.services, person, progress.answered_at)
    if progress.step < len(films):
        await ctx.answer(views.ask_ticked(films, cursor, progress, notice))
    elif progress.rated:
        async with _told_even_if_expired(ctx, notice):
            await show_list(ctx, await own_list.redo(ctx.services, person, cursor), notice)
    else:
        await _show_page(ctx, cursor, notice)


def _on_screen(ctx: Context) -> list[int]:
    return listed_in(ctx.interaction.message)
