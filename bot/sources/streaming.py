"""Where films stream, from the Streaming Availability API. Each method makes one request."""

import re
from typing import Any, NamedTuple

from aiohttp import ClientSession

from bot.core.availability import Country, Offer, OfferKind
from bot.core.clock import DAY
from bot.core.film import MAX_TITLE, Film
from bot.core.settings import Settings
from bot.files.archives import MB
from bot.runtime.token_bucket import TokenBucket
from bot.sources.http import (
    Allowance,
    NotFound,
    Service,
    Unavailable,
    checked_link,
    dig,
    dig_list,
    dig_number,
    dig_text,
    number_after,
    user_agent,
)

CREDIT_URL = "https://www.movieofthenight.com/about/api"
AT_ONCE = 8
TIMEOUT = 10.0  # seconds; a reply stops waiting long before
LARGEST_REPLY = 10 * MB
LONGEST_NAME = 30  # characters, of a service or a country
GENRE_IDS = {
    "Action": "action",
    "Adventure": "adventure",
    "Animation": "animation",
    "Children": "family",
    "Comedy": "comedy",
    "Crime": "crime",
    "Documentary": "documentary",
    "Drama": "drama",
    "Fantasy": "fantasy",
    "Horror": "horror",
    "Musical": "music",
    "Mystery": "mystery",
    "Romance": "romance",
    "Sci-Fi": "scifi",
    "Thriller": "thriller",
    "War": "war",
    "Western": "western",
}
_SERVICE_ID = re.compile(r"[\w-]{1,40}", re.ASCII)
_COUNTRY_CODE = re.compile("[A-Za-z]{2}")
_KINDS = [kind for kind in OfferKind if kind != OfferKind.LIBRARY]


class Show(NamedTuple):
    """A film as the source has it, with its offers by country."""

    film: Film
    offers: dict[str, list[Offer]]


class ChartPage(NamedTuple):
    shows: list[Show]
    cursor: str | None  # of the next page


class StreamingApi:
    def __init__(self, settings: Settings, session: ClientSession) -> None:
        headers = {"X-API-Key": settings.streaming_key, "User-Agent": user_agent("")}
        allowance = Allowance(TokenBucket(1000, 10), AT_ONCE)
        self._service = Service(
            session, settings.streaming_url, headers, allowance, TIMEOUT, is_guarded=True, most_bytes=LARGEST_REPLY
        )

    async def countries(self) -> dict[str, Country]:
        """Return the countries by code, each with the services that can be subscribed to or are free."""
        countries = {}
        for code, country in (await self._service.get("/countries")).items():
            names = {
                dig_text(service, "id"): dig_text(service, "name")[:LONGEST_NAME]
                for service in dig_list(country, "services")
                if dig(service, "streamingOptionTypes", "subscription") or dig(service, "streamingOptionTypes", "free")
            }
            services = {service: name for service, name in names.items() if name and _SERVICE_ID.fullmatch(service)}
            if services and _COUNTRY_CODE.fullmatch(code):
                countries[code.upper()] = Country(dig_text(country, "name")[:LONGEST_NAME] or code.upper(), services)
        if not countries:
            raise Unavailable("it lists no countries")
        return countries

    async def show(self, film: Film, country: str | None) -> Show | None:
        """Look a film up by its id, in one country or with None in all."""
        query = {"country": country.lower()} if country else {}
        try:
            return _show(await self._service.get(f"/shows/{film.imdb_tag or f'movie/{film.tmdb_id}'}", **query))
        except NotFound:
            return None

    async def search(self, title: str, country: str) -> list[Show]:
        """Find the films with a title, or one like it."""
        found = await self._service.get_list(
            "/shows/search/title", title=title, country=country.lower(), show_type="movie"
        )
        return _shows(found)

    async def chart(self, country: str, service: str, genre: str, cursor: str | None) -> ChartPage:
        """Read a page of the most popular films that come with a service. An empty `genre` is any."""
        query = {
            "country": country.lower(),
            "catalogs": f"{service}.subscription,{service}.free",
            "show_type": "movie",
            "order_by": "popularity_alltime",
            "genres": GENRE_IDS.get(genre),
            "cursor": cursor,
        }
        given = {name: value for name, value in query.items() if value}
        reply = await self._service.get("/shows/search/filters", **given)
        if not isinstance(reply.get("shows"), list):
            raise Unavailable("the reply has the wrong shape")
        following = reply.get("nextCursor")
        has_more = reply.get("hasMore") and reply["shows"] and isinstance(following, str) and following.isprintable()
        return ChartPage(_shows(reply["shows"]), following if has_more else None)


def _shows(listed: list[Any]) -> list[Show]:
    return [_show(show) for show in listed if dig(show, "showType") == "movie"]


def _show(show: Any) -> Show:
    options = dig(show, "streamingOptions")
    if not isinstance(options, dict):
        raise Unavailable("the reply has the wrong shape")
    film = Film(
        title=dig_text(show, "title")[:MAX_TITLE],
        aliases=tuple(filter(None, [dig_text(show, "originalTitle")[:MAX_TITLE]])),
        year=dig_number(show, "releaseYear"),
        imdb_id=number_after("tt", dig_text(show, "imdbId")),
        tmdb_id=number_after("movie/", dig_text(show, "tmdbId")),
    )
    return Show(film, {country.upper(): _offers(dig_list(options, country)) for country in options})


def _offers(options: list[Any]) -> list[Offer]:
    """Keep one offer of each kind from each service. The source has one for each picture quality."""
    offers = {}
    for option in reversed(options):
        service = dig_text(option, "service", "id")
        name = dig_text(option, "addon", "name") or dig_text(option, "service", "name")
        kind = dig_text(option, "type")
        if name and kind in _KINDS and _SERVICE_ID.fullmatch(service):
            link = checked_link(dig_text(option, "link"))
            until = _end_of(dig_number(option, "expiresOn"))
            offers[service, kind] = Offer(service, name[:LONGEST_NAME], OfferKind(kind), link, until)
    return list(offers.values())


def _end_of(expires_on: int | None) -> int | None:
    """Give the moment when an offer ends. One that has a bare date, at midnight UTC, lasts through that day."""
    return expires_on + DAY if expires_on and expires_on % DAY == 0 else expires_on
