"""Looks up single films while a member waits, through Wikidata's own API."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from aiohttp import ClientSession

from bot.catalog import film_urls, titles
from bot.core.facts import from_json
from bot.core.film import Film, imdb_tag
from bot.core.settings import Settings
from bot.sources.http import (
    Allowance,
    Cache,
    Monitor,
    Service,
    Unavailable,
    dig,
    dig_list,
    dig_text,
    monitored,
    user_agent,
)
from bot.sources.wikidata.reading import CLASSES, Claims, film_of
from recommender.arrays import chunks

MOST_RESULTS = 10
MOST_IDS = 12
_MOST_ENTITIES = 50  # a request
_ITEM = re.compile(r"Q\d{1,12}")

_CLASS = "P31"
_DIRECTOR = "P57"
_GENRE = "P136"
_IMDB = "P345"
_LANGUAGE = "P364"
_RELEASED = "P577"
_TITLE = "P1476"
_CERTIFICATE = "P1657"
_RUNTIME = "P2047"
_TMDB = "P4947"

Fetch = Callable[[list[str]], Awaitable[dict[str, Any]]]


class Wikidata:
    """Every method raises `Unavailable` if it would need the service and can't have it."""

    def __init__(
        self, settings: Settings, session: ClientSession, cache: Cache, allowance: Allowance, monitor: Monitor
    ) -> None:
        self.on = settings.wikidata
        self._cache = cache
        self._monitor = monitor
        headers = {"User-Agent": user_agent(settings.wikidata_contact)}
        self._service = Service(session, settings.wikidata_url, headers, allowance)

    async def search(self, typed: str) -> dict[int, Film]:
        """Find films by Wikidata's number. A typed year puts that year's films first."""
        link = film_urls.parse(typed)
        if link and link.imdb_id:
            return await self.with_imdb_ids([link.imdb_id])
        if link and link.tmdb_id:
            return await self._find(f"haswbstatement:{_TMDB}={link.tmdb_id}")
        title, year = titles.split_year(titles.tidy(film_urls.as_words(typed)))
        words = " ".join(re.findall(r"[\w']+", title.lower()))[:120]  # leaves no search operators
        if not words:
            return {}
        classes = "|".join(f"{_CLASS}={kind}" for kind in CLASSES)
        found = await self._find(f"{words} haswbstatement:{classes}")
        if year is None:
            return found
        return dict(sorted(found.items(), key=lambda pair: pair[1].year not in (year - 1, year, year + 1)))

    async def with_imdb_ids(self, imdb_ids: Sequence[int]) -> dict[int, Film]:
        wanted = "|".join(f"{_IMDB}={imdb_tag(imdb_id)}" for imdb_id in sorted(imdb_ids[:MOST_IDS]))
        return await self._find(f"haswbstatement:{wanted}", MOST_IDS)

    async def films(self, numbers: Sequence[int]) -> dict[int, Film]:
        found = await self._cached("film", [f"Q{number}" for number in numbers], self._fetch_films)
        films = {int(item[1:]): Film(**from_json(facts)) for item, facts in found.items() if facts}
        return {number: film for number, film in films.items() if not film.pornographic}

    async def _find(self, query: str, limit: int = MOST_RESULTS) -> dict[int, Film]:
        async def fetch(_: list[str]) -> dict[str, Any]:
            answer = await self._ask(action="query", list="search", srsearch=query, srlimit=limit, srprop="")
            items = [dig_text(hit, "title") for hit in dig_list(answer, "query", "search")]
            return {query: [int(item[1:]) for item in items if _ITEM.fullmatch(item)]}

        found = await self._cached("search", [query], fetch)
        return await self.films(found[query])

    async def _cached(self, kind: str, keys: list[str], fetch: Fetch) -> dict[str, Any]:
        """Answer from the cache, and fetch only what it lacks."""
        if not self.on:
            raise Unavailable("switched off")
        cached = await self._cache.get(f"{kind} {key}" for key in keys)
        missing = [key for key in keys if f"{kind} {key}" not in cached]
        if missing:
            fetched = await fetch(missing)
            fresh = {f"{kind} {key}": fetched.get(key) for key in missing}
            await self._cache.put(fresh)
            cached |= fresh
        return {key: cached[f"{kind} {key}"] for key in keys}

    async def _fetch_films(self, items: list[str]) -> dict[str, Any]:
        entities = await self._entities(items, "labels|claims|sitelinks")
        linked = []
        for prop, most in ((_DIRECTOR, 2), (_LANGUAGE, 2), (_GENRE, 12)):
            linked += [item for entity in entities.values() for item in _items(entity, prop)[:most]]
        labels = await self._cached("label", list(dict.fromkeys(linked)), self._fetch_labels)
        films = {item: film_of(_claims(entity, labels)) for item, entity in entities.items()}
        return {item: film._asdict() for item, film in films.items() if film}

    async def _fetch_labels(self, items: list[str]) -> dict[str, Any]:
        labels: dict[str, Any] = {}
        for batch in chunks(len(items), _MOST_ENTITIES):
            labels |= {item: _label(entity) for item, entity in (await self._entities(items[batch], "labels")).items()}
        return labels

    async def _entities(self, items: list[str], props: str) -> dict[str, Any]:
        answer = await self._ask(action="wbgetentities", ids="|".join(items), props=props, languages="en|mul")
        if not isinstance(answer.get("entities"), dict):
            raise Unavailable("the reply has the wrong shape")
        return answer["entities"]

    async def _ask(self, **query: str | int) -> dict[str, Any]:
        async with monitored(self._monitor):
            answer = await self._service.get("", format="json", **query)
            if not answer or "error" in answer:  # its errors come with status 200
                raise Unavailable(dig_text(answer, "error", "code") or "the reply has the wrong shape")
        return answer


