"""One wrong reading of the clock deletes nothing, and moves nothing for good."""

import pytest

from bot.core.clock import DAY, HOUR
from tests.support.nights import scheduled

UPCOMING = "SELECT starts_at FROM nights WHERE due_at NOT NULL"


async def move_clock(club, seconds):
    club.env.backend.advance_clock(seconds)
    await club.env.advance_time(1)


async def remove_the_bot(club):
    club.env.backend.emit("GUILD_DELETE", {"id": str(club.guild.id)})
    await club.env.settle()


async def test_a_clock_that_is_ahead_deletes_no_server(club):
    await club.first.rate({"Heat": 5})
    await remove_the_bot(club)
    for seconds in (40 * DAY, HOUR, -40 * DAY, DAY, DAY):
        await move_clock(club, seconds)
    assert await club.stored("SELECT count(*) FROM ratings") == [(1,)]


async def test_a_server_that_leaves_while_the_clock_is_behind_keeps_its_days(club):
    await club.first.rate({"Heat": 5})
    await move_clock(club, -40 * DAY)
    await remove_the_bot(club)
    for seconds in (40 * DAY, DAY, DAY):
        await move_clock(club, seconds)
    assert await club.stored("SELECT count(*) FROM ratings") == [(1,)]


@pytest.mark.parametrize("days_ahead", [10, 40, 365])
async def test_a_weekly_night_returns_to_its_date(club, days_ahead):
    await scheduled(club, repeat="weekly")
    planned = await club.stored(UPCOMING)
    await move_clock(club, days_ahead * DAY)
    assert await club.stored(UPCOMING) > planned
    await club.restart(down_for=HOUR - days_ahead * DAY)
    assert await club.stored(UPCOMING) == planned
    assert any(f"<t:{planned[0][0]}" in post for post in club.posts("moved"))


async def test_weeks_that_were_called_off_stay_off(club):
    await scheduled(club, repeat="weekly")
    ((first,),) = await club.stored(UPCOMING)
    for _ in range(2):
        asked = await club.first.run("night cancel")
        await club.first.press(asked, asked.buttons[0])
    await move_clock(club, DAY)
    assert await club.stored(UPCOMING) == [(first + 14 * DAY,)]
