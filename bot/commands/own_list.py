"""The controls on a member's own list of picks."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.commands.shared.own_list import show_list, show_new_list
from bot.core.rating import Mark, RatingSource
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on
from bot.picks.query import QueryId
from bot.picks.saved_list import Cursor
from bot.services.picks import own_list, stored_filters
from bot.services.picks.own_list import ListExpired
from bot.services.ratings import marking, rating, seen_forms
from bot.views import own_list as views
from bot.views import seen_form, text
from bot.views.actions import OwnListAction
from bot.views.film_links import films_with_cards
from bot.views.own_list import NO_NOTICE, Notice, RatingRound
from bot.views.reply import Reply


class OwnListCommands(Feature):
    @on(OwnListAction.NEW)
    async def new(self, call: Call, query_id: QueryId) -> None:
        self.services.compute_pool.require_capacity()
        await show_new_list(call, await stored_filters.load_query(self.services.db.read, query_id))

    @on(OwnListAction.PAGE)
    async def turn(self, call: Call, cursor: Cursor) -> None:
        self.services.compute_pool.require_capacity()
        await _show_page(call, cursor)

    @on(OwnListAction.SHARE)
    async def share(self, call: Call, cursor: Cursor) -> None:
        page = await own_list.as_shown(self.services, await call.person(), cursor, _on_screen(call))
        await call.send(views.shared(page), public=True)

    @on(OwnListAction.MARK)
    async def mark(self, call: Call, cursor: Cursor, mark: Mark) -> None:
        film = await call.chosen_film()
        person = await call.person()
        await own_list.recall(self.services, person, cursor)  # so that an expired list stays on screen
        _, member = await call.for_own_screen()
        if mark == Mark.WATCHLIST and film.id in member.marked(mark):
            await _show_page(call, cursor, views.already_wanted(film))
            return
        await marking.mark(self.services, person, film.id, mark)
        await _show_page(call, cursor, views.marked(film, mark, cursor))

    @on(OwnListAction.UNMARK)
    async def unmark(self, call: Call, cursor: Cursor, mark: Mark, film_id: int) -> None:
        film = await call.film(film_id)
        await marking.unmark(self.services, await call.person(), film.id, mark)
        await _show_page(call, cursor, views.unmarked(film, mark))

    @on(OwnListAction.ASK_STARS)
    async def ask_stars(self, call: Call, cursor: Cursor, film_id: int) -> None:
        await call.answer(views.ask_stars(await call.film(film_id), cursor))

    @on(OwnListAction.RATE)
    async def rate(self, call: Call, cursor: Cursor, film_id: int, stars: float) -> None:
        film = await call.film(film_id)
        person = await call.person()
        change = await rating.give(self.services, person, film.id, stars)
        await _show_page(call, cursor, views.rated(film, stars, change, cursor, person.hidden))

    @on(OwnListAction.UNRATE)
    async def unrate(self, call: Call, cursor: Cursor, film_id: int, stars: float) -> None:
        await _show_page(call, cursor, await _take_back(call, film_id, stars))

    @on(OwnListAction.SEEN_FORM)
    async def ask_seen(self, call: Call, cursor: Cursor) -> None:
        self.services.compute_pool.require_capacity()
        films = await own_list.questions(self.services, await call.person(), cursor, _on_screen(call))
        await call.show_form(seen_form.form(films, OwnListAction.SEEN, cursor))

    @on(OwnListAction.SEEN)
    async def take_answers(self, call: Call, cursor: Cursor) -> None:
        person = await call.person()
        answers = await seen_forms.store(self.services, person, seen_form.read(call.ticks))
        async with _told_even_if_expired(call, views.noted(answers, cursor)):
            page = await own_list.redo(self.services, person, cursor)
            await show_list(call, page, views.answered(answers, cursor, page.cursor if page.cursor.list_id else cursor))

    @on(OwnListAction.UNDO_SEEN)
    async def undo_answers(self, call: Call, cursor: Cursor, answered_at: int) -> None:
        await seen_forms.undo(self.services, await call.person(), answered_at)
        await _show_page(call, cursor, Notice(seen_form.UNDONE))

    @on(OwnListAction.ASK_TICKED)
    async def ask_ticked(self, call: Call, cursor: Cursor, progress: RatingRound) -> None:
        await _carry_on_rating(call, cursor, progress)

    @on(OwnListAction.RATE_TICKED)
    async def rate_ticked(self, call: Call, cursor: Cursor, progress: RatingRound, film_id: int, stars: float) -> None:
        film = await call.film(film_id)
        person = await call.person()
        change = await rating.give(self.services, person, film.id, stars, RatingSource.QUIZ)  # since it was asked for
        said = views.confirmation(film, stars, change, person.hidden)
        notice = views.rated_ticked(said, cursor, progress, film, stars, change)
        await _carry_on_rating(
            call, cursor, progress._replace(step=progress.step + 1, rated=progress.rated + 1), notice
        )

    @on(OwnListAction.UNRATE_TICKED)
    async def unrate_ticked(
        self, call: Call, cursor: Cursor, progress: RatingRound, film_id: int, stars: float
    ) -> None:
        await _carry_on_rating(call, cursor, progress, await _take_back(call, film_id, stars))


async def _show_page(call: Call, cursor: Cursor, notice: Notice = NO_NOTICE) -> None:
    async with _told_even_if_expired(call, notice):
        await show_list(call, await own_list.turn_to(call.services, await call.person(), cursor), notice)


@asynccontextmanager
async def _told_even_if_expired(call: Call, notice: Notice) -> AsyncIterator[None]:
    """Say what a press did even if its list can no longer be shown, since a bare error would imply that it failed."""
    try:
        yield
    except ListExpired as expired:
        if not notice.text:
            raise
        await call.answer(Reply(text.lines([notice.text, str(expired)]), rows=[notice.buttons]))


async def _carry_on_rating(call: Call, cursor: Cursor, progress: RatingRound, notice: Notice = NO_NOTICE) -> None:
    """Ask about the next of a form's ticks, or go back to the list, which is redone if any were rated."""
    person = await call.person()
    films = await seen_forms.to_rate(call.services, person, progress.answered_at)
    if progress.step < len(films):
        await call.answer(views.ask_ticked(films, cursor, progress, notice))
    elif progress.rated:
        async with _told_even_if_expired(call, notice):
            await show_list(call, await own_list.redo(call.services, person, cursor), notice)
    else:
        await _show_page(call, cursor, notice)


async def _take_back(call: Call, film_id: int, stars: float) -> Notice:
    film = await call.film(film_id)
    await rating.take_back(call.services, await call.person(), film.id, stars, before=None)
    return views.unrated(film)


def _on_screen(call: Call) -> list[int]:
    return films_with_cards(call.interaction.message)
