"""Writes the CSV of ratings that /export gives. Its columns are named as Letterboxd's importer names them."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from bot.core.film import Film
from bot.core.rating import Rating
from bot.files import sheets

HEADER = ("Title", "Year", "imdbID", "tmdbID", "Rating", "RatedAt", "Review")
LETTERBOXD_BYTES = 1_000_000  # the most that it takes in one file
LETTERBOXD_NAME = re.compile(r"letterboxd.*\.csv")
_FORMULA_INSIDE = re.compile(r'(?<=[,;\t"])(?=[=+@-])')

FilmRating = tuple[Film, Rating]


def write(ratings: Sequence[FilmRating]) -> bytes:
    return sheets.to_csv(HEADER, map(_row, ratings))


def for_letterboxd(ratings: Sequence[FilmRating]) -> list[bytes]:
    """Write ratings in Letterboxd's dialect, in as many files as its limit needs. Returns none if `write` will do."""
    header = ",".join(HEADER).encode() + b"\r\n"
    files = [bytearray(header)]
    for rated in ratings:
        line = ",".join(map(_letterboxd_cell, _row(rated))).encode() + b"\r\n"
        if len(files[-1]) + len(line) > LETTERBOXD_BYTES:
            files.append(bytearray(header))
        files[-1] += line
    if len(files) == 1 and b"\\" not in files[0]:
        return []
    return [bytes(file) for file in files]


def from_letterboxd_quoting(text: str) -> str:
    """Turn what `for_letterboxd` wrote into ordinary CSV."""
    return re.sub(r'\\(["\\])', lambda found: '""' if found[1] == '"' else "\\", text)


def iso_time(seconds: int | None) -> str:
    """Write a moment as a cell, in UTC. An unknown one is empty."""
    if not seconds:
        return ""
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _row(rated: FilmRating) -> tuple[object, ...]:
    film, rating = rated
    return film.title, film.year, film.imdb_tag, film.tmdb_id, rating.stars, iso_time(rating.rated_at), rating.review


def _letterboxd_cell(value: object) -> str:
    if not isinstance(value, str):
        return '""' if value is None else str(value)
    text = sheets.escape_formula(value)
    if '"' in text:  # a spreadsheet would end the cell there, and run a formula that came after
        text = _FORMULA_INSIDE.sub(" ", text)
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'
