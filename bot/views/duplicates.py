"""Asking an admin whether two films are one, and merging or splitting them."""

from collections.abc import Sequence

from bot.core.film import Film
from bot.views import text
from bot.views.actions import FilmAction
from bot.views.controls import PRIMARY, Button, button
from bot.views.film_card import short_facts
from bot.views.reply import Card, Reply, Row

MOST_NAMED = 5
MOST_SPLITS = 5


def question(
    own: Film, other: Film, overlaps: Sequence[tuple[str, float, float]], close: int = 0, form_id: int = 0
) -> Reply:
    """Ask about one pair.

    `close` is how many of the server's open questions have the same title and year. `form_id` is that of an admin's
    correction which waits for the answer.
    """
    set_aside = [
        f"{text.name(name)} rated both: {text.stars(kept)} stays, and {text.stars(dropped)} is set aside."
        for name, kept, dropped in overlaps
    ]
    parts = [
        text.lines([f"{text.title(own)}, added here", text.small(_facts(own))]),
        text.lines([text.title(other), text.small(_facts(other))]),
        text.first_lines(set_aside, MOST_NAMED),
    ]
    footer = (
        "Merging moves the first one's ratings, reviews and nights to the second. "
        "Anyone who rated both keeps their newer stars, and a review. You can split them again."
    )
    refusal = (FilmAction.CORRECT_ANYWAY, form_id) if form_id else (FilmAction.KEEP_APART, own.id)
    rows: list[Row] = [
        [
            button("Merge them", FilmAction.MERGE, own.id, other.id, style=PRIMARY),
            button("Keep both", *refusal, other.id),
        ]
    ]
    if close > MOST_NAMED:
        rows.append([button(f"Merge all {close:,} exact matches…", FilmAction.MERGE_ALL, False)])
    return Reply(card=Card("Are these the same film?", parts, footer), rows=rows)


def confirm_merging_all(films: Sequence[Film]) -> Reply:
    ask = (
        f"Merge {text.count(len(films), 'film')} added here with the catalog's films of the same title and year? "
        "Anyone who rated both keeps their newer stars. Each can be split again on its `/movie` card."
    )
    named = text.first_lines([text.title(film) for film in films], 2 * MOST_NAMED)
    buttons = [button("Merge all", FilmAction.MERGE_ALL, True, style=PRIMARY), button("Back", FilmAction.DUPLICATES)]
    return Reply(f"{ask}\n\n{named}", rows=[buttons])


def merged(own: Film, other: Film, left: int) -> Reply:
    undo = button("Undo", FilmAction.SPLIT, other.id, own.id)
    return Reply(f"{text.title(own)} is now part of {text.title(other)}.", rows=[[undo, *check_button(left)]])


def merged_all(count: int, left: int) -> Reply:
    return Reply(f"Merged {text.count(count, 'film')}.", rows=[check_button(left)])


def kept_apart(left: int) -> Reply:
    return Reply("They stay two films, and I won't ask again.", rows=[check_button(left)])


def nothing_to_check() -> Reply:
    return Reply("No film added here looks like a duplicate now.")


def which_to_split(film: Film, olds: Sequence[Film]) -> Reply:
    if not olds:
        return Reply(f"Nothing added here is merged into {text.title(film)} now.")
    ask = f"Split a film that was added here from {text.title(film)}? It gets back its ratings, reviews and nights."
    rows = [[button(f"Split off {text.label(old, 60)}", FilmAction.SPLIT, film.id, old.id)] for old in olds]
    return Reply(ask, rows=rows[-MOST_SPLITS:])


def split(old: Film, film: Film) -> Reply:
    said = f"{text.title(old)} and {text.title(film)} are two films again, each with its own ratings."
    return Reply(said, rows=[[button("Merge again", FilmAction.MERGE, old.id, film.id)]])


def check_button(count: int) -> list[Button]:
    """Make the button that lists possible duplicates, if there are any."""
    return [button(f"Check {text.count(count, 'possible duplicate')}", FilmAction.DUPLICATES)] if count else []


def card_tools(film: Film, may_be: Sequence[int], has_merges: bool) -> list[Button]:
    """Make an admin's buttons for a film's card."""
    tools = [button("Duplicate?", FilmAction.ASK_IF_SAME, film.id, other_id) for other_id in may_be[:1]]
    if has_merges:
        tools.append(button("Split", FilmAction.SPLIT_MENU, film.id))
    return tools


def _facts(film: Film) -> str:
    director = f"by {text.names(film.directors)}" if film.directors else None
    return text.lines([short_facts(film), director], " · ")
