"""The actions that buttons, menus and forms ask for, in one class a feature.

They stand apart from the views so that any view can offer another's button. The values are in the ids of posted
controls, so a changed value makes those controls out of date.
"""

from bot.views.controls import Action


class ConfirmAction(Action):
    """Declining to confirm a deletion."""

    DECLINE = "decline"


class FilmAction(Action):
    """Looking at a film, and adding or correcting one."""

    CARD = "movie"
    OPEN = "film_open"
    NAMESAKES = "namesakes"
    SIMILAR = "similar"
    SIMILAR_IN_PRIVATE = "similar_private"
    PREDICT = "predict"
    ADD_FORM = "add_film"
    ADD = "save_film"
    ADD_ANYWAY = "add_anyway"
    ADD_FROM_WIKIDATA = "found_film"
    REOPEN_FORM = "reopen_film_form"
    CORRECT_FORM = "edit_film"
    CORRECT = "save_edit"
    CORRECT_ANYWAY = "edit_anyway"
    APPROVE = "approve_film"
    REMOVE = "remove_film"
    DUPLICATES = "duplicates"
    ASK_IF_SAME = "same_film"
    MERGE = "merge_films"
    MERGE_ALL = "merge_all_films"
    KEEP_APART = "keep_apart"
    SPLIT_MENU = "split_menu"
    SPLIT = "split_films"


class CardAction(Action):
    """What a member does to a film from its card. The first argument of each is the film's id."""

    SHOW = "card_show"
    HALVES = "card_halves"
    RATE = "card_rate"
    RESEAL = "card_reseal"
    UNRATE = "card_unrate"
    UNDO_RATING = "card_undo"
    REVIEW_FORM = "card_review_form"
    REVIEW = "card_review"
    RESTORE_REVIEW = "card_restore_review"
    MARK = "card_mark"
    UNMARK = "card_unmark"
    UNDO_MARK = "card_undo_mark"
    SUGGEST = "card_suggest"
    WITHDRAW = "card_withdraw"
    BACK_AGAIN = "card_back_again"
    SIMILAR = "card_similar"
    ALL_RATINGS = "card_ratings"
    RATINGS_PAGE = "card_ratings_page"
    ADMIN_TOOLS = "card_admin"
    CONTENT = "card_content"


class RatingAction(Action):
    """Giving and removing ratings."""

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


class ListAction(Action):
    """A member's lists: their ratings, their marks and their watchlist."""

    RATINGS_PAGE = "ratings_page"
    RATE_SEEN = "seen_rate"
    UNRATE_SEEN = "seen_unrate"
    MARK_AGAIN = "list_mark_again"
    WATCHLIST_PAGE = "watchlist_page"
    WANT = "want"
    UNWANT = "unwant"
    UNWANT_CHOSEN = "unwant_chosen"
    SHARED_WANTS = "shared_wants"


class QuizAction(Action):
    """The quiz's controls."""

    START = "quiz"
    OPENING = "quiz_opening"
    KINDS = "quiz_kinds"
    KIND_FORM = "quiz_kind_form"
    TYPED_KIND = "quiz_typed_kind"
    DROP_KIND = "quiz_drop_kind"
    FAVOURITES_FORM = "quiz_favourites_form"
    FAVOURITES = "quiz_favourites"
    CHOOSE_FAVOURITES = "quiz_choose_favourites"
    DROP_FAVOURITE = "quiz_drop_favourite"
    ASK = "quiz_ask"
    ANSWER = "quiz_answer"
    BACK = "quiz_back"


class PickAction(Action):
    """Choosing the film for `like`, and paging through `who:each`."""

    LIKE = "picks_like"
    EACH_PAGE = "each_page"
    EACH_DROP_PART = "each_drop"


class OwnListAction(Action):
    """A member's own list of picks."""

    NEW = "my_picks"
    DROP_PART = "picks_drop"
    # The first argument of each of these is a page's cursor.
    PAGE = "picks_page"
    SHARE = "share_picks"
    SEEN_FORM = "picks_seen_form"
    SEEN = "picks_seen"
    UNDO_SEEN = "picks_seen_undo"
    ASK_TICKED = "ticked_ask"
    RATE_TICKED = "ticked_rate"
    UNRATE_TICKED = "ticked_unrate"


class GroupAction(Action):
    """A group's pick."""

    CHOOSE = "choose_group"
    ANOTHER = "another_pick"
    SWITCH = "switch_pick"
    DROP_PART = "group_drop"
    WATCH = "watch_pick"
    SEEN_FORM = "group_seen_form"
    SEEN = "group_seen"
    UNDO_SEEN = "group_seen_undo"


class QueueAction(Action):
    """Suggesting films, and the queue."""

    SUGGEST = "suggest"
    BACK = "back_suggestion"
    WITHDRAW = "unsuggest"
    WITHDRAW_MINE = "unsuggest_mine"
    BACK_AGAIN = "suggest_again"
    REMOVE = "unqueue"
    NOT_THIS = "wrong_suggestion"
    PAGE = "queue_page"


