"""The parsers and rules behind Letterboxd feeds, streaming and media servers."""

import asyncio
import os
import re
from contextlib import suppress
from dataclasses import replace

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.doctor import watching_checks
from bot.core.availability import OfferKind
from bot.core.clock import DAY, HOUR
from bot.core.film import Film
from bot.core.settings import Settings
from bot.picks.query import Query
from bot.services.availability import subscribing, viewers
from bot.services.availability.budget import MONTH, Purpose, requests_left
from bot.services.picks import own_list
from bot.services.servers import members
from bot.services.upkeep import outages
from bot.sources import letterboxd as feeds
from bot.sources import media_servers
from bot.sources.http import TooSlow, Unavailable, checked_link, open_session
from bot.sources.streaming import StreamingApi
from bot.storage.streaming import Spending
from testkit import stand_ins
from testkit.stand_ins import HANG, SECRET, TROUBLES
from tests.support import specs

ALIEN = Film(title="Alien", year=1979, imdb_id=78748, tmdb_id=348)
XML_TEXT = st.text(st.characters(min_codepoint=32, exclude_categories=["C", "Z"]), min_size=1, max_size=30)


async def ignore(_outcome):
    pass


def feed_of(diary):
    return diary.answer("/sample/rss/", {}, {})[1]


@given(st.lists(st.tuples(XML_TEXT, st.integers(1900, 2030), st.none() | st.integers(1, 10)), min_size=1, max_size=50))
def test_a_feed_gives_back_what_was_logged_oldest_first(logged):
    diary = stand_ins.Letterboxd()
    expected = [(title, year, halves and halves / 2) for title, year, halves in logged]
    for entry in expected:
        diary.log("sample", *entry)
    assert [(entry.title, entry.year, entry.stars) for entry in feeds.parse_feed(feed_of(diary))] == expected


@given(st.integers(0, 700), st.integers(0, 30), st.binary(max_size=8))
def test_a_damaged_feed_is_read_or_is_an_outage(start, length, junk):
    diary = stand_ins.Letterboxd()
    diary.log("sample", "Alien", 1979, 4)
    body = feed_of(diary)
    with suppress(Unavailable):
        entries = feeds.parse_feed(body[:start] + junk + body[start + length :])
        assert all(entry.title and (entry.stars is None or 0 < entry.stars <= 5) for entry in entries)


async def test_an_xml_bomb_and_an_endless_feed_are_refused(letterboxd):
    bomb = b'<!DOCTYPE rss [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><rss><channel>&b;</channel></rss>'
    async with open_session() as session:
        client = feeds.Letterboxd(Settings.from_environment(), session, ignore)
        for body in (bomb, b"<rss><channel>" + b" " * feeds.LARGEST_FEED + b"</channel></rss>"):
            letterboxd.trouble = (200, body)
            with pytest.raises(Unavailable):
                await client.feed("sample")


@given(st.text(max_size=40))
def test_no_outside_link_can_break_out_of_markdown(rest):
    link = checked_link(f"https://sample.example/{rest}")
    assert link is None or re.fullmatch(r"https://[^\s()\[\]<>@*`|\\]+", link)


@given(st.lists(st.tuples(st.integers(0, 2 * DAY), st.sampled_from(Purpose), st.integers(1, 300)), max_size=200))
def test_no_month_is_overspent_and_other_purposes_never_starve_nights(wishes):
    now = 0
    spent = []
    for gap, purpose, wanted in wishes:
        now += gap
        spent = [each for each in spent if now - each.made_at <= MONTH]
        spent.append(Spending(now, purpose, min(wanted, requests_left(spent, purpose, 1000, now))))
        assert sum(each.number for each in spent) <= 970
        assert sum(each.number for each in spent if each.purpose != Purpose.NIGHT) <= 700


@pytest.mark.parametrize(("last_day", "until"), [(20 * DAY, 21 * DAY), (20 * DAY + 8 * HOUR, 20 * DAY + 8 * HOUR)])
async def test_an_offer_with_a_bare_date_lasts_through_that_day(streaming, last_day, until):
    streaming.offer([ALIEN], "netflix", expiresOn=last_day)
    async with open_session() as session:
        found = await StreamingApi(Settings.from_environment(), session).show(ALIEN, None)
    assert [offer.until for offer in found.offers["GB"]] == [until]


