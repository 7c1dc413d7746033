"""Posters and summaries. A reply shows what is cached at once, and is touched up if more arrives."""

import asyncio
from typing import NamedTuple

from bot.core.film import Film
from bot.services.context import Services
from bot.sources.tmdb import TmdbDetails
from bot.sources.wikipedia import Article


class Artwork(NamedTuple):
    article: Article | None = None
    details: TmdbDetails | None = None

    @property
    def poster_url(self) -> str | None:
        """TMDB's, which is the sharper, or else Wikipedia's."""
        return next(
            (source.poster_url for source in (self.details, self.article) if source and source.poster_url), None
        )


async def cached(services: Services, film: Film, country: str | None) -> Artwork:
    articles = await services.wikipedia.cached([film])
    return Artwork(articles.get(film.id), services.tmdb.cached(film, country))


async def fetch(services: Services, film: Film, country: str | None) -> bool:
    """Fetch what the cache lacks. Returns whether that brought anything new."""
    if film.guild_id and film.id in (await services.catalogs.catalog(film.guild_id)).private:
        return False  # a hidden member's own title is sent nowhere
    return any(await asyncio.gather(services.wikipedia.fetch([film]), services.tmdb.fetch(film, country)))
