"""A reply as plain data, and its translation into discord.py's objects within Discord's limits."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import discord
from discord import ui

from bot.files import archives
from bot.views.actions import ConfirmAction
from bot.views.controls import DANGER, Action, Button, button
from bot.views.text import length, shorten

Row = Sequence[ui.Item[Any]]

COLOUR = discord.Colour(0xE8A33D)

# Discord's limits, or a little under them.
_LONGEST_CONTENT = 2000
_LONGEST_HEADING = 256
_LONGEST_BODY = 4000
_LONGEST_FIELD = 1024
_LONGEST_CARD = 5900  # all its parts together

_LONGEST_FOOTER = 300
_LEAST_FIELD_ROOM = 21  # with less, a field is left out rather than cut
_ZIP_FROM_BYTES = 8 * 1024 * 1024


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes
    description: str | None = None

    @classmethod
    def fitted(cls, name: str, data: bytes) -> Self:
        """Make an attachment, zipped if it would come near Discord's 10 MiB."""
        if len(data) < _ZIP_FROM_BYTES:
            return cls(name, data)
        return cls(f"{name}.zip", archives.zipped({name: data}))

    def as_file(self) -> discord.File:
        return discord.File(io.BytesIO(self.data), self.name, description=self.description)


@dataclass(frozen=True)
class Pings:
    """The only users and roles that a message may notify."""

    user_ids: Sequence[int] = ()
    role_ids: Sequence[int] = ()

    def as_allowed_mentions(self) -> discord.AllowedMentions:
        users = [discord.Object(user_id) for user_id in self.user_ids]
        roles = [discord.Object(role_id) for role_id in self.role_ids]
        return discord.AllowedMentions(everyone=False, users=users, roles=roles)


@dataclass(frozen=True)
class Reply:
    text: str | None = None
    embed: discord.Embed | None = None
    rows: Sequence[Row] = field(default_factory=list)
    files: Sequence[Attachment] = ()
    pings: Pings | None = None

    def for_sending(self) -> dict[str, Any]:
        """Give the arguments for a new message: only the parts that it has."""
        parts = self.for_editing()
        parts["files"] = parts.pop("attachments")
        if self.pings:
            parts["allowed_mentions"] = self.pings.as_allowed_mentions()
        return {name: value for name, value in parts.items() if value}

    def for_editing(self) -> dict[str, Any]:
        """Give the arguments for an edit: every part, so that nothing of the old message is left over."""
        return {
            "content": None if self.text is None else shorten(self.text, _LONGEST_CONTENT),
            "embeds": [self.embed] if self.embed else [],
            "allowed_mentions": discord.AllowedMentions.none(),
            "view": _view(self.rows),
            "attachments": [attachment.as_file() for attachment in self.files],
        }


def card(title: str, body: str = "", footer: str = "", fields: Sequence[tuple[str, str]] = ()) -> discord.Embed:
    """Make an embed that fits, leaving out empty fields. A footer shows markdown as typed, so don't escape it."""
    embed = discord.Embed(title=shorten(title, _LONGEST_HEADING), colour=COLOUR)
    if body:
        embed.description = shorten(body, _LONGEST_BODY)
    if footer:
        embed.set_footer(text=shorten(footer, _LONGEST_FOOTER))
    for name, value in fields:
        parts = [embed.title, embed.description, embed.footer.text, *(f"{f.name}{f.value}" for f in embed.fields), name]
        room = min(_LONGEST_CARD - sum(length(part or "") for part in parts), _LONGEST_FIELD)
        if value and room >= _LEAST_FIELD_ROOM:
            embed.add_field(name=shorten(name, _LONGEST_HEADING), value=shorten(value, room), inline=False)
    return embed


def confirm(question: str, label: str, action: Action, *arguments: object) -> Reply:
    """Ask before something is deleted or overwritten. The `label` button goes ahead by `action`."""
    return Reply(question, rows=[[button(label, action, *arguments, style=DANGER), decline_button()]])


def decline_button() -> Button:
    return button("Leave it", ConfirmAction.DECLINE)


def _view(rows: Sequence[Row]) -> ui.View | None:
    filled_rows = [row for row in rows if row]
    if not filled_rows:
        return None
    view = ui.View(timeout=None)
    for number, row in enumerate(filled_rows):
        for item in row:
            item.row = number
            view.add_item(item)
    view.stop()  # discord.py keeps no record of a stopped view; presses reach the router by their id
    return view
