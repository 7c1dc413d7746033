"""Reads and writes CSV and similar tables, with their encoding and separator detected."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, NamedTuple

import chardet

from bot.core.errors import UserError

_SEPARATORS = "\t;,|"
_SAMPLE = 65536  # how much of a file shows its separator, and a huge one's encoding
_SAMPLE_ROWS = 100
_LEAST_CONFIDENCE = 0.5  # chardet's is 0.8 or more for Unicode, and seldom 0.1 for titles in an older encoding
_LEAST_FOR_EXCEL = {"Windows-1252": 0.045}  # it is common. Below this, Cyrillic and damaged UTF-8 pass for it
_SAVE_AS_UTF8 = "I can't be sure how that file's text is encoded. Please save it as UTF-8 and try again."
_HEADER_WITHIN = 30  # rows
_THOUSANDS_MARK = re.compile(r"(?<=\d)[,.'\s](?=\d{3}(?![\deE]))")
_FORMULA = re.compile(r"'*\s*[=+@-]")
_NUMBER = re.compile(r"[+-]?(?:\d{1,15}(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?0?\d)?")
BLANKS = {"", "-", "–", "—", "?", "na", "n/a", "nan", "null", "none"}  # what people write for no value


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, position: int | None) -> str:
        """Return a cell's text, which is empty if the row has no such cell."""
        if position is None or position >= len(self.cells):
            return ""
        return self.cells[position]


def decode(data: bytes, encoding: str | None = None) -> str:
    """Decode a file, in the encoding that its format has, if any. One whose encoding is in doubt is refused."""
    if not data:
        return ""
    try:
        return unicodedata.normalize("NFC", data.decode(encoding or _encoding_of(data)))
    except UnicodeDecodeError:
        raise UserError(_SAVE_AS_UTF8) from None


def open_text(open_file: Callable[[], IO[bytes]]) -> IO[str]:
    """Open a file that is too large to decode at once, going by its start."""
    with open_file() as file:
        encoding = _encoding_of(file.read(_SAMPLE))
    return io.TextIOWrapper(open_file(), encoding, errors="replace")


def _encoding_of(data: bytes) -> str:
    found = chardet.detect(data, max_bytes=len(data) + 1)
    encoding = found["encoding"]
    if encoding is None or found["confidence"] < _LEAST_FOR_EXCEL.get(encoding, _LEAST_CONFIDENCE):
        raise UserError(_SAVE_AS_UTF8)
    return encoding


def rows_of(text: str) -> Iterator[Row]:
    """Yield the rows that are not empty, with their cells trimmed."""
    separator = separator_of(text)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    has_unpaired_quote = text.count('"') % 2 == 1
    line = 1
    width = 0
    try:
        for cells in reader:
            spans_lines = reader.line_num > line
            if spans_lines and (has_unpaired_quote or _are_whole_rows(cells, separator, width)):
                raise csv.Error  # the reader itself would quietly take the next rows for one cell
            width = max(width, len(cells))
            trimmed = [cell.strip() for cell in cells]
            if any(trimmed):
                yield Row(line, trimmed)
            line = reader.line_num + 1
    except csv.Error:
        raise UserError(
            f"Line {line} opens a quote that it never closes, or isn't a table row. Fix it and try again."
        ) from None


def _are_whole_rows(cells: Sequence[str], separator: str, width: int) -> bool:
    """Say whether each line of a row that spans several is as wide as a row, as happens between two stray quotes."""
    return width > 1 and all(line.count(separator) == width - 1 for line in separator.join(cells).split("\n"))


def separator_of(text: str) -> str:
    """Return the separator under which most of the first rows have the same number of cells."""
    sample = text[:_SAMPLE]
    best = max(_SEPARATORS, key=lambda separator: _rows_that_agree(sample, separator))
    return best if _rows_that_agree(sample, best) else ","


def _rows_that_agree(sample: str, separator: str) -> int:
    """Count the rows of the commonest width, among those that the separator splits at all."""
    rows = csv.reader(io.StringIO(sample, newline=None), delimiter=separator, skipinitialspace=True)
    widths = Counter(len(cells) for cells in islice(rows, _SAMPLE_ROWS) if len(cells) > 1)
    return max(widths.values(), default=0)


def heading(cell: str) -> str:
    """Return a column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", cell.casefold())


def find_header(rows: Iterable[Row], is_header: Callable[[Sequence[str]], bool]) -> dict[str, int] | None:
    """Find the header and return each heading's column. An iterator is left just after it, past any title above."""
    for row in islice(rows, _HEADER_WITHIN):
        headings = [heading(cell) for cell in row.cells]
        if is_header(headings):
            return {name: headings.index(name) for name in headings}
    return None


def cells_of(line: str, separator: str) -> list[str]:
    """Split one line by itself, so that a stray quote can't swallow the rows after it."""
    try:
        cells = next(csv.reader([line], delimiter=separator)) if '"' in line else line.split(separator)
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def columns_in(lines: Iterable[str], separator: str, headings: Sequence[str]) -> list[int]:
    """Find these columns by a header that has the first two, or with no header take them in order."""
    rows = (Row(0, cells_of(line, separator)) for line in lines)
    found = find_header(rows, lambda names: set(headings[:2]) <= set(names))
    if found is None:
        return list(range(len(headings)))
    return [found.get(name, len(found)) for name in headings]


def number(cell: str) -> float | None:
    """Read a number with a decimal point or comma. Returns None if the cell is anything else."""
    if not _NUMBER.fullmatch(cell):
        return None
    return float(cell.replace(",", "."))


def whole_number(cell: str) -> int | None:
    """Read a whole number, also as a spreadsheet rewrites it: `1995.0`, `79,132`."""
    value = number(_THOUSANDS_MARK.sub("", cell))
    if value is None or not value.is_integer():
        return None
    return int(value)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Write a CSV file that is safe to open in a spreadsheet."""
    out = io.StringIO()
    csv.writer(out).writerow(header)
    # With every text quoted, a spreadsheet that splits on semicolons can't find a formula inside a title either.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow([escape_formula(cell) if isinstance(cell, str) else cell for cell in row])
    return out.getvalue().encode()


def escape_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if _FORMULA.match(cell):
        return f"'{cell}"
    return cell


def unescape_formula(cell: str) -> str:
    """Take off the apostrophe that `to_csv` puts before a formula."""
    if _FORMULA.match(cell):
        return cell.removeprefix("'")
    return cell
