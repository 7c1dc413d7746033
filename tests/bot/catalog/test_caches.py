"""Servers' own catalogs stay within the provider's bounds, and the shared one is reloaded when it changes."""

import asyncio
import gc
import weakref

import pytest
from cachetools import LRUCache

from bot.catalog import provider
from bot.picks import snapshot_cache
from bot.services.catalog import shared_films


async def test_no_snapshot_keeps_a_large_catalog_that_the_provider_has_let_go(club, monkeypatch):
    for module in (provider, snapshot_cache):
        monkeypatch.setattr(module, "LARGE_CATALOG", 1)
    club.services.catalogs._large = LRUCache(1)
    catalogs = []
    for server in (club, await club.another()):
        await server.first.fill(await server.first.run("rate", movie="Zq Reel", stars=4), "Add")
        catalogs.append(weakref.ref((await club.services.snapshots.get(server.guild.id)).catalog))
    gc.collect()
    assert [catalog() is None for catalog in catalogs] == [True, False]


@pytest.mark.parametrize(("change", "others_wait"), [("", False), ("UPDATE films SET title = 'Zq' WHERE id = 1", True)])
async def test_only_changed_films_make_others_wait_for_a_reload(services, monkeypatch, change, others_wait):
    catalogs = services.catalogs
    before = await catalogs.catalog()
    async with services.db.write() as sql:
        await sql.run(change)
    await shared_films.publish(services.db, services.settings.data)

    began, may_end, load = asyncio.Event(), asyncio.Event(), catalogs._load_shared

    async def held_load():
        began.set()
        await may_end.wait()
        return await load()

    monkeypatch.setattr(catalogs, "_load_shared", held_load)
    first = asyncio.create_task(catalogs.catalog())
    await began.wait()
    second = asyncio.create_task(catalogs.catalog())
    await asyncio.sleep(0)
    await services.db.read.run("SELECT 1")  # queued behind the second's reading of the revisions
    may_end.set()
    assert await first is not before
    assert await second is (await first if others_wait else before)


async def test_the_old_films_are_let_go_before_others_are_loaded(services, monkeypatch):
    old_shelf = weakref.ref((await services.snapshots.get(1)).circle.shelf)
    async with services.db.write() as sql:
        await sql.run("UPDATE films SET title = 'Zq' WHERE id = 1")
    await shared_films.publish(services.db, services.settings.data)
    held_meanwhile, load = [], services.catalogs._load_shared

    async def watched_load():
        gc.collect()
        held_meanwhile.append(old_shelf() is not None)
        return await load()

    monkeypatch.setattr(services.catalogs, "_load_shared", watched_load)
    await services.snapshots.get(1)
    assert held_meanwhile == [False]
