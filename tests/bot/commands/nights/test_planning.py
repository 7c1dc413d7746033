"""Scheduling, series, moving and cancelling, and what happens when Discord fails."""

import asyncio
import sqlite3
from contextlib import closing

import discord
import pytest
import simcord

from bot.app import create_bot
from bot.background.publisher import Publisher
from bot.core.clock import DAY, HOUR
from bot.interactions import responder
from bot.services.nights import planning
from testkit import old_databases
from tests.support.nights import ballot, finish, pinged, rating_card, scheduled, start_film, tools

PRIVATE_THREAD = discord.ChannelType.private_thread.value
VOTE_OPENS = DAY + 20 * HOUR


async def test_quick_voters_do_not_close_a_scheduled_vote(club):
    await scheduled(club)
    await club.env.advance_time(VOTE_OPENS)
    vote = club.latest
    for member in (club.first, club.second):
        await member.vote(vote, vote.films[0])
    assert "2 of 2 have voted" in club.latest and "when all have voted" not in club.latest
    await club.env.advance_time(DAY)
    assert "We're watching" in club.latest


async def test_a_series_next_night_has_its_host_and_asks_last_weeks_people(club):
    await scheduled(club, repeat="weekly")
    await club.second.press(club.latest, "Going")
    await club.first.press_host_tool(club.latest, "Just pick")
    await club.env.advance_time(VOTE_OPENS + DAY)
    await finish(club, club.first, club.second)
    assert "Going (1): first\nCame last time: second" in club.posts("every week")[-1]
    assert pinged(club)[-1] == {club.second.id}
    await club.env.advance_time(7 * DAY - HOUR)
    assert "Movie night starts" in club.latest and pinged(club)[-1] == {club.first.id, club.second.id}
    await club.env.advance_time(2 * HOUR)
    assert "Start film" in club.latest.buttons


async def test_a_night_with_nobody_in_waits_for_latecomers(club):
    await scheduled(club)
    await club.first.press(club.latest, "Not going")
    await club.env.advance_time(VOTE_OPENS + DAY + HOUR)
    await club.second.vote(club.latest, club.latest.films[0])
    await club.env.advance_time(600)
    assert "We're watching" in club.latest


async def test_those_going_are_told_of_a_move_and_of_a_cancellation(club):
    await scheduled(club)
    await club.second.press(club.latest, "Going")
    await club.first.run("night move", when="sunday 8pm")
    assert "has moved to <t:" in club.latest and pinged(club) == [{club.second.id}]
    await club.first.press(await club.first.run("night cancel"), "Cancel the night")
    assert "called off" in club.latest and pinged(club) == [{club.second.id}] * 2


async def test_a_named_film_that_cannot_be_had_leads_back_to_the_lobby(club):
    await scheduled(club)
    await club.first.fill(await tools(club), "Name the film", title="Alien")
    await club.first.press_host_tool(club.latest, "Can't get it")
    assert "The vote opens" in club.latest
    await club.env.advance_time(VOTE_OPENS)
    assert len(club.latest.films) == 5 and "Alien (1979)" not in club.latest.films


async def test_with_two_nights_it_asks_which_and_keeps_them_apart(club):
    await scheduled(club)
    await club.first.run("night schedule", when="sunday 8pm")
    assert "Another night" in await club.first.press(await club.first.run("night move", when="sunday 8pm"), "Sat")
    await club.first.press(await club.first.run("night move", when="monday 8pm"), "Sun")
    assert [event.scheduled_start_time[:10] for event in club.events] == ["2026-01-03", "2026-01-05"]
    await club.first.press(await club.first.press(await club.first.run("night cancel"), "Mon"), "Cancel the night")
    assert [event.scheduled_start_time[:10] for event in club.events] == ["2026-01-03"]


async def test_a_series_that_comes_round_to_another_nights_minute_has_its_own_event(club):
    await scheduled(club, repeat="weekly")
    skipping = await club.first.press(await tools(club), "Cancel")
    await club.first.run("night schedule", when="10 january 8pm")
    await club.first.press(skipping, "Skip this one")
    assert len(club.events) == 2


async def test_moving_a_weekly_night_past_the_next_keeps_the_next(club):
    await scheduled(club, repeat="weekly")
    await club.first.run("night move", when="12 january 8pm")
    assert sorted(event.scheduled_start_time[:10] for event in club.events) == ["2026-01-10", "2026-01-12"]


@pytest.mark.parametrize("stale", [True, False])
async def test_only_stop_repeating_stops_a_series_that_has_moved_on(club, stale):
    await scheduled(club, repeat="weekly")
    await club.first.press_host_tool(club.latest, "Just pick")
    panel = await club.first.press(await tools(club), "Cancel the night")
    await start_film(club)
    if stale:
        assert "series has stopped" in await club.first.press(panel, "stop repeating")
    else:
        question = await club.first.press(await tools(club, club.posts("Now showing")[0]), "Cancel the night")
        await club.first.press(question, "Cancel the night")
    assert len(await club.stored("SELECT 1 FROM nights WHERE repeat_weeks > 0 AND phase = 'gathering'")) == (not stale)


