"""A film's summary and its poster's address, from English Wikipedia. It needs no key.

The text is CC BY-SA, so it is shown with credit and a link. Posters are not free: they are linked to, as a
preview of the article would, and never stored.
"""

import re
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

    async def cached(self, film: Film) -> Article | None:
        """Return the film's article if it has been fetched lately. This never waits for the network."""
        if not self._on:
            return None
        stored = (await self._cache.get([_key(film)])).get(_key(film))
        return Article(*stored) if stored else None

    async def fetch(self, film: Film) -> bool:
        """Fetch the film's article into the cache, unless it is there. Returns whether that brought anything new."""
        names = _likely_titles(film)
        if not self._on or not names or await self._cache.get([_key(film)]):
            return False
        try:
            async with monitored(self._monitor):
                pages = await self._pages(names)
        except Unavailable:
            return False
        # Of several pages about films of that year, the title with the year in it is the surest.
        fitting = sorted((page for page in pages if _is_about(page, film)), key=lambda p: -len(dig_text(p, "title")))
        article = _article(fitting[0]) if fitting else None
        await self._cache.put({_key(film): article})
        return article is not None

    async def _pages(self, names: list[str]) -> list[Any]:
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
        return dig_list(answer, "query", "pages")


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
