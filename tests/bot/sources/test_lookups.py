import logging
import re

import pytest

from bot.core.film import Film
from bot.sources import http
from bot.sources.http import Unavailable
from tests.support.outside import serving

TROUBLES = [(429, {}), (500, b""), (200, b"<html>"), (200, [1]), ("slow", None)]
SAMPLE_REEL = Film(
    title="Sample Reel", year=2026, released="2026-09-01", genres=("Comedy", "Sci-Fi"), runtime_minutes=90,
    directors=("Sample Director",), imdb_id=98764, tmdb_id=77,
)  # fmt: skip


async def details(services, film, country):
    await services.tmdb.fetch(film, country)
    return services.tmdb.cached(film, country)


@pytest.fixture(autouse=True)
def outside(offline, monkeypatch):
    with serving() as server:
        for name in ("WIKIDATA_URL", "TMDB_URL"):
            monkeypatch.setenv(name, server.url)
        for name, value in {"WIKIDATA": "on", "WIKIDATA_CONTACT": "ops@example.org", "TMDB_TOKEN": "secret"}.items():
            monkeypatch.setenv(name, value)
        yield server


async def test_wikidata_is_read_identified_to_and_cached(services, outside):
    for _ in range(2):
        assert await services.wikidata.search('Sample "Reel" 2026') == {
            1: SAMPLE_REEL,
            2: Film(title="Sample Reel Returns"),
        }
        assert await services.wikidata.search("insource:/nothing/") == {}
    assert len(outside.requests) == 4 and outside.requests[3][0]["srsearch"].startswith("insource nothing hasw")
    assert "(ops@example.org) aiohttp/" in outside.requests[0][1]["User-Agent"]


@pytest.mark.parametrize("trouble", [*TROUBLES, (200, {"error": {"code": "maxlag"}})])
async def test_wikidata_in_trouble(services, outside, monkeypatch, trouble):
    monkeypatch.setattr(http, "TIMEOUT", 0.2)
    outside.trouble = trouble
    for _ in range(2):
        with pytest.raises(Unavailable):
            await services.wikidata.search("sample reel")
    assert len(outside.requests) == (1 if trouble[0] == 429 else 2)


@pytest.mark.parametrize("trouble", [*TROUBLES, (401, {"status_code": 7})])
async def test_tmdb_in_trouble(services, outside, monkeypatch, caplog, trouble):
    caplog.set_level(logging.INFO, "bot")
    monkeypatch.setattr(http, "TIMEOUT", 0.2)
    outside.trouble = trouble
    assert await details(services, Film(tmdb_id=77), "GB") is None
    assert "TMDB failed" in caplog.text and "secret" not in caplog.text


async def test_tmdb_with_gaps(services, outside):
    assert (await details(services, Film(imdb_id=98764), "GB")).streams_on == ["SampleFlix"]
    assert (await details(services, Film(title="Aliens", year=1986), "US")).poster_url is None
    assert await details(services, Film(title="Alien Nation", year=1988), "US") is None
    assert await details(services, Film(tmdb_id=5), "US") is None
    assert outside.requests[0][1]["Authorization"] == "Bearer secret"


async def test_a_missing_film_is_offered_from_wikidata_but_never_while_typing(club, outside):
    await club.first.suggestions("rate", "Sample Reel")
    assert outside.requests == []
    reply = await club.first.run("rate", movie="Sample Reel 4")
    assert reply.menu("Wikidata")["options"][1]["description"] == "Comedy, Sci-Fi · 1 h 30 min · tt0098764"
    assert "You rated **Sample Reel (2026)** 4★" in await club.first.choose(reply, "Wikidata", "2026")
    await club.admin.run("settings", country="uk")
    card = await club.first.run("movie", movie="Sample Reel")
    assert "Streaming in GB: SampleFlix (from JustWatch)" in card and "not endorsed" in card and r"\*\*sample" in card
    assert card.posters[0] == "https://image.tmdb.org/t/p/w342/p.jpg"


