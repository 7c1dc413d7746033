"""Replies that ask which film is meant, and the forms that add or correct one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from discord import ui

from bot.catalog import film_urls, titles
from bot.catalog.typed_film import TypedFilm
from bot.core.film import MAX_TITLE, Film, imdb_tag
from bot.views import text
from bot.views.actions import FilmAction
from bot.views.controls import (
    DANGER,
    PRIMARY,
    Action,
    Button,
    Field,
    FreeText,
    PendingAction,
    button,
    form,
    menu,
    option,
)
from bot.views.film_card import short_facts
from bot.views.reply import Reply, Row

_LONGEST_PROBLEM = 500
MAX_CHOICES = 4


class Choice(NamedTuple):
    """One button of a "Which film?" question. `extra` is appended to its label."""

    film: Film
    then: PendingAction
    extra: str = ""


@dataclass(frozen=True)
class WikidataMatches:
    """Wikidata's search results for a title that the catalog lacks, by item number."""

    films: Mapping[int, Film] = field(default_factory=dict)
    busy: bool = False  # it couldn't be asked just now


def which_film(
    typed: str, choices: Sequence[Choice], named: bool, then: PendingAction, wikidata_matches: WikidataMatches
) -> Reply:
    """Offer Wikidata's films, a button for each candidate, and Add. `named` is whether the text is a film's name."""
    typed = titles.tidy(film_urls.as_words(typed))
    rows = choice_rows(choices[: MAX_CHOICES - 1] if wikidata_matches.films else choices[:MAX_CHOICES])
    if wikidata_matches.films:
        rows.insert(0, _wikidata_menu(wikidata_matches.films, then))
    rows.append([_add_button(typed, named, then)])
    if named:
        return Reply("Which one do you mean?", rows=rows)
    return Reply(f"I don't have “{text.plain(typed)}”. {_next_step(choices, wikidata_matches)}", rows=rows)


def not_this_one(action: Action, *arguments: object) -> Button:
    """Make the button for choosing another film of the same title, after the best known was assumed."""
    return button("Not this one?", action, *arguments)


def confirm_not_duplicate(film: Film, duplicates: Sequence[Film], then: PendingAction, form_id: int) -> Reply:
    rows = choice_rows([Choice(duplicate, then) for duplicate in duplicates[:MAX_CHOICES]])
    rows.append([button(f"No, add {text.label(film, 60)}", FilmAction.ADD_ANYWAY, form_id)])
    return Reply("Is it this one?" if len(duplicates) == 1 else "Is it one of these?", rows=rows)


def film_form(typed: TypedFilm, action: Action, *arguments: object) -> ui.Modal:
    fields = [
        Field("title", "Title", typed.title, required=True, limit=MAX_TITLE),
        Field("year", "Year", typed.year, "2024", limit=10),
        Field("genres", "Genres", typed.genres, "Comedy, Sci-Fi", limit=200),
        Field("runtime", "Runtime", typed.runtime, "1h 55m", limit=30),
    ]
    heading = "Add a film" if action == FilmAction.ADD else "Correct this film here"
    return form(heading, fields, action, *arguments)


def form_mistake(problem: str, form_id: int) -> Reply:
    return Reply(
        f"{text.plain(problem, _LONGEST_PROBLEM)} I've kept what you typed.",
        rows=[[button("Fix it", FilmAction.REOPEN_FORM, form_id)]],
    )


def confirm_removal(film: Film) -> Reply:
    question = f"Remove {text.title(film)} and everyone's ratings of it? To keep the ratings, use **Edit** instead."
    return Reply(question, rows=[[button("Remove it", FilmAction.REMOVE, film.id, True, style=DANGER)]])


def choice_rows(choices: Sequence[Choice]) -> list[Row]:
    """Give each choice a row, so that a phone shows whole titles."""
    labels = text.labels([choice.film for choice in choices], 70)
    return [
        [button(label + choice.extra, choice.then.action, choice.film.id, *choice.then.arguments, style=PRIMARY)]
        for label, choice in zip(labels, choices, strict=True)
    ]


def _wikidata_menu(films: Mapping[int, Film], then: PendingAction) -> Row:
    options = [
        option(text.label(film), number, text.lines([short_facts(film), film.imdb_tag], " · "))
        for number, film in films.items()
    ]
    return [menu("Add it from Wikidata…", options, FilmAction.ADD_FROM_WIKIDATA, then)]


def _add_button(typed: str, named: bool, then: PendingAction) -> Button:
    imdb_id = film_urls.imdb_id_in(typed)
    if named:
        label = "None of these: add a film"
    elif film_urls.parse(typed):
        label = "Add it"
    else:
        title, year = titles.split_year(typed)
        label = f"Add {text.label(Film(title=title, year=year), 50)}"
    return button(label, FilmAction.ADD_FORM, then, FreeText(imdb_tag(imdb_id) if imdb_id else typed))


def _next_step(choices: Sequence[Choice], wikidata_matches: WikidataMatches) -> str:
    if wikidata_matches.films:
        return "Wikidata has some matches: choose one to add it."
    if wikidata_matches.busy:
        return "My look-up of new films is busy: try again in a minute, or use a button."
    if choices:
        return "Did you mean one of these?"
    return "Check the spelling, or add it to this server."
