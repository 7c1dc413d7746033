"""Reads an edition's tags. Most are private notes, and one person's tag is weak evidence."""

import re
from array import array
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import IO, NamedTuple

import numpy as np

from bot.catalog import themes, titles
from bot.core.film import without_genres
from bot.files import sheets
from bot.files.sheets import Row

_SAMPLE_LINES_BYTES = 8192
_LONGEST_TAG = 30  # characters
_NUMBER_BITS = 24  # of a tag's number, when it is packed with its film's id
_LARGEST_FILM_ID = 1 << 38
# Opinions, bookkeeping and warnings, which say nothing of what a film is about.
_NOT_A_SUBJECT = re.compile(
    r"\b(imdb|afi|top \d+|dvd|bd|netflix|watch\w*|seen?|own\w*|overrated|underrated|boring|predictable|bad|poor|weak"
    r"|stupid|great|good|best|excellent|acting|plot|ending|story|not|no|too|oscar|nudity|criterion)\b"
)


class Agreement(NamedTuple):
    """What it takes for a film's tags to count."""

    least_people: int
    least_share: float  # of the people behind the film's commonest one
    most_kept: int


FOR_A_THEME = Agreement(least_people=2, least_share=0.15, most_kept=6)
FOR_A_KEYWORD = Agreement(least_people=3, least_share=0.15, most_kept=10)

ByFilm = dict[int, tuple[str, ...]]


def read_tags(file: IO[str]) -> tuple[ByFilm, ByFilm]:
    """Return each film's themes and its other tags, by its id, those that most people gave first."""
    for_themes = _Tally()
    for_keywords = _Tally()
    for _, rows in groupby(_rows(file), itemgetter(0)):  # the file lists each person's tags together
        given = [(film_id, tag) for _, film_id, tag in rows]
        for_themes.add((film_id, themes.from_label(tag)) for film_id, tag in given)
        for_keywords.add((film_id, _keyword(tag)) for film_id, tag in given)
    return for_themes.agreed(FOR_A_THEME), for_keywords.agreed(FOR_A_KEYWORD)


class _Tally:
    """Counts the people who gave each film each tag, in eight bytes a tag, since there are millions."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._given = array("q")

    def add(self, by_one_person: Iterable[tuple[int, str | None]]) -> None:
        for film_id, tag in dict.fromkeys(by_one_person):
            if tag:
                self._given.append(film_id << _NUMBER_BITS | self._numbers.setdefault(tag, len(self._numbers)))

    def agreed(self, needed: Agreement) -> ByFilm:
        tags = list(self._numbers)
        packed, people = np.unique(np.array(self._given, np.int64), return_counts=True)
        enough = people >= needed.least_people
        film_ids, numbers = np.divmod(packed[enough], 1 << _NUMBER_BITS)
        rows = zip(film_ids.tolist(), people[enough].tolist(), numbers.tolist(), strict=True)
        found = {}
        for film_id, its_rows in groupby(rows, itemgetter(0)):
            commonest = sorted(its_rows, key=itemgetter(1), reverse=True)[: needed.most_kept]
            least = needed.least_share * commonest[0][1]
            found[film_id] = tuple(tags[number] for _, count, number in commonest if count >= least)
        return found


def _rows(file: IO[str]) -> Iterator[tuple[str, int, str]]:
    start = file.readlines(_SAMPLE_LINES_BYTES)
    separator = sheets.separator_of("".join(start))
    columns = sheets.columns_in(start, separator, ("userid", "movieid", "tag"))
    for line in chain(start, file):
        author, film, tag = map(Row(0, sheets.cells_of(line, separator)).cell, columns)
        film_id = sheets.whole_number(film)
        if film_id is not None and 0 <= film_id < _LARGEST_FILM_ID:
            yield author, film_id, tag


@lru_cache(20_000)
def _keyword(tag: str) -> str | None:
    """Normalise a tag, unless it says nothing, or no more than a theme or a genre does."""
    words = titles.plain_phrase(tag)
    theme = themes.from_label(tag)
    is_a_theme = theme and words not in themes.vocabulary()[theme].narrower
    is_a_genre = not without_genres(words).strip()
    is_useless = is_a_theme or is_a_genre or len(words) > _LONGEST_TAG or _NOT_A_SUBJECT.search(words)
    return None if is_useless else words
