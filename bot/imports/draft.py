"""An import that isn't confirmed yet: the file's text, and what its member has said about it."""

import json
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple, Self

from bot.core.rating import RatingSource

# Answers about a film, beside a film's id.
NEW_FILM = 0
SKIP = -1
ASK_AGAIN = -2


class Tab(NamedTuple):
    """A text file, or one tab of a workbook."""

    name: str
    text: str
    is_tab_separated: bool = False  # whether its cells are simply between tab characters, with no quoting


class Topic(StrEnum):
    """What an answer is about. The values are in drafts and buttons, so none may change."""

    ACROSS = auto()  # whether the films run along the top
    ROLE = auto()  # of one column
    OPEN_SCALE = auto()  # of the tabs that leave it open
    SCALE = auto()  # of every tab
    COLUMN_SCALE = auto()
    WANTED = auto()  # whether films without a rating are for the watchlist
    DAY_FIRST = auto()
    TABS_ARE_PEOPLE = auto()
    ME = auto()  # which of a table's names is the member, who wants only those ratings
    REPLACE = auto()  # whether the file's scores replace those that are here
    FILM = auto()  # which one a title means
    ASK_GUESSES = auto()
    CLUB_LOG = auto()  # whether a list of dates and films is the club's nights
    SAME_PERSON = auto()  # whether a name is another spelling of one like it


class ButtonAnswer(NamedTuple):
    """What a button says. `position` is the column, name or item that it is about."""

    topic: Topic
    value: int
    position: int = 0


class ImportChoice(NamedTuple):
    """An answer as it is kept. Its subject is named, since places move when a file is read another way."""

    topic: str
    subject: str
    value: int


class ImportChoices(list[ImportChoice]):
    """A member's answers in order. A later one overrules an earlier one."""

    def about(self, topic: Topic) -> dict[str, int]:
        return {choice.subject: choice.value for choice in self if choice.topic == topic}

    def value(self, topic: Topic) -> int | None:
        return self.about(topic).get("")


@dataclass
class Draft:
    tabs: list[Tab]
    source: RatingSource | None = None  # unless the headings have to tell
    choices: ImportChoices = field(default_factory=ImportChoices)
    has_unread_reviews: bool = False  # in a Letterboxd zip

    def to_json(self) -> str:
        return json.dumps(vars(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        packed = json.loads(text)
        return cls(
            tabs=[Tab(*tab) for tab in packed["tabs"]],
            source=RatingSource(packed["source"]) if packed["source"] else None,
            choices=ImportChoices(ImportChoice(*choice) for choice in packed["choices"]),
            has_unread_reviews=packed.get("has_unread_reviews", False),
        )


def tab_separated_line(cells: list[str]) -> str:
    """Write one row of a tab that `is_tab_separated`."""
    return "\t".join(" ".join(cell.split()) for cell in cells).rstrip("\t")
