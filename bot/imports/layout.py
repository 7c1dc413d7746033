"""Finds the table in a tab: which column or row holds the films, and where its header is."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from bot.core.errors import UserError
from bot.files import sheets
from bot.files.sheets import Row
from bot.imports import cells, hints, limits, sections, typed_list
from bot.imports.draft import Tab
from bot.imports.hints import Hint
from bot.imports.recogniser import SAMPLE_SIZE, SURELY_A_FILM, Recogniser
from bot.imports.table import Table, column_letters, transposed

HEADER_WITHIN = 30  # rows
_ROWS_TRIED = 100
_COLUMNS_TRIED = 60
_LABEL_WITHIN = 4  # columns
_WIDEST_LIST = 4  # cells that a typed line's commas may split it into
_WRONG_HEADING_FACTOR = 0.15  # what is left of the evidence for films under a heading such as Notes
_CLEAR_LEAD = 0.2  # of one direction's evidence over the other's
_COLUMN_HINTS: dict[Hint | None, float] = {Hint.FILM: 0.35, Hint.OTHER_TITLE: 0.2, Hint.NAME: 0.1, Hint.IMDB: 0.01}
_CORNER_HINTS: dict[Hint | None, float] = {Hint.FILM: 0.25, Hint.NAME: -0.25, Hint.PERSON: -0.25}
_GAP = re.compile(r" {2,}")
_LIST_TITLE = re.compile(r":$|\b(films|movies|list|watchlist|ratings)\b", re.IGNORECASE)


class FoundTables(NamedTuple):
    """The tables in a tab. `films_if_transposed` is filled in when the films might run the other way."""

    tables: list[Table]
    films_if_transposed: Sequence[str] = ()


class _Axis(NamedTuple):
    """A column or row that may hold the films."""

    position: int
    cells: list[str]
    evidence: float


def split_aligned_columns(tab: Tab) -> Tab:
    """Make cells of a table that is lined up with spaces."""
    sample = [line.strip() for line in tab.text[:4000].splitlines() if line.strip()]
    gaps = [len(_GAP.findall(line)) for line in sample]
    if len(gaps) < 2 or min(gaps[:-1]) < 1 or max(gaps) < 2 or any(mark in sample[0] for mark in ",;|\t"):
        return tab
    return Tab(
        tab.name, "\n".join(_GAP.sub("\t", line.strip()) for line in tab.text.splitlines()), is_tab_separated=True
    )


def find(tab: Tab, recogniser: Recogniser, across: bool | None) -> FoundTables:
    """Find the tables in a tab. `across` says whether the films run along the top; with None, it is inferred."""
    rows, is_a_list = _rows_of(tab, recogniser)
    if is_a_list:
        is_of_films = _film_column([row._replace(cells=row.cells[:2]) for row in rows[:_ROWS_TRIED]], recogniser)
        table = _without_header(tab, rows, 0, recogniser)
        if len(table.headings) > typed_list.REVIEW_COLUMN:
            table.headings[typed_list.REVIEW_COLUMN] = "Review"
        return FoundTables([table] if is_of_films else [])
    totals = {row.line: row for row in rows if _is_a_total(row, recogniser)}
    found = _in_grid(tab, [row for row in rows if row.line not in totals], recogniser, across)
    for table in found.tables[:1]:
        table.totals = list(totals.values())
    return found


def _is_a_total(row: Row, recogniser: Recogniser) -> bool:
    first = row.cells[:_LABEL_WITHIN]
    if Hint.SUMMARY not in map(hints.of, first):
        return False
    is_of_a_film = any(cells.year(cell) or recogniser.film_weight(cell) >= SURELY_A_FILM for cell in first)
    return _has_data(row) and not is_of_a_film


def _in_grid(tab: Tab, rows: list[Row], recogniser: Recogniser, across: bool | None) -> FoundTables:
    down = _film_column(rows, recogniser)
    along = _film_row(rows, recogniser)
    if along is None or across is False:
        return FoundTables(list(_tables_down(tab, rows, down.position, recogniser)) if down else [])
    if down is None or across:
        is_a_table = across or along.evidence > 0
        return FoundTables([_table_across(tab, rows, along.position, recogniser)] if is_a_table else [])

    lead = _evidence_for_films_down(rows, down, along, recogniser)
    if lead <= -_CLEAR_LEAD:
        return FoundTables([_table_across(tab, rows, along.position, recogniser)])
    is_clear = lead >= _CLEAR_LEAD or (len(along.cells) < 2 and not along.evidence)
    return FoundTables(list(_tables_down(tab, rows, down.position, recogniser)), () if is_clear else along.cells)


def _rows_of(tab: Tab, recogniser: Recogniser) -> tuple[list[Row], bool]:
    """Split a tab into rows of cells, and say whether it was read as a typed list instead of at a separator."""
    text_lines = tab.text.split("\n") if tab.is_tab_separated else tab.text.splitlines()
    limits.check(len(text_lines) // 3, limits.MAX_ROWS, "rows")  # some are empty; the exact count comes later
    separator = "\t" if tab.is_tab_separated else sheets.separator_of(tab.text)
    sample = [line for line in text_lines[:_ROWS_TRIED] if line.strip()]
    if not any(separator in line for line in sample):
        return _trim_and_check_size(typed_list.rows_of(text_lines, recogniser)), True

    if tab.is_tab_separated:
        rows = [Row(number, line.split("\t")) for number, line in enumerate(text_lines, 1) if line]
    else:
        rows = list(sheets.rows_of(tab.text))
    if rows and _is_a_list(sample, rows, recogniser):
        return _trim_and_check_size(typed_list.rows_of(text_lines, recogniser)), True
    without_rules = [row for row in rows if not typed_list.is_separator_line("".join(row.cells))]
    return _trim_and_check_size(without_rules), False


def _is_a_list(sample: list[str], rows: list[Row], recogniser: Recogniser) -> bool:
    """Say whether the separators are only commas in titles and scores, as in `I, Tonya - 4,5`."""
    top = [row._replace(cells=row.cells[:_COLUMNS_TRIED]) for row in rows[:SAMPLE_SIZE]]
    usual_width = median_low(map(_filled_count, top))
    if (usual_width > _WIDEST_LIST and len(top) > 1) or _has_a_header(top):
        return False

    def films_in(run: Sequence[str]) -> int:
        return sum(recogniser.film_weight(cell) > 0 for cell in run)

    as_a_table = max(films_in(run.cells) for run in [*top, *transposed(top)])
    as_a_list = films_in([row.cell(0) for row in typed_list.rows_of(sample[:SAMPLE_SIZE], recogniser)])
    return as_a_list > as_a_table or (usual_width == 1 and as_a_list == as_a_table > 0)


def _has_a_header(rows: list[Row]) -> bool:
    return any(sum(hints.of(cell) is not None for cell in row.cells) > 1 for row in rows[:HEADER_WITHIN])


def _trim_and_check_size(rows: list[Row]) -> list[Row]:
    for row in rows:
        while row.cells and not row.cells[-1]:
            row.cells.pop()
    width = _width(rows)
    limits.check(len(rows) - limits.HEADING_ROWS, limits.MAX_ROWS, "rows")
    if width > limits.MAX_COLUMNS:
        widest = max(rows, key=lambda row: len(row.cells))
        raise UserError(f"Line {widest.line} has more than {limits.MAX_COLUMNS:,} columns, which is the limit.")
    limits.check(width * len(rows), limits.MAX_CELLS, "cells")
    return rows


def _film_column(rows: Sequence[Row], recogniser: Recogniser) -> _Axis | None:
    """Find the column most like films. With no evidence, it is the first column of words beside some scores."""
    top = rows[:_ROWS_TRIED]
    headers = [row for row in top[:HEADER_WITHIN] if not _has_data(row)]
    axes = []
    for position in range(min(_width(top), _COLUMNS_TRIED)):
        column = [cell for row in top if (cell := row.cell(position))]
        hinted = {hints.of(row.cell(position)) for row in headers} - {None}
        hint = max((_COLUMN_HINTS.get(found, 0) for found in hinted), default=0)
        words = [cell for cell in column if cells.is_text(cell) and not hints.of(cell)]
        values = sum(cells.is_data(cell) and not cells.imdb_id(cell) for cell in column)
        if hint or (column and 2 * values <= len(column) and not (values and len(words) <= 1)):
            filled_share = len(column) / len(top)
            evidence = (recogniser.film_share(column) + hint) * min(2 * filled_share, 1)
            if hinted and not hint:
                evidence *= _WRONG_HEADING_FACTOR
            axes.append(_Axis(position, words, evidence))
    if not axes:
        return None
    best = max(axes, key=lambda axis: (axis.evidence, -recogniser.name_share(axis.cells)))
    has_scores = any(cells.score(cell) for row in top for cell in row.cells[:_COLUMNS_TRIED])
    return best if best.evidence or has_scores else None


def _film_row(rows: Sequence[Row], recogniser: Recogniser) -> _Axis | None:
    """Find the row most like films, counting only words that have scores under them."""
    if len(rows) == 1:  # titles on one line, with commas between
        words = [cell for cell in rows[0].cells if cells.is_text(cell)]
        is_a_list = len(words) == len(rows[0].cells) > 1
        return _Axis(0, words, recogniser.film_share(words)) if is_a_list else None
    top = rows[:_ROWS_TRIED]
    last_score = {
        position: index for index, row in enumerate(top) for position, cell in enumerate(row.cells) if cells.score(cell)
    }
    axes = []
    for index, row in enumerate(top[:HEADER_WITHIN]):
        over_scores = [cell for position, cell in enumerate(row.cells) if last_score.get(position, 0) > index and cell]
        words = [cell for cell in over_scores if (cells.is_text(cell) or cells.year(cell)) and not hints.of(cell)]
        if words and 2 * sum(map(_is_score, over_scores)) < len(over_scores):
            axes.append(_Axis(index, words, recogniser.film_share(words)))
        elif axes and any(map(_is_score, over_scores)):
            break
    return max(axes, key=lambda axis: (axis.evidence, len(axis.cells)), default=None)


def _evidence_for_films_down(rows: Sequence[Row], down: _Axis, along: _Axis, recogniser: Recogniser) -> float:
    """Score the reading that films run down the side (above 0) against along the top (below 0).

    Whichever isn't the films should look like people.
    """
    side = [row.cell(down.position) for row in rows[along.position + 1 : _ROWS_TRIED]]
    if len(rows) == 1:
        return -1 if along.evidence > down.evidence / 2 else 1
    films = recogniser.film_share(side) - along.evidence
    people = recogniser.name_share(along.cells) - recogniser.name_share(side)
    corner = hints.of(rows[along.position].cell(down.position))
    return films + people / 2 + _CORNER_HINTS.get(corner, 0)


def _tables_down(tab: Tab, rows: list[Row], film_column: int, recogniser: Recogniser) -> Iterator[Table]:
    """Yield the table, and another wherever a new header starts one, as when a club's members change."""
    width = _width(rows)
    start = _header_index(rows, film_column, recogniser)
    if start is None:
        yield _without_header(tab, rows, film_column, recogniser)
        return
    headings, first_row = _headings(rows, start, film_column, width)
    if hints.of(headings[film_column]) == Hint.FILM and headings.count(headings[film_column]) > 1:
        yield from _side_by_side(tab, rows, start, headings[film_column])
        return
    table = Table(tab.name, headings, [], film_column, above=rows[:start])
    film_heading = rows[start].cell(film_column).casefold()
    count = 1
    for row in rows[first_row:]:
        is_a_header = row.cell(film_column).casefold() == film_heading and _could_be_header(row, film_column)
        if not is_a_header or (not film_heading and _filled_count(row) < _filled_count(rows[start]) - 1):
            table.rows.append(row)
        elif row.cells != rows[start].cells or table.headings != headings:
            has_caption = bool(table.rows) and sections.is_heading(table.rows[-1], film_column)
            caption = [table.rows.pop()] if has_caption else []
            yield table
            count += 1
            limits.check(count, limits.MAX_TABS, "tables")
            table = Table(tab.name, _padded(row, width), [], film_column, above=caption)
    yield table


