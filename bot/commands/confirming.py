"""Saying no to a question before something is deleted."""

from bot.interactions.cog import RoutedCog, on
from bot.interactions.context import Context
from bot.views.actions import ConfirmAction
from bot.views.reply import Reply


class ConfirmCommands(RoutedCog):
    @on(ConfirmAction.DECLINE)
    async def decline(self, ctx: Context) -> None:
        await ctx.answer(Reply("Nothing was changed."))
