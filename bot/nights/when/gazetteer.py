"""The cities, states and countries whose time zones the bot knows. `places/README.md` gives their source."""

import csv
import gzip
import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import NamedTuple

PLACES_FILE = Path(__file__).parent / "places" / "places.csv.gz"

_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "&": " and "})
_IGNORED_MARKS = re.compile(r"[\u0300-\u036f.'’‘ʻ]")  # accents, dots and apostrophes


class Place(NamedTuple):
    """A city, or an area: a state or a country."""

    name: str
    country: str  # its ISO 3166 code
    state: str  # its postal code, in the countries where people name one
    zone: str  # empty for an area with several
    population: int  # 0 for an area
    key: str  # the name, as `name_key` gives it
    alias_keys: str  # each with a bar on both sides; one string takes far less memory than a tuple of them

    @property
    def is_area(self) -> bool:
        return self.population == 0


def name_key(name: str) -> str:
    """Reduce a name to what matters in comparing it, so that `St. Étienne` is `saint etienne`."""
    letters = unicodedata.normalize("NFKD", name).casefold().translate(_LETTERS)
    words = re.findall(r"[^\W_]+", _IGNORED_MARKS.sub("", letters))
    return re.sub(r"^st ", "saint ", " ".join(words).removeprefix("the "))


@cache
def all_places() -> tuple[Place, ...]:
    """Load the places on first use: areas, then cities from the largest down."""
    with gzip.open(PLACES_FILE, "rt", encoding="utf-8", newline="") as file:
        _header, *rows = csv.reader(file)
    return tuple(
        Place(name, country, state, zone, int(population), key, alias_keys)
        for name, country, state, zone, population, key, alias_keys in rows
    )


def places_named(key: str) -> list[Place]:
    """List the places that have this key as their own name or another."""
    as_an_alias = f"|{key}|"
    return [place for place in all_places() if place.key == key or as_an_alias in place.alias_keys]