def _without_header(tab: Tab, rows: list[Row], film_column: int, recogniser: Recogniser) -> Table:
    skipped = _title_rows(rows, film_column, recogniser)
    return Table(tab.name, [""] * _width(rows), rows[skipped:], film_column, above=rows[:skipped])


def _side_by_side(tab: Tab, rows: list[Row], start: int, film_heading: str) -> Iterator[Table]:
    """Yield the tables that share one header row. Each is called by what is above it, as if it were a tab."""
    header = rows[start]
    film_columns = [position for position, heading in enumerate(header.cells) if heading == film_heading]
    limits.check(len(film_columns), limits.MAX_TABS, "tables")
    lefts = [position - film_columns[0] for position in film_columns]
    for left, right in pairwise([*lefts, len(header.cells)]):
        own = [Row(row.line, row.cells[left:right]) for row in rows]
        caption = next(filter(None, own[start - 1].cells), None) if start else None
        body = [row for row in own[start + 1 :] if any(row.cells)]
        name = (caption or f"{tab.name} from column {column_letters(left + 1)}")[: hints.LONGEST_HEADING]
        yield Table(name, _padded(own[start], right - left), body, film_columns[0], first_column=left)


def _header_index(rows: list[Row], film_column: int, recogniser: Recogniser) -> int | None:
    """Choose the header among the rows above the first film that has any data beside it."""
    ranks = {}
    run = 0  # of rows with no data or gap between them
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        cell = row.cell(film_column)
        weight = recogniser.film_weight(cell)
        if index and row.line > rows[index - 1].line + 1:
            run += 1
        if _could_be_header(row, film_column):
            hinted = sum(hints.of(heading) is not None for heading in row.cells)
            names_the_column = hints.of(cell) in _COLUMN_HINTS
            if weight < SURELY_A_FILM or (hinted and index == 0):
                ranks[index] = (names_the_column, _filled_count(row) + hinted, run, -index)
        elif _has_data(row):
            run += 1
            if weight:
                break
    return max(ranks, key=ranks.__getitem__, default=None)


