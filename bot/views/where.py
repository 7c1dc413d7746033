"""Where a film can be watched, in words: beside it in a list, on a night's result, and on its card."""

from bot.core.availability import IMPORTED_LIST, OfferKind, Way, Where, Wheres
from bot.core.film import Film
from bot.sources.streaming import CREDIT_URL
from bot.views import film_links, text

_PLAY = "▶\ufe0e"  # as a letter, and not as an emoji
_MOST_ON_A_RESULT = 2
_MOST_ON_A_CARD = 4
_MOST_NAMED = 3
_VERBS = {OfferKind.FREE: "Free on", OfferKind.RENT: "Rent on", OfferKind.BUY: "Buy on"}


def label(film: Film, wheres: Wheres) -> str | None:
    """Give the best way to watch a film, in a few words."""
    where = wheres.get(film.id)
    if where is None:
        return None
    best = next(iter(where.ways), None)
    if best and (best.is_playable or best.was_asked_for):
        return _way(best, where)
    if where.hidden_member_has_it:
        return f"{_PLAY} Someone here can stream it"
    if best and (where.is_known or best.offer.kind == OfferKind.FREE):
        return _way(best, where)
    return _nowhere(film, where)


def who_can_play(film: Film, wheres: Wheres) -> str | None:
    """Say where a night's film is, and who can stream it."""
    where = wheres.get(film.id)
    if where is None:
        return None
    lines = []
    for way in [way for way in where.ways if way.is_playable][:_MOST_ON_A_RESULT]:
        who = f": {text.names(way.subscribers, _MOST_NAMED)} can stream it" if way.subscribers else ""
        lines.append(_way(way, where) + who)
    if lines:
        return text.lines(lines)
    search = f"[Find it]({film_links.justwatch_url(film, next(iter(where.countries), None))})"
    needs_search = where.is_known and not where.hidden_member_has_it
    return text.lines([label(film, wheres), search if needs_search else None], " · ")


def all_ways(film: Film, wheres: Wheres) -> str | None:
    """List the ways to watch a film, for its card."""
    where = wheres.get(film.id)
    if where is None:
        return None
    ways = text.lines([_way(way, where) for way in where.ways[:_MOST_ON_A_CARD]], " · ") or _nowhere(film, where)
    country = f"In {text.listed(where.countries)}" if where.countries else None
    return text.lines([ways, text.small(text.lines([country, credit(wheres)], " · "))])


def credit(wheres: Wheres) -> str | None:
    """Give the credit that the streaming source's terms require, if anything here is from it."""
    is_used = any(where.countries or where.hidden_member_has_it for where in wheres.values())
    return f"[Streaming Availability API]({CREDIT_URL}) by Movie of the Night" if is_used else None


def _way(way: Way, where: Where) -> str:
    offer = way.offer
    if offer.service == IMPORTED_LIST and offer.kind == OfferKind.LIBRARY:
        return f"{_PLAY} In library"
    name = _linked(offer.name, offer.link)
    if way.is_playable:
        return f"{_PLAY} {name}"
    needs_it = offer.kind == OfferKind.ADDON or (where.has_services and not way.was_asked_for)
    country = f" ({way.country})" if len(where.countries) > 1 else ""
    return f"{_VERBS.get(offer.kind, 'Needs' if needs_it else 'On')} {name}{country}"


def _nowhere(film: Film, where: Where) -> str | None:
    if not where.countries:
        return "Not in library" if where.has_library else None
    if where.is_known:
        return "Not streaming"
    return f"[Streaming unknown]({film_links.justwatch_url(film, where.countries[0])})"


def _linked(name: str, link: str | None) -> str:
    """Link a name. Discord shows escapes in a link, so one that needs any has it alongside."""
    escaped = text.name(name)
    if not link:
        return escaped
    return f"[{name}]({link})" if escaped == name else f"{escaped} [Open]({link})"
