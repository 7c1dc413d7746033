"""Cards, links and posters. Wikipedia's stand-in has sample text."""

import asyncio
import logging

import pytest

from bot.core.clock import DAY, HOUR
from bot.core.film import Film
from bot.interactions.responder import Responder
from bot.views.film_links import justwatch_url
from tests.support.nights import ballot, named
from tests.support.wikipedia import POSTER, serving_wikipedia


@pytest.fixture(autouse=True)
def wikipedia(offline, monkeypatch):
    with serving_wikipedia(monkeypatch) as server:
        yield server


def poster(reply):
    return next(iter(reply.posters), None)


async def test_the_card_has_every_fact_and_credits_wikipedia(club, wikipedia):
    card = await club.first.run("movie", movie="Hereditary")
    for fact in ("Horror", "2 h 07 min", "Adults", "Directed by Ari Aster", "With Toni Collette", "grief"):
        assert fact in card
    assert r"A \*sample\* summary" in card and "wiki/Hereditary_%282018_film%29), [CC BY-SA]" in card
    assert poster(card) == POSTER and "English" not in card
    assert poster(await club.second.run("movie", movie="Hereditary")) == POSTER and len(wikipedia.requests) == 1
    assert "Korean" in await club.first.run("movie", movie="Parasite")


async def test_the_card_is_sent_before_wikipedia_answers(club, wikipedia, monkeypatch):
    send = Responder.send

    async def send_then_let_wikipedia_answer(call, reply, public=False):
        assert reply.films_without_posters
        message = await send(call, reply, public)
        wikipedia.may_answer.set()
        return message

    wikipedia.may_answer.clear()
    monkeypatch.setattr(Responder, "send", send_then_let_wikipedia_answer)
    assert poster(await club.first.run("movie", movie="Hereditary")) == POSTER


@pytest.mark.parametrize("change", [{"description": "2018 novel"}, {"description": "1950 film"}, {"directors": "X"}])
async def test_a_page_about_something_else_is_not_shown(club, wikipedia, change):
    vars(wikipedia).update(change)
    assert poster(await club.first.run("movie", movie="Hereditary")) is None


@pytest.mark.parametrize("trouble", [(429, {}), (200, b"<html>"), (200, {"query": {"pages": [1, {"extract": 2}]}})])
async def test_the_card_needs_nothing_of_wikipedia(club, wikipedia, trouble):
    wikipedia.trouble = trouble
    assert "Ari Aster" in await club.first.run("movie", movie="Hereditary")


async def test_switched_off_wikipedia_is_never_asked(club, wikipedia, monkeypatch):
    monkeypatch.setenv("WIKIDATA", "off")
    await club.restart()
    assert poster(await club.first.run("movie", movie="Hereditary")) is None and wikipedia.requests == []


async def test_picks_have_links_premises_cards_and_posters(club, wikipedia):
    catalog = await club.services.catalogs.catalog()
    wikipedia.directors = ", ".join(name for film in catalog.shared.films for name in film.directors)
    reply = await club.first.run("recommend")
    assert reply.posters == [POSTER] * 5 and len(wikipedia.requests) == 1
    assert reply.text.count(")](https://letterboxd.com/") == 5
    options = reply.menu("Open a film")["options"]
    assert all(catalog.resolve(each["label"]).sure.premise[:20] in each["description"] for each in options)
    second = reply.films[1]
    card = await club.first.open(reply, second)
    assert card.private and card.heading == second and "[Trailer](https://www.youtube.com/results?" in card


async def test_a_ballot_has_premises_and_its_result_a_poster(club):
    await club.first.run("suggest", movie="Midsommar")
    await club.first.run("night start")
    await club.first.press(club.latest, "Open the vote")
    ballot = club.latest
    assert "Ari Aster" in await club.second.open(ballot, "Midsommar")
    await club.first.vote(ballot, "Midsommar")
    await club.first.press_host_tool(ballot, "Close the vote")
    assert "We're watching Midsommar" in club.latest and poster(club.latest) == POSTER


