"""Looking at a film, and adding or correcting one."""

from bot.views.controls import Action


class FilmAction(Action):
    CARD = "movie"
    PRIVATE_CARD = "peek"
    NAMESAKES = "namesakes"
    SIMILAR = "similar"
    PREDICT = "predict"
    ADD_FORM = "add_film"
    ADD = "save_film"
    ADD_ANYWAY = "add_anyway"
    ADD_FROM_WIKIDATA = "found_film"
    REOPEN_FORM = "reopen_film_form"
    CORRECT_FORM = "edit_film"
    CORRECT = "save_edit"
    CORRECT_ANYWAY = "edit_anyway"
    REMOVE = "remove_film"
    DUPLICATES = "duplicates"
    ASK_IF_SAME = "same_film"
    MERGE = "merge_films"
    MERGE_ALL = "merge_all_films"
    KEEP_APART = "keep_apart"
    SPLIT_MENU = "split_menu"
    SPLIT = "split_films"