async def test_a_film_is_found_by_either_id_and_its_offers_are_not_repeated(streaming):
    streaming.offer([ALIEN], "prime", kind="rent", quality="hd")
    streaming.offer([ALIEN], "prime", kind="rent", quality="sd")
    streaming.offer([ALIEN], "netflix", country="us", expiresOn=5)
    async with open_session() as session:
        api = StreamingApi(Settings.from_environment(), session)
        everywhere = await api.show(ALIEN, None)
        assert [(offer.service, offer.kind) for offer in everywhere.offers["GB"]] == [("prime", OfferKind.RENT)]
        assert (await api.show(ALIEN._replace(imdb_id=None), "US")).offers == {"US": everywhere.offers["US"]}
        assert everywhere.offers["US"][0].until == 5 and everywhere.film.tmdb_id == 348
        assert await api.show(Film(imdb_id=1), "US") is None
        assert await api.chart("GB", "disney", "Horror", None) == ([], None)


@pytest.mark.parametrize("name", ["jellyfin", "plex"])
async def test_a_media_servers_ids_are_read(request, name):
    request.getfixturevalue(name).films = [ALIEN]
    async with open_session() as session:
        (server,) = media_servers.configured(Settings.from_environment(), session)
        assert [item.film for item in await server.films()] == [ALIEN._replace(tmdb_id=None)]


async def test_each_client_gives_up_on_a_hang(streaming, jellyfin, plex, letterboxd, monkeypatch):
    for module in ("streaming", "media_servers", "letterboxd"):
        monkeypatch.setattr(f"bot.sources.{module}.TIMEOUT", 0.05)
    for stand_in in (streaming, jellyfin, plex, letterboxd):
        stand_in.trouble = HANG
    settings = Settings.from_environment()
    async with open_session() as session:
        requests = [server.films() for server in media_servers.configured(settings, session)]
        requests += [StreamingApi(settings, session).countries(), feeds.Letterboxd(settings, session, ignore).feed("a")]
        failures = await asyncio.gather(*requests, return_exceptions=True)
    assert list(map(type, failures)) == [TooSlow] * 4


async def test_picks_go_out_while_the_streaming_source_still_hangs(streaming, services, monkeypatch):
    monkeypatch.setattr(viewers, "PATIENCE", 0.02)
    await asyncio.gather(*services.streaming.fetch_countries())
    streaming.trouble = HANG
    person = await members.get_or_create(services, 1, 1, "first")
    await subscribing.choose_services(services, person, "GB", ["netflix"])
    picks = (await own_list.start(services, person, Query())).picks
    assert [where.is_known for where in picks.wheres.values()] == [False] * 5
    assert await outages.current(services.db.read) == {}  # so no request has been waited out


def test_the_check_against_a_spec_notices_a_wrong_request_and_a_wrong_reply():
    if not os.environ.get("API_SPECS"):
        pytest.skip("set API_SPECS to a folder of the services' OpenAPI files")
    right = stand_ins.Exchange(
        "/shows/search/filters", {"country": "gb"}, {}, 200, {"shows": [], "hasMore": False}, False
    )
    api = stand_ins.StreamingApi()
    api.exchanges = [right]
    specs.check(api)
    for wrong in ({"query": {}}, {"query": {"country": "gb", "order_by": "fame"}}, {"body": {"shows": [{}]}}):
        api.exchanges = [right._replace(**wrong)]
        with pytest.raises((AssertionError, jsonschema.ValidationError)):
            specs.check(api)


async def report(settings):
    async with open_session() as session:
        return [
            finding for check in watching_checks.switched_on(settings, session) for finding in await check(settings)
        ]


async def test_the_doctor_tries_each_and_shows_no_secret(streaming, jellyfin, plex, letterboxd, club):
    streaming.offer([ALIEN], "netflix", country="us")
    jellyfin.films = plex.films = [ALIEN]
    letterboxd.log("sample", "Alien", 1979, 4)
    await club.first.press(await club.first.run("import", letterboxd="sample"), "Import")
    settings = club.services.settings
    assert ["LIBRARY_SERVERS" in finding.advice for finding in await report(settings)] == [True, True, False, False]
    settings = replace(settings, library_servers=frozenset([1]))
    assert [finding.advice for finding in await report(settings)] == [""] * 4

    for stand_in in (streaming, jellyfin, plex, letterboxd):
        stand_in.trouble = TROUBLES["401"]
    findings = await report(settings)
    for finding, setting in zip(findings, ["JELLYFIN_TOKEN", "PLEX_TOKEN", "STREAMING_KEY", "LETTERBOXD"], strict=True):
        assert finding.needs_fixing and setting in finding.advice and SECRET not in finding.line
    assert SECRET not in repr(settings)