async def test_a_night_shows_its_films_poster_from_the_result_to_the_verdict(club):
    assert poster(await named(club, "Midsommar")) == POSTER
    for label in ("Start film", "Film's over", "Didn't watch"):
        await club.first.press(club.latest, label)
        assert poster(club.latest) == POSTER
    await club.second.press(club.latest, "4★")
    assert "The verdict" in club.latest and poster(club.latest) == POSTER


async def test_a_poster_is_asked_for_at_a_standard_size_below_its_files(club, wikipedia):
    await club.first.run("movie", movie="Hereditary")
    assert wikipedia.requests[0][0]["pithumbsize"] == "120"


@pytest.mark.parametrize(
    ("country", "address"),
    [
        (None, "www.justwatch.com/us/search?q=Alien"),
        ("GB", "www.justwatch.com/uk/search?q=Alien"),
        ("DE", "www.justwatch.com/de/Suche?q=Alien"),
        ("FR", "www.justwatch.com/fr/recherche?q=Alien"),
        ("JP", "www.justwatch.com/jp/%E6%A4%9C%E7%B4%A2?q=Alien"),
        ("CZ", "duckduckgo.com/?q=Alien%201979%20justwatch.com%2Fcz"),
    ],
)
def test_the_justwatch_link_suits_the_country(country, address):
    assert justwatch_url(Film(title="Alien", year=1979), country) == f"https://{address}"


async def test_a_source_that_has_failed_for_a_day_is_shown_and_warned_of(club, wikipedia, caplog):
    def warnings():
        return [record for record in caplog.records if record.levelno == logging.WARNING and "Wikipedia" in record.args]

    async def status_after(seconds):
        await club.env.advance_time(seconds)
        await club.first.run("movie", movie="Hereditary")
        return await club.admin.run("catalog status")

    wikipedia.trouble = (502, b"")
    assert "Wikipedia" not in await status_after(1) and not warnings()
    await club.restart()
    assert "Wikipedia: failing since" in await status_after(DAY + 1)
    assert "movienight doctor" in await status_after(2 * HOUR)
    (warning,) = warnings()
    assert "HTTP 502. Check this machine's network" in warning.getMessage()
    wikipedia.trouble = None
    assert "Wikipedia" not in await status_after(1)


async def test_a_late_poster_never_overwrites_a_later_press(club, wikipedia, monkeypatch):
    late = []
    monkeypatch.setattr(club.services.background_tasks, "start", late.append)
    await club.first.run("night log", movie="Midsommar")
    for job in late:
        job.close()
    late.clear()
    night = await club.first.choose(await club.first.run("night history"), "Rate or correct", "Midsommar")
    rated = await club.first.press(night, "4★")
    edits = len(club.env.http_requests)
    await late.pop(1)  # the opened night's poster
    for job in late:
        job.close()
    assert "You gave it 4★" in rated and len(wikipedia.requests) == 1 and len(club.env.http_requests) == edits


async def test_a_ballots_posters_come_in_one_request_and_one_edit_while_votes_pour_in(club, wikipedia, monkeypatch):
    catalog = await club.services.catalogs.catalog()
    wikipedia.directors = ", ".join(name for film in catalog.shared.films for name in film.directors)
    late = []
    monkeypatch.setattr(club.services.background_tasks, "start", late.append)
    posted = await ballot(club, club.second, club.third)
    for member in (club.first, club.second):
        await member.vote(posted, posted.films[0])
    assert not club.latest.posters
    sent = len(club.env.http_requests)
    with club.env.time_context():
        await asyncio.gather(*late)
    await club.env.settle()
    assert club.latest.posters == [POSTER] * 5 and len(wikipedia.requests) == 1
    assert [request.method for request in club.env.http_requests[sent:]] == ["PATCH"]


async def test_a_late_poster_never_brings_back_a_group_pick_that_was_undone(club, monkeypatch):
    late = []
    monkeypatch.setattr(club.services.background_tasks, "start", late.append)
    pick = await club.first.run("recommend", who="group", theme="Ari Aster")
    films = pick.films
    await club.first.press(await club.first.tick(pick, films[0]), "Undo")
    for job in late:
        await job
    assert club.again(pick).films == films and club.again(pick).posters
