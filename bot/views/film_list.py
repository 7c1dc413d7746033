"""What every list of films shares: a film's entry, and the menu that opens a film's card."""

from collections.abc import Iterable, Sequence

import discord

from bot.core.film import Film
from bot.views import film_links, text
from bot.views.actions import FilmAction
from bot.views.controls import LONGEST_OPTION, Action, menu, option
from bot.views.layout import controls_of
from bot.views.reply import FilmBlock, Row

_PROMPT = "Open a film…"


def entry(film: Film, figures: Iterable[str | None], line: str | None) -> FilmBlock:
    """Give a film's title, a line of `figures` such as its estimate and length, and one short line about it."""
    details = text.lines([text.lines(figures, " · "), line])
    return FilmBlock(film, text.lines([film_links.linked_title(film), text.small(details)]))


def length(film: Film, is_brief: bool = False) -> str | None:
    return text.runtime(film.runtime_minutes, is_brief) if film.runtime_minutes else None


def open_menu(films: Sequence[Film], action: Action = FilmAction.OPEN, *arguments: object) -> Row:
    """Make the menu that shows each film's premise, and opens its card for whoever chooses one."""
    return [menu(_PROMPT, options_with_premises(films), action, *arguments)] if films else []


def options_with_premises(films: Sequence[Film]) -> list[discord.SelectOption]:
    labels = text.labels(films, LONGEST_OPTION)
    return [option(label, film.id, premise(film)) for label, film in zip(labels, films, strict=True)]


def premise(film: Film) -> str:
    """Give the premise, unescaped, or failing that what kind of film it is."""
    return film.premise or text.lines([", ".join(film.genres), ", ".join(film.directors[:2])], " · ")


def listed_in(message: discord.Message | None) -> list[int]:
    """Read back which films a posted list shows, in order, from its `open_menu`."""
    menus = [control for control in controls_of(message) if isinstance(control, discord.SelectMenu)]
    return [int(choice.value) for found in menus if found.placeholder == _PROMPT for choice in found.options]
