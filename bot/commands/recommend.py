"""/recommend."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from discord import app_commands

from bot import voice
from bot.call import Call
from bot.commands import film_option
from bot.commands.film_option import Typed
from bot.commands.ratings import give
from bot.errors import UserError
from bot.picks.group import MAX_GROUP, Group, group_picks
from bot.picks.personal import Picks, top_films
from bot.picks.query import DEFAULT_METHOD, MethodName, Query, parse_years
from bot.picks.server import Member
from bot.router import Feature, on, slash
from bot.storage import marks, nights, offers, people
from bot.storage.marks import Mark
from bot.storage.people import Person
from bot.views import picks as views
from bot.views import text
from bot.views.controls import Action, button
from bot.views.paging import Page
from bot.views.ratings import rated
from bot.views.reply import Reply, Row
from recommender import GENRES

LIST_LENGTH = 5
GROUP_PICKS = 3
MAX_SKIP = 3000
GENRE_CHOICES = [app_commands.Choice(name=genre, value=genre) for genre in GENRES]


class Recommend(Feature):
    @slash()
    @app_commands.describe(
        who="me: your own list. each: a film for each member. group: one film for everyone",
        genre="Only this genre",
        years="Such as 1994, 1990s, 1990-2005 or 2015+",
        like="In the mood for something like this film",
        method="How to work it out",
    )
    @app_commands.choices(genre=GENRE_CHOICES)
    @app_commands.autocomplete(like=film_option.suggest)
    async def recommend(
        self,
        call: Call,
        who: Literal["me", "each", "group"] = "me",
        genre: str | None = None,
        years: app_commands.Range[str, 1, 40] | None = None,
        like: Typed | None = None,
        method: MethodName = DEFAULT_METHOD,
    ) -> None:
        """Find a film for you, for each member, or for the group"""
        query, call.expects_public = Query(method, genre, parse_years(years)), who != "me"
        if like is None:
            await self._recommend(call, who, query)
        elif film := await film_option.settle(call, like, Action.PICKS_LIKE, who, query):
            await self.picks_like(call, film.id, who, query)

    @on(Action.PICKS_LIKE)
    async def picks_like(self, call: Call, film_id: int, who: str, query: Query) -> None:
        await self._recommend(call, who, replace(query, like=(await call.film(film_id)).id))

    @on(Action.MY_PICKS)
    async def more(self, call: Call, query: Query, skip: int) -> None:
        await call.answer(await my_picks(call, query, skip))

    @on(Action.SHARE_PICKS)
    async def share(self, call: Call, query: Query, skip: int) -> None:
        await call.send(views.shared_picks(*await _top(call, query, skip), query, skip), public=True)

    @on(Action.RATE_PICK)
    async def ask_stars(self, call: Call, query: Query, skip: int) -> None:
        await call.answer(views.ask_stars(await call.chosen_film(), query, skip))

    @on(Action.PICK_RATED)
    async def rate(self, call: Call, query: Query, skip: int, film_id: int, stars: float) -> None:
        film = await call.film(film_id)
        done = rated(film, stars, await give(call, film, stars), (await call.person()).hidden)
        await call.answer(await my_picks(call, query, skip, done.text, [item for row in done.rows for item in row]))

    @on(Action.MARK_PICK)
    async def mark(self, call: Call, query: Query, skip: int, mark: Mark) -> None:
        film, person = await call.chosen_film(), await call.person()
        async with self.services.db.write() as sql:
            await marks.add(sql, person.id, mark, [film.id])
        undo = [button("Undo", Action.UNMARK_PICK, query, skip, mark, film.id)]
        await call.answer(await my_picks(call, query, skip, f"I won't suggest {text.title(film)} to you again.", undo))

    @on(Action.UNMARK_PICK)
    async def unmark(self, call: Call, query: Query, skip: int, mark: Mark, film_id: int) -> None:
        film, person = await call.film(film_id), await call.person()
        async with self.services.db.write() as sql:
            await marks.remove(sql, person.id, film.id, mark)
        await call.answer(await my_picks(call, query, skip, f"{text.title(film)} is back."))

    @on(Action.EACH_PAGE)
    async def each_page(self, call: Call, query: Query, page: int) -> None:
        await call.update(await self._each(call, query, page))

    @on(Action.CHOOSE_GROUP)
    async def choose_group(self, call: Call, query: Query) -> None:
        if not call.chosen_users:
            raise UserError("Bots don't watch films. Choose at least one person.")
        await call.update(await self._group(call, query, call.chosen_users, chosen=True))

    @on(Action.ANOTHER_PICK)
    async def another(self, call: Call, query: Query, chosen: bool) -> None:
        """For the people in the message's menu. It holds 25, so a larger group is gathered again."""
        users: Mapping[int, str | None] = dict.fromkeys(call.preselected_users)
        if not chosen and len(users) >= 25:
            users = voice.company(call.interaction)
        await call.update(await self._group(call, query, users, chosen))

    async def _recommend(self, call: Call, who: str, query: Query) -> None:
        if who == "each":
            await call.send(await self._each(call, query, 0), public=True)
        elif who == "group":
            await call.send(await self._group(call, query, voice.company(call.interaction), chosen=False), public=True)
        else:
            await self.more(call, query, 0)

    async def _each(self, call: Call, query: Query, number: int) -> Reply:
        await call.person()
        server = await call.server()
        page = Page(sorted(server.everyone(self.services.clock()), key=lambda member: member.name.casefold()), number)
        if not page.total:
            raise UserError("Nobody here has rated a film lately. Start with `/quiz`, or `/rate Inception 4`.")
        tops = await asyncio.to_thread(lambda: [top_films(server, m, query, 1, explained=False) for m in page.items])
        return views.each(page, tops, query)

    async def _group(self, call: Call, query: Query, users: Mapping[int, str | None], chosen: bool) -> Reply:
        """For these users, or with none for everyone who has rated."""
        me, db, now = await call.person(), self.services.db, self.services.clock()
        persons: list[Person] = []
        for user_id, name in list(users.items())[:MAX_GROUP]:
            # A bare id is from an old message, and its owner may have left or asked to be forgotten since.
            meeting = (
                people.find(db.read, call.guild_id, user_id)
                if name is None
                else self.services.meet(call.guild_id, user_id, name)
            )
            persons += filter(None, [await meeting])
        server = await call.server()
        members = [server.member(p) for p in persons] or server.everyone(now)[:MAX_GROUP] or [server.member(me)]
        person_ids = [member.id for member in members]
        watched = list(await nights.watched(db.read, call.guild_id))
        group = Group(members, await offers.shares(db.read, person_ids, now), excluded=watched)
        result = await asyncio.to_thread(group_picks, server, group, query, GROUP_PICKS)
        async with db.write() as sql:
            await offers.record(sql, person_ids, [pick.film.id for pick in result.picks], now)
        return views.group(result, query, chosen)


async def my_picks(call: Call, query: Query, skip: int, news: str | None = None, undo: Row = ()) -> Reply:
    return views.my_picks(*await _top(call, query, skip), query, skip, news, undo)


async def _top(call: Call, query: Query, skip: int) -> tuple[Member, Picks]:
    person, server = await call.person(), await call.server()
    member = server.member(person)
    return member, await asyncio.to_thread(top_films, server, member, query, LIST_LENGTH, min(max(skip, 0), MAX_SKIP))
