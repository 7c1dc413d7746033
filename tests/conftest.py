import logging
import os
import shutil
from pathlib import Path

import pytest
import simcord
from hypothesis import settings as hypothesis

from bot.app import create_bot
from bot.background import edit_limits
from bot.core.settings import Settings
from bot.services.startup import open_services
from testkit import editions, stand_ins
from testkit.club import Club
from testkit.offline.sitecustomize import child_environment
from tests.support import discord_rules, specs
from tests.support.outside import serving

os.environ.update(child_environment())
for proxy in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[proxy]  # one on loopback would carry requests past the guard

PLACES = ("JELLYFIN_URL", "PLEX_URL", "LIBRARY_SERVERS", "STREAMING_KEY", "STREAMING_REQUESTS")
ADDRESSES = ("WIKIDATA_URL", "WIKIDATA_SPARQL_URL", "WIKIPEDIA_URL", "LETTERBOXD_URL", "STREAMING_URL")

hypothesis.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
hypothesis.load_profile("quick")


@pytest.fixture(scope="session")
def nowhere():
    """A service that is always down."""
    with serving() as server:
        server.trouble = (502, b"")
        yield server


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path, nowhere):
    """No test reads the developer's .env or reaches a real service."""
    monkeypatch.chdir(tmp_path)
    for name in ("DISCORD_TOKEN", "MOVIELENS_URL", "TMDB_TOKEN", "WIKIDATA_CONTACT", *PLACES):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MOVIENIGHT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("MOVIELENS", "none")
    monkeypatch.setenv("WIKIDATA", "off")
    monkeypatch.setenv("LETTERBOXD", "off")
    for name in ADDRESSES:  # for tests that switch a service on
        monkeypatch.setenv(name, nowhere.url)


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("MOVIELENS_DATA")):
        pytest.skip("set MOVIELENS_DATA to a folder of unzipped MovieLens editions")
    return Path(folder)


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """A data folder with an edition imported, made once for each source."""
    made = {}

    def folder(source):
        if source not in made:
            made[source] = tmp_path_factory.mktemp("prepared")
            editions.prepare(
                made[source], editions.write(tmp_path_factory.mktemp("sample")) if source == "sample" else source
            )
        return made[source]

    return folder


@pytest.fixture
def settings(request, prepared):
    """The film guide alone, or with `@pytest.mark.edition(NAME)` the sample edition or a real one."""
    mark = request.node.get_closest_marker("edition")
    source = mark and (
        mark.args[0] if mark.args[0] == "sample" else request.getfixturevalue("real_data") / mark.args[0]
    )
    found = Settings.from_environment()
    shutil.copytree(prepared(source), found.data)
    return found


@pytest.fixture
async def services(settings):
    async with open_services(settings, lambda: 1_800_000_000) as opened:
        yield opened


@pytest.fixture
async def club(settings, caplog, monkeypatch):
    """The real bot on simcord, held to the rules that simcord itself does not check."""
    for limit in ("EDITS_AT_ONCE", "OLD_EDITS"):  # simulated time stands still, so they never refill
        monkeypatch.setattr(edit_limits, limit, 1000)
    env = simcord.Env(create_bot(), shard_count=1, settle_timeout=30)
    await env.start()
    try:
        yield await Club.create(env)
        env.raise_errors()
        assert all(interaction.responded for interaction in env.backend.interactions.values()), "left unanswered"
        discord_rules.check(env.http_requests)
        assert [request for request in env.http_requests if stand_ins.SECRET in str(request.json)] == []
        assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.ERROR] == []
    finally:
        await env.shutdown()
        await env.bot.release()


def standing_in(stand_in, monkeypatch, caplog):
    """Point the bot at a stand-in, and afterwards check all that passed between them. Ask for it before `club`."""
    with stand_in.running():
        for name, value in stand_in.settings().items():
            monkeypatch.setenv(name, value)
        yield stand_in
    specs.check(stand_in)
    logged = [record.getMessage() for record in caplog.get_records("call")]
    assert [line for line in logged if stand_ins.SECRET in line] == []


@pytest.fixture
def streaming(monkeypatch, caplog):
    yield from standing_in(stand_ins.StreamingApi(), monkeypatch, caplog)


@pytest.fixture
def jellyfin(monkeypatch, caplog):
    yield from standing_in(stand_ins.Jellyfin(), monkeypatch, caplog)


@pytest.fixture
def plex(monkeypatch, caplog):
    yield from standing_in(stand_ins.Plex(), monkeypatch, caplog)


@pytest.fixture
def letterboxd(monkeypatch, caplog):
    yield from standing_in(stand_ins.Letterboxd(), monkeypatch, caplog)
