"""A film's summary and its poster's address, from English Wikipedia. It needs no key.

The text is CC BY-SA, so it is shown with credit and a link. Posters are not free: they are linked to, as a
preview of the article would, and never stored.
"""

import asyncio
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote

from aiohttp import ClientSession

from bot.core.film import Film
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

# One of Wikimedia's standard sizes, and narrower than a non-free poster's file. Asked for more than the file has, it
# gives the original's address, which it throttles.
POSTER_WIDTH = 120
MOST_FILMS = 13  # in one query, which may name 50 titles; a film has up to three
_MOST_ANSWERS = 2  # to one query: each holds the summaries of 20 pages
_POSTER = re.compile(r"https://[\w-]+\.wikimedia\.org/[!-~]{1,500}")
_NOT_IN_A_TITLE = re.compile(r"[|#<>\[\]{}\x1f]")


class Article(NamedTuple):
    title: str
    summary: str
    poster_url: str | None

    @property
    def url(self) -> str:
        return article_url(self.title)


def article_url(title: str) -> str:
    return f"https://en.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe='')}"


class Wikipedia:
    def __init__(
        self, settings: Settings, session: ClientSession, cache: Cache, allowance: Allowance, monitor: Monitor
    ) -> None:
        self._on = settings.wikidata
        self._cache = cache
        self._monitor = monitor
        self._under_way: dict[str, asyncio.Event] = {}  # by cache key; each is set when its query ends
        headers = {"User-Agent": user_agent(settings.wikidata_contact)}
        self._service = Service(session, settings.wikipedia_url, headers, allowance)

    async def cached(self, films: Sequence[Film]) -> dict[int, Article]:
        """Return the articles that have been fetched lately, by film id. This never waits for the network."""
        if not (self._on and films):
            return {}
        stored = await self._cache.get([_key(film) for film in films])
        return {film.id: Article(*stored[_key(film)]) for film in films if stored.get(_key(film))}

    async def fetch(self, films: Sequence[Film]) -> bool:
        """Fetch the articles that the cache lacks, in one query. Returns whether that brought any.

        A film that is being asked about already is waited for.
        """
        if not (self._on and films):
            return False
        known = await self._cache.get([_key(film) for film in films])
        wanted = [film for film in films if _key(film) not in known and _likely_titles(film)][:MOST_FILMS]
        others_queries = {self._under_way[_key(film)] for film in wanted if _key(film) in self._under_way}
        if unasked := {_key(film): film for film in wanted if _key(film) not in self._under_way}:
            await self._ask_about(unasked)
        for query in others_queries:
            await query.wait()
        return bool(await self.cached(wanted))

    async def _ask_about(self, films: Mapping[str, Film]) -> None:
        """Cache the article of each film, given by key, or that it has none. After a failure nothing is cached."""
        ended = asyncio.Event()
        self._under_way.update(dict.fromkeys(films, ended))
        try:
            with suppress(Unavailable):
                async with monitored(self._monitor):
                    pages = await self._pages([title for film in films.values() for title in _likely_titles(film)])
                await self._cache.put({key: _best_article(film, pages) for key, film in films.items()})
        finally:
            for key in films:
                del self._under_way[key]
            ended.set()

    async def _pages(self, titles: list[str]) -> dict[str, Any]:
        """Return the page that each title leads to, put together from as many answers as Wikipedia needs."""
        pages: dict[str, dict[str, Any]] = {}
        leads_to: dict[str, str] = {}
        continuation: dict[str, str] = {}
        for _ in range(_MOST_ANSWERS):
            answer = await self._query(titles, continuation)
            for page in dig_list(answer, "query", "pages"):
                if title := dig_text(page, "title"):
                    pages.setdefault(title, {}).update(page)
            for step in dig_list(answer, "query", "normalized") + dig_list(answer, "query", "redirects"):
                leads_to[dig_text(step, "from")] = dig_text(step, "to")
            if not isinstance(answer.get("continue"), dict):
                return {title: pages.get(_destination(title, leads_to)) for title in titles}
            continuation = {name: str(value) for name, value in answer["continue"].items()}
        raise Unavailable("the reply never ends")

    async def _query(self, titles: list[str], continuation: Mapping[str, str]) -> dict[str, Any]:
        query: dict[str, str | int] = {
            "action": "query",
            "format": "json",
            "formatversion": 2,
            "redirects": 1,
            "titles": "|".join(titles),
            "prop": "extracts|pageimages|description",
            "exintro": 1,
            "explaintext": 1,
            "exchars": 600,
            "exlimit": "max",
            "piprop": "thumbnail",
            "pilicense": "any",
            "pilimit": "max",
            "pithumbsize": POSTER_WIDTH,
        }
        answer = await self._service.get("", **{**query, **continuation})
        if not isinstance(dig(answer, "query", "pages"), list):
            raise Unavailable("the reply has the wrong shape")
        return answer


def _destination(title: str, leads_to: Mapping[str, str]) -> str:
    """Follow a title through its respelling and its redirects, which may form a loop."""
    for _ in leads_to:
        title = leads_to.get(title, title)
    return title


def _as_title(name: str) -> str:
    """Spell a name so that Wikipedia's answer repeats it exactly."""
    return " ".join(unicodedata.normalize("NFC", _NOT_IN_A_TITLE.sub("", name)).split())


def _key(film: Film) -> str:
    return f"article {film.article or film.label}"


def _likely_titles(film: Film) -> list[str]:
    """List what the article may be called. A server's own film is asked about only if Wikidata named its article."""
    if film.article:
        return [_as_title(film.article)]
    if film.guild_id or not film.year or not film.premise:
        return []  # a title alone is sure enough only for a well-known film
    title = _as_title(film.title)
    return [f"{title} ({film.year} film)", f"{title} (film)", title]


def _best_article(film: Film, pages: Mapping[str, Any]) -> Article | None:
    """Take the first of a film's likely titles whose page is about it. The one with the year in it is the surest."""
    candidates = (pages.get(title) for title in _likely_titles(film))
    return next((_article(page) for page in candidates if _is_about(page, film)), None)


def _is_about(page: Any, film: Film) -> bool:
    """Check a guessed title by its short description, such as "2019 film by Ari Aster"."""
    if not dig_text(page, "extract"):
        return False
    if film.article:
        return True
    described = re.match(r"(\d{4}) .*\bfilm\b", dig_text(page, "description"))
    if not described or not film.year or abs(int(described[1]) - film.year) > 1:
        return False
    surnames = [director.split()[-1] for director in film.directors]
    return not surnames or any(surname in dig_text(page, "extract") for surname in surnames)


def _article(page: Any) -> Article:
    poster_url = dig_text(page, "thumbnail", "source")
    return Article(
        title=dig_text(page, "title")[:255],
        summary=dig_text(page, "extract")[:700],
        poster_url=poster_url if _POSTER.fullmatch(poster_url) else None,
    )
