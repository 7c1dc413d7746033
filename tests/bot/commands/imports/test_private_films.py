"""A film that only a hidden member has is theirs alone."""

import pytest

from bot.services.catalog import fact_lookups
from tests.support.importing import bring

FILE = ("ratings.csv", b"Date,Name,Year,Letterboxd URI,Rating\n2025-01-05,Sample Reel,2020,,5")


async def finds(member):
    return any("Sample Reel" in choice["name"] for choice in await member.suggestions("movie", "sample reel"))


@pytest.fixture
async def film_id(club):
    await bring(club.first, FILE, "hide")
    ((found,),) = await club.stored("SELECT id FROM films WHERE guild_id NOT NULL")
    return found


async def test_nobody_else_finds_it(club, film_id):
    assert await finds(club.first) and not await finds(club.second)
    assert "Sample Reel" in await club.first.run("movie", movie="Sample Reel")
    assert "Sample Reel (2020)" not in await club.second.run("movie", movie="Sample Reel")
    assert "Sample Reel" not in await club.second.run("movie", movie=f"film:{film_id}")
    assert "Sample Reel" not in await club.second.run("recommend", years="2020", theme="under 10 minutes")
    assert "0 added" in await club.admin.run("catalog status")


async def test_its_member_can_unrate_it_and_it_is_looked_up_nowhere(club, film_id, monkeypatch):
    monkeypatch.setattr(club.services.wikidata, "on", True)
    await fact_lookups.look_up_imported(club.services)
    assert await club.stored("SELECT * FROM wanted_facts") == []
    await club.first.run("unrate", movie="Sample Reel")
    assert await club.stored("SELECT * FROM ratings") == []


async def test_it_follows_their_privacy(club, film_id):
    await club.first.press(await club.first.run("privacy"), "Show")
    assert await finds(club.second)
    await club.first.press(await club.first.run("privacy"), "Hide")
    assert not await finds(club.second)
    await club.first.press(await club.first.run("forget"), "this server")
    assert await club.stored("SELECT id FROM films WHERE guild_id NOT NULL") == []


@pytest.mark.parametrize("way", ["imported", "added", "suggested"])
async def test_it_is_one_film_for_all_once_it_is_shared(club, film_id, way):
    if way == "imported":
        assert "1 film added" in await club.second.run("import", file=FILE)
        await bring(club.second, FILE)
    elif way == "added":
        await club.admin.fill(await club.admin.run("rate", movie="Sample Reel 2020", stars=3), "Add")
    else:
        await club.first.run("suggest", movie="Sample Reel")
    assert await finds(club.third)
    assert await club.stored("SELECT id FROM films WHERE guild_id NOT NULL") == [(film_id,)]


async def test_it_becomes_private_when_its_visible_member_takes_it_back(club):
    done = await bring(club.second, FILE)
    await bring(club.first, FILE, "hide")
    await club.second.press(done, "Undo import")
    assert await finds(club.first) and not await finds(club.third)