def _claims(entity: Any, labels: Mapping[str, str | None]) -> Claims:
    def named(prop: str) -> list[str]:
        return [labels.get(item) or "" for item in _items(entity, prop)]

    sitelinks = dig(entity, "sitelinks")
    return Claims(
        names=[_label(entity), *(dig_text(value, "text") for value in _values(entity, _TITLE))],
        dates=[(dig_text(value, "time"), str(dig(value, "precision"))) for value in _values(entity, _RELEASED)],
        lengths=[
            (dig_text(value, "amount"), dig_text(value, "unit").rpartition("/")[2])
            for value in _values(entity, _RUNTIME)
        ],
        kinds=[(item, labels.get(item) or "") for prop in (_CLASS, _GENRE) for item in _items(entity, prop)],
        directors=named(_DIRECTOR),
        languages=named(_LANGUAGE),
        certificates=_items(entity, _CERTIFICATE),
        imdb_ids=list(map(str, _values(entity, _IMDB))),
        tmdb_ids=list(map(str, _values(entity, _TMDB))),
        article=dig_text(sitelinks, "enwiki", "title"),
        articles=len(sitelinks) if isinstance(sitelinks, dict) else 0,
    )


def _values(entity: Any, prop: str) -> list[Any]:
    """Return the preferred statements' values, or else the normal ones'. "Unknown value" has none."""
    claims = [claim for claim in dig_list(entity, "claims", prop) if dig(claim, "rank") != "deprecated"]
    preferred = [claim for claim in claims if dig(claim, "rank") == "preferred"]
    return list(filter(None, (dig(claim, "mainsnak", "datavalue", "value") for claim in preferred or claims)))


def _items(entity: Any, prop: str) -> list[str]:
    items = (dig_text(value, "id") for value in _values(entity, prop))
    return [item for item in items if _ITEM.fullmatch(item)]


def _label(entity: Any) -> str:
    """`mul` is the label for all languages, which many titles and names have in place of an English one."""
    return dig_text(entity, "labels", "en", "value") or dig_text(entity, "labels", "mul", "value")