async def test_a_night_played_early_is_dated_then_and_loses_its_event(club):
    await scheduled(club)
    await club.first.press_host_tool(club.latest, "Just pick")
    await finish(club, club.first)
    assert club.events == [] and "<t:1767225600:d>" in await club.first.run("night history")


async def test_a_watched_night_is_in_the_history_even_unrated_or_cancelled(club):
    await rating_card(club, "Jaws")
    await club.env.advance_time(DAY)
    await club.second.press(await rating_card(club), "4★")
    assert "was watched" in await club.first.press(await club.first.run("night cancel"), "Cancel the night")
    history = await club.first.run("night history")
    assert "**Jaws (1975)**\n<t:1767225600:d> · no ratings" in history and "· 4.0★ from 1" in history


@pytest.mark.parametrize(("status", "code"), [(503, 0), (404, 10062)])
async def test_a_change_is_shown_and_timed_though_its_answer_fails(club, status, code):
    await club.first.run("night start")
    club.env.inject_error("POST", "/interactions/*/callback", status=status, code=code, times=1)
    await club.first.press(club.latest, "Open the vote")
    assert len(club.latest.films) == 5
    await club.env.advance_time(600)
    assert "We're watching" in club.latest


async def test_a_stuck_channel_holds_up_no_other_night(club, monkeypatch):
    await ballot(club)
    await club.env.advance_time(5)
    other = await club.another()
    await ballot(other)
    show = Publisher._post_anew

    async def stuck(self, night, *arguments):
        if night.guild_id == club.guild.id:
            await asyncio.sleep(40)
        await show(self, night, *arguments)

    monkeypatch.setattr(Publisher, "_post_anew", stuck)
    await club.env.advance_time(600)
    assert "We're watching" in other.latest and "We're watching" not in club.latest
    await club.env.advance_time(40)
    assert "We're watching" in club.latest


async def test_a_slow_announcement_still_pings(club, monkeypatch):
    role = club.guild.create_role("Film fans")
    await club.admin.run("settings", ping_role=role)
    create = planning.create

    async def slowly(*arguments):
        await asyncio.sleep(0.05)
        return await create(*arguments)

    monkeypatch.setattr(responder, "PATIENCE", 0.001)
    monkeypatch.setattr(planning, "create", slowly)
    await club.first.run("night start")
    assert pinged(club) == [{role.id}]
    await club.first.press(club.latest, "Open the vote")
    assert len(club.latest.films) == 5


async def test_settings_say_what_is_wrong(club):
    denied = {club.guild.me: discord.PermissionOverwrite(view_channel=False)}
    closed = club.guild.create_text_channel("closed", overwrites=denied)
    await club.env.settle()
    assert "Saved" not in await club.admin.run("settings", country="ZZ")
    assert "I can't post in" in await club.admin.run("settings", channel=closed)
    await scheduled(club)
    assert club.events[0].entity_metadata["location"] == "Discord"


async def test_a_private_thread_says_how_to_let_the_bot_in(club):
    denied = {club.guild.me: discord.PermissionOverwrite(manage_threads=False)}
    parent = club.guild.create_text_channel("parent", overwrites=denied)
    thread = club.env.backend.create_thread(parent.id, "secret", club.first.id, type=PRIVATE_THREAD)
    await club.env.settle()
    club.first.channel = simcord.ChannelHandle(club.env, club.guild, thread)
    assert "Mention me" in await club.first.run("night start")


async def test_after_an_upgrade_an_open_night_is_posted_again_once_and_pings_nobody(club, settings):
    role = club.guild.create_role("Film fans", mentionable=True)
    await club.admin.run("settings", ping_role=role)
    old = await scheduled(club)
    pings = pinged(club)
    assert pings == [{role.id}]
    [(starts_at, deadline)] = await club.stored("SELECT starts_at, deadline FROM nights")
    await club.env.bot.release()

    settings.database.unlink()
    old_databases.create(settings.database, 8)
    with closing(sqlite3.connect(settings.database)) as db, db:
        db.execute("INSERT INTO guilds (id, ping_role_id) VALUES (?, ?)", (club.guild.id, role.id))
        db.execute("UPDATE nights SET phase = 'revealed', shown_post = post")
        db.execute(
            """INSERT INTO nights (guild_id, channel_id, message_channel_id, message_id, starts_at, deadline, due_at,
                scheduled, vote_seconds, repeat_weeks, phase, post, shown_post, revision, shown_revision)
            VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?5, 1, 600, 0, 'gathering', 1, 1, 1, 1)""",
            (club.guild.id, club.channel.id, old.message.id, starts_at, deadline),
        )
    await club.env.restart_bot(create_bot())
    await club.restart()

    [new] = club.posts("")
    assert new.message.id != old.message.id
    assert pinged(club) == pings
    assert await club.stored("SELECT post FROM nights ORDER BY id") == [(1,), (2,)]
    await club.second.press(new, "Going")
    assert "second" in club.again(new)
