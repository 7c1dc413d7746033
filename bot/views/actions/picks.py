"""The controls under `/recommend`."""

from bot.views.controls import Action


class PickAction(Action):
    LIKE = "picks_like"
    EACH_PAGE = "each_page"


class OwnListAction(Action):
    NEW = "my_picks"
    # The first argument of each of these is a page's cursor.
    PAGE = "picks_page"
    SHARE = "share_picks"
    MARK = "mark_pick"
    UNMARK = "unmark_pick"
    ASK_STARS = "pick_stars"
    RATE = "pick_rated"
    UNRATE = "pick_unrated"
    SEEN_FORM = "picks_seen_form"
    SEEN = "picks_seen"
    UNDO_SEEN = "picks_seen_undo"
    ASK_TICKED = "ticked_ask"
    RATE_TICKED = "ticked_rate"
    UNRATE_TICKED = "ticked_unrate"


class GroupAction(Action):
    CHOOSE = "choose_group"
    ANOTHER = "another_pick"
    SWITCH = "switch_pick"
    WATCH = "watch_pick"
    SEEN_FORM = "group_seen_form"
    SEEN = "group_seen"
    UNDO_SEEN = "group_seen_undo"
