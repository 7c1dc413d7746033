"""Buttons, menus and forms. Each carries all that it needs in its id, so it works after any restart."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Self

import discord
from discord import ButtonStyle, ui

from bot.core.film import Film
from bot.core.stars import SCALE
from bot.picks.packed_numbers import whole_numbers
from bot.views.text import labels, shorten

Button = ui.Button[Any]

_USER = discord.SelectDefaultValueType.user
SECONDARY = ButtonStyle.secondary
PRIMARY = ButtonStyle.primary
SUCCESS = ButtonStyle.success
DANGER = ButtonStyle.danger

# Discord's limits. Lengths are in UTF-16 units.
MOST_OPTIONS = 25
LONGEST_ID = 100
LONGEST_LABEL = 80
LONGEST_OPTION = 100
LONGEST_PROMPT = 150

_LONGEST_LINE = 1000  # a box that takes more has several lines


class Action(StrEnum):
    """What a control does. Each feature lists its own in `bot/views/actions.py`."""


class FreeText(str):
    """A control's last argument, which may hold anything and is cut to fit its id."""


class FilmIds(tuple[int, ...]):
    """Several films as one argument of a control's id."""

    def __str__(self) -> str:
        return ",".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(whole_numbers(text, ","))


def control_id(action: str, *arguments: object) -> str:
    """Pack an action and its arguments. Raises ValueError if they don't fit, unless cutting `FreeText` is enough."""
    parts = [str(action), *map(_packed, arguments)]
    units = ":".join(parts).encode("utf-16-le")
    spare = len(parts[-1].encode("utf-16-le")) if arguments and isinstance(arguments[-1], FreeText) else 0
    if len(units) - spare > 2 * LONGEST_ID:
        raise ValueError(f"This control's id is too long for Discord: {parts}")
    return units[: 2 * LONGEST_ID].decode("utf-16-le", "ignore")


def _packed(argument: object) -> str:
    if isinstance(argument, bool):
        return "1" if argument else "0"
    return str(argument)


class PendingAction(NamedTuple):
    """An action that waits for the member to choose a film. The film's id will go before `arguments`."""

    action: str
    arguments: tuple[object, ...] = ()

    def control_id(self, film_id: int) -> str:
        return control_id(self.action, film_id, *self.arguments)

    def __str__(self) -> str:
        """Pack it as one argument of another control's id."""
        return "|".join([self.action, *map(_packed, self.arguments)])

    @classmethod
    def parse(cls, text: str) -> Self:
        action, *arguments = text.split("|")
        return cls(action, tuple(arguments))


class Field(NamedTuple):
    """One box of a form."""

    key: str
    label: str
    value: str = ""
    hint: str | None = None
    required: bool = False
    limit: int = 100


def button(
    label: str, action: str, *arguments: object, style: ButtonStyle = SECONDARY, disabled: bool = False
) -> Button:
    custom_id = control_id(action, *arguments)
    return ui.Button(label=shorten(label, LONGEST_LABEL), custom_id=custom_id, style=style, disabled=disabled)


def link(label: str, url: str) -> Button:
    return ui.Button(label=label, url=url)


def option(label: str, value: object, description: str | None = None, chosen: bool = False) -> discord.SelectOption:
    return discord.SelectOption(
        label=shorten(label, LONGEST_OPTION),
        value=str(value),
        description=shorten(description, LONGEST_OPTION) if description else None,
        default=chosen,
    )


def film_options(films: Sequence[Film], with_genres: bool = False) -> list[discord.SelectOption]:
    options = []
    for label, film in zip(labels(films, LONGEST_OPTION), films, strict=True):
        genres = ", ".join(film.genres) if with_genres else None
        options.append(option(label, film.id, genres))
    return options


def menu(
    prompt: str, options: Sequence[discord.SelectOption], action: Action, *arguments: object, many: bool = False
) -> ui.Select[Any]:
    """Make a menu of the first 25 options, of which one is chosen, or with `many` any number."""
    options = list(options[:MOST_OPTIONS])
    return ui.Select(
        placeholder=shorten(prompt, LONGEST_PROMPT),
        options=options,
        custom_id=control_id(action, *arguments),
        required=not many,  # Discord refuses a required menu that allows no choice
        min_values=0 if many else 1,
        max_values=len(options) if many else 1,
    )


def member_menu(
    prompt: str, user_ids: Sequence[int], action: Action, *arguments: object, most: int = MOST_OPTIONS
) -> ui.UserSelect[Any]:
    """Make a menu of the server's members, with these already chosen."""
    return ui.UserSelect(
        placeholder=shorten(prompt, LONGEST_PROMPT),
        custom_id=control_id(action, *arguments),
        max_values=most,
        default_values=[discord.SelectDefaultValue(id=user_id, type=_USER) for user_id in user_ids[:most]],
    )


def channel_menu(prompt: str, action: Action) -> ui.ChannelSelect[Any]:
    """Make a menu of the server's text channels."""
    kinds = [discord.ChannelType.text, discord.ChannelType.news]
    return ui.ChannelSelect(placeholder=prompt, custom_id=control_id(action), channel_types=kinds)


def role_menu(prompt: str, action: Action) -> ui.RoleSelect[Any]:
    return ui.RoleSelect(placeholder=prompt, custom_id=control_id(action))


def star_rows(action: Action, *arguments: object) -> list[list[Button]]:
    """Make two rows of stars in order, with the whole ones standing out. The stars are the last argument."""
    buttons = [
        button(f"{stars:g}★", action, *arguments, stars, style=PRIMARY if stars.is_integer() else SECONDARY)
        for stars in SCALE
    ]
    return [buttons[:4], buttons[4:]]


def whole_stars(action: Action, *arguments: object) -> list[Button]:
    """Make one row of whole stars, for answering quickly."""
    return [button(f"{stars:g}★", action, *arguments, stars, style=PRIMARY) for stars in SCALE[::2]]


def page_buttons(page: int, pages: int, action: Action, *arguments: object) -> list[Button]:
    """Make Previous and Next, if there are several pages. The page is the last argument."""
    if pages <= 1:
        return []
    return [
        button("Previous", action, *arguments, page - 1, disabled=page == 0),
        button("Next", action, *arguments, page + 1, disabled=page == pages - 1),
    ]


def checkboxes(group: str, options: list[discord.CheckboxGroupOption]) -> ui.CheckboxGroup[Any]:
    """Make a form's group of checkboxes, of which any number may be ticked."""
    return ui.CheckboxGroup(custom_id=group, options=options, required=False, min_values=0, max_values=len(options))


def empty_form(title: str, action: Action, *arguments: object) -> ui.Modal:
    modal = ui.Modal(title=title, custom_id=control_id(action, *arguments))
    modal.stop()  # as with views, the answer reaches the router by its id
    return modal


def form(title: str, fields: Iterable[Field], action: Action, *arguments: object) -> ui.Modal:
    modal = empty_form(title, action, *arguments)
    for field in fields:
        box: ui.TextInput[Any] = ui.TextInput(
            custom_id=field.key,
            default=field.value[: field.limit] or None,
            placeholder=field.hint,
            required=field.required,
            style=discord.TextStyle.long if field.limit > _LONGEST_LINE else discord.TextStyle.short,
            max_length=field.limit,
        )
        modal.add_item(ui.Label(text=field.label, component=box))
    return modal
