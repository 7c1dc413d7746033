"""Reads the files that /export writes, by their format. Nothing in them is guessed at.

Either file is first turned into one tab of `_Row`s, which is what its draft keeps.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from bot.catalog.catalog import Catalog
from bot.catalog.titles import SearchText
from bot.core.errors import UserError
from bot.core.film import MAX_TITLE
from bot.core.rating import Mark, RatingSource
from bot.files import sheets
from bot.imports import export_csv, limits
from bot.imports.draft import NEW_FILM, Draft, Tab, as_cell, tab_separated_line
from bot.imports.upload import FilmRef, Item, Skipped, Upload

_CSV_HEADERS = (",".join(export_csv.HEADER), ",".join(export_csv.HEADER[:-1]))  # the first release had no reviews
_LABEL = re.compile(r"(?P<title>.+) \((?P<year>\d{4})\)")
_WHOLE = re.compile(r"(?:tt)?([0-9]{1,12})")
_NO_ID = "none"


class _Row(NamedTuple):
    title: str = ""
    year: str = ""
    imdb: str = ""  # `_NO_ID` if the film had none, and empty if the file doesn't say
    tmdb: str = ""
    stars: str = ""
    time: str = ""  # of a rating, or of an answer to "Seen any?"
    review: str = ""
    mark: str = ""
    film_id: str = ""  # in the database that wrote it
    where: str = ""


def open_csv(name: str, text: str) -> Draft | None:
    """Open our CSV. Returns None for any other, and for one that a spreadsheet has rewritten."""
    if text[:100].partition("\n")[0].rstrip("\r") not in _CSV_HEADERS:
        return None
    if export_csv.LETTERBOXD_NAME.fullmatch(name):
        text = export_csv.from_letterboxd_quoting(text)
    try:
        rows = list(_csv_rows(text))
    except (ValueError, csv.Error):
        return None
    return _draft(name, rows)


def open_json(name: str, parsed: Any) -> Draft | None:
    """Open our JSON. Returns None for any other."""
    if not isinstance(parsed, dict) or not {"people", "ratings"} <= parsed.keys():
        return None
    return _draft(name, [*_json_rows(parsed, "ratings"), *_json_rows(parsed, "marks")])


def read(draft: Draft, catalog: Catalog) -> Upload:
    upload = Upload(RatingSource.OWN_EXPORT, tabs=[tab.name for tab in draft.tabs])
    for tab in draft.tabs:
        for line in filter(None, tab.text.split("\n")):
            row = _Row(*line.split("\t")[: len(_Row._fields)])
            entry = _item(row)
            if isinstance(entry, Skipped):
                upload.skipped.append(entry)
                continue
            upload.items.append(entry)
            film_id = _identify(entry.film, row, catalog)
            if film_id is not None:
                upload.identified[entry.film.key] = film_id
    if not upload.items and not upload.skipped:
        raise UserError("That export has no ratings or marks. Rate a film with `/rate`.")
    return upload


def _csv_rows(text: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), strict=True)
    width = len(next(reader))
    for count, cells in enumerate(filter(None, reader), 1):
        limits.check(count, limits.MAX_ROWS, "rows")
        if len(cells) != width:
            raise ValueError("not a whole row")
        title, year, imdb, tmdb, stars, rated_at, *review = map(sheets.unescape_formula, cells)
        time = int(datetime.fromisoformat(rated_at).timestamp()) if rated_at else None
        if export_csv.iso_time(time) != rated_at or not 1 <= float(stars) <= 5:
            raise ValueError("not as we write it")
        where = f"line {reader.line_num}"
        yield _Row(title, year, imdb or _NO_ID, tmdb, stars, as_cell(time), "".join(review), where=where)


def _json_rows(parsed: dict[str, Any], section: str) -> Iterator[_Row]:
    entries = parsed.get(section)
    if not isinstance(entries, list):
        return
    limits.check(len(entries), limits.MAX_RATINGS, section)
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict):
            continue
        title, year = as_cell(entry.get("film")), ""
        is_yearless = entry.get("year", "not stated") is None  # earlier releases wrote only the label
        if not is_yearless and (label := _LABEL.fullmatch(title)):
            title, year = label.groups()
        yield _Row(
            title=title,
            year=year,
            imdb=(as_cell(entry["imdb"]) or _NO_ID) if "imdb" in entry else "",
            tmdb=as_cell(entry.get("tmdb")),
            stars=as_cell(entry.get("stars")),
            time=as_cell(entry.get("rated_at") or entry.get("answered_at")),
            review=as_cell(entry.get("review")),
            mark=as_cell(entry.get("kind")),
            film_id=as_cell(entry.get("film_id")),
            where=f"{section} {number}",
        )


def _draft(name: str, rows: Iterable[_Row]) -> Draft:
    lines = "\n".join(tab_separated_line(list(row)) for row in rows).replace("\0", "")
    text = lines.encode(errors="replace").decode()  # JSON can hold half a surrogate pair, and UTF-8 can't
    return Draft([Tab(name, text, is_tab_separated=True)], RatingSource.OWN_EXPORT)


def _item(row: _Row) -> Item | Skipped:
    year = _id_or_number(row.year) if len(row.year) == 4 else None
    film = FilmRef(row.title, year, imdb_id=_id_or_number(row.imdb), tmdb_id=_id_or_number(row.tmdb))
    if len(film.title) > MAX_TITLE:
        return Skipped(row.where, film.title[:MAX_TITLE], "the title is too long")
    if not film.title and not film.imdb_id:
        return Skipped(row.where, "", "it names no film")
    if row.mark in list(Mark):
        return Item(row.where, film, mark=Mark(row.mark), answered_at=_id_or_number(row.time))
    stars = sheets.number(row.stars)
    if stars is None or not 1 <= stars <= 5:
        return Skipped(row.where, film.label, "it has no stars from 1 to 5")
    return Item(row.where, film, stars, dated=_id_or_number(row.time), review=row.review or None)


def _identify(film: FilmRef, row: _Row, catalog: Catalog) -> int | None:
    """Find the very film that a row without an IMDb id was written from. None leaves it to the usual matching."""
    if film.imdb_id:
        return None
    original = catalog.get(_id_or_number(row.film_id) or 0)
    if original and (original.title, original.year) == (film.title, film.year):
        return original.id
    named = {match.film.id: match.film for match in catalog.named(SearchText(film.title), film.year)}
    same = [known for known in named.values() if (known.title, known.year) == (film.title, film.year)]
    if len(same) > 1 and row.imdb == _NO_ID:
        same = [known for known in same if not known.imdb_id and known.tmdb_id == film.tmdb_id]
    elif not same and not film.year and not film.tmdb_id:
        return NEW_FILM  # a member's own film, whatever else has its title
    return same[0].id if len(same) == 1 else None


def _id_or_number(cell: str) -> int | None:
    found = _WHOLE.fullmatch(cell)
    return (int(found[1]) or None) if found else None
