"""How each column of a file was read, with the means to change that."""

from bot.imports.draft import ASK, Topic
from bot.imports.preview import Preview, Understanding
from bot.imports.roles import Role
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import MOST_OPTIONS, PLAIN, Button, button, menu, option, page_buttons
from bot.views.imports.questions import answer, meanings_of_unrated, which_is_you
from bot.views.paging import Page
from bot.views.reply import Reply, Row, card

_ROLES = {
    Role.FILM: "the film",
    Role.SCORE: "the score",
    Role.MEMBER: "that person's scores",
    Role.RATER: "who gave the score",
    Role.PICKER: "who picked the film",
    Role.DATE: "when it was watched",
    Role.YEAR: "when the film came out",
    Role.REVIEW: "a review",
    Role.STATUS: "seen or wanted",
    Role.TYPE: "film or series",
    Role.IMDB_ID: "IMDb's id",
    Role.TMDB_ID: "TMDB's id",
    Role.OTHER_TITLE: "another title",
    Role.DIRECTOR: "the director",
    Role.GENRES: "the genres",
    Role.RUNTIME: "the runtime",
    Role.SUMMARY: "an average or a total, passed over",
    Role.OTHER: "passed over",
}


def overview(draft_id: int, understood: Understanding, found: Preview | None, page_number: int) -> Reply:
    if not understood.columns:  # our own export, which has only one reading
        films = _films_menu(draft_id, found) if found else []
        back = button("Back", ImportAction.SHOW, draft_id)
        return Reply("This file is from `/export`, so I read it exactly as it was written.", rows=[films, [back]])
    page = Page(list(enumerate(understood.columns)), page_number, MOST_OPTIONS)
    direction = "along the top" if understood.is_turned else "down the side"
    lines = [f"**{text.name(column.name)}**: {_ROLES[column.role]}" for _, column in page.items]
    options = [option(column.name, place, f"Such as {column.example}") for place, column in page.items]
    rows: list[Row] = [
        [menu(f"Correct a {_kind(understood)}", options, ImportAction.CHOOSE_COLUMN, draft_id)] if options else [],
        _films_menu(draft_id, found) if found else [],
        which_is_you(draft_id, understood),
        _scales_and_direction(draft_id, understood),
        [
            *(meanings_of_unrated(draft_id) if understood.has_unrated else []),
            *page_buttons(page.number, page.count, ImportAction.CORRECT, draft_id),
            button("Back", ImportAction.SHOW, draft_id),
        ],
    ]
    return Reply(embed=card("How I read it", text.lines([f"The films run {direction}.", *lines])), rows=rows)


def which_role(draft_id: int, understood: Understanding, place: int) -> Reply:
    column = understood.columns[place]
    options = [option(words[0].upper() + words[1:], role.value) for role, words in _ROLES.items()]
    rows: list[Row] = [
        [menu("It holds…", options, ImportAction.CHOOSE_ROLE, draft_id, place)],
        [button("Back", ImportAction.CORRECT, draft_id, place // MOST_OPTIONS)],
    ]
    return Reply(f"What is in **{text.name(column.name)}**, such as {text.plain(column.example)}?", rows=rows)


def _kind(understood: Understanding) -> str:
    return "row" if understood.is_turned else "column"


def _films_menu(draft_id: int, found: Preview) -> Row:
    options = [
        option(label, place, f"Now: {film.label if film else 'skipped'}") for place, label, film in found.pairings
    ]
    return [menu("Correct a film", options, ImportAction.CHOOSE_PLACE, draft_id, Topic.FILM, ASK)] if options else []


def _scales_and_direction(draft_id: int, understood: Understanding) -> list[Button]:
    scales = (5, 10, 100) if understood.scales else ()
    buttons = [answer(f"Out of {top}", draft_id, Topic.SCALE, top, style=PLAIN) for top in scales]
    other_way = "Films run down the side" if understood.is_turned else "Films run along the top"
    return [*buttons, answer(other_way, draft_id, Topic.ACROSS, not understood.is_turned, style=PLAIN)]
