"""Showing a member their own list of picks."""

from bot.interactions.context import Context
from bot.picks.query import Query
from bot.services.picks import own_list
from bot.services.picks.own_list import ListPage
from bot.views import own_list as views
from bot.views.reply import NO_NOTICE, Notice


async def show_new_list(ctx: Context, query: Query, notice: Notice = NO_NOTICE) -> None:
    await show_list(ctx, await own_list.start(ctx.services, await ctx.person_for_reading(), query), notice)


async def show_list(ctx: Context, page: ListPage, notice: Notice) -> None:
    await ctx.answer(views.my_picks(page, notice))
