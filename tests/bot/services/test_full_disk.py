"""Updating the catalog with little disk free."""

import shutil
import sqlite3

import numpy as np
import pytest

from bot.catalog import catalog_cache
from bot.core.facts import Origin
from bot.core.film import Film
from bot.files.archives import MB
from bot.services.catalog import shared_films
from bot.services.ratings import rating
from bot.services.servers import members
from bot.services.startup import open_services
from bot.storage import meta

NEW_FILM = Film(title="Sample Reel", year=2026, imdb_id=9000001)


def nearly_full(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=3 * MB)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)


def fills_midway(monkeypatch):
    def short_write(file, *_, **__):
        file.write(b"half")
        raise OSError("9000 requested and 4 written")

    monkeypatch.setattr(np, "save", short_write)


async def add_film(services):
    await shared_films.add(services.db, services.settings.data, [NEW_FILM], Origin.WIKIDATA)


@pytest.mark.parametrize("shortage", [nearly_full, fills_midway])
async def test_a_failed_merge_leaves_no_pack_and_the_bot_still_starts(services, settings, caplog, shortage):
    before = list(settings.data.glob("catalog/*"))
    shutil.copytree(before[0], settings.data / "catalog" / f"{catalog_cache.FORMAT}-left-by-a-crash")
    with pytest.MonkeyPatch.context() as monkeypatch:
        shortage(monkeypatch)
        with pytest.raises(catalog_cache.NotSaved, match=r"disk .*room"):
            await add_film(services)
        async with open_services(settings, services.clock) as restarted:
            alien = (await restarted.catalogs.catalog()).resolve("Alien").sure
            await rating.give(restarted, await members.get_or_create(restarted, 1, 1, "first"), alien.id, 4)
    assert list(settings.data.glob("catalog/*")) == before
    assert "Carrying on with the catalog as it was" in caplog.text
    async with open_services(settings, services.clock) as with_room:
        assert (await with_room.catalogs.catalog()).resolve("Sample Reel").sure


async def test_a_pack_that_the_database_could_not_name_is_removed(services, settings, monkeypatch):
    async def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    before = list(settings.data.glob("catalog/*"))
    monkeypatch.setattr(meta, "put", full)
    with pytest.raises(sqlite3.OperationalError):
        await add_film(services)
    assert list(settings.data.glob("catalog/*")) == before
