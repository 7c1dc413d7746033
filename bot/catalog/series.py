"""Which films belong together: by their series where that is known, and otherwise by their titles."""

import re
from functools import lru_cache, partial
from itertools import takewhile

import numpy as np

from bot.catalog import matches, titles
from bot.catalog.film_features import name_key
from bot.catalog.film_set import FilmSet
from bot.catalog.resolver import Resolution, Resolver
from bot.catalog.titles import SearchText
from bot.core.film import Film
from bot.core.stars import SCALE
from recommender.arrays import Ints
from recommender.vocabulary import NO_TRAIT, SERIES, THEMES

_SEQUEL_NUMBERS = set("23456789")
_REMEMBERED = 8192
_SHORTEST_TELLING_NAME = 6  # letters

_series_key = lru_cache(_REMEMBERED)(titles.loose_key)


def same_series(first: Film, second: Film) -> bool:
    if first.series and second.series and _series_key(first.series) == _series_key(second.series):
        return True
    shorter, longer = sorted((_stem(first.title), _stem(second.title)), key=len)
    if longer[: len(shorter)] != shorter:
        return False
    if len(shorter) > 1:
        return True
    # One word is too common a start (Up, Up in the Air), unless the two agree in most genres.
    shared_genres = len(set(first.genres) & set(second.genres))
    return 2 * shared_genres > max(len(first.genres), len(second.genres))


def franchise(films: FilmSet, name: str) -> Ints:
    """Find the films of a franchise that lie outside its named series: for Batman, The Dark Knight's too.

    They have the series' main theme, and are named after it or continue a film that is.
    """
    shelf = films.shelf
    leading_themes = shelf.traits[shelf.has(SERIES, name_key(name)), THEMES][:, :2]
    counts = np.bincount(leading_themes[leading_themes != NO_TRAIT], minlength=1)
    if not counts.any():
        return np.empty(0, np.int64)
    has_main_theme = (shelf.traits[:, THEMES] == counts.argmax()).any(axis=1)

    named = SearchText(name)
    candidates = [hit.position for hit in films.index.containing(named, None) if has_main_theme[hit.position]]
    titled = [position for position in candidates if _is_named_after(films.at(position), named)]
    openers = [position for position in titled if films.at(position).part == 1]
    series_ids = shelf.traits[:, SERIES.start]
    in_their_series = np.isin(series_ids, series_ids[openers]) & (series_ids != NO_TRAIT)
    return np.union1d(shelf.films[titled], shelf.films[in_their_series & has_main_theme])


class Sequels:
    """Finds the films that a sequel continues. The same sequels come up in list after list, so it remembers them."""

    def __init__(self, films: FilmSet) -> None:
        self._parts_before = lru_cache(_REMEMBERED)(partial(_parts_before, Resolver(films)))

    def earlier_ids(self, film: Film) -> frozenset[int]:
        """Find the first film of the series that this one continues, and the one before it. Apollo 13 has none."""
        name = _series_name(film)
        return self._parts_before(name, film.part or 2, film.year) if name and film.year else frozenset()


def _parts_before(catalog: Resolver, name: str, part: int, year: int) -> frozenset[int]:
    found = [
        match.film for each in {name, f"{name} 1", f"{name} {part - 1}"} for match in catalog.named(SearchText(each))
    ]
    return frozenset(film.id for film in found if film.year and film.year < year and film.fame >= matches.OBSCURE_FAME)


def may_have_part(catalog: Resolver, title: str, found: Resolution, number: int) -> bool:
    """Say whether `title number` could be a sequel that the catalog lacks, since the part before it exists."""
    if titles.split_year(title)[1] or SearchText(title).loose_words[-1].isdigit():
        return False  # nobody calls a sequel "Dune 2021 2" or "Shrek 2 3"
    if number <= 2:
        return number == 2
    names = {title, *(film.series for film in found.named_films if film.series and film.part == 1)}
    earlier = [number - 1]
    if number not in SCALE:  # it is no rating, so it is worth allowing for a catalog that is two parts behind
        earlier.append(number - 2)
    return any(catalog.resolve(f"{name} {part}").named for name in names for part in earlier)


def has_half_parts(catalog: Resolver, title: str) -> bool:
    """Say whether a series numbers some films in halves, so that Jackass 4.5 makes `Jackass 2.5` a possible title."""
    found = [match.film for part in _SEQUEL_NUMBERS for match in catalog.named(SearchText(f"{title} {part}.5"))]
    return any(film.title.endswith(".5") for film in found)


def _is_named_after(film: Film, name: SearchText) -> bool:
    """Say whether a title has a series' name by more than chance, unlike It Follows or The Wolf of Wall Street."""
    words = SearchText(film.title).loose_words
    if "superhero" in film.themes:
        return set(name.loose_words) <= set(words)
    if len("".join(name.loose_words)) < _SHORTEST_TELLING_NAME:
        return words == name.loose_words
    return words[: len(name.loose_words)] == name.loose_words


def _series_name(film: Film) -> str | None:
    """Return the name of the series that a film continues, or None if it is no sequel."""
    if film.series and film.part:
        return film.series if film.part > 1 else None
    return _before_a_sequel_number(film.title)


@lru_cache(_REMEMBERED)
def _before_a_sequel_number(title: str) -> str | None:
    words = SearchText(title).loose_words
    for position, word in enumerate(words):
        if position and word in _SEQUEL_NUMBERS:
            return " ".join(words[:position])
    return None


@lru_cache(_REMEMBERED)
def _stem(title: str) -> list[str]:
    """Return the title up to any subtitle or number: `harry potter`, `toy story`, `alien` for Aliens."""
    first, *rest = SearchText(re.split(r": | - | and the ", title)[0]).loose_words or [""]
    return [word.removesuffix("s") for word in (first, *takewhile(lambda word: not word.isdigit(), rest))]
