"""The parsed contents of a file: its rows as items, before they are matched to the catalog."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.core.feed import Feed
from bot.core.film import Film
from bot.core.rating import Mark, RatingSource
from bot.imports.draft import Topic
from bot.imports.roles import ColumnRole

SCALES = (5, 10, 20, 100)


class FilmRef(NamedTuple):
    """A film as a row names it. It has a title or an IMDb id."""

    title: str
    year: int | None = None
    other_title: str | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None
    runtime_minutes: int | None = None
    genres: str = ""
    director: str | None = None
    watched_year: int | None = None  # set only when it rules out a later film of the same title

    @property
    def label(self) -> str:
        return Film(title=self.title, year=self.year).label if self.title else f"tt{self.imdb_id:07}"

    @property
    def key(self) -> str:
        """A key that is equal for rows about the same film. It is stored with members' answers."""
        key = f"{self.title.casefold()}|{self.year}|{self.imdb_id}|{self.tmdb_id}"
        return f"{key}|{self.watched_year}" if self.watched_year else key


class Item(NamedTuple):
    """One score, or one row without any."""

    where: str
    film: FilmRef
    value: float | None = None  # as the file has it
    out_of: int = 5
    dated: int | None = None
    mark: Mark | None = None  # what it means without a score
    review: str | None = None
    person: str | None = None  # a name in a club's table
    picker: str | None = None
    is_a_night: bool = False  # whether its row is an evening in a club's log
    shared_date: int | None = None  # of the row above, for the second film of a double bill
    why_unscored: str = ""  # why it is left out, if it has neither a score nor a mark
    answered_at: int | None = None  # if its mark was an answer to "Seen any?"
    old_value: float | None = None  # of a feed's entry that has been edited


class Skipped(NamedTuple):
    where: str
    what: str
    why: str


class ColumnSummary(NamedTuple):
    name: str
    role: ColumnRole
    example: str


class ImportQuestion(NamedTuple):
    """A question for the member, about something that the file leaves open.

    `examples` are cells from the file, and `others` are cells that illustrate the other answer.
    """

    topic: Topic
    examples: list[str]
    others: list[str] = []  # noqa: RUF012
    column: int = 0  # among the upload's columns, or its people
    roles: tuple[ColumnRole, ...] = ()


@dataclass
class Upload:
    source: RatingSource
    items: list[Item] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    columns: list[ColumnSummary] = field(default_factory=list)  # of all its tables, each name once
    people: list[str] = field(default_factory=list)  # who give scores in it, even if only one is being imported
    other_names: dict[str, str] = field(default_factory=dict)  # other spellings, each to its name in `people`
    tabs: list[str] = field(default_factory=list)  # that were read
    ignored: list[str] = field(default_factory=list)  # tabs and headings that hold no films
    notes: list[str] = field(default_factory=list)  # about what wasn't read, and what to do about that
    identified: dict[str, int] = field(default_factory=dict)  # the ids of films that our own export names exactly
    is_transposed: bool = False
    has_date_per_score: bool = False  # each row is one person's score, so its date may not be a movie night's
    could_be_log: bool = False  # whether it has dates and no scores, so may be a club's nights
    ambiguous_date: str | None = None  # one that could be day first or month first
    question: ImportQuestion | None = None
    feed: Feed | None = None  # that it is from; its entries are the items, in order
    links_feed: bool = False

    @property
    def is_hand_typed(self) -> bool:
        """Whether a person wrote the titles, and not a site."""
        return self.source in (RatingSource.OWN_SHEET, RatingSource.CLUB_TABLE)

    @property
    def is_club_table(self) -> bool:
        return self.source == RatingSource.CLUB_TABLE
