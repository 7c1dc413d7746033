"""A member's lists: their ratings, their marks and their watchlist."""

from bot.views.controls import Action


class ListAction(Action):
    RATINGS_PAGE = "ratings_page"
    UNMARK = "list_unmark"
    MARK_AGAIN = "list_mark_again"
    WATCHLIST_PAGE = "watchlist_page"
    WANT = "want"
    UNWANT = "unwant"
    UNWANT_CHOSEN = "unwant_chosen"
    SHARED_WANTS = "shared_wants"
