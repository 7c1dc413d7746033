"""Reads a MovieLens edition: a zip, a folder or a lone movies file, in any of the three layouts."""

import hashlib
import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

import numpy as np

from bot import archives, sheets
from bot.archives import MB
from bot.catalog import titles
from bot.catalog.film import MAX_TITLE, Film, genres_in
from bot.errors import UserError
from bot.sheets import Row
from recommender import GENRES, Ratings
from recommender.arrays import Floats

MAX_UNPACKED = 2048 * MB  # ml-32m unpacks to 912 MB
MAX_MOVIES_FILE = 32 * MB  # ml-32m's is 4 MB
MAX_FILMS = 200_000
_MOVIES, _RATINGS = ("movies.csv", "movies.dat", "u.item"), ("ratings.csv", "ratings.dat", "u.data")
_NOT_MOVIELENS = "That isn't MovieLens data. I need its zip, or its movies.csv, movies.dat or u.item."
_MAX_ID = 2**31 - 1

Files = dict[str, Callable[[], IO[bytes]]]


@dataclass
class Report:
    """Rows that could not be used, and oddities in rows that were. The first few are kept in words."""

    skipped: int = 0
    noted: int = 0
    examples: list[str] = field(default_factory=list)

    def skip(self, file: str, line: int, why: str) -> None:
        self.skipped += 1
        if self.skipped <= 50:
            self.examples.insert(self.skipped - 1, f"{file} line {line}: {why}; skipped")

    def note(self, file: str, line: int, what: str) -> None:
        self.noted += 1
        if self.noted <= 50:
            self.examples.append(f"{file} line {line}: {what}")


@dataclass
class Edition:
    """Each film's `reference_id` is its id in this edition's own files."""

    name: str
    films: list[Film]
    ratings: Ratings | None
    report: Report

    def fingerprint(self) -> str:
        """The same for the same films and ratings, however they were packed."""
        digest = hashlib.sha256(repr(sorted((f.reference_id, f.year or 0, f.genres) for f in self.films)).encode())
        if self.ratings is not None:
            matrix = self.ratings.matrix
            for array in (self.ratings.people, self.ratings.films, matrix.indptr, matrix.indices, matrix.data):
                digest.update(array.data)
        return digest.hexdigest()[:16]


def read_edition(path: Path, with_ratings: bool = True) -> Edition:
    report = Report()
    with _files_in(path) as files:
        movies = next((name for name in _MOVIES if name in files), None)
        if movies is None:
            raise UserError(_NOT_MOVIELENS)
        films = _read_films(movies, _text(files, movies), report)
        if "links.csv" in files:
            _add_links(films, _text(files, "links.csv"), report)
        ratings = None
        if with_ratings and (name := next((name for name in _RATINGS if name in files), None)):
            with files[name]() as file:
                ratings = _read_ratings(name, file, films, report)
    return Edition(path.name.removesuffix(".zip"), list(films.values()), ratings, report)


@contextmanager
def _files_in(path: Path) -> Iterator[Files]:
    if path.is_dir():
        found = [*path.glob("*/*"), *path.glob("*")]
        yield {file.name.lower(): partial(_open, file) for file in found if file.is_file()}
        return
    if not path.is_file():
        raise UserError(
            f"There is no file or folder at {path}. Give a path, or an edition's name such as ml-latest-small."
        )
    with path.open("rb") as file:
        zipped = file.read(4) == archives.SIGNATURE or path.suffix.lower() == ".zip"
    if zipped:
        with archives.open_zip(path, MAX_UNPACKED) as archive:
            yield {PurePosixPath(name).name.lower(): partial(archive.open, name) for name in archive.namelist()}
    else:
        yield {next((name for name in _MOVIES if name == path.name.lower()), _MOVIES[0]): partial(_open, path)}


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _text(files: Files, name: str) -> str:
    with files[name]() as file:
        data = file.read(MAX_MOVIES_FILE + 1)
    if len(data) > MAX_MOVIES_FILE:
        raise UserError(f"{name} is over {MAX_MOVIES_FILE // MB} MB, which is the limit. Is it the right file?")
    return sheets.text_of(data)


def _film_rows(text: str) -> tuple[Iterator[Row], bool]:
    """Rows of id, title and genres, and whether the ids are the ones that editions share (ml-100k's are not)."""
    lines = [(number, line.strip()) for number, line in enumerate(io.StringIO(text, newline=None), 1) if line.strip()]
    start = [line for _, line in lines[:30]]
    if any(line.count("::") >= 2 and line[0].isdigit() for line in start):
        return (Row(number, [cell.strip() for cell in line.split("::")]) for number, line in lines), True
    if any(line.count("|") == 5 + len(GENRES) and line[0].isdigit() for line in start):
        return (Row(number, _flagged(line.split("|"))) for number, line in lines), False
    rows = sheets.rows_of(text)
    columns = sheets.find_header(rows, lambda names: {"movieid", "title"} <= set(names) and "rating" not in names)
    if columns is None:
        raise UserError(_NOT_MOVIELENS)
    wanted = [columns["movieid"], columns["title"], columns.get("genres")]
    needed = max(place or 0 for place in wanted)
    return (
        Row(row.line, [row.cell(place) for place in wanted] if len(row.cells) > needed else []) for row in rows
    ), True


