"""/recommend."""

import asyncio
from typing import Literal

from discord import app_commands

from bot.call import Call
from bot.commands import voice
from bot.errors import UserError
from bot.picks.group import group_picks
from bot.picks.personal import Picks, top_films
from bot.picks.query import DEFAULT_METHOD, MethodName, Query, parse_years
from bot.picks.server import Member
from bot.router import Feature, on, slash
from bot.views import picks as views
from bot.views.controls import Action
from bot.views.paging import Page
from bot.views.reply import Reply
from recommender import GENRES

LIST_LENGTH = 5
GROUP_PICKS = 3
MAX_GROUP = 100
GENRE_CHOICES = [app_commands.Choice(name=genre, value=genre) for genre in GENRES]


class Recommend(Feature):
    @slash()
    @app_commands.describe(
        who="me: your own list. each: a film for each member. group: one film for everyone",
        genre="Only this genre",
        years="Such as 1994, 1990s, 1990-2005 or 2015+",
        method="How to work it out",
    )
    @app_commands.choices(genre=GENRE_CHOICES)
    async def recommend(
        self,
        call: Call,
        who: Literal["me", "each", "group"] = "me",
        genre: str | None = None,
        years: app_commands.Range[str, 1, 40] | None = None,
        method: MethodName = DEFAULT_METHOD,
    ) -> None:
        """Find a film for you, for each member, or for the group"""
        query = Query(method, genre, parse_years(years))
        call.expects_public = who != "me"
        if who == "me":
            await self.my_picks(call, query, 0)
        elif who == "each":
            await call.send(await self._each(call, query, 0), public=True)
        else:
            await call.send(await self._group(call, query, voice.company(call.interaction)), public=True)

    @on(Action.MY_PICKS)
    async def my_picks(self, call: Call, query: Query, skip: int) -> None:
        _, picks = await self._mine(call, query, skip)
        await call.answer(views.my_picks(picks, query, skip))

    @on(Action.SHARE_PICKS)
    async def share(self, call: Call, query: Query, skip: int) -> None:
        await call.send(views.shared_picks(*await self._mine(call, query, skip), query, skip), public=True)

    @on(Action.EACH_PAGE)
    async def each_page(self, call: Call, query: Query, page: int) -> None:
        await call.update(await self._each(call, query, page))

    @on(Action.CHOOSE_GROUP)
    async def choose_group(self, call: Call, query: Query) -> None:
        if not call.chosen_users:
            raise UserError("Bots don't watch films. Choose at least one person.")
        await call.update(await self._group(call, query, call.chosen_users))

    async def _mine(self, call: Call, query: Query, skip: int) -> tuple[Member, Picks]:
        person, server = await call.person(), await call.server()
        member = server.member(person)
        return member, await asyncio.to_thread(top_films, server, member, query, LIST_LENGTH, max(skip, 0))

    async def _each(self, call: Call, query: Query, number: int) -> Reply:
        await call.person()
        server = await call.server()
        page = Page(sorted(server.everyone(self.services.clock()), key=lambda member: member.name.casefold()), number)
        if not page.total:
            raise UserError("Nobody here has rated a film lately. Start with `/rate Inception 4`.")
        tops = await asyncio.to_thread(lambda: [top_films(server, member, query, 1) for member in page.items])
        return views.each(page, tops, query)

    async def _group(self, call: Call, query: Query, users: dict[int, str]) -> Reply:
        """For these users, or with none for everyone who has rated."""
        me = await call.person()
        persons = [await self.services.meet(call.guild_id, *user) for user in list(users.items())[:MAX_GROUP]]
        server = await call.server()
        members = [server.member(person) for person in persons] or server.everyone(self.services.clock())[:MAX_GROUP]
        result = await asyncio.to_thread(group_picks, server, members or [server.member(me)], query, GROUP_PICKS)
        return views.group(result, query)
