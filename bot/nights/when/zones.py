"""Finds a time zone, or a country, from what people type."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import resources

from rapidfuzz import fuzz, process

from bot.core.errors import UserError
from bot.nights.when.gazetteer import Place, all_places, name_key, places_named
from bot.nights.when.zone_abbreviations import OFFSET, ZONE_BY_SHORT_NAME, seasonal_offsets

MOST_SUGGESTIONS = 25
_DECISIVE_RATIO = 2.5  # times the people of a namesake
_AREA_WEIGHT = 1_000_000  # against a namesake, a state or a country counts as a city of this size
_OTHER_NAME_WEIGHT = 150_000  # the most that a city counts by another name: Bogotá is also Santa Fe
_CLOSE_SPELLING = 85  # out of 100
_MOST_WORDS_IN_NAME = 8
_NICKNAMES = {
    "bali": "denpasar",
    "central european": "cet",
    "east coast": "eastern",
    "eastern european": "eet",
    "greenwich mean": "gmt",
    "la": "los angeles",
    "nyc": "new york city",
    "rio": "rio de janeiro",
    "sf": "san francisco",
    "west coast": "pacific",
}
_COMMON_CITIES = (
    "Los Angeles", "Denver", "Chicago", "New York City", "Toronto", "Mexico City", "São Paulo", "London", "Paris",
    "Berlin", "Madrid", "Athens", "Istanbul", "Moscow", "Lagos", "Johannesburg", "Dubai", "Mumbai", "Jakarta",
    "Singapore", "Manila", "Tokyo", "Sydney", "Auckland",
)  # fmt: skip
_TIME_WORDS = re.compile(r"(?: standard| daylight| summer)? time(?: ?zone)?$")
_ZONE_IN_LABEL = re.compile(r"\((\S{1,40})\)$")


def find_zone(typed: str) -> str:
    """Return the IANA name for a city, state, country, short name such as EST, or IANA name in any letter case."""
    if OFFSET.fullmatch(typed.strip().lower()):
        raise UserError("An offset doesn't say when your clocks change. Type a big city near you, such as London.")
    key = _key(typed)
    zone = _zone_by_path(typed) or ZONE_BY_SHORT_NAME.get(key)
    if zone:
        return zone
    namesakes = _places_called(key)
    if namesakes:
        return _zone_of_likeliest(namesakes)
    if key in _zones_by_key():
        return _zones_by_key()[key]
    similar = _spelt_like(key)
    example = similar[0].name if similar else "London"
    raise UserError(f"I don't know that time zone. Try a big city near you, such as {example}.")


def zones_matching(typed: str) -> list[tuple[str, str]]:
    """Suggest zones for text that may be unfinished, as (label, IANA name), best first."""
    zones_by_label: dict[str, str] = {}
    for name, zone in _suggestions(typed):
        label = zone if name == zone else f"{name} ({zone})"
        zones_by_label[label] = zone
        if len(zones_by_label) == MOST_SUGGESTIONS:
            break
    return list(zones_by_label.items())


def country_code(typed: str) -> str:
    """Return a country's ISO 3166 code from its two letters in any case. UK is GB."""
    code = typed.strip().upper()
    if code == "UK":
        return "GB"
    listed = (line.partition("\t")[0] for line in _tzdata_lines("zoneinfo/iso3166.tab"))
    if not typed.isascii() or code not in listed:
        raise UserError("I don't know that country. Type its two-letter code, such as US, GB or DE.")
    return code


def _key(typed: str) -> str:
    key = _TIME_WORDS.sub("", name_key(typed))
    return _NICKNAMES.get(key, key)


def _tzdata_lines(path: str) -> list[str]:
    text = resources.files("tzdata").joinpath(path).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def _zones_by_lower_case() -> dict[str, str]:
    return {zone.lower(): zone for zone in sorted(_tzdata_lines("zones")) if zone != "Factory"}


@cache
def _zones_by_key() -> dict[str, str]:
    """Index zones by their town or island, or by their whole name, as in `us eastern`."""
    of_places = [line.split("\t")[2] for line in _tzdata_lines("zoneinfo/zone.tab")]
    by_place = {name_key(zone.rpartition("/")[2]): zone for zone in of_places}
    # `name_key` drops the sign that tells Etc/GMT+1 from Etc/GMT-1.
    return by_place | {name_key(zone): zone for zone in _zones_by_lower_case().values() if not zone.startswith("Etc/")}


def _zone_by_path(typed: str) -> str | None:
    """Find a name such as Europe/London, alone or in a suggestion's label, which Discord sends if it is edited."""
    in_label = _ZONE_IN_LABEL.search(typed.strip())
    path = in_label[1] if in_label else typed
    if "/" not in path:
        return None
    return _zones_by_lower_case().get("_".join(path.lower().split()))


def _places_called(key: str) -> list[Place]:
    """List the places with a name, likeliest first. It may end with their state or country, as in `portland maine`."""
    words = key.split()
    for cut in range(min(len(words), _MOST_WORDS_IN_NAME), 0, -1):
        name = " ".join(words[:cut])
        where = " ".join(words[cut:])
        found = [_discounted_if_alias(place, name) for place in places_named(name)]
        if where:
            found = [place for place in found if where in _region_keys(place)]
        if found:
            return sorted(found, key=_weight, reverse=True)
    return []


