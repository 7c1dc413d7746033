"""A film's summary and its poster's address, from English Wikipedia. It needs no key.

The text is CC BY-SA, so it is shown with credit and a link. Posters are not free: they are linked to, as a
preview of the article would, and never stored.
"""

import re
from collections.abc import Mapping, Sequence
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
MOST_FILMS = 7  # in one request: a full ballot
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
        headers = {"User-Agent": user_agent(settings.wikidata_contact)}
        self._service = Service(session, settings.wikipedia_url, headers, allowance)

    async def cached(self, films: Sequence[Film]) -> dict[int, Article]:
        """Return the articles that have been fetched lately, by film id. This never waits for the network."""
        if not (self._on and films):
            return {}
        stored = await self._cache.get([_key(film) for film in films])
        return {film.id: Article(*stored[_key(film)]) for film in films if stored.get(_key(film))}

    async def fetch(self, films: Sequence[Film]) -> bool:
        """Fetch the articles that the cache lacks, in one request. Returns whether that brought any."""
        if not (self._on and films):
            return False
        known = await self._cache.get([_key(film) for film in films])
        wanted = [film for film in films if _key(film) not in known and _likely_titles(film)][:MOST_FILMS]
        if not wanted:
            return False
        try:
            async with monitored(self._monitor):
                pages = await self._pages([title for film in wanted for title in _likely_titles(film)])
        except Unavailable:
            return False
        articles = {_key(film): _best_article(film, pages) for film in wanted}
        await self._cache.put(articles)
        return any(articles.values())

    async def _pages(self, names: list[str]) -> dict[str, Any]:
        """Return the page that each name leads to."""
        answer = await self._service.get(
            "",
            action="query",
            format="json",
            formatversion=2,
            redirects=1,
            titles="|".join(names),
            prop="extracts|pageimages|description",
            exintro=1,
            explaintext=1,
            exchars=600,
            piprop="thumbnail",
            pilicense="any",
            pithumbsize=POSTER_WIDTH,
        )
        if not isinstance(dig(answer, "query", "pages"), list):
            raise Unavailable("the reply has the wrong shape")
        pages = {dig_text(page, "title"): page for page in dig_list(answer, "query", "pages")}
        for step in ("redirects", "normalized"):  # in the reverse of the order that Wikipedia takes them
            for change in reversed(dig_list(answer, "query", step)):
                pages[dig_text(change, "from")] = pages.get(dig_text(change, "to"))
        return pages


def _key(film: Film) -> str:
    return f"article {film.article or film.label}"


def _likely_titles(film: Film) -> list[str]:
    """List what the article may be called. A server's own film is asked about only if Wikidata named its article."""
    if film.article:
        return [_NOT_IN_A_TITLE.sub("", film.article)]
    if film.guild_id or not film.year or not film.premise:
        return []  # a title alone is sure enough only for a well-known film
    title = _NOT_IN_A_TITLE.sub("", film.title)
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
