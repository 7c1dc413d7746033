"""A reply as plain data. `layout` turns it into a Discord message."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from discord import ui

from bot.core.film import Film
from bot.files import archives
from bot.views.actions import ConfirmAction
from bot.views.controls import DANGER, Action, Button, button

Row = Sequence[ui.Item[Any]]

_ZIP_FROM_BYTES = 8 * 1024 * 1024


@dataclass(frozen=True)
class Attachment:
    """A file to download or, as one of a card's blocks, a picture, whose `description` is its alt text."""

    name: str
    data: bytes
    description: str = ""

    @classmethod
    def fitted(cls, name: str, data: bytes) -> Self:
        """Make an attachment, zipped if it would come near Discord's 10 MiB."""
        if len(data) < _ZIP_FROM_BYTES:
            return cls(name, data)
        return cls(f"{name}.zip", archives.zipped({name: data}))


@dataclass(frozen=True)
class ButtonBlock:
    """Text with a button beside it."""

    text: str
    button: Button


@dataclass(frozen=True)
class FilmBlock:
    """Text about a film, beside its poster. One that isn't given is added when the reply is delivered."""

    film: Film
    text: str
    poster_url: str | None = None


@dataclass(frozen=True)
class Credit:
    """Small print about a source, beside the logo that its terms ask for."""

    source: str
    text: str
    logo_url: str


class Divider:
    """A line between two blocks."""


Block = str | ButtonBlock | FilmBlock | Attachment | Credit | Divider


@dataclass(frozen=True)
class Card:
    """A heading, blocks and small print, all in markdown. Empty blocks are left out.

    A list of films goes unframed, since on a phone the frame takes the width that its titles need.
    """

    heading: str
    blocks: Sequence[Block | None] = ()
    footer: str = ""
    framed: bool = True


@dataclass(frozen=True)
class Pings:
    """The only users and roles that a message may notify."""

    user_ids: Sequence[int] = ()
    role_ids: Sequence[int] = ()


@dataclass(frozen=True)
class Reply:
    text: str | None = None
    card: Card | None = None
    rows: Sequence[Row] = field(default_factory=list)
    files: Sequence[Attachment] = ()
    pings: Pings | None = None

    @property
    def films_without_posters(self) -> list[Film]:
        blocks = self.card.blocks if self.card else ()
        return [block.film for block in blocks if isinstance(block, FilmBlock) and not block.poster_url]

    def with_posters(self, urls: Mapping[int, str]) -> "Reply":
        """Add posters, given by film id."""

        def with_poster(block: Block | None) -> Block | None:
            if isinstance(block, FilmBlock) and block.film.id in urls:
                return replace(block, poster_url=urls[block.film.id])
            return block

        if not (self.card and urls):
            return self
        return replace(self, card=replace(self.card, blocks=list(map(with_poster, self.card.blocks))))


@dataclass(frozen=True)
class Notice:
    """The line above a list or a card that confirms the member's last action, with buttons such as Undo."""

    text: str | None = None
    buttons: Row = ()
    ends_the_quiz: bool = False


NO_NOTICE = Notice()


def card(
    heading: str,
    body: str = "",
    footer: str = "",
    fields: Iterable[tuple[str, str]] = (),
) -> Card:
    """Make a card of text, with a labelled block for each field that has a value."""
    return Card(heading, [body, *(labelled(label, value) for label, value in fields)], footer)


def labelled(label: str, value: str) -> str | None:
    return f"-# {label}\n{value}" if value else None


def confirm(question: str, label: str, action: Action, *arguments: object) -> Reply:
    """Ask before something is deleted or overwritten. The `label` button goes ahead by `action`."""
    return Reply(question, rows=[[button(label, action, *arguments, style=DANGER), decline_button()]])


def decline_button() -> Button:
    return button("Leave it", ConfirmAction.DECLINE)
