"""Showing a member their own list of picks."""

from bot.commands.shared import posters
from bot.interactions.call import Call
from bot.picks.query import Query
from bot.services.picks import own_list
from bot.services.picks.own_list import ListPage
from bot.views import own_list as views
from bot.views.own_list import NO_NOTICE, Notice


async def show_new_list(call: Call, query: Query, notice: Notice = NO_NOTICE) -> None:
    await show_list(call, await own_list.start(call.services, await call.reader(), query), notice)


async def show_list(call: Call, page: ListPage, notice: Notice) -> None:
    best = page.picks.picks[0].film if page.picks.picks else None
    await posters.show(call, call.answer, views.my_picks(page, notice), best)