def _discounted_if_alias(place: Place, name: str) -> Place:
    """Make a city count for less when it is found by a name other than its own."""
    if place.key == name:
        return place
    return place._replace(population=min(place.population, _OTHER_NAME_WEIGHT))


@cache
def _keys_by_area() -> dict[tuple[str, str], list[str]]:
    areas = (place for place in all_places() if place.is_area)
    return {(area.country, area.state): [area.key, *area.alias_keys.strip("|").split("|")] for area in areas}


def _region_keys(place: Place) -> list[str]:
    """List the keys that may follow a place's name: its country, its state, or both."""
    countries = _keys_by_area()[place.country, ""]
    if not place.state:
        return countries
    states = _keys_by_area()[place.country, place.state]
    return [*countries, *states, *(f"{state} {country}" for state in states for country in countries)]


def _weight(place: Place) -> int:
    return _AREA_WEIGHT if place.is_area else place.population


def _zone_of_likeliest(namesakes: list[Place]) -> str:
    """Return the first place's zone, unless it has several, or a namesake of like size keeps another time."""
    first = namesakes[0]
    rivals = [place for place in namesakes if _weight(place) * _DECISIVE_RATIO > _weight(first)]
    for place in rivals:
        if not place.zone:
            largest = next(_cities_in(place))
            raise UserError(f"{place.name} has several time zones. Type a big city near you, such as {largest.name}.")
    for place in rivals:
        if seasonal_offsets(place.zone) != seasonal_offsets(first.zone):
            raise UserError(
                "That could be more than one place. "
                f"Type `{first.zone}` for {_full_title(first)}, or `{place.zone}` for {_full_title(place)}."
            )
    return first.zone


def _cities_in(area: Place) -> Iterator[Place]:
    for place in all_places():
        if not place.is_area and place.country == area.country and area.state in ("", place.state):
            yield place


def _title(place: Place) -> str:
    if place.is_area and not place.state:
        return place.name
    return f"{place.name}, {place.country}"


def _full_title(place: Place) -> str:
    if place.state and not place.is_area:
        return f"{place.name}, {place.state}, {place.country}"
    return _title(place)


def _suggestions(typed: str) -> Iterator[tuple[str, str]]:
    """Yield names and their zones, best first, perhaps more than once."""
    key = _key(typed)
    if not key:
        for city in _COMMON_CITIES:
            place = next(place for place in all_places() if place.name == city and not place.is_area)
            yield _title(place), place.zone
        yield "UTC", "UTC"
        return

    zone = _zone_by_path(typed)
    if zone:
        yield zone, zone
    if key in ZONE_BY_SHORT_NAME:
        yield key.upper() if len(key) <= 4 else key.title(), ZONE_BY_SHORT_NAME[key]
    if key == "gmt":
        yield "UTC", "UTC"
    places = [*_exact_places(key), *_starting_with(key)]
    for place in places:
        yield _title(place), place.zone
    paths = _paths_starting_with(typed)
    for path in paths:
        yield path, path
    if not (places or paths or key in ZONE_BY_SHORT_NAME):
        for place in _spelt_like(key):
            yield _title(place), place.zone


def _exact_places(key: str) -> Iterator[Place]:
    """Yield the places with a name. For an area with several zones, yield the largest city in each."""
    for place in _places_called(key):
        if place.zone:
            yield place
            continue
        largest: dict[str, Place] = {}
        for city in _cities_in(place):
            largest.setdefault(city.zone, city)
        yield from largest.values()


def _starting_with(key: str) -> list[Place]:
    """List the places that unfinished text could become, by their own names first and then by others."""
    places = [place for place in all_places() if place.zone]
    alike = [place for place in places if place.key[:1] == key[0]]
    by_own_name = [place for place in alike if place.key.startswith(key) or _is_name_and_partial_region(place, key)]
    by_own_name.sort(key=_weight, reverse=True)
    if len(key) <= 3:  # so few letters begin some other name of most large cities
        return by_own_name
    start_of_an_alias = f"|{key}"
    return by_own_name + [place for place in places if start_of_an_alias in place.alias_keys]


def _is_name_and_partial_region(place: Place, key: str) -> bool:
    """Say whether the text is the place's name and the start of where it is, as in `portland mai`."""
    if not key.startswith(f"{place.key} "):
        return False
    return any(f"{place.key} {where}".startswith(key) for where in _region_keys(place))


def _paths_starting_with(typed: str) -> list[str]:
    """List the IANA names of places in which the text begins a part."""
    start = "/" + "_".join(typed.lower().split())
    zones = _zones_by_lower_case()
    return [zones[path] for path in zones if "/" in path and not path.startswith("etc/") and start in f"/{path}"]


def _spelt_like(key: str) -> list[Place]:
    """List the places that the text could be a misspelling of, closest first."""
    places = [place for place in all_places() if place.zone]
    matches = process.extract(key, [place.key for place in places], scorer=fuzz.ratio, score_cutoff=_CLOSE_SPELLING)
    return [places[position] for _, _, position in matches]
