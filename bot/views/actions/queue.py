"""Suggesting films, and the queue."""

from bot.views.controls import Action


class QueueAction(Action):
    SUGGEST = "suggest"
    WITHDRAW = "unsuggest"
    WITHDRAW_MINE = "unsuggest_mine"
    BACK_AGAIN = "suggest_again"
    REMOVE = "unqueue"
    NOT_THIS = "not_this_suggestion"
    PAGE = "queue_page"
