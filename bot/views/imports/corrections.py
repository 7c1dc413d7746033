"""How each column of a file was read, with the means to change that."""

from bot.imports.draft import ASK_AGAIN, Topic
from bot.imports.preview import Interpretation, Preview
from bot.imports.roles import ColumnRole
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import MOST_OPTIONS, SECONDARY, Button, button, menu, option, page_buttons
from bot.views.imports.questions import answer_button, destination_buttons, own_column_menu, unrated_meaning_buttons
from bot.views.paging import Page
from bot.views.reply import Reply, Row, card

_ROLES = {
    ColumnRole.FILM: "the film",
    ColumnRole.SCORE: "the score",
    ColumnRole.MEMBER: "that person's scores",
    ColumnRole.RATER: "who gave the score",
    ColumnRole.PICKER: "who picked the film",
    ColumnRole.DATE: "when it was watched",
    ColumnRole.YEAR: "when the film came out",
    ColumnRole.REVIEW: "a review",
    ColumnRole.STATUS: "seen or wanted",
    ColumnRole.TYPE: "film or series",
    ColumnRole.IMDB_ID: "IMDb's id",
    ColumnRole.TMDB_ID: "TMDB's id",
    ColumnRole.OTHER_TITLE: "another title",
    ColumnRole.DIRECTOR: "the director",
    ColumnRole.GENRES: "the genres",
    ColumnRole.RUNTIME: "the runtime",
    ColumnRole.SUMMARY: "an average or a total, passed over",
    ColumnRole.OTHER: "passed over",
}


def overview(
    draft_id: int, understood: Interpretation, found: Preview | None, page_number: int, is_admin: bool
) -> Reply:
    if not understood.columns:  # our own export or a feed, which has only one reading
        films = _films_menu(draft_id, found) if found else []
        back = button("Back", ImportAction.SHOW, draft_id)
        origin = "This is Letterboxd's own feed" if understood.feed_of else "This file is from `/export`"
        return Reply(f"{origin}, so I read it exactly as it was written.", rows=[films, [back]])
    page = Page(list(enumerate(understood.columns)), page_number, MOST_OPTIONS)
    direction = "along the top" if understood.is_transposed else "down the side"
    lines = [f"**{text.name(column.name)}**: {_ROLES[column.role]}" for _, column in page.items]
    options = [option(column.name, position, f"Such as {column.example}") for position, column in page.items]
    rows: list[Row] = [
        [menu(f"Correct a {_kind(understood)}", options, ImportAction.CHOOSE_COLUMN, draft_id)] if options else [],
        _films_menu(draft_id, found) if found else [],
        own_column_menu(draft_id, understood),
        _scales_and_direction(draft_id, understood),
        destination_buttons(draft_id, understood, is_admin),
        [
            *(unrated_meaning_buttons(draft_id) if understood.has_unrated else []),
            *page_buttons(page.number, page.count, ImportAction.CORRECT, draft_id),
            button("Back", ImportAction.SHOW, draft_id),
        ],
    ]
    return Reply(card=card("How I read it", text.lines([f"The films run {direction}.", *lines])), rows=rows)


def which_role(draft_id: int, understood: Interpretation, position: int) -> Reply:
    column = understood.columns[position]
    options = [option(words[0].upper() + words[1:], role.value) for role, words in _ROLES.items()]
    rows: list[Row] = [
        [menu("It holds…", options, ImportAction.CHOOSE_ROLE, draft_id, position)],
        [button("Back", ImportAction.CORRECT, draft_id, position // MOST_OPTIONS)],
    ]
    return Reply(f"What is in **{text.name(column.name)}**, such as {text.plain(column.example)}?", rows=rows)


def _kind(understood: Interpretation) -> str:
    return "row" if understood.is_transposed else "column"


def _films_menu(draft_id: int, found: Preview) -> Row:
    options = [
        option(label, position, f"Now: {film.label if film else 'skipped'}")
        for position, label, film in found.matched_titles
    ]
    return (
        [menu("Correct a film", options, ImportAction.CHOOSE_PLACE, draft_id, Topic.FILM, ASK_AGAIN)] if options else []
    )


def _scales_and_direction(draft_id: int, understood: Interpretation) -> list[Button]:
    scales = (5, 10, 100) if understood.scales else ()
    buttons = [answer_button(f"Out of {top}", draft_id, Topic.SCALE, top, style=SECONDARY) for top in scales]
    other_direction = "Films run down the side" if understood.is_transposed else "Films run along the top"
    return [
        *buttons,
        answer_button(other_direction, draft_id, Topic.FILMS_ACROSS, not understood.is_transposed, style=SECONDARY),
    ]
