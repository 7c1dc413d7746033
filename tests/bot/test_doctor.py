"""The doctor, against stand-ins for each service on loopback."""

import asyncio
import hashlib
import sqlite3
from contextlib import closing

import discord
import pytest

from bot.cli.doctor import discord_checks
from bot.core.settings import Settings
from bot.sources.movielens import download
from testkit import editions
from testkit.loopback_discord import TOKEN, LoopbackDiscord
from tests.support import outside
from tests.support.cli import run
from tests.support.query_service import Graph, query_service

ZIP = editions.zipped(editions.files())
MD5 = hashlib.md5(ZIP).hexdigest()
POSTER = "https://upload.wikimedia.org/wikipedia/en/thumb/sample.jpg/120px-sample.jpg"
ARTICLE = {"title": "Alien (film)", "extract": "A summary.", "thumbnail": {"source": POSTER}}
ALIEN = {
    "labels": {"en": {"value": "Alien"}},
    "claims": outside.claims(P577=[{"time": "+1979-05-25T00:00:00Z"}], P345=["tt0078748"]),
}
BAD_COMMAND = {"message": "Invalid Form Body", "code": 50035, "errors": {"0": {"_errors": [{"message": "Too long"}]}}}


class Sources(outside.Handler):
    def answer(self, path, query):
        if "srsearch" in query:
            return 200, {"query": {"search": [{"title": "Q103569"}]}}
        return {
            "/ml-sample.zip": (200, ZIP),
            "/ml-sample.zip.md5": (200, MD5.encode()),
            "/wikidata": (200, {"entities": {"Q103569": ALIEN}}),
            "/wikipedia": (200, {"query": {"pages": [ARTICLE]}}),
            "/find/tt0078748": (200, {"movie_results": [{"id": 77}]}),
        }.get(path) or super().answer(path, query)


@pytest.fixture
def sources(offline, monkeypatch):
    graph = Graph()
    graph.film("Q103569", "Alien", "tt0078748", ["1979-05-25"], P57=["Ridley Scott"])
    with outside.serving(Sources) as server, query_service(graph) as server.queries:
        for name, value in {
            "MOVIELENS": "ml-sample",
            "MOVIELENS_URL": server.url,
            "WIKIDATA": "on",
            "WIKIDATA_URL": f"{server.url}/wikidata",
            "WIKIDATA_SPARQL_URL": server.queries.url,
            "WIKIPEDIA_URL": f"{server.url}/wikipedia",
            "TMDB_TOKEN": "secret",
            "TMDB_URL": server.url,
        }.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
async def stand_in(monkeypatch):
    async with LoopbackDiscord().serving() as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"{server.url}/api")
        yield server


def report():
    return run("doctor", fails=True)  # there is no token


def line_on(subject, printed):
    return next(line for line in printed.splitlines() if line[5:].startswith(subject))


def dump(database):
    with closing(sqlite3.connect(database)) as connection:
        return list(connection.iterdump())


def test_it_says_what_each_source_gave_and_stores_nothing(sources, settings):
    before = dump(settings.database)
    printed = report()
    assert printed.count("FIX") == 1 and dump(settings.database) == before
    for subject, got in {
        "MovieLens": MD5,
        "Wikidata look-up": "found Alien (1979)",
        "Wikidata query": "Alien (1979) by Ridley Scott",
        "Wikipedia": POSTER,
        "TMDB": "/p.jpg",
    }.items():
        assert line_on(subject, printed).startswith("ok") and got in line_on(subject, printed)


def test_refusals_are_quoted_with_the_way_round(sources):
    sources.trouble = (403, b"Please set a user-agent")
    sources.queries.trouble_with = lambda _: sources.trouble
    printed = report()
    for subject in ("Wikidata look-up", "Wikidata query", "Wikipedia"):
        line = line_on(subject, printed)
        assert line.startswith("FIX") and "Please set a user-agent" in line and "Set WIKIDATA_CONTACT" in line
    assert "TMDB_TOKEN" in line_on("TMDB", printed) and "secret" not in printed
    assert "403" in line_on("MovieLens", printed) and "movienight import PATH" in line_on("MovieLens", printed)


@pytest.mark.parametrize("trouble", [(200, b"<html>"), (200, b"{}"), (200, b""), (404, b""), (502, b""), (503, b"")])
def test_no_bad_answer_passes(sources, trouble):
    sources.trouble = trouble
    sources.queries.trouble_with = lambda _: trouble
    printed = report()
    for subject in ("MovieLens", "Wikidata look-up", "Wikidata query", "Wikipedia", "TMDB"):
        assert line_on(subject, printed).startswith("FIX")


def test_an_edition_that_has_changed(sources, monkeypatch):
    monkeypatch.setitem(download._KNOWN_MD5, f"{sources.url}/ml-sample.zip", "0" * 32)
    assert f"has changed: its checksum is {MD5}" in line_on("MovieLens", report())


def test_one_query_address_is_enough(sources, nowhere, monkeypatch):
    monkeypatch.setattr(Settings, "sparql_urls", [nowhere.url, sources.queries.url])
    assert f"note Wikidata query at {nowhere.url}: HTTP 502. The other address works" in report()


def test_offline_or_switched_off_nothing_is_asked(sources, monkeypatch):
    assert "WIKIDATA_CONTACT has no address" in run("doctor", "--offline", fails=True)
    for name, value in {"MOVIELENS": "none", "WIKIDATA": "off", "TMDB_TOKEN": ""}.items():
        monkeypatch.setenv(name, value)
    report()
    assert sources.requests == sources.queries.requests == []


def test_an_older_database_is_left_as_it_is(settings):
    with closing(sqlite3.connect(settings.database)) as connection:
        connection.execute("PRAGMA user_version = 8")
        assert "from an older version" in report()
        assert connection.execute("PRAGMA user_version").fetchone() == (8,)


async def test_commands_are_synced_only_if_discord_has_none(stand_in, tmp_path):
    async def verdict():
        return (await discord_checks.check(Settings(tmp_path / "data", TOKEN, wikidata=False)))[-1]

    assert "has now accepted" in (await verdict()).state
    assert "has all" in (await verdict()).state
    stand_in._commands.pop()
    assert "differ" in (await verdict()).state
    assert stand_in.log.count("PUT commands") == 1 and "IDENTIFY" not in stand_in.log
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("arguments", [(), ("doctor",)])
async def test_a_refused_sync_gives_discords_reason(stand_in, settings, arguments):
    stand_in.sync_refusal = (BAD_COMMAND, 400)
    async with stand_in.process(settings.data, *arguments) as process:
        printed = (await asyncio.wait_for(process.communicate(), 120))[0].decode()
    assert process.returncode == 1 and "network" not in printed and "Traceback" not in printed
    assert "Discord refused the commands' sync (HTTP 400, code 50035" in printed and "Too long" in printed
