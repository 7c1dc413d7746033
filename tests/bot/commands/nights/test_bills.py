"""Double bills, marathons and Another film."""

import re

from bot.core.clock import DAY, HOUR
from tests.support.nights import ballot, correction_panel, finish, named, rating_card, scheduled, tools, verdict


async def watch(club, heading, *stars):
    await club.first.press(club.posts(heading)[-1], "Start film")
    await club.first.press(club.posts("Now showing")[-1], "Film's over")
    card = club.posts("How was")[-1]
    for member, given in zip((club.first, club.second), stars, strict=False):
        await member.press(card, given)


async def test_a_double_bill_is_the_top_two_of_the_vote_and_one_night(club):
    vote = await ballot(club, films=2)
    second, first = vote.films[2:4]
    await club.first.vote(vote, first, second)
    await club.second.vote(vote, first)
    assert f"We're watching {first}" in club.latest and f"Then: {second}\nEnds at about <t:" in club.latest
    await watch(club, "We're watching", "5★")
    assert f"Next up: {second}" in club.latest and "Going (2)" in club.latest
    assert "Another film" not in club.posts("How was")[0].buttons
    await club.restart()
    await watch(club, "Next up", "2★", "3★")
    assert "Average **2.5★**" in club.latest and "Nobody here" in await club.third.run("movie", movie=first)
    await club.second.press(club.posts("How was")[0], "4★")
    history = await club.third.run("night history")
    assert history.films == [second, first] and "1 night, 2 films" in history and "4.5★ from 2" in history
    assert re.search(r"\b1 night\b", (await club.third.run("stats")).text)


async def test_a_named_marathon_keeps_its_order_and_shows_its_end(club):
    await club.first.run("night start")
    await club.second.press(club.latest, "Going")
    said = await club.first.fill(await tools(club), "More films", titles="1. Jaws\n2. Alien 1979\n\n3. Heat 1995")
    assert "**Jaws (1975)**, then **Alien (1979)**, then **Heat (1995)**" in said
    ends_at = int(club.env.now().timestamp()) + (124 + 10 + 117 + 10 + 170) * 60
    shown = int(re.search(r"Then: Alien \(1979\) → Heat \(1995\)\nEnds at about <t:(\d+):t>", club.latest.text)[1])
    assert abs(shown - ends_at) < 60
    await watch(club, "We're watching Jaws")
    await club.first.press_host_tool(club.latest, "Can't get it")
    assert "Next up: Heat" in club.latest and "Then:" not in club.latest
    await club.first.press(await club.first.press_host_tool(club.latest, "Cancel the night"), "Cancel the night")
    assert "last film of the night" in club.latest and club.posts("How was Jaws")


async def test_an_unclear_title_changes_nothing_and_keeps_the_list(club):
    await named(club)
    said = await club.first.fill(await tools(club), "More films", titles="Jaws\nZzyzx Qq")
    assert "Zzyzx Qq" in said and "We're watching Alien" in club.latest
    opened = await club.first.member.click(said.message, label="Change the list")
    assert opened.modal["components"][1]["component"]["value"] == "Jaws\nZzyzx Qq"
    assert "1 to 6" in await club.first.fill(await tools(club), "More films", count="7")
    assert "then **Up (2009)**" in await club.first.fill(await tools(club), "More films", titles="Jaws, then Up 2009")


async def test_another_film_keeps_the_company_and_the_theme(club):
    vote = await ballot(club, theme="horror")
    await club.first.press_host_tool(vote, "Just pick")
    watched = club.latest.heading.removeprefix("We're watching ")
    await watch(club, "We're watching", "4★", "3★")
    shown = club.latest
    assert "Only the host" in await club.third.press(shown, "Another film")
    await club.second.press(shown, "Another film")
    assert "Vote for the next film" in club.latest and "Horror" in club.latest and "0 of 2" in club.latest
    assert watched not in club.latest.films and "Another film" not in club.again(shown).buttons
    assert len(club.channel.history()) == 2


async def test_another_film_is_for_that_evening_and_six_at_most(club):
    await rating_card(club)
    for _ in range(5):
        await club.first.press(club.latest, "Another film")
        await club.first.press_host_tool(club.latest, "Just pick")
        await watch(club, "Next up")
    assert "Another film" not in club.latest.buttons


async def test_another_film_days_later_says_what_to_do(club):
    shown = await verdict(club)
    await club.env.advance_time(DAY)
    assert "/night start" in await club.first.press(shown, "Another film")


async def test_a_series_of_double_bills_has_one_next_night(club):
    lobby = await scheduled(club, "every saturday 8pm", films=2)
    await club.first.press_host_tool(lobby, "Just pick")
    await finish(club, club.first)
    await watch(club, "Next up", "4★")
    (following,) = club.posts("every week")
    assert "Double bill" in following


async def test_a_marathon_that_nobody_attends_ends_by_itself(club):
    await club.first.run("night start", films=3)
    await club.first.press_host_tool(club.latest, "Just pick")
    for _ in range(8):
        await club.env.advance_time(7 * HOUR)
    assert await club.stored("SELECT id FROM nights WHERE due_at NOT NULL") == []
    assert "No movie nights yet" in await club.first.run("night history")


async def test_a_second_film_that_was_rated_with_no_button_pressed_is_in_the_diary(club):
    await named(club, "Jaws")
    await club.first.fill(await tools(club), "More films", titles="Alien 1979")
    assert "We're watching Jaws" in club.latest and "Then: Alien" in club.latest
    await club.env.advance_time(5 * HOUR)
    await club.second.rate({"Alien 1979": 5})
    await club.env.advance_time(2 * HOUR)
    await club.first.press(club.posts("How was Jaws")[0], "3★")
    await club.env.advance_time(2 * DAY)
    history = await club.first.run("night history")
    assert history.films == ["Alien (1979)", "Jaws (1975)"] and history.text.count("Chosen by first") == 2

    await club.admin.run("settings", timezone="London")
    await club.first.fill(await correction_panel(club.first, "Jaws"), "Change the date", when="2025-12-20 18:00")
    assert await club.stored("SELECT DISTINCT date(starts_at, 'unixepoch') FROM nights") == [("2025-12-20",)]


async def test_with_turns_each_film_is_the_next_members_turn(club):
    await club.admin.run("settings", choosing="turns")
    await club.second.press(await club.first.run("night start", films=2), "Going")
    await club.first.press(club.latest, "Start the turn")
    await club.first.fill(await club.first.press(club.latest, "Choose"), "Name any film", title="Jaws")
    assert "Then: 1 more film to choose" in club.latest
    await watch(club, "We're watching")
    assert "It's second's turn" in club.latest


async def test_a_bill_from_before_an_outage_does_not_hold_up_a_new_night(club):
    await club.first.run("night start", films=2)
    await club.first.press_host_tool(club.latest, "Just pick")
    await club.first.press(club.latest, "Start film")
    await club.restart(down_for=2 * DAY)
    assert "Going (1)" in await club.first.run("night start")
