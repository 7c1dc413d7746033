"""The phrases for where a film can be watched: `on netflix`, `in our library`, `what we can play`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.catalog import titles
from bot.filters.film_filter import Aspect, Place, Term

# By the streaming source's id: a service's name, and then what else people call it.
_SERVICES = {
    "netflix": "Netflix",
    "prime": "Prime Video;amazon;amazon prime;amazon prime video",
    "disney": "Disney+;disney plus",
    "hbo": "HBO Max;max",
    "apple": "Apple TV;apple tv plus",
    "paramount": "Paramount+;paramount plus",
    "hulu": "Hulu",
    "peacock": "Peacock",
    "mubi": "Mubi",
    "tubi": "Tubi",
    "plutotv": "Pluto TV;pluto",
    "starz": "Starz",
    "britbox": "BritBox",
    "iplayer": "BBC iPlayer;bbc",
    "itvx": "ITVX;itv",
    "all4": "Channel 4",
    "crunchyroll": "Crunchyroll",
}
_MEAN_NOTHING_ELSE = {"netflix", "hulu", "primevideo", "amazonprime", "disneyplus", "hbomax", "appletv", "iplayer"}
_PLACES = {
    Place.LIBRARY: r"(in|on|from) (our|my|the club'?s?) (library|collection|server)|our library"
    r"|((in|on|from) )?(our |my )?(plex|jellyfin)( server| library)?",
    Place.MY_SERVICES: r"(on )?my (streaming )?(services|subscriptions|streaming)",
    Place.OUR_SERVICES: r"(on )?our (streaming )?(services|subscriptions|streaming)|(that )?(we|i) can stream",
}
# These mean something else with more words after them: `we own the night`.
_PLACES_AT_AN_END = {
    Place.LIBRARY: r"(that )?we (own|already have)",
    Place.OUR_SERVICES: r"(on )?streaming|streamable",
    Place.ANYWHERE: r"(that |what )?(we|i) can (actually )?play( tonight)?|playable",
}
_ON = re.compile(r"(?:(?:streaming|available|streams) )?on (.+)")


class Context(NamedTuple):
    """What is around a phrase."""

    is_in_a_list: bool  # of places
    is_at_an_end: bool  # of the request, or of one of its parts
    may_go_on: bool  # whether the next word could be the rest of a longer name


class PlaceReader:
    """Reads those phrases. `listed` has the names, by id, of the services that the streaming source has."""

    def __init__(self, listed: Mapping[str, str]) -> None:
        self._has_streaming = bool(listed)
        spellings = [(name, service) for service, names in _SERVICES.items() for name in (service, *names.split(";"))]
        spellings += [(name, service) for service, full_name in listed.items() for name in (service, full_name)]
        self._ids = {titles.plain_key(name): service for name, service in spellings}

    def term_for(self, phrase: str, context: Context) -> Term | None:
        """Return what a phrase means. `amazon` needs its `on` or a list of places, and is not `amazon rainforest`."""
        patterns = [*_PLACES.items(), *(_PLACES_AT_AN_END.items() if context.is_at_an_end else ())]
        for place, pattern in patterns:
            if re.fullmatch(pattern, phrase.removeprefix("available ")):
                return Term(Aspect.AVAILABLE, place)
        after_on = _ON.fullmatch(phrase)
        key = titles.plain_key(after_on[1] if after_on else phrase)
        is_plainly_one = key in _MEAN_NOTHING_ELSE or key.endswith("plus") or phrase.endswith("+")
        if after_on:
            is_meant = is_plainly_one or not context.may_go_on
        elif is_plainly_one:
            is_meant = self._has_streaming or context.is_in_a_list
        else:
            is_meant = context.is_in_a_list and not context.may_go_on
        return Term(Aspect.AVAILABLE, self._ids[key]) if is_meant and key in self._ids else None


NO_STREAMING = PlaceReader({})


def service_name(service: str) -> str:
    return _SERVICES.get(service, service.title()).partition(";")[0]
