"""The quiz's controls."""

from bot.views.controls import Action


class QuizAction(Action):
    START = "quiz"
    OPENING = "quiz_opening"
    KINDS = "quiz_kinds"
    FAVOURITES_FORM = "quiz_favourites_form"
    FAVOURITES = "quiz_favourites"
    CHOOSE_FAVOURITES = "quiz_choose_favourites"
    DROP_FAVOURITE = "quiz_drop_favourite"
    ASK = "quiz_ask"
    ANSWER = "quiz_answer"
    BACK = "quiz_back"
