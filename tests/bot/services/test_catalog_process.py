import signal
import sys
from functools import partial

import pytest

from bot.core.errors import UserError
from bot.services.catalog import catalog_process, editions, shared_films
from bot.storage import meta
from tests.support import jobs


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(
    ("name", "said", "logged"), [("SIGKILL", "out of memory", False), ("SIGTERM", "stopped midway", True)]
)
async def test_only_the_systems_kill_is_put_down_to_memory(settings, monkeypatch, caplog, name, said, logged):
    async def ignore(stage, done):
        pass

    monkeypatch.setattr(editions, "refit", partial(jobs.die_of, signal.Signals[name]))
    with pytest.raises(UserError, match=said):
        await catalog_process.refit(settings, ignore)
    assert ("exit code" in caplog.text) == logged


async def test_a_large_catalog_takes_in_a_new_guide_in_a_child_process(services, monkeypatch):
    monkeypatch.setattr(catalog_process, "LARGE_CATALOG", 1)
    monkeypatch.delattr(shared_films, "prepare")  # which only this process lacks
    async with services.db.write() as sql:
        await meta.put(sql, "guide", "an older one")
    assert not await shared_films.is_prepared(services.db, services.settings.data)
    await catalog_process.prepare(services.db, services.settings)
    assert await shared_films.is_prepared(services.db, services.settings.data)
