"""Finds the rows that a heading, or the name of a tab, says are series and not films."""

import re

from bot.files import sheets
from bot.files.sheets import Row
from bot.imports import cells, hints
from bot.imports.hints import Hint
from bot.imports.table import Table

_SERIES = re.compile(
    r"(my|our)?(tv|television|(tv|mini)?serie[sn]?|(tv)?shows?|books|(video)?games)"
    r"(name|title|list|watched|ratings|\d{4})?(csv|tsv|txt|md)?"
)


def rows_of_series(table: Table) -> set[int]:
    """Return the lines that are under a heading such as "TV shows", up to one that names films."""
    titles = [table.tab, table.headings[table.film_column], *map(_first_cell, table.above[-1:])]
    is_series = any(map(_names_series, titles))
    lines = set()
    for row in table.rows:
        if is_heading(row, table.film_column):
            is_series = _names_series(_first_cell(row)) or (is_series and not _names_films(_first_cell(row)))
        if is_series:
            lines.add(row.line)
    return lines


def is_heading(row: Row, film_column: int) -> bool:
    """Say whether a row starts a section. "Series" beside a title is only that row's type."""
    text = _first_cell(row)
    if row.cell(film_column) not in ("", text) or any(map(cells.is_data, row.cells)):
        return False
    is_marked = text.endswith(":") or text.startswith(("# ", "##"))
    return is_marked or _names_series(text) or hints.of(text) == Hint.FILM or text.lower() == "documentaries"


def _names_series(text: str) -> bool:
    return len(text) <= cells.LONGEST_VALUE and _SERIES.fullmatch(sheets.heading(text)) is not None


def _names_films(text: str) -> bool:
    return cells.is_a_film(text) or "documentar" in text.lower()


def _first_cell(row: Row) -> str:
    return next(filter(None, row.cells), "")
