"""Tells the member who acted which films are past their limits."""

from collections.abc import Mapping

from bot.core.film import Film
from bot.filters.limits import Breach
from bot.interactions.context import Context
from bot.views import limits


async def warn(ctx: Context, breaches: Mapping[Film, Breach]) -> None:
    if breaches:
        await ctx.send(limits.warning(breaches))
