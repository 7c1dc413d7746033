"""Giving and removing ratings."""

from bot.views.controls import Action


class RatingAction(Action):
    RATE = "rate"
    ASK_STARS = "ask_stars"
    UNDO = "undo_rating"
    NOT_THIS = "not_this_rating"
    UNRATE = "unrate"
    RATE_REVIEWED = "rate_reviewed"
    REVIEW_FORM = "review_form"
    REVIEW = "review"
    REVIEWS_MENU = "reviews_menu"
    RESTORE_REVIEW = "restore_review"
    ASK_REMOVE_REVIEW = "ask_remove_review"
    REMOVE_REVIEW = "remove_review"
