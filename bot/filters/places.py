"""The phrases for where a film can be watched: `on netflix`, `in our library`, `what we can play`."""

import re
from collections.abc import Mapping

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
    r"|((in|on|from) )?(our |my )?(plex|jellyfin)( server| library)?|(that )?we (own|already have)",
    Place.MY_SERVICES: r"(on )?my (streaming )?(services|subscriptions|streaming)",
    Place.OUR_SERVICES: r"(on )?our (streaming )?(services|subscriptions|streaming)|(that )?(we|i) can stream"
    r"|(on )?streaming|streamable",
    Place.ANYWHERE: r"(that |what )?(we|i) can (actually )?play|playable"
    r"|(that |what )?we can (actually )?watch( tonight)?",
}
_ANY_PLACE = re.compile("|".join(f"(?P<{place.name}>{pattern})" for place, pattern in _PLACES.items()))
_ON = re.compile(r"(?:(?:streaming|available|streams) )?on (.+)")


class PlaceReader:
    """Reads those phrases. `listed` has the names, by id, of the services that the streaming source has."""

    def __init__(self, listed: Mapping[str, str]) -> None:
        self._has_streaming = bool(listed)
        spellings = [(name, service) for service, names in _SERVICES.items() for name in (service, *names.split(";"))]
        spellings += [(name, service) for service, full_name in listed.items() for name in (service, full_name)]
        self._ids = {titles.plain_key(name): service for name, service in spellings}

    def term_for(self, phrase: str, follows_a_place: bool) -> Term | None:
        """Return what a phrase means. `disney` needs its `on`, unless it goes on with a list of places."""
        if found := _ANY_PLACE.fullmatch(phrase.removeprefix("available ")):
            return Term(Aspect.AVAILABLE, Place[found.lastgroup or ""])
        after_on = _ON.fullmatch(phrase)
        key = titles.plain_key(after_on[1] if after_on else phrase)
        is_plainly_one = self._has_streaming and (key in _MEAN_NOTHING_ELSE or phrase.endswith("+"))
        if key in self._ids and (after_on or follows_a_place or is_plainly_one):
            return Term(Aspect.AVAILABLE, self._ids[key])
        return None


NO_STREAMING = PlaceReader({})


def service_name(service: str) -> str:
    return _SERVICES.get(service, service.title()).partition(";")[0]
