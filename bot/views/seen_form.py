"""The "Seen any?" form, and what is said once it is answered."""

from collections.abc import Mapping, Sequence

import discord
from discord import ui

from bot.core.errors import UserError
from bot.core.film import Film
from bot.services.ratings.seen_forms import Answered
from bot.views import controls, text
from bot.views.controls import LONGEST_OPTION, PRIMARY, SECONDARY, Action, Button, FilmIds, button

UNDONE = "Undone. I've forgotten those answers."
_FILMS_A_GROUP = 10  # Discord's limit


def open_button(action: Action, *arguments: object, leads: bool = False) -> Button:
    return button("Seen any?", action, *arguments, style=PRIMARY if leads else SECONDARY)


def form(films: Sequence[Film], action: Action, *arguments: object) -> ui.Modal:
    """Make the form, newest films first. Each group's id lists its films, so the answer says what was asked."""
    if not films:
        raise UserError("You've answered for every film that could come up here, so I have nothing to ask.")
    films = sorted(films, key=lambda film: (-(film.year or 0), film.title))
    labelled = list(zip(text.labels(films, LONGEST_OPTION), films, strict=True))
    modal = controls.empty_form("Seen any of these?", action, *arguments)
    for start in range(0, len(films), _FILMS_A_GROUP):
        part = labelled[start : start + _FILMS_A_GROUP]
        options = [discord.CheckboxGroupOption(label=label, value=str(film.id)) for label, film in part]
        boxes = controls.checkboxes(str(FilmIds(film.id for _, film in part)), options)
        if start == 0:
            hint = f"{text.count(len(films), 'film')} in all. A blank means not seen."
            heading = ui.Label(text="Tick those you've seen", description=hint, component=boxes)
        else:
            heading = ui.Label(text=f"{start + 1}–{start + len(part)} of {len(films)}", component=boxes)
        modal.add_item(heading)
    return modal


def read(ticks_by_group: Mapping[str, Sequence[str]]) -> dict[int, bool]:
    """Say of each film that a form asked about whether it was ticked."""
    try:
        return {
            film_id: str(film_id) in ticks
            for group_id, ticks in ticks_by_group.items()
            for film_id in FilmIds.parse(group_id)
        }
    except ValueError:
        raise UserError("I couldn't read that form. Press **Seen any?** again.") from None


def noted(answered: Answered) -> str:
    return f"Noted: you've seen {answered.ticks or 'none'} of {answered.ticks + answered.blanks}."
