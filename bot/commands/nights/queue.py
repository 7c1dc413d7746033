"""/suggest and /queue."""

import asyncio

from discord import app_commands

from bot import suggesting
from bot.call import Call
from bot.commands import film_option
from bot.commands.film_option import Typed
from bot.picks.ballot import scored
from bot.picks.group import MAX_GROUP, Group
from bot.router import Feature, on, slash
from bot.storage import nights, queue
from bot.views import text
from bot.views.controls import Action
from bot.views.nights import lists
from bot.views.paging import Page
from bot.views.reply import Reply


class Queue(Feature):
    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT)
    @app_commands.autocomplete(movie=film_option.suggest)
    async def suggest(self, call: Call, movie: Typed) -> None:
        """Add a film to this server's queue"""
        if film := await film_option.settle(call, movie, Action.SUGGEST, False, strict=True):
            await self.suggest_pressed(call, film.id, False)

    @on(Action.SUGGEST)
    async def suggest_pressed(self, call: Call, film_id: int, even_if_watched: bool) -> None:
        film, person = await call.film(film_id), await call.person()
        when = (await nights.watched(self.services.db.read, call.guild_id)).get(film.id)
        if when and not even_if_watched and film.id not in await queue.of_guild(self.services.db.read, call.guild_id):
            await call.send(lists.watched_already(film, when))
        else:
            backers = await suggesting.suggest(self.services.db, person, film.id, self.services.clock())
            await call.send(lists.suggested(film, person.name, backers), public=True)

    @slash("queue", public=True)
    async def show(self, call: Call) -> None:
        """List the suggested films, best fit first"""
        await call.send(await self._page(call, 0), public=True)

    @on(Action.QUEUE_PAGE)
    async def turn_page(self, call: Call, page: int) -> None:
        await call.update(await self._page(call, page))

    @on(Action.UNSUGGEST)
    async def remove(self, call: Call, page: int) -> None:
        film = await call.chosen_film()
        removed = await suggesting.withdraw(self.services.db, await call.person(), film.id, call.is_admin)
        await self.turn_page(call, page)
        await call.send(
            Reply(f"{text.title(film)} is off the queue." if removed else f"You no longer back {text.title(film)}.")
        )

    async def _page(self, call: Call, number: int) -> Reply:
        queued, server = await queue.of_guild(self.services.db.read, call.guild_id), await call.server()
        members = server.everyone(self.services.clock())[:MAX_GROUP] or [server.stranger(call.guild_id)]
        picks = await asyncio.to_thread(scored, server, Group(members), queued)
        return lists.queue(Page(sorted(picks, key=lambda pick: -(pick.shown_stars or 0)), number), queued, server)
