import asyncio
import os
import pickle
import signal
import sys
from contextlib import aclosing

import pytest

from bot.core.errors import OutOfDate, Overloaded, Restarting, UserError
from bot.runtime import child_process
from bot.services import worker
from bot.services.servers import members
from tests.support import jobs


async def test_one_other_process_serves_job_after_job_and_survives_a_bug(services):
    first = await services.worker.run(1, jobs.process_id)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await services.worker.run(1, jobs.divide_by_zero)
    assert await services.worker.run(2, jobs.process_id) == first != os.getpid()


async def test_a_job_past_the_time_limit_is_ended(services, monkeypatch):
    monkeypatch.setattr(worker, "LIMITS", worker.LIMITS._replace(seconds=0.2))
    async with aclosing(worker.Worker(services.settings.data)) as hasty:
        with pytest.raises(UserError, match="more time than"):
            await hasty.run(1, jobs.never_finish)


async def test_a_crash_is_logged_and_not_blamed_on_the_file(services, caplog):
    with pytest.raises(UserError, match="broke on my side"):
        await services.worker.run(1, jobs.crash)
    assert "exit code 1" in caplog.text
    assert await services.worker.run(1, jobs.process_id)


async def test_servers_take_turns(services):
    order = []

    async def run(guild_id):
        order.append(await services.worker.run(guild_id, jobs.echo, guild_id))

    await asyncio.gather(*map(run, [1, 1, 1, 2]))
    assert order == [1, 2, 1, 1]


async def test_an_idle_process_ends(services, monkeypatch):
    monkeypatch.setattr(child_process, "IDLE_SECONDS", 0)
    first = await services.worker.run(1, jobs.process_id)
    await asyncio.sleep(0.001)  # timers fire in order, so the idle one has by now
    assert await services.worker.run(1, jobs.process_id) != first


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has neither niceness nor these signals")
async def test_it_has_low_priority_and_leaves_ctrl_c_to_the_bot(services):
    first = await services.worker.run(1, jobs.process_id)
    os.kill(first, signal.SIGINT)
    assert await services.worker.run(1, jobs.priority) == min(os.nice(0) + 10, 19)
    assert await services.worker.run(1, jobs.process_id) == first


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
async def test_a_job_past_the_memory_limit_is_ended(services):
    with pytest.raises(UserError, match="more memory than"):
        await services.worker.run(1, jobs.take_a_gigabyte)


async def test_the_bot_works_on_and_can_stop_while_a_job_is_stuck(services):
    await services.worker.run(1, jobs.process_id)
    stuck = asyncio.create_task(services.worker.run(1, jobs.never_finish))
    assert (await members.get_or_create(services, 2, 2, "second")).name == "second"
    assert not stuck.done()
    await services.worker.aclose()
    with pytest.raises(UserError, match="restarting"):
        await stuck


@pytest.mark.parametrize("kind", [OutOfDate, Overloaded, Restarting])
def test_a_refusal_can_cross_from_the_worker(kind):
    assert str(pickle.loads(pickle.dumps(kind()))) == str(kind())