def _could_be_header(row: Row, film_column: int) -> bool:
    if _has_data(row):
        return False
    cell = row.cell(film_column)
    return hints.of(cell) in _COLUMN_HINTS or _filled_count(row) > bool(cell)


def _has_data(row: Row) -> bool:
    return any(map(cells.is_data, row.cells[:_COLUMNS_TRIED]))


def _headings(rows: list[Row], start: int, film_column: int, width: int) -> tuple[list[str], int]:
    """Read a header, which may take two rows with "Scores" above the names. Also returns where the data starts."""
    upper, lower = rows[start - 1] if start else None, rows[start]
    following = rows[start + 1] if start + 1 < len(rows) else None
    if following and not following.cell(film_column) and _could_be_header(following, film_column):
        upper, lower = lower, following
        start += 1
    headings = _padded(lower, width)
    if upper and not lower.cell(film_column) and upper.line == lower.line - 1 and _filled_count(upper) > 1:
        headings = [_joined(above, below) for above, below in zip(_padded(upper, width), headings, strict=True)]
    return headings, start + 1


def _joined(above: str, below: str) -> str:
    """Merge the two rows of a heading. A person's name above "Score" is kept in its place."""
    is_a_name_over_a_score = above and hints.of(above) is None and hints.of(below) == Hint.SCORE
    return above if is_a_name_over_a_score else below or above


