"""/suggest and /queue."""

from dataclasses import replace

from discord import app_commands

from bot.commands.shared import film_option, theme_option
from bot.commands.shared.film_option import Typed
from bot.commands.shared.theme_option import TypedTheme
from bot.core.errors import UserError
from bot.core.film import Film
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on, slash
from bot.services.nights import suggesting
from bot.services.picks import stored_filters
from bot.views import queue as views
from bot.views import text
from bot.views.actions import FilmAction, QueueAction
from bot.views.controls import PendingAction
from bot.views.films import not_this_one
from bot.views.reply import Reply


class QueueCommands(Feature):
    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT, theme="Tag it for themed nights, such as christmas")
    @app_commands.autocomplete(movie=film_option.suggest, theme=theme_option.suggest)
    async def suggest(self, call: Call, movie: Typed, theme: TypedTheme | None = None) -> None:
        """Add a film to this server's queue"""
        tags, left_out = await theme_option.read_tags(call, theme)
        if found := await film_option.settle(call, movie, _suggesting(tags.id), strict=True):
            await self.suggest_pressed(
                call, found.film.id, even_if_watched=False, guessed=found.guessed, filter_id=tags.id
            )
        await theme_option.report_left_out(call, left_out)

    @on(QueueAction.SUGGEST)
    async def suggest_pressed(
        self, call: Call, film_id: int, even_if_watched: bool, guessed: bool = False, filter_id: int = 0
    ) -> None:
        """Queue a film or back it. The filter is what to tag it with."""
        film = await call.film(film_id)
        person = await call.person()
        theme = await stored_filters.load(self.services.db.read, filter_id)
        watched_at = await suggesting.watched_before(self.services, call.guild_id, film.id)
        if watched_at and not even_if_watched:
            await call.send(views.watched_already(film, watched_at, filter_id))
            return
        backers = await suggesting.suggest(self.services, person, film.id, theme)
        reply = views.suggested(film, person, backers, theme)
        if guessed:
            way_back = not_this_one(QueueAction.NOT_THIS, film.id, call.user.id, filter_id)
            if person.id in backers:  # they only tagged it, so their earlier backing must stay
                way_back = not_this_one(FilmAction.NAMESAKES, film.id, _suggesting(filter_id))
            reply = replace(reply, rows=[*reply.rows, [way_back]])
        await call.send(reply, public=True)

    @on(QueueAction.NOT_THIS)
    async def not_this(self, call: Call, film_id: int, user_id: int, filter_id: int = 0) -> None:
        """Take back a suggestion that went to the wrong film, and offer its namesakes."""
        if user_id != call.user.id:
            raise UserError("That button is for whoever suggested it. Use `/suggest` to add another film.")
        film = await call.film(film_id)
        await suggesting.take_back(self.services, await call.person(), film.id)
        await call.update(Reply(f"-# The suggestion of {text.title(film)} was taken back."))
        await film_option.ask_among_namesakes(call, film, _suggesting(filter_id))

    @slash("queue", public=True)
    async def show(self, call: Call) -> None:
        """List the suggested films, best fit first"""
        self.services.compute_pool.require_capacity()
        await call.send(await self._page(call, 0), public=True)

    @on(QueueAction.PAGE)
    async def turn_page(self, call: Call, page: int) -> None:
        await call.update(await self._page(call, page))

    @on(QueueAction.WITHDRAW)
    async def withdraw(self, call: Call, page: int) -> None:
        film = await call.chosen_film()
        person = await call.person()
        backers = await suggesting.backers(self.services, call.guild_id, film.id)
        others = len(set(backers) - {person.id})
        is_suggester = backers[:1] == [person.id]
        if others and (person.id not in backers or (is_suggester and not call.is_admin)):
            suggesting.require_may_remove(backers, person, call.is_admin)
            await call.send(views.confirm_removal(film, others, backs_it=is_suggester))
            return
        reply = await self._withdraw_own(call, film)
        await self.turn_page(call, page)
        await call.send(reply)

    @on(QueueAction.WITHDRAW_MINE)
    async def withdraw_mine(self, call: Call, film_id: int) -> None:
        await call.answer(await self._withdraw_own(call, await call.film(film_id)))

    @on(QueueAction.BACK_AGAIN)
    async def back_again(self, call: Call, film_id: int, since: int, filter_id: int) -> None:
        film = await call.film(film_id)
        person = await call.person()
        theme = await stored_filters.load(self.services.db.read, filter_id)
        await suggesting.suggest(self.services, person, film.id, theme, since)
        await call.answer(Reply(f"Undone. You back {text.title(film)} again."))

    @on(QueueAction.REMOVE)
    async def remove(self, call: Call, film_id: int) -> None:
        film = await call.film(film_id)
        await suggesting.remove(self.services, await call.person(), film.id, call.is_admin)
        await call.answer(Reply(f"{text.title(film)} is off the queue."))

    async def _withdraw_own(self, call: Call, film: Film) -> Reply:
        person = await call.person()
        backing = await suggesting.take_back(self.services, person, film.id)
        if backing is None:
            return Reply(f"You don't back {text.title(film)}. `/queue` shows the queue as it is now.")
        others = await suggesting.backers(self.services, call.guild_id, film.id)
        return views.withdrawn(film, backing.suggested_at, backing.filter_id, len(others), call.is_admin)

    async def _page(self, call: Call, number: int) -> Reply:
        return views.queue(await suggesting.ranked(self.services, call.guild_id), number)


def _suggesting(filter_id: int) -> PendingAction:
    return PendingAction(QueueAction.SUGGEST, (False, False, filter_id))
