"""Works out what may be said of where some people can watch a film."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bot.core.availability import INCLUDED, Offer, OfferKind, Subscription, Way, Where

_EASIEST_FIRST = list(OfferKind)


class Audience(NamedTuple):
    """The people that a reply is for, with what they have."""

    has_library: bool
    named: Sequence[tuple[str, Subscription]]
    hidden: Sequence[Subscription]  # which count, and of which nothing is named
    countries: list[str]  # whose offers are shown
    asked_for: Collection[str]  # the ids of the services in their request

    @property
    def subscriptions(self) -> list[Subscription]:
        return [*(subscription for _, subscription in self.named), *self.hidden]

    @property
    def has_services(self) -> bool:
        return any(subscription.services for subscription in self.subscriptions)

    def where(self, in_library: Offer | None, offers: Mapping[str, Sequence[Offer]], is_known: bool) -> Where:
        """Describe one film, from its place in the library and its offers by country."""
        ways = [Way(in_library)] if in_library else []
        for country in self.countries:
            ways += [self._way(country, offer) for offer in offers.get(country, ())]
        ways.sort(key=lambda way: (not way.was_asked_for, not way.is_playable, _EASIEST_FIRST.index(way.offer.kind)))
        hidden_member_has_it = any(
            _includes(subscription, country, offer)
            for subscription in self.hidden
            for country in offers
            for offer in offers[country]
        )
        has_services = any(subscription.services for _, subscription in self.named)
        return Where(
            _one_a_service(ways), self.countries, is_known, has_services, self.has_library, hidden_member_has_it
        )

    def _way(self, country: str, offer: Offer) -> Way:
        subscribers = tuple(name for name, subscription in self.named if _includes(subscription, country, offer))
        return Way(
            offer, country, subscribers, was_asked_for=offer.service in self.asked_for and offer.kind in INCLUDED
        )


def _includes(subscription: Subscription, country: str, offer: Offer) -> bool:
    return subscription.country == country and offer.service in subscription.services and offer.kind in INCLUDED


def _one_a_service(ways: Sequence[Way]) -> list[Way]:
    """Keep each service's first way, with its countries and its subscribers in all of them."""
    by_name: dict[str, Way] = {}
    for way in ways:
        first = by_name.setdefault(way.offer.name, way)
        if way.country not in first.country and not first.is_playable and way.offer.kind == first.offer.kind:
            first = first._replace(country=f"{first.country}, {way.country}")
        subscribers = dict.fromkeys(first.subscribers + way.subscribers)
        by_name[way.offer.name] = first._replace(subscribers=tuple(subscribers))
    return list(by_name.values())
