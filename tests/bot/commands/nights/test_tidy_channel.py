"""A night deletes the messages that it replaces, so that what remains is its verdict."""

import discord
import pytest

from bot.core.clock import DAY, HOUR
from tests.support.nights import ballot, finish, rating_card, scheduled, verdict

MESSAGE = "/channels/*/messages/*"


def headings(club):
    return [post.heading for post in club.posts("")]


async def test_a_night_leaves_its_verdict(club):
    await verdict(club)
    assert headings(club) == ["The verdict on Alien (1979)"]


async def test_a_scheduled_week_leaves_its_verdict_and_the_next_lobby(club):
    await scheduled(club, "saturday 8pm", repeat="weekly")
    await club.second.press(club.latest, "Going")
    for wait in (DAY + 21 * HOUR, 22 * HOUR + 60, HOUR):  # the vote, the reminder and the result
        await club.env.advance_time(wait)
        assert len(club.posts("")) == 1
    await finish(club, club.first, club.second)
    lobby, last = club.posts("")
    assert "Going" in lobby.buttons and last.heading.startswith("The verdict on")


async def test_a_deletion_is_made_up_for_after_an_outage_and_a_restart(club):
    club.env.inject_error("DELETE", MESSAGE, status=503, times=None)
    await ballot(club)
    assert len(club.posts("")) == 2
    club.env.backend.faults.clear()
    await club.restart()
    [left] = club.posts("")
    assert "Vote" in left.buttons and await club.stored("SELECT * FROM replaced_messages") == []


async def test_a_message_that_may_not_be_deleted_loses_its_buttons(club):
    club.env.inject_error("DELETE", MESSAGE, status=403, code=50013, times=None)
    await ballot(club)
    lobby, _ = club.posts("")
    assert "out of date" in lobby and not lobby.controls
    assert await club.stored("SELECT * FROM replaced_messages") == []


async def test_a_form_left_open_on_a_deleted_message_is_answered(club):
    voting = await ballot(club)
    form = await club.second.open_vote_form(voting)
    await club.first.press_host_tool(voting, "Close the vote")
    form.opened._interaction.source_message_id = None  # simcord sends no form whose message is gone
    answer = await form.submit()
    assert answer.private and "vote had closed" in answer and len(club.posts("")) == 1


async def test_a_press_that_crosses_the_deletion_is_answered(club):
    await club.first.run("night start")
    club.env.inject_error("POST", "/interactions/*/callback", status=404, code=10008)
    assert "Check whether that went through" in await club.second.press(club.latest, "Going")
    assert "second" in club.latest


@pytest.mark.parametrize("may_delete", [True, False])
async def test_a_message_of_embeds_is_replaced(club, may_delete):
    await club.first.run("night start")
    old = await club.env.bot.get_channel(club.channel.id).send("Are you coming?", embed=discord.Embed(title="Lobby"))
    await club.env.bot.get_channel(club.channel.id).get_partial_message(club.posts("")[0].message.id).delete()
    async with club.services.db.write() as sql:
        await sql.run("UPDATE nights SET message_id = ?", old.id)
    if not may_delete:
        club.env.inject_error("DELETE", MESSAGE, status=403, code=50013, times=None)
    await club.first.run("night show")
    assert len(club.posts("")) == (1 if may_delete else 2)
    assert not any(post.message.embeds or post.message.content for post in club.posts(""))


@pytest.mark.parametrize("stage", [rating_card, verdict])
async def test_a_message_that_a_crash_left_unrecorded_is_found(club, stage):
    posted = await stage(club)
    async with club.services.db.write() as sql:
        await sql.run("UPDATE nights SET message_id = NULL, posting = 1, shown_post = 0, revision = revision + 1")
    await club.restart()
    assert [post.message.id for post in club.posts("")] == [posted.message.id]
    assert await club.stored("SELECT message_id FROM nights") == [(posted.message.id,)]
