"""Posters, synopses and where a film streams, from TMDB. For display only: none of it is stored or reaches a model."""

import re
from dataclasses import dataclass
from typing import Any

from aiohttp import ClientSession
from cachetools import TTLCache

from bot.catalog import titles
from bot.catalog.matches import WELL_KNOWN_FAME
from bot.core.film import Film
from bot.core.settings import Settings
from bot.runtime.token_bucket import TokenBucket
from bot.sources.http import (
    Allowance,
    Monitor,
    NotFound,
    Service,
    Unavailable,
    dig,
    dig_list,
    dig_text,
    monitored,
    user_agent,
)

NOTICE = "This product uses TMDB and the TMDB APIs but is not endorsed, certified, or otherwise approved by TMDB."
CACHE_SECONDS = 86400  # in memory only; TMDB's terms allow six months


@dataclass(frozen=True)
class TmdbDetails:
    synopsis: str
    poster_url: str | None
    streams_on: list[str]


class Tmdb:
    def __init__(self, settings: Settings, session: ClientSession, monitor: Monitor) -> None:
        self._on = bool(settings.tmdb_token)
        headers = {"Authorization": f"Bearer {settings.tmdb_token}", "User-Agent": user_agent("")}
        self._service = Service(session, settings.tmdb_url, headers, Allowance(TokenBucket(20, 20)), is_guarded=True)
        self._cache: TTLCache[tuple[object, ...], TmdbDetails | None] = TTLCache(2000, CACHE_SECONDS)
        self._monitor = monitor

    def cached(self, film: Film, country: str | None) -> TmdbDetails | None:
        """Return the film's details if they have been fetched lately."""
        return self._cache.get(_key(film, country))

    async def fetch(self, film: Film, country: str | None) -> bool:
        """Fetch the film's details into the cache, unless they are there. Returns whether that brought anything new."""
        if not self._on or _key(film, country) in self._cache:
            return False
        try:
            details = await self._details(film, country)
        except Unavailable:
            return False
        self._cache[_key(film, country)] = details
        return details is not None

    async def _get(self, path: str, **query: str | int) -> dict[str, Any]:
        """Fetch a JSON object, which is empty for a film that TMDB lacks."""
        async with monitored(self._monitor):
            try:
                return await self._service.get(path, **query)
            except NotFound:
                return {}

    async def _details(self, film: Film, country: str | None) -> TmdbDetails | None:
        tmdb_id = film.tmdb_id or await self._find(film)
        if not tmdb_id:
            return None
        movie = await self._get(f"/movie/{tmdb_id}", append_to_response="watch/providers")
        if not movie:
            return None
        offers = dig(movie, "watch/providers", "results", country or "")
        providers = [
            dig_text(offer, "provider_name") for kind in ("flatrate", "free", "ads") for offer in dig_list(offers, kind)
        ]
        poster = dig_text(movie, "poster_path")
        return TmdbDetails(
            synopsis=dig_text(movie, "overview"),
            poster_url=f"https://image.tmdb.org/t/p/w342{poster}" if re.fullmatch(r"/[\w.-]{1,99}", poster) else None,
            streams_on=list(dict.fromkeys(filter(None, providers))),
        )

    async def _find(self, film: Film) -> int | None:
        results = await self._candidates(film)
        # Results come most popular first, which is the right one for a well-known film and a guess for any other.
        if not results or (len(results) > 1 and film.fame < WELL_KNOWN_FAME):
            return None
        tmdb_id = dig(results[0], "id")
        return tmdb_id if isinstance(tmdb_id, int) else None

    async def _candidates(self, film: Film) -> list[Any]:
        if film.imdb_tag:
            answer = await self._get(f"/find/{film.imdb_tag}", external_source="imdb_id")
            return dig_list(answer, "movie_results")
        if not film.year:
            return []
        answer = await self._get("/search/movie", query=film.title, year=film.year)
        keys = {titles.plain_key(name) for name in film.names}
        return [found for found in dig_list(answer, "results") if titles.plain_key(dig_text(found, "title")) in keys]


def _key(film: Film, country: str | None) -> tuple[object, ...]:
    return film.tmdb_id or film.imdb_tag or film.label, country