class NightAction(Action):
    """A night's controls."""

    HISTORY_PAGE = "history_page"
    ZONE_CHOSEN = "zone_chosen"
    ZONE_FORM = "zone_form"
    NAME_FILM = "name_film"
    ADD_FILM = "add_to_ballot"
    TURN_FILM = "turn_film"
    # The first argument of each of these is the night's id.
    GOING = "night_going"
    MAYBE = "night_maybe"
    SEEN_FORM = "night_seen_form"
    SEEN = "night_seen"
    UNDO_SEEN = "night_seen_undo"
    SHOW = "night_show"
    TOOLS = "night_tools"
    OPEN_VOTE = "night_open"
    JUST_PICK = "night_pick"
    VOTE_FORM = "night_picker"
    VOTE = "night_vote"
    UNDO_VOTE_SEEN = "night_vote_seen_undo"
    UNDO_RATE = "night_rate_undo"
    DEAL = "night_deal"
    CLOSE_VOTE = "night_close"
    NAME_FORM = "night_name_form"
    NAME_TYPED = "night_name_typed"
    LIMITS_FORM = "night_limits_form"
    LIMITS = "night_limits"
    DROP_THEME_PART = "night_theme_drop"
    REQUIRE_PLAYABLE = "night_playable"
    APPLY_TO_SERIES = "night_standing"
    ADD_FORM = "night_add_form"
    ADD_TYPED = "night_add_typed"
    REMOVE_FILM = "night_remove_film"
    SHORTLIST = "night_shortlist"
    PASS = "night_pass"
    TURN_CHOSEN = "night_turn_chosen"
    TURN_FORM = "night_turn_form"
    TURN_TYPED = "night_turn_typed"
    MOVE_TO = "night_move_to"
    ASK_CANCEL = "night_ask_cancel"
    MOVE_FORM = "night_move_form"
    MOVE = "night_move"
    CANCEL = "night_cancel"
    BILL_FORM = "night_bill_form"
    BILL = "night_bill"
    ANOTHER_FILM = "night_another"
    START_FILM = "night_start"
    CANNOT_GET = "night_cannot_get"
    END_FILM = "night_end"
    RATE = "night_rate"
    REVEAL = "night_reveal"


class PollAction(Action):
    """A date poll's controls. The first argument of each is the poll's id."""

    ANSWER_FORM = "poll_form"
    ANSWER = "poll_answer"
    TOOLS = "poll_tools"
    CLOSE = "poll_close"
    CHOOSE = "poll_choose"
    OFFER_FORM = "poll_offer_form"
    OFFER = "poll_offer"
    CANCEL = "poll_cancel"
    SHOW = "poll_show"


class DiaryAction(Action):
    """Logging and correcting past nights."""

    LOG = "diary_log"
    OPEN = "diary_open"
    PANEL = "diary_panel"
    FILM_FORM = "diary_film_form"
    FILM_TYPED = "diary_film_typed"
    FILM = "diary_film"
    DATE_FORM = "diary_date_form"
    DATE = "diary_date"
    CHOOSER = "diary_chooser"
    ADD_COMPANY = "diary_add_company"
    DROP_COMPANY = "diary_drop_company"
    DROP_CONFIRMED = "diary_drop_confirmed"
    DELETE = "diary_delete"


class ImportAction(Action):
    """An import's questions, undoing it, and matching a table's names."""

    PASTE_FORM = "import_form"
    PASTE = "import_paste"
    LINK_FORM = "import_link_form"
    LINK = "import_link"
    SCALE = "import_scale"
    MEANING = "import_meaning"
    WHICH = "import_which"
    ANSWER = "import_answer"
    CHOOSE_ROLE = "import_role"
    CHOOSE_PLACE = "import_place"
    BACK = "import_back"
    SHOW = "import_show"
    LIST_ROWS = "import_rows"
    CORRECT = "import_correct"
    CHOOSE_COLUMN = "import_column"
    ASK_DATES = "import_dates"
    CONFIRM = "import_confirm"
    CONFIRM_LIST = "import_confirm_list"
    CHECK_FEED = "import_check_feed"
    EMPTY_LIBRARY = "import_empty_library"
    CANCEL = "import_cancel"
    UNDO = "import_undo"
    UNDO_CHOSEN = "import_undo_chosen"
    NAMES_PAGE = "claim_page"
    CHOOSE_NAME = "claim_name"
    CLAIM_NAME = "claim_member"
    JOIN_NAMES = "claim_join"
    DELETE_NAME = "claim_delete"
    RELEASE = "claim_undo"
    RELEASE_CHOSEN = "claim_undo_chosen"


class PrivacyAction(Action):
    """Hiding and forgetting."""

    SET_HIDDEN = "set_hidden"
    FORGET = "forget"
    KEEP = "keep"


class PreferenceAction(Action):
    """A member's own preferences."""

    CONTENT = "prefer_content"
    GENRES = "prefer_genres"
    SHOW = "prefer_show"
    COUNTRIES = "prefer_countries"
    COUNTRY = "prefer_country"
    SERVICES = "prefer_services"
    NO_STREAMING = "prefer_no_streaming"
    UNLINK = "prefer_unlink"


class HelpAction(Action):
    """The pages of help."""

    ESSENTIALS = "help"
    TOPIC = "help_topic"


class SettingsAction(Action):
    """The settings panel."""

    CHANNEL = "settings_channel"
    PING_ROLE = "settings_ping_role"
    HOST_ROLE = "settings_host_role"
    TURNS = "settings_turns"
    AUDIENCE = "settings_audience"
    FORM = "settings_form"
    SAVE_FORM = "settings_save"
    RESET = "settings_reset"
    BLOCKS = "settings_blocks"
    BLOCK = "settings_block"
    UNBLOCK = "settings_unblock"


class StatsAction(Action):
    """A server's figures."""

    MORE = "more_stats"
