"""The question before a press that deletes or overwrites what people gave."""

from bot.views.actions import ConfirmAction
from bot.views.controls import DANGER, Action, Button, button
from bot.views.reply import Reply


def confirm(question: str, label: str, action: Action, *arguments: object) -> Reply:
    """Ask, with one button that goes ahead by `action` and one that doesn't."""
    return Reply(question, rows=[[button(label, action, *arguments, style=DANGER), decline_button()]])


def decline_button() -> Button:
    return button("Leave it", ConfirmAction.DECLINE)
