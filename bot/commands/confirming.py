"""Saying no to a question before something is deleted."""

from bot.interactions.call import Call
from bot.interactions.feature import Feature, on
from bot.views.actions import ConfirmAction
from bot.views.reply import Reply


class ConfirmCommands(Feature):
    @on(ConfirmAction.DECLINE)
    async def decline(self, call: Call) -> None:
        await call.answer(Reply("Nothing was changed."))
