"""Showing an admin the names in a club's table that no member has yet."""

from bot.interactions.call import Call
from bot.services.imports import table_names
from bot.views.controls import MOST_OPTIONS, Button
from bot.views.imports import names as views
from bot.views.paging import Page


async def show_names(call: Call, news: str = "", undo: Button | None = None, page: int = 0) -> None:
    call.require_admin()
    names = await table_names.unclaimed(call.services, call.guild_id)
    await call.answer(views.unclaimed(Page(names, page, MOST_OPTIONS), news, undo))
