"""Reads a MovieLens edition: a zip, a folder or a lone movies file, in any of the three layouts."""

import hashlib
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from bot.catalog import titles
from bot.core.errors import UserError
from bot.core.film import MAX_TITLE, Film, genres_in
from bot.files import archives, sheets
from bot.files.archives import MB
from bot.files.sheets import Row
from bot.sources.movielens.ratings_file import MAX_ID, read_ratings
from bot.sources.movielens.ratings_sampler import RatingsSampler
from bot.sources.movielens.row_problems import RowProblems
from bot.sources.movielens.tags import ByFilm, read_tags
from recommender import GENRES, Ratings
from recommender.arrays import divide

MAX_UNPACKED = 2048 * MB  # ml-32m unpacks to 912 MB
MAX_MOVIES_FILE = 32 * MB  # ml-32m's is 4 MB
MAX_FILMS = 200_000
_MOVIES = ("movies.csv", "movies.dat", "u.item")
_ENCODINGS = {"movies.dat": "latin-1", "u.item": "latin-1"}  # of ml-1m and ml-100k
_RATINGS = ("ratings.csv", "ratings.dat", "u.data")
_NOT_MOVIELENS = "That isn't MovieLens data. I need its zip, or its movies.csv, movies.dat or u.item."

Files = dict[str, Callable[[], IO[bytes]]]


@dataclass
class Edition:
    """Each film's `reference_id` is its id in this edition's own files. `ratings` are the sampled ones."""

    name: str
    films: list[Film]
    ratings: Ratings | None
    report: RowProblems

    def fingerprint(self) -> str:
        """The same for the same films and ratings, however they were packed."""
        digest = hashlib.sha256(repr(sorted((f.reference_id, f.year or 0, f.genres) for f in self.films)).encode())
        if self.ratings is not None:
            matrix = self.ratings.matrix
            for array in (self.ratings.people, self.ratings.films, matrix.indptr, matrix.indices, matrix.data):
                digest.update(array.data)
        return digest.hexdigest()[:16]


def read_edition(path: Path, with_ratings: bool = True) -> Edition:
    report = RowProblems()
    with _files_in(path) as files:
        movies = next((name for name in _MOVIES if name in files), None)
        if movies is None:
            raise UserError(_NOT_MOVIELENS)
        films = _read_films(movies, _text(files, movies), report)
        if "links.csv" in files:
            _add_links(films, _text(files, "links.csv"), report)
        if "tags.csv" in files:
            with sheets.open_text(files["tags.csv"]) as file:
                _add_tags(films, *read_tags(file))
        ratings = None
        ratings_name = next((name for name in _RATINGS if name in files), None)
        if with_ratings and ratings_name:
            with sheets.open_text(files[ratings_name]) as file:
                ratings = _add_rating_stats(films, read_ratings(ratings_name, file, films, report))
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
        zipped = file.read(4) == archives.ZIP_SIGNATURE or path.suffix.lower() == ".zip"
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
    return sheets.decode(data, _ENCODINGS.get(name))


def _film_rows(text: str) -> tuple[Iterator[Row], bool]:
    """Rows of id, title and genres, and whether the ids are the ones that editions share (ml-100k's are not)."""
    lines = [(number, line.strip()) for number, line in enumerate(io.StringIO(text, newline=None), 1) if line.strip()]
    start = [line for _, line in lines[:30]]
    if any(line.count("::") >= 2 and line[0].isdigit() for line in start):
        return (Row(number, [cell.strip() for cell in line.split("::")]) for number, line in lines), True
    if any(line.count("|") == 5 + len(GENRES) and line[0].isdigit() for line in start):
        return (Row(number, _u_item_cells(line.split("|"))) for number, line in lines), False
    rows = sheets.rows_of(text)
    columns = sheets.find_header(rows, lambda names: {"movieid", "title"} <= set(names) and "rating" not in names)
    if columns is None:
        raise UserError(_NOT_MOVIELENS)
    wanted = [columns["movieid"], columns["title"], columns.get("genres")]
    needed = max(position or 0 for position in wanted)
    return (
        Row(row.line, [row.cell(position) for position in wanted] if len(row.cells) > needed else []) for row in rows
    ), True


def _u_item_cells(cells: list[str]) -> list[str]:
    """u.item ends with a 0 or 1 for each genre, in our order."""
    if len(cells) < 6 + len(GENRES):
        return []
    return [*cells[:2], "|".join(genre for genre, flag in zip(GENRES, cells[6:], strict=False) if flag.strip() == "1")]


def _read_films(name: str, text: str, report: RowProblems) -> dict[int, Film]:
    rows, shared_ids = _film_rows(text)
    films: dict[int, Film] = {}
    for count, row in enumerate(rows):
        if count >= MAX_FILMS:
            raise UserError(f"{name} has more than {MAX_FILMS:,} rows, which is the limit. Is it the right file?")
        film_id = sheets.whole_number(row.cell(0))
        listing = row.cell(1)
        if len(row.cells) < 3:
            report.skip(name, row.line, "too few columns")
        elif film_id is None or not 0 <= film_id <= MAX_ID:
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


def _add_links(films: dict[int, Film], text: str, report: RowProblems) -> None:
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


def _add_tags(films: dict[int, Film], themes: ByFilm, tags: ByFilm) -> None:
    for film_id in films.keys() & (themes.keys() | tags.keys()):
        films[film_id] = films[film_id]._replace(themes=themes.get(film_id, ()), tags=tags.get(film_id, ()))


def _add_rating_stats(films: dict[int, Film], sampler: RatingsSampler) -> Ratings:
    """Give each film its count and mean over the whole file, and return the ratings that were kept."""
    ratings, recent_counts = sampler.finish()
    recent = dict(zip(ratings.films.tolist(), recent_counts.tolist(), strict=True))
    if sampler.dropped_any:
        stats = sampler.film_ids, sampler.counts, divide(sampler.sums, sampler.counts)
    else:
        stats = ratings.films, ratings.film_counts, ratings.film_means  # a repeated rating counts once
    for film_id, count, mean in zip(*(column.tolist() for column in stats), strict=True):
        if count:
            recent_count = round(recent.get(film_id, 0), 3)
            films[film_id] = films[film_id]._replace(rating_count=count, rating_mean=mean, recent_count=recent_count)
    return ratings
