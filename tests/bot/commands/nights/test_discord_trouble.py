"""Nights while Discord is slow, limiting or partly down, and while one change of many fails."""

import asyncio
import time

import pytest

from bot.background import edit_limits
from bot.core.clock import DAY, HOUR
from bot.nights import voting
from bot.runtime import rate_limiter
from bot.services.nights import changes
from bot.services.servers import members, privacy
from bot.storage import nights
from bot.storage.database import is_missing_reference
from tests.support.nights import ballot, pinged, scheduled


def before_edits(club, monkeypatch, act):
    """Await `act()` ahead of each edit of a message in the club's channel."""
    request = club.env.bot.http.request

    async def intercepted(route, **options):
        if route.method == "PATCH" and route.channel_id == club.channel.id:
            await act()
        return await request(route, **options)

    monkeypatch.setattr(club.env.bot.http, "request", intercepted)


def break_events(club):
    club.env.inject_error("*", "/guilds/*/scheduled-events*", status=503, times=None)


async def test_a_rate_limited_message_lags_alone(club, monkeypatch):
    monkeypatch.setattr(rate_limiter, "ALL_ACTIONS_AT_ONCE", 3)
    await club.first.run("night start")
    lobby = club.latest
    before_edits(club, monkeypatch, lambda: asyncio.sleep(60))  # as discord.py does on a 429
    for label in ("Going", "Not going") * rate_limiter.ACTIONS_AT_ONCE + ("Going",):
        await club.second.press(lobby, label)
    await club.second.rate({"Heat": 4})
    assert club.again(lobby).text == lobby.text
    await club.env.advance_time(125)
    assert "second" in club.again(lobby)


async def test_a_new_message_does_not_wait_for_an_edit(club, monkeypatch):
    old = await ballot(club)
    film = old.films[0]
    before_edits(club, monkeypatch, lambda: asyncio.sleep(60))
    await club.first.vote(old, film[:8])
    await club.second.vote(old, film[:8])
    await club.env.advance_time(30)
    assert f"We're watching {film}" in club.latest
    await club.env.advance_time(60)
    assert len(club.posts("")) == 1


async def test_reminders_ping_while_events_are_down(club):
    break_events(club)
    await scheduled(club, "friday 8pm")
    await club.second.press(club.latest, "Going")
    await club.restart(down_for=DAY + 20 * HOUR - 120)
    await club.env.advance_time(180)
    assert any(club.second.id in ids for ids in pinged(club)) and not club.events
    assert await club.stored("SELECT shown_revision = revision, posting FROM nights") == [(1, 0)]


@pytest.mark.parametrize("restart", [False, True])
async def test_called_off_is_said_once_and_the_event_follows(club, restart):
    await scheduled(club)
    await club.second.press(club.latest, "Going")
    break_events(club)
    await club.first.press(await club.first.run("night cancel"), "Cancel the night")
    await club.env.advance_time(300)
    assert (len(club.posts("called off")), len(club.events)) == (1, 1)
    club.env.backend.faults.clear()
    await (club.restart() if restart else club.env.advance_time(60))
    assert (len(club.posts("called off")), len(club.events)) == (1, 0)


async def test_old_messages_get_three_edits_in_six_seconds(club, monkeypatch):
    monkeypatch.setattr(edit_limits, "OLD_EDITS", 3)
    await scheduled(club)
    first = club.latest
    await scheduled(club, "sunday 8pm")
    lobbies = [first, club.latest]
    await club.env.advance_time(HOUR)
    moments = []

    async def note():
        moments.append(time.monotonic())

    before_edits(club, monkeypatch, note)
    for guest in (club.second, club.third, club.onlooker, club.admin):
        for lobby in lobbies:
            await guest.press(lobby, "Going")
        await club.env.advance_time(1)
    await club.env.advance_time(15)
    assert len(moments) > 3 and all(b - a >= 6 for a, b in zip(moments, moments[3:], strict=False))
    assert all("admin" in club.again(lobby) for lobby in lobbies)


async def test_the_limit_on_old_messages_is_not_taken_for_a_deletion(club):
    await club.first.run("night start")
    lobby = club.latest
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=30046)
    await club.second.press(lobby, "Going")
    await club.env.advance_time(60)
    assert club.latest.message.id == lobby.message.id and "second" in club.latest


async def test_one_failure_among_forty_votes_is_one_members(club):
    await ballot(club)
    services = club.services
    night = await nights.get(services.db.read, 1)
    film = night.ballot[0].film_id
    crowd = [await members.get_or_create(services, club.guild.id, number, f"guest{number}") for number in range(1, 41)]

    def vote(person):
        return asyncio.create_task(changes.change(services, night, lambda night: voting.vote(night, person.id, [film])))

    with club.env.time_context():
        await privacy.forget(services, crowd[20].user_id, club.guild.id)
        broken = asyncio.create_task(changes.change(services, night, lambda night: 1 / 0))
        abandoned = vote(crowd[0])
        votes = list(map(vote, crowd))
        await asyncio.sleep(0)
        abandoned.cancel()
        bug, *results = await asyncio.gather(broken, *votes, return_exceptions=True)
    assert isinstance(bug, ZeroDivisionError) and is_missing_reference(results[20])
    assert sum(isinstance(result, BaseException) for result in results) == 1
    assert voting.counts(await nights.get(services.db.read, 1)) == {film: 39}
