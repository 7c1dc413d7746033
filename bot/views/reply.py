"""A reply as plain data, and its translation into discord.py's objects within Discord's limits."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import discord
from discord import ui

from bot.views.text import shorten

COLOUR = discord.Colour(0xE8A33D)
Row = Sequence[ui.Item[Any]]


@dataclass(frozen=True)
class Attachment:
    name: str
    data: bytes
    description: str | None = None

    @classmethod
    def fitted(cls, name: str, data: bytes) -> "Attachment":
        """Zipped if it would come near Discord's 10 MiB."""
        if len(data) < 8 << 20:
            return cls(name, data)
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, data)
        return cls(f"{name}.zip", packed.getvalue())


@dataclass(frozen=True)
class Reply:
    text: str | None = None
    embed: discord.Embed | None = None
    rows: Sequence[Row] = field(default_factory=list)
    files: Sequence[Attachment] = ()
    pings: tuple[Sequence[int], Sequence[int]] | None = None  # the only users and roles that it may notify

    def for_sending(self) -> dict[str, Any]:
        parts = self.for_editing()
        parts["files"] = parts.pop("attachments")
        if self.pings:
            users, roles = ([discord.Object(id_) for id_ in ids] for ids in self.pings)
            parts["allowed_mentions"] = discord.AllowedMentions(everyone=False, users=users, roles=roles)
        return {name: value for name, value in parts.items() if value}

    def for_editing(self) -> dict[str, Any]:
        """Every part, so that nothing of the old message is left over."""
        return {
            "content": self.text and shorten(self.text, 2000),
            "embeds": [self.embed] if self.embed else [],
            "allowed_mentions": discord.AllowedMentions.none(),
            "view": _view(self.rows),
            "attachments": [discord.File(io.BytesIO(f.data), f.name, description=f.description) for f in self.files],
        }


def card(title: str, body: str = "", footer: str = "", fields: Sequence[tuple[str, str]] = ()) -> discord.Embed:
    """The footer shows markdown as typed, so it is not to be escaped."""
    embed = discord.Embed(title=shorten(title, 256), description=shorten(body, 4000) or None, colour=COLOUR)
    if footer:
        embed.set_footer(text=shorten(footer, 300))
    for name, value in fields:
        if value and (room := min(5900 - len(embed) - len(name), 1024)) > 20:
            embed.add_field(name=shorten(name, 256), value=shorten(value, room), inline=False)
    return embed


def _view(rows: Sequence[Row]) -> ui.View | None:
    if not any(rows):
        return None
    view = ui.View(timeout=None)
    for number, row in enumerate(filter(None, rows)):
        for item in row:
            item.row = number
            view.add_item(item)
    view.stop()  # discord.py keeps no record of a stopped view; presses reach `bot.router` by their id
    return view
