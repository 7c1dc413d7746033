"""Finding a date, and saying Maybe. Simulated time starts on Thursday 1 January 2026, at midnight UTC."""

import pytest

from bot.core.clock import DAY, HOUR
from tests.support.nights import finish, pinged, scheduled

FRIDAY = 1767384000  # 2 January, 20:00
SATURDAY = FRIDAY + DAY
NEXT_FRIDAY = FRIDAY + 7 * DAY
NEXT_SATURDAY = SATURDAY + 7 * DAY


async def poll(club, when="9 or 10 january 8pm", **options):
    return await scheduled(club, when, **options)


async def test_the_best_time_becomes_the_night_with_its_people_across_a_restart(club):
    posted = await poll(club, theme="horror", name="Fright night", films=2)
    assert f"<t:{NEXT_FRIDAY}:F>" in posted and "Double bill · Theme: Horror" in posted and not posted.private
    form = await club.second.open_poll_form(posted)
    assert f"**2.** <t:{NEXT_SATURDAY}:F>" in form.text
    await club.restart()
    await form.submit(2)
    await club.third.tick_times(posted, 1, maybe=[2])
    await club.admin.tick_times(posted, 2)
    await club.onlooker.tick_times(posted)
    assert "2 can: first and third" in club.latest and "⭐ 3 can: first, second and admin · maybe third" in club.latest
    assert (await club.third.open_poll_form(posted)).ticked("maybe") == [2]

    await club.env.advance_time(NEXT_FRIDAY - 26 * HOUR - int(club.env.now().timestamp()))
    lobby = club.latest
    assert f"The date is set: <t:{NEXT_SATURDAY}:F>" in lobby and lobby.heading == "Fright night"
    assert "Going (3): first, second and admin\nMaybe: third\nNot going: onlooker" in lobby and "Double bill" in lobby
    assert pinged(club) == [{club.first.id, club.second.id, club.third.id, club.admin.id}]
    assert len(club.channel.history()) == 1 and len(club.events) == 1


async def test_the_host_breaks_a_tie(club):
    posted = await poll(club)
    await club.second.tick_times(posted, 1, 2)
    assert "Only the host" in await club.second.press(posted, "Host tools")
    assert "tie" in await club.first.press_host_tool(posted, "Close the poll")
    assert "Only the host" in await club.second.choose(club.latest, "choose the time", "2.")
    await club.first.choose(club.latest, "choose the time", "2.")
    assert f"The date is set: <t:{NEXT_SATURDAY}:F>" in club.latest and len(club.channel.history()) == 1


async def test_a_tie_that_the_host_leaves_goes_to_the_earliest(club):
    await club.second.tick_times(await poll(club), 1, 2)
    await club.env.advance_time(8 * DAY - 6 * HOUR)
    assert "The date is up to you" in club.latest and pinged(club) == [{club.first.id}]
    await club.env.advance_time(12 * HOUR)
    assert f"The date is set: <t:{NEXT_FRIDAY}:F>" in club.latest and "Vote" in club.latest.buttons


async def test_if_none_suits_the_host_offers_others(club):
    posted = await poll(club)
    await club.second.tick_times(posted)
    await club.first.press_host_tool(posted, "Close the poll")
    assert "No time suits" in club.latest and "None of these: second" in club.latest
    await club.first.fill(club.latest, "Offer other times", when="16 or 17 january 7pm")
    assert "1 answered" in club.latest and len(club.channel.history()) == 1 and pinged(club)[-1] == {club.second.id}
    await club.second.tick_times(club.latest, 1)
    await club.first.press_host_tool(club.latest, "Close the poll")
    assert f"<t:{NEXT_FRIDAY + 7 * DAY - HOUR}:F>" in club.latest and "Going (2)" in club.latest


async def test_a_form_for_times_that_were_replaced_is_not_taken_for_none_of_these(club):
    posted = await poll(club)
    form = await club.third.open_poll_form(posted)
    club.env.inject_error("DELETE", "/channels/*/messages/*", status=403, code=50013, times=1)
    await club.first.fill(await club.first.press(posted, "Host tools"), "Offer other times", when="16 or 17 january")
    assert "other times" in await form.submit(1) and "third" not in club.latest


async def test_a_poll_that_nobody_answers_lapses(club):
    await poll(club)
    await club.restart(down_for=11 * DAY)
    assert "None of the times suited" in club.latest and not club.latest.buttons
    assert await club.stored("SELECT * FROM nights") == []


async def test_after_an_outage_a_time_that_has_passed_cannot_win(club):
    posted = await poll(club)
    await club.second.tick_times(posted, 1, 2)
    await club.third.tick_times(posted, 1)
    await club.restart(down_for=9 * DAY)
    assert f"The date is set: <t:{NEXT_SATURDAY}:F>" in club.latest


async def test_a_poll_joins_a_night_that_has_its_time(club):
    posted = await poll(club)
    await club.third.run("night schedule", when="9 january 8pm")
    await club.second.tick_times(posted, 1)
    assert "joined that" in await club.first.press_host_tool(posted, "Close the poll")
    assert club.second.id in pinged(club)[-1]
    assert "Going (3)" in club.latest and await club.stored("SELECT count(*) FROM nights") == [(1,)]


async def test_show_and_cancel_find_a_poll(club):
    await poll(club)
    assert "When shall we watch?" in await club.second.run("night show") and len(club.channel.history()) == 1
    question = await club.first.press(await club.first.run("night cancel"), "Poll")
    await club.first.press(question, "Cancel the poll")
    assert "called off" in club.latest and "No movie night is planned" in await club.first.run("night show")


async def test_forgetting_takes_a_name_off_a_poll(club):
    await club.second.tick_times(await poll(club), 1)
    await club.second.press(await club.second.run("forget"), "this server")
    assert "second" not in club.latest and "1 answered" in club.latest


async def test_another_server_cannot_answer_a_poll(club):
    posted = await poll(club)
    other = await club.another()
    assert "No movie night is planned" in await other.first.run("night show") and "1 answered" in club.again(posted)


async def test_polls_count_as_open_nights(club):
    for _ in range(10):
        await poll(club)
    assert "the limit" in await club.first.run("night start") and "the limit" in await poll(club)


async def test_a_maybe_is_asked_again_on_the_day(club):
    lobby = await scheduled(club)
    await club.second.press(lobby, "Maybe")
    assert "Going (1): first\nMaybe: second" in club.latest
    await club.env.advance_time(2 * DAY)
    assert "Vote" in club.latest.buttons and pinged(club) == []
    await club.env.advance_time(14 * HOUR)
    assert "You said maybe" in club.latest and pinged(club) == [{club.second.id}]
    await club.second.press(club.latest, "Going")
    assert "0 of 2 have voted" in club.latest and "Maybe:" not in club.latest


@pytest.mark.parametrize(
    ("options", "words", "first", "following"),
    [
        ({"when": "every other saturday 8pm"}, "every two weeks", SATURDAY, SATURDAY + 14 * DAY),
        ({"when": "first friday of the month"}, "the first Friday of each month", FRIDAY, FRIDAY + 35 * DAY),
        ({"when": "9 january 8pm", "repeat": "monthly"}, "the second Friday", NEXT_FRIDAY, FRIDAY + 42 * DAY),
    ],
)
async def test_repeats_are_read_from_the_words(club, options, words, first, following):
    lobby = await scheduled(club, **options)
    assert f"<t:{first}:F>, {words}" in lobby
    await club.first.fill(await club.first.press(lobby, "Host tools"), "Name the film", title="Alien 1979")
    await finish(club, club.first)
    assert club.posts(f"<t:{following}:F>, {words}")
