"""Showing a group's pick, and reading one back from its message."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import discord

from bot.commands.shared.limit_warning import warn
from bot.core.errors import OutOfDate
from bot.core.film import Film
from bot.filters.limits import MOST_BOUND
from bot.interactions import voice
from bot.interactions.context import Context
from bot.picks.group import GroupPicks
from bot.picks.group_query import GroupQuery
from bot.picks.query import QueryId
from bot.services.picks import limits, recommending, stored_filters
from bot.services.picks.recommending import GroupPickState
from bot.views import group_picks as views
from bot.views import text
from bot.views.actions import GroupAction
from bot.views.controls import MOST_OPTIONS
from bot.views.film_list import listed_in
from bot.views.layout import controls_of
from bot.views.reply import Reply

Deliver = Callable[[Reply], Awaitable[object]]


class PostedPick(NamedTuple):
    request: GroupQuery
    state: GroupPickState


async def posted_pick(ctx: Context, message: discord.Message | None) -> PostedPick:
    """Read a pick back from its message. A group that is too large for the menu is gathered again."""
    for control in controls_of(message):
        action, *arguments = (control.custom_id or "").split(":")
        if action == GroupAction.CHOOSE and isinstance(control, discord.SelectMenu):
            with suppress(ValueError, KeyError):
                query_id, chosen, rewatches = arguments
                query = await stored_filters.load_query(ctx.services.db.read, QueryId.parse(query_id))
                await stored_filters.store_if_writable(ctx.services.db, query.film_filter)  # which renews it
                request = GroupQuery(query, chosen == "1", rewatches == "1")
                users = dict.fromkeys(user.id for user in control.default_values)
                state = GroupPickState(users, again=True, on_screen=listed_in(message))
                if not request.chosen and len(state.users) >= MOST_OPTIONS:
                    state = state._replace(users=voice.in_channel_with(ctx.interaction.guild, ctx.user.id))
                return PostedPick(request, state)
    raise OutOfDate


async def show_pick(
    ctx: Context, deliver: Deliver, request: GroupQuery, state: GroupPickState, news: str | None = None
) -> None:
    result = await recommending.for_group(ctx.services, await ctx.person_for_reading(), state, request)
    await show_result(ctx, deliver, result, request, news)


async def show_result(
    ctx: Context, deliver: Deliver, result: GroupPicks, request: GroupQuery, news: str | None = None
) -> None:
    reply = views.group(result, request)
    await deliver(replace(reply, text=text.lines([news, reply.text]) or None))
    if len(result.members) > MOST_BOUND and result.picks:
        await _warn_of_limits(ctx, [pick.film for pick in result.picks])


async def _warn_of_limits(ctx: Context, films: list[Film]) -> None:
    """Tell whoever asked which films are past their own limits, which don't bind so large a group."""
    theirs = await limits.of_person(ctx.services, await ctx.person_for_reading())
    await warn(ctx, theirs.breaches_by(films))
