"""Reads an edition's ratings file as a stream, so that 32 million rows never exist in memory at once."""

import warnings
from collections.abc import Collection
from typing import IO

import numpy as np

from bot.core.errors import UserError
from bot.files import sheets
from bot.files.archives import MB
from bot.files.sheets import Row
from bot.sources.movielens.ratings_sampler import RatingsSampler
from bot.sources.movielens.row_problems import RowProblems
from recommender.arrays import Floats, Ints, Mask

MAX_ID = 2**31 - 1
_HEADINGS = ("userid", "movieid", "rating", "timestamp")
_SLOW_STRETCH = 2000  # lines that are read one by one for the sake of an odd one among them


def read_ratings(name: str, file: IO[str], film_ids: Collection[int], report: RowProblems) -> RatingsSampler:
    known = np.fromiter(film_ids, int)
    sampler = RatingsSampler(known)
    first_line = 1
    separator = ""
    columns: list[int] = []
    while block := file.read(4 * MB) + file.readline(MB):
        text = block.replace("::", "\t")
        separator = separator or sheets.separator_of(text)
        lines = text.splitlines()
        columns = columns or sheets.columns_in(lines, separator, _HEADINGS)
        table = _numbers(lines, separator, columns)
        problems = _problems(table, known)
        bad = np.logical_or.reduce(list(problems.values()))
        for position in np.flatnonzero(bad).tolist():
            if not _is_blank_or_header(lines[position], separator):
                why = next(why for why, found in problems.items() if found[position])
                report.skip(name, first_line + position, why)
        sampler.add(*table[~bad].T)
        first_line += len(lines)
    if not sampler.counts.any():
        raise UserError(f"{name} has no ratings that I can read. Each line needs a user, a film and a rating.")
    return sampler


def _problems(table: Floats, known_films: Ints) -> dict[str, Mask]:
    """Return the rows that each reason rules out."""
    person, film, stars, _ = table.T
    return {
        "it needs a user, a film and a rating": np.isnan(person + film + stars) | (person < 0) | (person > MAX_ID),
        "the rating isn't from 0.5 to 5": (stars < 0.5) | (stars > 5),
        "no such film in the movies file": ~np.isin(film, known_films),
    }


def _is_blank_or_header(line: str, separator: str) -> bool:
    return not line.strip(separator + ' "') or "userid" in sheets.heading(line)


def _numbers(lines: list[str], separator: str, columns: list[int]) -> Floats:
    """Return each line's person, film, stars and time, shape (lines, 4), with NaN where there is none."""
    has_time = lines[-1].count(separator) >= columns[-1]
    wanted = columns if has_time else columns[:-1]
    try:
        with warnings.catch_warnings(action="ignore"):
            table = np.loadtxt(lines, delimiter=separator, usecols=wanted, ndmin=2, comments=None, quotechar='"')
        if len(table) == len(lines):
            return np.pad(table, ((0, 0), (0, len(columns) - len(wanted))), constant_values=np.nan)
    except ValueError:
        pass
    if len(lines) > _SLOW_STRETCH:
        stretches = (lines[start : start + _SLOW_STRETCH] for start in range(0, len(lines), _SLOW_STRETCH))
        return np.vstack([_numbers(stretch, separator, columns) for stretch in stretches])
    return np.array([_numbers_in(line, separator, columns) for line in lines], float).reshape(-1, len(columns))


def _numbers_in(line: str, separator: str, columns: list[int]) -> tuple[float | None, ...]:
    person, film, stars, time = map(Row(0, sheets.cells_of(line, separator)).cell, columns)
    return sheets.whole_number(person), sheets.whole_number(film), sheets.number(stars), sheets.whole_number(time)