def _flagged(cells: list[str]) -> list[str]:
    """u.item ends with a 0 or 1 for each genre, in our order."""
    if len(cells) < 6 + len(GENRES):
        return []
    return [*cells[:2], "|".join(genre for genre, flag in zip(GENRES, cells[6:], strict=False) if flag.strip() == "1")]


def _read_films(name: str, text: str, report: Report) -> dict[int, Film]:
    rows, shared_ids = _film_rows(text)
    films: dict[int, Film] = {}
    for count, row in enumerate(rows):
        if count >= MAX_FILMS:
            raise UserError(f"{name} has more than {MAX_FILMS:,} rows, which is the limit. Is it the right file?")
        film_id, listing = sheets.whole_number(row.cell(0)), row.cell(1)
        if len(row.cells) < 3:
            report.skip(name, row.line, "too few columns")
        elif film_id is None or not 0 <= film_id <= _MAX_ID:
            report.skip(name, row.line, "the id isn't a number")
        elif not 0 < len(listing) <= MAX_TITLE:
            report.skip(name, row.line, f"the title is empty or over {MAX_TITLE} characters")
        elif film_id in films:
            report.skip(name, row.line, f"id {film_id} is used twice")
        else:
            title, year, aliases = titles.parse_listing(listing)
            if year is None:
                report.note(name, row.line, "no year; kept without one")
            films[film_id] = Film(
                title=title,
                year=year,
                aliases=aliases,
                genres=genres_in(row.cell(2)),
                movielens_id=film_id if shared_ids else None,
                reference_id=film_id,
            )
    if not films:
        raise UserError(f"{name} has no films in it. Is it the right file?")
    return films


def _add_links(films: dict[int, Film], text: str, report: Report) -> None:
    rows = sheets.rows_of(text)
    columns = sheets.find_header(rows, lambda names: "movieid" in names) or {}
    for row in rows:
        film_id, imdb_id, tmdb_id = (
            sheets.whole_number(row.cell(columns.get(name))) for name in ("movieid", "imdbid", "tmdbid")
        )
        if film_id in films:
            films[film_id] = films[film_id]._replace(imdb_id=imdb_id, tmdb_id=tmdb_id)
        else:
            report.skip("links.csv", row.line, "no such film in the movies file")


def _read_ratings(name: str, file: IO[bytes], films: dict[int, Film], report: Report) -> Ratings:
    """In blocks, so that 32 million rows never exist as text or as Python objects at once."""
    known = np.fromiter(films, int)
    people, movies, stars = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
    first_line, separator = 1, ""
    while block := file.read(4 * MB) + file.readline(MB):
        # Only digits matter here. Dropping zero bytes leaves those of UTF-16 as readable as any other.
        text = block.replace(b"\0", b"").decode("ascii", "ignore").replace("::", "\t")
        separator = separator or sheets.separator_of(text)
        lines = text.splitlines()
        table = _numbers(lines, separator)
        person, film, value = table.T
        problems = {
            "it needs a user, a film and a rating": ~((person >= 0) & (person <= _MAX_ID))
            | np.isnan(table).any(axis=1),
            "the rating isn't from 0.5 to 5": ~((value >= 0.5) & (value <= 5)),
            "no such film in the movies file": ~np.isin(film, known),
        }
        bad = np.logical_or.reduce(list(problems.values()))
        for place in np.flatnonzero(bad).tolist():
            if lines[place].strip(separator + ' "') and "userid" not in sheets.heading(lines[place]):
                report.skip(name, first_line + place, next(why for why, found in problems.items() if found[place]))
        people.append(person[~bad].astype(np.int32))
        movies.append(film[~bad].astype(np.int32))
        stars.append(value[~bad].astype(np.float32))
        first_line += len(lines)
    people, movies, stars = [np.concatenate(people)], [np.concatenate(movies)], [np.concatenate(stars)]
    if not len(stars[0]):
        raise UserError(f"{name} has no ratings that I can read. Each line needs a user, a film and a rating.")
    return Ratings.from_columns(people[0], movies[0], stars[0])


def _numbers(lines: list[str], separator: str) -> Floats:
    """The first three numbers of each line, NaN where there is none. Only a stretch with an odd line goes slowly."""
    try:
        with warnings.catch_warnings(action="ignore"):
            table = np.loadtxt(lines, delimiter=separator, usecols=(0, 1, 2), ndmin=2, comments=None, quotechar='"')
        if len(table) == len(lines):
            return table
    except ValueError:
        pass
    if len(lines) > 2000:
        return np.vstack([_numbers(lines[start : start + 2000], separator) for start in range(0, len(lines), 2000)])
    rows = (Row(0, [cell.strip(' "') for cell in line.split(separator)]) for line in lines)
    cells = [(sheets.whole_number(r.cell(0)), sheets.whole_number(r.cell(1)), sheets.number(r.cell(2))) for r in rows]
    return np.array(cells, float).reshape(-1, 3)
