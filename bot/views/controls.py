"""Buttons, menus and forms. Each carries all that it needs in its id, so it works after any restart."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ui

from bot.stars import SCALE
from bot.views.text import shorten

Button = ui.Button[Any]
PRIMARY, GOOD, DANGER = ButtonStyle.primary, ButtonStyle.success, ButtonStyle.danger


class Action(StrEnum):
    """The names are in the ids of buttons already posted, so none may change."""

    RATE = auto()
    ASK_STARS = auto()
    UNDO_RATING = auto()
    UNRATE = auto()
    RATINGS_PAGE = auto()
    MOVIE = auto()
    SIMILAR = auto()
    PREDICT = auto()
    MY_PICKS = auto()
    SHARE_PICKS = auto()
    EACH_PAGE = auto()
    CHOOSE_GROUP = auto()
    ADD_FILM = auto()
    SAVE_FILM = auto()
    EDIT_FILM = auto()
    SAVE_EDIT = auto()
    REMOVE_FILM = auto()
    PICKS_LIKE = auto()
    RATE_PICK = auto()
    PICK_RATED = auto()
    MARK_PICK = auto()
    UNMARK_PICK = auto()
    ANOTHER_PICK = auto()
    QUIZ = auto()
    QUIZ_ANSWER = auto()
    QUIZ_BACK = auto()
    SUGGEST = auto()
    UNSUGGEST = auto()
    QUEUE_PAGE = auto()
    HISTORY_PAGE = auto()
    ZONE_CHOSEN = auto()
    ZONE_FORM = auto()
    NAME_FILM = auto()
    FOUND_FILM = auto()
    IMPORT_SCALE = auto()
    IMPORT_MEANING = auto()
    IMPORT_WHICH = auto()
    IMPORT_CONFIRM = auto()
    IMPORT_CANCEL = auto()
    CLAIM_PAGE = auto()
    CLAIM_NAME = auto()
    CLAIM_MEMBER = auto()
    CLAIM_DELETE = auto()
    SET_HIDDEN = auto()
    FORGET = auto()
    KEEP = auto()
    # The first argument of each of these is the night's id.
    NIGHT_GOING = auto()
    NIGHT_SHOW = auto()
    NIGHT_TOOLS = auto()
    NIGHT_OPEN = auto()
    NIGHT_PICK = auto()
    NIGHT_PICKER = auto()
    NIGHT_VOTE = auto()
    NIGHT_ABSTAIN = auto()
    NIGHT_VETO_MENU = auto()
    NIGHT_VETO = auto()
    NIGHT_CLOSE = auto()
    NIGHT_NAME_FORM = auto()
    NIGHT_NAME_TYPED = auto()
    NIGHT_LIMITS_FORM = auto()
    NIGHT_LIMITS = auto()
    NIGHT_MOVE_FORM = auto()
    NIGHT_MOVE = auto()
    NIGHT_CANCEL = auto()
    NIGHT_START = auto()
    NIGHT_CANNOT_GET = auto()
    NIGHT_END = auto()
    NIGHT_RATE = auto()
    NIGHT_REVEAL = auto()
    NIGHT_LATE = auto()


class Field(NamedTuple):
    key: str
    label: str
    value: str = ""
    hint: str | None = None
    required: bool = False
    limit: int = 100


def control_id(action: str, *arguments: object) -> str:
    """Only the last argument may be free text; it is cut to fit."""
    parts = [action, *(int(argument) if isinstance(argument, bool) else argument for argument in arguments)]
    return ":".join(map(str, parts)).encode("utf-16-le")[:200].decode("utf-16-le", "ignore")


class Next(NamedTuple):
    """What to do with a film once it is known: an action whose first argument is the film's id, and its others."""

    action: str
    arguments: tuple[object, ...] = ()

    def __str__(self) -> str:
        return control_id(self.action, *self.arguments).replace(":", "|")

    @classmethod
    def parse(cls, text: str) -> "Next":
        action, *arguments = text.split("|")
        return cls(action, tuple(arguments))


def button(
    label: str, action: str, *arguments: object, style: ButtonStyle = ButtonStyle.secondary, disabled: bool = False
) -> Button:
    return ui.Button(label=shorten(label, 80), custom_id=control_id(action, *arguments), style=style, disabled=disabled)


def link(label: str, url: str) -> Button:
    return ui.Button(label=label, url=url)


def option(label: str, value: object, description: str | None = None, chosen: bool = False) -> discord.SelectOption:
    described = shorten(description, 100) if description else None
    return discord.SelectOption(label=shorten(label, 100), value=str(value), description=described, default=chosen)


def menu(
    prompt: str, options: Sequence[discord.SelectOption], action: Action, *arguments: object, many: bool = False
) -> ui.Select[Any]:
    options = list(options[:25])
    return ui.Select(
        placeholder=shorten(prompt, 150),
        options=options,
        custom_id=control_id(action, *arguments),
        min_values=0 if many else 1,
        max_values=len(options) if many else 1,
    )


def member_menu(
    prompt: str, user_ids: Sequence[int], action: Action, *arguments: object, most: int = 25
) -> ui.UserSelect[Any]:
    chosen = [discord.Object(user_id) for user_id in user_ids[:most]]
    custom_id = control_id(action, *arguments)
    return ui.UserSelect(placeholder=shorten(prompt, 150), custom_id=custom_id, max_values=most, default_values=chosen)


def star_rows(action: Action, *arguments: object) -> list[list[Button]]:
    """Whole stars, then halves. The stars are the last argument."""
    return [
        [button(f"{stars:g}★", action, *arguments, stars, style=PRIMARY) for stars in SCALE[::2]],
        [button(f"{stars:g}★", action, *arguments, stars) for stars in SCALE[1::2]],
    ]


def page_buttons(page: int, pages: int, action: Action, *arguments: object) -> list[Button]:
    """The page is the last argument."""
    if pages <= 1:
        return []
    return [
        button("Previous", action, *arguments, page - 1, disabled=page == 0),
        button("Next", action, *arguments, page + 1, disabled=page == pages - 1),
    ]


def form(title: str, fields: Iterable[Field], action: Action, *arguments: object) -> ui.Modal:
    modal = ui.Modal(title=title, custom_id=control_id(action, *arguments))
    for key, label, value, hint, required, limit in fields:
        box: ui.TextInput[Any] = ui.TextInput(
            custom_id=key, default=value[:limit] or None, placeholder=hint, required=required, max_length=limit
        )
        modal.add_item(ui.Label(text=label, component=box))
    modal.stop()  # as with views, the answer reaches `bot.router` by its id
    return modal
