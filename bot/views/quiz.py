"""The quiz's screens."""

from collections.abc import Sequence
from typing import NamedTuple

from discord import ui

from bot.core.film import Film
from bot.core.rating import Rating
from bot.filters.film_filter import FilmFilter
from bot.picks.query import Query
from bot.picks.quiz import KINDS, MOST_TYPED_KINDS, RATINGS_WANTED, QuizProgress
from bot.services.ratings.quiz import Favourites
from bot.views import filters, text
from bot.views.actions import OwnListAction, QuizAction
from bot.views.controls import PRIMARY, Field, button, film_options, form, menu, option, whole_stars
from bot.views.ratings import rating_question, rating_to_arguments
from bot.views.reply import Notice, Reply, Row, card

FAVOURITE_BOXES = ("first", "second", "third", "fourth", "fifth")


class LastAnswer(NamedTuple):
    """The previous answer, kept so that Back can undo it."""

    film_id: int = 0
    stars: float = 0
    replaced: Rating | None = None


def opening(kinds: Sequence[FilmFilter], favourites: Favourites | None = None, news: str | None = None) -> Reply:
    """Ask for the kinds of film that they like, and offer to take their favourites."""
    options = [option(label, number, chosen=kind in kinds) for number, (kind, label) in enumerate(KINDS.items())]
    rows: list[Row] = [[menu("Kinds of film that I like…", options, QuizAction.KINDS, many=True)]]
    lines = ["Tick the kinds of film that you like, and add favourites if you care to. Then I'll ask about ten films."]
    typed_kinds = [kind for kind in kinds if kind not in KINDS]
    if typed_kinds:
        lines.append(f"You also like: {'; '.join(map(filters.shown, typed_kinds))}.")
        rows.append(
            [
                filters.drop_button(filters.wording(kind), QuizAction.DROP_KIND, kind.id)
                for kind in typed_kinds[:MOST_TYPED_KINDS]
            ]
        )
    if favourites and favourites.rated:
        lines.append(f"I gave 5★ from you to {text.listed([text.title(film) for film in favourites.rated])}.")
        wrong = [option(text.label(film), film.id) for film in favourites.rated]
        rows.append([menu("Not the one you meant? Remove it…", wrong, QuizAction.DROP_FAVOURITE)])
    if favourites and favourites.kept:
        lines.append(f"I kept your rating of {text.listed([text.title(film) for film in favourites.kept])}.")
    if favourites and favourites.unclear:
        typed = text.listed([f"“{text.plain(title, 40)}”" for title in favourites.unclear])
        next_step = "Tick what you meant below" if favourites.candidates else "Add the year"
        lines.append(f"I wasn't sure of {typed}. {next_step}, or use `/rate` later.")
    if favourites and favourites.candidates:
        meant = film_options(favourites.candidates)
        rows.append([menu("Which did you mean?", meant, QuizAction.CHOOSE_FAVOURITES, many=True)])
    buttons = [
        button("Start", QuizAction.ASK, style=PRIMARY),
        button("Type favourites", QuizAction.FAVOURITES_FORM),
        button("Another kind", QuizAction.KIND_FORM),
    ]
    return Reply(news, card=card("What do you like?", text.lines(lines, "\n\n")), rows=[*rows, buttons])


def kind_form() -> ui.Modal:
    box = Field("kind", "A kind of film that you like", hint="heists, A24, or british comedy", required=True)
    return form("Another kind", [box], QuizAction.TYPED_KIND)


def favourites_form() -> ui.Modal:
    fields = [Field(key, f"Favourite {number}", hint="A title") for number, key in enumerate(FAVOURITE_BOXES, 1)]
    return form("Films that you love", fields, QuizAction.FAVOURITES)


def question(film: Film, tally: QuizProgress, last: LastAnswer | None, news: str | None = None) -> Reply:
    back = last or LastAnswer()
    done = min(max(tally.rated, 0), RATINGS_WANTED)
    footer = f"{'●' * done}{'○' * (RATINGS_WANTED - done)} {done} of {RATINGS_WANTED} rated"
    others = [
        button("Haven't seen", QuizAction.ANSWER, *tally, film.id, 0),
        button(
            "Back",
            QuizAction.BACK,
            *tally,
            back.film_id,
            back.stars,
            *rating_to_arguments(back.replaced),
            disabled=not last,
        ),
        button("Stop", OwnListAction.NEW, Query().id),
    ]
    if last is None:
        others.append(button("My kinds", QuizAction.OPENING))
    content = rating_question(film, footer)
    return Reply(news, content, [whole_stars(QuizAction.ANSWER, *tally, film.id), others])


def finished(tally: QuizProgress) -> Notice:
    rated = text.count(max(tally.rated, 0), "film")
    return Notice(f"The quiz is done: you rated {rated}. Here is what I'd watch next.", ends_the_quiz=True)
