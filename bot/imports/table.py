"""A table found in a file, transposed if need be so that each row is about one film."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from bot.files.sheets import Row


@dataclass
class Table:
    tab: str
    headings: list[str]  # one for each column; empty where it has none
    rows: list[Row]
    film_column: int
    above: list[Row] = field(default_factory=list)  # rows before the header, such as a title
    totals: list[Row] = field(default_factory=list)  # rows that say they are a total or an average
    ignored: list[str] = field(default_factory=list)  # headings in a turned table that are over no film
    first_column: int = 0  # in the file, if another table is to its left
    lines: Sequence[int] = ()  # in a turned table, the line of the file that each column was

    @property
    def is_transposed(self) -> bool:
        return bool(self.lines)

    def column(self, position: int) -> list[str]:
        return [row.cell(position) for row in self.rows]

    def name_of(self, position: int) -> str:
        """Name a column as a member would find it."""
        heading = self.headings[position]
        if self.is_transposed:  # where a name comes twice, that person has sent a form twice
            return heading or f"Line {self.lines[position]}"
        letter = column_letters(self.first_column + position + 1)
        if not heading:
            return f"Column {letter}"
        return heading if self.headings.index(heading) == position else f"{heading} in column {letter}"

    def where(self, row: Row, position: int | None = None) -> str:
        """Say where a row, or one cell of it, is in the file."""
        if position is None:
            return (
                f"{self.tab} column {column_letters(row.line)}" if self.is_transposed else f"{self.tab} line {row.line}"
            )
        line, column = (
            (self.lines[position], row.line) if self.is_transposed else (row.line, self.first_column + position + 1)
        )
        return f"{self.tab} line {line}, column {column_letters(column)}"


def transposed(rows: Sequence[Row]) -> list[Row]:
    """Make a row of each column that isn't empty. Its `line` is the column's number."""
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    return [Row(number, list(column)) for number, column in enumerate(columns, 1) if any(column)]


def column_letters(number: int) -> str:
    """Name a column as a spreadsheet does: 1 is A, and 27 is AA."""
    rest, last = divmod(number - 1, 26)
    return (column_letters(rest) if rest else "") + chr(ord("A") + last)
