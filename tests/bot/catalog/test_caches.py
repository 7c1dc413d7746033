"""Servers' own catalogs stay within the provider's bounds."""

import gc
import weakref

from cachetools import LRUCache

from bot.catalog import provider
from bot.picks import snapshot_cache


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
