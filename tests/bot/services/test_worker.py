import asyncio
import os
import sys
from pathlib import Path

import pytest

from bot.core.errors import UserError
from bot.services import worker
from bot.services.servers import members
from tests.support import jobs


@pytest.fixture(autouse=True)
def jobs_on_the_path(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(jobs.__file__).parents[2]))


async def test_one_other_process_serves_job_after_job_and_survives_a_bug(services):
    first = await services.worker.run(1, jobs.process_id)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await services.worker.run(1, jobs.divide_by_zero)
    assert await services.worker.run(2, jobs.process_id) == first != os.getpid()


async def test_a_job_past_the_time_limit_is_ended_and_the_next_one_runs(services, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(worker, "MOST_SECONDS", 0.2)
        with pytest.raises(UserError, match="more time or memory"):
            await services.worker.run(1, jobs.never_finish)
    assert await services.worker.run(1, jobs.process_id)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
async def test_a_job_past_the_memory_limit_is_ended(services):
    with pytest.raises(UserError, match="more time or memory"):
        await services.worker.run(1, jobs.take_a_gigabyte)


async def test_the_bot_works_on_and_can_stop_while_a_job_is_stuck(services):
    await services.worker.run(1, jobs.process_id)
    stuck = asyncio.create_task(services.worker.run(1, jobs.never_finish))
    assert (await members.meet(services, 2, 2, "second")).name == "second"
    assert not stuck.done()
    await services.worker.aclose()
    with pytest.raises(UserError):
        await stuck
