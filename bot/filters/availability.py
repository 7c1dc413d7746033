"""Which films some people can play. It filters and ranks them, and no model ever learns from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from bot.filters.film_filter import FilmFilter, Place, Term
from recommender import Shelf
from recommender.arrays import F32, Floats, Ids, Mask, is_in

# On the score of a film that they can play. A star of its estimate is worth about 2.5.
PREFERENCE_ALONE = 2.5
PREFERENCE_IN_A_GROUP = 5.0


@dataclass(frozen=True)
class Availability:
    """The ids of the films that are known to be in each place."""

    library: Ids = ()
    on_their_services: Ids = ()
    on_named_services: Mapping[str, Ids] = field(default_factory=dict)
    has_services: bool = False
    known: Ids = ()  # the films whose offers are all known, if a request rules a service out
    checked: Ids | None = None  # if given, any other film is taken to stream, to find those worth looking up
    preference: float = 0

    def passes(self, term: Term, shelf: Shelf) -> Mask:
        """Say which films are known to be in a term's place, or known not to be if it is negated."""
        passing = self._is_in(term.name, shelf) != term.negated
        if term.name == Place.LIBRARY:
            return passing
        if term.negated:
            passing &= is_in(shelf.films, self.known)
        return passing if self.checked is None else passing | ~is_in(shelf.films, self.checked)

    def bonus(self, shelf: Shelf) -> Floats:
        """Give what to add to each film's score. One that isn't known to be playable loses nothing."""
        if not (len(self.library) or len(self.on_their_services)):
            return np.zeros(len(shelf), F32)
        return self.preference * self._is_in(Place.ANYWHERE, shelf).astype(F32)

    def why_none(self, film_filter: FilmFilter) -> str:
        """Say why no film fits a filter, without calling an unchecked film unavailable."""
        places = set(film_filter.places)
        needs_services = places & {Place.OUR_SERVICES, Place.MY_SERVICES} or (
            Place.ANYWHERE in places and not len(self.library)
        )
        if needs_services and not self.has_services:
            return "I know of no streaming services to go by. Tick yours in `/preferences`."
        if film_filter.services or (self.has_services and places - {Place.LIBRARY}):
            return "I know of no such film there, though I haven't checked them all. Try wider filters."
        return "No film fits those filters. Try wider ones."

    def _is_in(self, place: str, shelf: Shelf) -> Mask:
        match place:
            case Place.LIBRARY:
                return is_in(shelf.films, self.library)
            case Place.OUR_SERVICES | Place.MY_SERVICES:
                return is_in(shelf.films, self.on_their_services)
            case Place.ANYWHERE:
                return is_in(shelf.films, self.library) | is_in(shelf.films, self.on_their_services)
        return is_in(shelf.films, self.on_named_services.get(place, ()))


NOTHING_SET_UP = Availability()