async def test_a_card_with_tmdbs_details_shows_its_logo(club, outside, monkeypatch):
    monkeypatch.setenv("TMDB_LOGO_URL", "https://example.org/tmdb.png")
    await club.restart()
    await club.first.choose(await club.first.run("rate", movie="Sample Reel 4"), "Wikidata", "2026")
    card = await club.first.run("movie", movie="Sample Reel")
    alt_texts = {part["media"]["url"]: part["description"] for part in card.components if "media" in part}
    assert alt_texts["https://example.org/tmdb.png"] == "TMDB's logo" and "not endorsed" in card


async def test_a_film_that_only_a_hidden_member_has_is_not_sent_to_tmdb(club, outside):
    await club.first.press(await club.first.run("privacy"), "Hide")
    await club.first.fill(await club.first.run("rate", movie="Zq Reel 2020", stars=4), "Add")
    outside.requests.clear()
    assert "Zq Reel" in await club.first.run("movie", movie="Zq Reel") and outside.requests == []
    await club.first.press(await club.first.run("privacy"), "Show")
    await club.first.run("movie", movie="Zq Reel")
    assert outside.requests


async def test_when_wikidata_is_down_the_film_can_be_added_by_hand(club, outside):
    outside.trouble = (503, b"")
    assert "suggested **Sample Reel**" in await club.first.fill(
        await club.first.run("suggest", movie="Sample Reel"), "Add"
    )


async def test_it_can_be_switched_off(club, outside, monkeypatch):
    monkeypatch.setenv("WIKIDATA", "off")
    await club.restart()
    assert (await club.first.run("rate", movie="Sample Reel 4")).buttons == ["Add Sample Reel"]
    assert outside.requests == []


async def test_imported_films_get_their_facts_in_the_background(club):
    file = ("ratings.csv", b"Date,Name,Year,Letterboxd URI,Rating\n2025-01-01,Sample Reel,2027,x,4\n")
    await club.first.press(await club.first.run("import", file=file), "Import")
    assert "Comedy, Sci-Fi · 1 h 30 min\nDirected by Sample Director" in await club.first.run(
        "movie", movie="Sample Reel"
    )


@pytest.mark.edition("sample")
async def test_a_ballot_looks_up_runtimes(club):
    await club.first.fill(await club.first.run("suggest", movie="Sample Reel 2026"), "Add")
    await club.first.run("night start")
    await club.first.press(club.latest, "Open the vote")
    assert re.search(r"Sample Reel \(2026\)\*\*\n.*1 h 30 min", club.latest.unlinked)


async def test_a_busy_look_up_is_said_to_be_busy(club, outside):
    outside.trouble = (429, {})
    assert "look-up of new films is busy" in await club.first.run("rate", movie="Sample Reel 4")


@pytest.mark.parametrize("wrong", [7, "text", [7], {"search": 7, "results": [7], "Q1": 7}])
async def test_replies_of_the_wrong_shape_stop_nothing(club, outside, wrong):
    outside.trouble = (200, dict.fromkeys(("query", "entities", "movie_results", "results", "watch/providers"), wrong))
    await club.first.fill(await club.first.run("suggest", movie="Sample Reel 2026"), "Add")
    assert "Ridley Scott" in await club.first.run("movie", movie="Alien")
    await club.first.run("night start")
    await club.first.press(club.latest, "Open the vote")
    assert "Sample Reel" in club.latest


async def test_sources_share_a_session_but_not_headers(services, outside, monkeypatch):
    monkeypatch.setattr(http.aiohttp, "ClientSession", None)  # no source opens one of its own
    await details(services, Film(tmdb_id=77), "GB")
    await services.wikidata.search("nothing")
    assert [headers["Authorization"] for _, headers in outside.requests] == ["Bearer secret", None]
