"""The way out of a question before something is deleted."""

from bot.views.controls import Action


class ConfirmAction(Action):
    DECLINE = "decline"
