"""Reads an edition's tags into themes. Most tags are private notes, and one person's tag is weak evidence."""

from collections import Counter, defaultdict
from itertools import chain
from typing import IO

from bot.catalog import themes
from bot.files import sheets
from bot.files.sheets import Row

LEAST_PEOPLE = 2
LEAST_SHARE = 0.15  # of the people behind the film's commonest theme
MOST_THEMES = 6
_SAMPLE_LINES_BYTES = 8192


def read_themes(file: IO[str]) -> dict[int, tuple[str, ...]]:
    """Return each film's themes by its id, those that most people gave first."""
    start = file.readlines(_SAMPLE_LINES_BYTES)
    separator = sheets.separator_of("".join(start))
    columns = sheets.columns_in(start, separator, ("userid", "movieid", "tag"))
    people: dict[int, Counter[str]] = defaultdict(Counter)
    person = ""
    given: set[tuple[int, str]] = set()  # by the person at hand; the file lists each person's tags together
    for line in chain(start, file):
        author, film, tag = map(Row(0, sheets.cells_of(line, separator)).cell, columns)
        theme = themes.from_label(tag)
        film_id = sheets.whole_number(film) if theme else None
        if theme is None or film_id is None:
            continue
        if author != person:
            person = author
            given.clear()
        if (film_id, theme) not in given:
            given.add((film_id, theme))
            people[film_id][theme] += 1
    return {film_id: agreed for film_id, counts in people.items() if (agreed := _agreed(counts))}


def _agreed(counts: Counter[str]) -> tuple[str, ...]:
    least = max(LEAST_PEOPLE, LEAST_SHARE * max(counts.values()))
    return tuple(theme for theme, count in counts.most_common(MOST_THEMES) if count >= least)
