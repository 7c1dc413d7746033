"""Reads a film from the fields of a form."""

import re
from typing import NamedTuple, Self

from bot.catalog import titles
from bot.core.errors import UserError
from bot.core.film import YEARS, Film, genres_in, without_genres
from bot.files import sheets
from recommender import GENRES

MAX_RUNTIME = 1500
MOST_YEARS_AHEAD = 5  # films are announced before they come out
_FILLERS = {"and", "or", "film", "films", "movie", "movies", "s"}  # the last is of "Children's"
_MINUTES = r"(?:m|mins?|minutes?|['′])\.?"
_IN_HOURS = re.compile(rf"(\d+(?:[.,]\d+)?) ?(?:h|hrs?|hours?|:)\.?,? ?(?:and )?(?:(\d\d?) ?(?:{_MINUTES})?)?")
_IN_MINUTES = re.compile(rf"(\d+) ?(?:{_MINUTES})?")


class TypedFilm(NamedTuple):
    """The form's boxes as they were typed. Only the title is needed."""

    title: str = ""
    year: str = ""
    genres: str = ""
    runtime: str = ""

    @classmethod
    def of(cls, film: Film) -> Self:
        return cls(film.title, str(film.year or ""), ", ".join(film.genres), str(film.runtime_minutes or ""))

    def film(self, this_year: int) -> Film:
        """Check the boxes, and make a film of them."""
        title, year_in_title = titles.split_bracketed_year(titles.tidy(self.title))
        if not title:
            raise UserError("A film needs a title.")
        year = _year(self.year.strip()) or year_in_title
        if year and year > this_year + MOST_YEARS_AHEAD:
            raise UserError(f"{year} is too far off. Give the year that the film came out, or leave it empty.")
        return Film(title=title, year=year, genres=_genres(self.genres), runtime_minutes=_runtime(self.runtime.strip()))


def minutes_in(text: str) -> int | None:
    """Read a length such as `108`, `108 min`, `1h 48m`, `1:48` or `1.5 hours`."""
    text = " ".join(text.lower().split())
    if found := _IN_MINUTES.fullmatch(text):
        return int(found[1])
    if found := _IN_HOURS.fullmatch(text):
        return round(60 * float(found[1].replace(",", "."))) + int(found[2] or 0)
    return None


def _year(typed: str) -> int | None:
    year = sheets.whole_number(typed)
    if typed and year not in YEARS:
        raise UserError("The year should be four digits, such as 2021, or empty.")
    return year


def _genres(typed: str) -> tuple[str, ...]:
    unknown = [word for word in re.findall(r"\w+", without_genres(typed)) if word not in _FILLERS]
    if unknown:
        raise UserError(f"I don't know the genre “{unknown[0]}”. Leave it out, or choose from {', '.join(GENRES)}.")
    return genres_in(typed)


def _runtime(typed: str) -> int | None:
    minutes = minutes_in(typed)
    if typed and minutes not in range(1, MAX_RUNTIME + 1):
        raise UserError("The runtime should be like 115 or 1h 55m, or empty.")
    return minutes
