"""The columns of an imported table, and the roles that they can have."""

from dataclasses import dataclass
from enum import IntEnum

from bot.imports.hints import Hint


class ColumnRole(IntEnum):
    """What a column holds. The values are stored in drafts and buttons, so none may change."""

    OTHER = 0  # ignored
    FILM = 1
    SCORE = 2  # the member's own, or that of the person whom the row names
    MEMBER = 3  # the scores of the person whom the heading names
    RATER = 4
    PICKER = 5
    DATE = 6
    YEAR = 7
    REVIEW = 8
    IMDB_ID = 9
    TMDB_ID = 10
    TYPE = 11
    STATUS = 12
    OTHER_TITLE = 13
    DIRECTOR = 14
    GENRES = 15
    RUNTIME = 16
    SUMMARY = 17  # of other columns, or a site's average; ignored


IGNORED_ROLES = (ColumnRole.OTHER, ColumnRole.SUMMARY)


@dataclass(eq=False)
class Column:
    position: int
    name: str  # its heading, or failing that its letter
    hint: Hint | None
    sample: list[str]  # its first cells that aren't blank
    role: ColumnRole | None = None
    out_of: int | None = None  # if its heading or the member says
    is_corrected: bool = False  # whether the member gave it its role
    possible_roles: tuple[ColumnRole, ...] = ()  # to ask the member about, if its role is unclear