def _title_rows(rows: list[Row], film_column: int, recogniser: Recogniser) -> int:
    """Count the lines above a table without a header that are a title for it."""
    count = 0
    for index, row in enumerate(rows[: min(len(rows) - 1, 5)]):
        cell = row.cell(film_column)
        if _filled_count(row) > 1 or recogniser.film_weight(cell) == 1 or cells.imdb_id(cell):
            break
        gap_follows = rows[index + 1].line > row.line + 1
        rest_has_none = rows[-1].line - rows[index + 1].line < 1.5 * (len(rows) - index - 1)
        is_a_title = hints.of(cell) in _COLUMN_HINTS or _LIST_TITLE.search(cell[: cells.LONGEST_VALUE])
        if not cell or is_a_title or (gap_follows and rest_has_none):
            count = index + 1
    return count


def _table_across(tab: Tab, rows: list[Row], film_row: int, recogniser: Recogniser) -> Table:
    """Turn a table whose films run along the top. Its column of names becomes the header."""
    below = rows[film_row:]
    people = len(below) - 1
    limits.check(people - limits.HEADING_ROWS, limits.MAX_PEOPLE, "people")
    columns = transposed(below)

    def names_first(column: Row) -> tuple[object, ...]:
        names = [cell for cell in column.cells[1:] if cells.is_text(cell)]
        hint = hints.of(column.cell(0))
        is_labelled = hint in (Hint.NAME, Hint.PERSON) and not any("@" in name for name in names)
        return 2 * len(names) > people, is_labelled, hint in (None, Hint.PERSON), len(set(names)), -column.line

    unscored = [column for column in columns if 2 * sum(map(_is_score, column.cells[1:])) <= _filled_count(column) - 1]
    header = max(unscored, key=names_first, default=None) if people else None
    if header and not any(map(cells.is_text, header.cells[1:])):
        header = None
    headings = _padded(header, len(below))
    if header is None and _is_respondent_numbers(columns[0], recogniser):
        header = columns[0]
        headings = [header.cell(0), *(f"Person {number}" for number in header.cells[1:])]
    table = Table(tab.name, headings, [], 0, rows[:film_row], lines=[row.line for row in below])
    for column in columns:
        is_a_film = (
            recogniser.film_weight(column.cell(0)) or _filled_count(column) == 1 or any(map(_is_score, column.cells))
        )
        if column is header:
            continue
        if is_a_film and not (hints.of(column.cell(0)) and not recogniser.films_called(column.cell(0))):
            table.rows.append(column)
        elif column.cell(0):
            table.ignored.append(column.cell(0))
    return table


def _is_respondent_numbers(column: Row, recogniser: Recogniser) -> bool:
    """Say whether a column counts a survey's respondents from 1."""
    heading, *numbers = column.cells
    counts = numbers == [str(number) for number in range(1, len(numbers) + 1)]
    return counts and len(numbers) > 2 and not recogniser.film_weight(heading)


def _is_score(cell: str) -> bool:
    return cells.score(cell) is not None


def _padded(row: Row | None, width: int) -> list[str]:
    return [" ".join(row.cell(position)[: hints.LONGEST_HEADING].split()) if row else "" for position in range(width)]


def _filled_count(row: Row) -> int:
    return sum(map(bool, row.cells))


def _width(rows: Sequence[Row]) -> int:
    return max((len(row.cells) for row in rows), default=0)
