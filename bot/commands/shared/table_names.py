"""Showing an admin the names in a club's table that no member has yet."""

from bot.interactions.context import Context
from bot.services.imports import table_names
from bot.views.controls import MOST_OPTIONS, Button
from bot.views.imports import names as views
from bot.views.paging import Page


async def show_names(ctx: Context, news: str = "", undo: Button | None = None, page: int = 0) -> None:
    ctx.require_admin()
    names = await table_names.unclaimed(ctx.services, ctx.guild_id)
    await ctx.answer(views.unclaimed(Page(names, page, MOST_OPTIONS), news, undo))
