"""The ways to watch a film, and the streaming services that a member has."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import NamedTuple

from bot.core.film import Film

IMPORTED_LIST = "list"  # the source of a library that is on no media server


class OfferKind(StrEnum):
    """What it takes to watch, the easiest first. The values are stored."""

    LIBRARY = auto()
    FREE = auto()
    SUBSCRIPTION = auto()
    ADDON = auto()
    RENT = auto()
    BUY = auto()


INCLUDED = (OfferKind.SUBSCRIPTION, OfferKind.FREE)  # at no further cost, for whoever has the service


class Offer(NamedTuple):
    """One way to watch a film."""

    service: str  # its id, or a library's source
    name: str
    kind: OfferKind
    link: str | None = None
    until: int | None = None


class Subscription(NamedTuple):
    """Where a member lives, and the ids of their services."""

    country: str  # ISO 3166, in capitals
    services: tuple[str, ...] = ()


class Country(NamedTuple):
    """A country that the streaming source covers."""

    name: str
    services: dict[str, str]  # names by id, the most popular first


class LibraryItem(NamedTuple):
    """A film as a media server lists it."""

    film: Film
    link: str | None


class Way(NamedTuple):
    """An offer, as it stands for some people."""

    offer: Offer
    country: str = ""
    subscribers: tuple[str, ...] = ()  # the names of those who have its service
    was_asked_for: bool = False

    @property
    def is_playable(self) -> bool:
        return self.offer.kind == OfferKind.LIBRARY or bool(self.subscribers)


class Where(NamedTuple):
    """What may be said to some people of where they can watch a film."""

    ways: list[Way]  # the most useful first
    countries: list[str]  # where streaming was looked at; none if they have only a library
    is_known: bool  # whether those are all the ways
    has_services: bool  # whether any of them has ticked one
    has_library: bool
    hidden_member_has_it: bool


Wheres = Mapping[int, Where]  # by film; empty for people with no library and no services
