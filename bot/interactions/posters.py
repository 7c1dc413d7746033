"""Adds posters to replies. Those at hand go out with the reply, and it never waits for the others."""

from collections.abc import Awaitable, Callable

from bot.services.context import Services
from bot.views.reply import Reply


async def with_cached(services: Services, reply: Reply) -> Reply:
    """Add the posters that have been fetched before."""
    articles = await services.wikipedia.cached(reply.films_without_posters)
    return reply.with_posters(
        {film_id: article.poster_url for film_id, article in articles.items() if article.poster_url}
    )


def fetch_missing(services: Services, reply: Reply, show: Callable[[Reply], Awaitable[object]]) -> None:
    """Fetch a delivered reply's other posters in the background, and `show` it again if any arrive."""

    async def fetch_and_show() -> None:
        await services.wikipedia.fetch(reply.films_without_posters)
        illustrated = await with_cached(services, reply)
        if illustrated.films_without_posters != reply.films_without_posters:
            await show(illustrated)

    if reply.films_without_posters:
        services.background_tasks.start(fetch_and_show())
