"""Asking Wikipedia about several films at once."""

import asyncio

import pytest

from bot.core.film import Film
from bot.sources.wikipedia import MOST_FILMS
from tests.support.wikipedia import POSTER, serving_wikipedia

FILMS = [Film(id=number, title=f"Reel {number}", year=2000, premise="A sample.") for number in range(1, 21)]


@pytest.fixture(autouse=True)
def wikipedia(offline, monkeypatch):
    with serving_wikipedia(monkeypatch) as server:
        yield server


@pytest.mark.parametrize(("count", "has_every_page", "requests"), [(7, False, 1), (7, True, 2), (20, True, 2)])
async def test_no_article_is_lost_to_a_limit(services, wikipedia, count, has_every_page, requests):
    wikipedia.has_every_page = has_every_page
    assert await services.wikipedia.fetch(FILMS[:count]) and len(wikipedia.requests) == requests
    assert len(await services.wikipedia.cached(FILMS)) == min(count, MOST_FILMS)
    await services.wikipedia.fetch(FILMS[:count])
    assert [article.poster_url for article in (await services.wikipedia.cached(FILMS)).values()] == [POSTER] * count


async def test_an_unfinished_answer_is_not_cached(services, wikipedia):
    wikipedia.trouble = (200, {"continue": {"excontinue": 1}, "query": {"pages": [{"title": "Reel 1 (2000 film)"}]}})
    assert not await services.wikipedia.fetch(FILMS[:1])
    wikipedia.trouble = None
    assert await services.wikipedia.fetch(FILMS[:1])


async def test_films_that_are_being_fetched_are_waited_for(services, wikipedia):
    assert all(await asyncio.gather(*(services.wikipedia.fetch(FILMS[:5]) for _ in range(5))))
    assert len(wikipedia.requests) == 1


async def test_respellings_and_redirects_are_followed_in_any_order(services, wikipedia):
    steps = [("Middle", "End"), ("Café", "Middle"), ("Loop", "Loop")]
    query = {
        "normalized": [{"from": "café", "to": "Café"}],
        "redirects": [{"from": start, "to": end} for start, end in steps],
        "pages": [{"title": "End", "extract": "A sample."}],
    }
    wikipedia.trouble = (200, {"query": query})
    films = [Film(id=1, title="Cafe", article="cafe\N{COMBINING ACUTE ACCENT}"), Film(id=2, title="L", article="Loop")]
    await services.wikipedia.fetch(films)
    assert [article.title for article in (await services.wikipedia.cached(films)).values()] == ["End"]
