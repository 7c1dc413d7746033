"""An import that isn't confirmed yet: the file's text, and what its member has said about it."""

import json
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple, Self

from bot.core.feed import Feed, FeedEntry
from bot.core.rating import RatingSource

# Answers to `Topic.FILM` other than a film's id.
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

    FILMS_ACROSS = "across"  # whether the films run along the top
    COLUMN_ROLE = "role"
    DEFAULT_SCALE = "open_scale"  # of the tabs that leave it open
    SCALE = "scale"  # of every tab
    COLUMN_SCALE = "column_scale"
    UNRATED_ARE_WATCHLIST = "wanted"
    DAY_FIRST = "day_first"
    TABS_ARE_PEOPLE = "tabs_are_people"
    ONLY_MY_NAME = "me"  # which of a table's names is the member, who wants only those ratings
    REPLACE = "replace"  # whether the file's scores replace those that are here
    FILM = "film"  # which one a title means
    ASK_GUESSES = "ask_guesses"
    CLUB_LOG = "club_log"  # whether a list of dates and films is the club's nights
    SAME_PERSON = "same_person"  # whether a name is another spelling of one like it
    DESTINATION = "destination"


class Destination(IntEnum):
    """What a file's films are for. The values are in drafts and buttons."""

    MEMBER = 0  # their own ratings and marks, or a club's
    QUEUE = 1
    LIBRARY = 2


QUEUE_AS_ADMIN = 3  # in place of `Destination.QUEUE`, since an admin's suggestions have no cap

# Stored as such an import's source.
LIST_SOURCES = {Destination.QUEUE: "a list for the queue", Destination.LIBRARY: "a list for the library"}


class ButtonAnswer(NamedTuple):
    """An answer as a button carries it. `position` is the column, name or item that it is about."""

    topic: Topic
    value: int
    position: int = 0


class ImportChoice(NamedTuple):
    """An answer as a draft stores it. It names its subject, since positions move when a file is reread."""

    topic: str
    subject: str
    value: int


class ImportChoices(list[ImportChoice]):
    """A member's answers in order. A later one overrules an earlier one."""

    def about(self, topic: Topic) -> dict[str, int]:
        """Return the latest answer on a topic for each subject."""
        return {choice.subject: choice.value for choice in self if choice.topic == topic}

    def value(self, topic: Topic) -> int | None:
        """Return the latest answer on a topic that concerns the whole file, if there is one."""
        return self.about(topic).get("")

    @property
    def destination(self) -> Destination:
        if self.is_uncapped:
            return Destination.QUEUE
        return Destination(self.value(Topic.DESTINATION) or Destination.MEMBER)

    @property
    def is_uncapped(self) -> bool:
        return self.value(Topic.DESTINATION) == QUEUE_AS_ADMIN


@dataclass
class Draft:
    """A file's text with the member's answers. Its field names are the keys of its stored JSON."""

    tabs: list[Tab]
    source: RatingSource | None = None  # None if it must be inferred from the headings
    choices: ImportChoices = field(default_factory=ImportChoices)
    has_unread_reviews: bool = False  # in a Letterboxd zip
    feed: Feed | None = None  # in place of tabs
    links_feed: bool = False  # whether importing it also links that feed

    def to_json(self) -> str:
        return json.dumps(vars(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        packed = json.loads(text)
        feed = None
        if packed.get("feed"):
            username, entries = packed["feed"]
            feed = Feed(username, [FeedEntry(*entry) for entry in entries])
        return cls(
            tabs=[Tab(*tab) for tab in packed["tabs"]],
            source=RatingSource(packed["source"]) if packed["source"] else None,
            choices=ImportChoices(ImportChoice(*choice) for choice in packed["choices"]),
            has_unread_reviews=packed.get("has_unread_reviews", False),
            feed=feed,
            links_feed=packed.get("links_feed", False),
        )


def as_cell(value: object) -> str:
    """Write a string or a number as a cell. Any other value, such as JSON's null or a list, is empty."""
    return str(value) if isinstance(value, str | int | float) else ""


def tab_separated_line(cells: list[str]) -> str:
    """Write one row of a tab that `is_tab_separated`."""
    return "\t".join(" ".join(cell.split()) for cell in cells).rstrip("\t")
