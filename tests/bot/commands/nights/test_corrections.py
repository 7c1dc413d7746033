"""A night's record follows what people said about that night. Time starts on 1 January 2026, at midnight UTC."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.core.clock import DAY, HOUR
from tests.support.nights import ballot, correction_panel, named, past_night, pinged, scheduled, verdict


async def test_only_who_came_scores_a_night(club):
    shown = await verdict(club, stars=("5★", "5★"))
    await club.env.advance_time(3 * DAY)
    for absent in (club.third, club.admin):
        assert "score for the night" not in await absent.run("rate", movie="Alien", stars=1)
    history = await club.first.run("night history")
    assert "5.0★ from 2" in history and "third" not in history and "Average **5.0★**" in club.again(shown)

    await club.third.press(shown, "2★")
    assert "4.0★ from 3" in await club.first.run("night history")
    await club.env.advance_time(30 * DAY)
    await club.third.press(await club.third.press(await past_night(club.third), "I wasn't there"), "I didn't watch")
    history = await club.first.run("night history")
    assert "5.0★ from 2" in history and "third" not in history


@pytest.mark.parametrize("is_logged", [True, False])
@pytest.mark.parametrize("correction", ["film", "deletion"])
async def test_a_queued_film_comes_back_as_it_was(club, is_logged, correction):
    await club.third.run("suggest", movie="Alien 1979", theme="christmas")
    await club.second.run("suggest", movie="Alien 1979")
    before = await club.stored("SELECT * FROM suggestions")
    await (club.first.run("night log", movie="Alien 1979") if is_logged else verdict(club))
    assert "queue is empty" in await club.first.run("queue")
    panel = await correction_panel(club.first)
    if correction == "film":
        await club.first.fill(panel, "Change the film", title="Jaws")
    else:
        await club.first.press(await club.first.press(panel, "Delete"), "Delete it")
    assert await club.stored("SELECT * FROM suggestions") == before


@pytest.mark.parametrize(
    ("typed", "city", "day"),
    [
        ("25 December", "Australia/Sydney", 25),
        ("25 December", "Pacific/Honolulu", 25),
        ("yesterday", "America/Los_Angeles", 30),
    ],
)
async def test_a_date_typed_before_there_is_a_zone_stays_that_day(club, typed, city, day):
    await club.first.run("night log", movie="Jaws", when=typed)
    await club.admin.run("settings", timezone=city)
    ((starts_at,),) = await club.stored("SELECT starts_at FROM nights")
    assert datetime.fromtimestamp(starts_at, ZoneInfo(city)).day == day


async def test_the_corrected_film_takes_that_evenings_ratings(club):
    await club.first.run("night log", movie="Alien 1979", chosen_by=club.third)
    await club.first.rate({"Aliens": 5})
    await club.second.rate({"Aliens": 4})
    await club.first.fill(await correction_panel(club.first), "Change the film", title="Aliens")
    history = await club.first.run("night history")
    assert "4.5★ from 2" in history and "third" in history.text.split("With")[1]


async def test_a_turn_follows_a_night_that_moves_earlier(club):
    await club.admin.run("settings", choosing="turns")
    await club.second.press(await scheduled(club), "Going")
    await club.first.press(club.latest, "Start the turn")
    await club.first.run("night move", when="in 1 hour")
    for _ in range(6):
        await club.env.advance_time(HOUR // 6)
    assert "We're watching" in club.latest


async def test_when_every_turn_runs_out_all_are_asked_again_two_hours_before(club):
    await club.admin.run("settings", choosing="turns")
    lobby = await scheduled(club)
    for member in (club.second, club.third, club.admin):
        await member.press(lobby, "Going")
    for _ in range(66):
        await club.env.advance_time(HOUR)
    assert "It's first's turn" in club.latest


async def test_a_stand_in_runs_that_night_only(club):
    lobby = await scheduled(club, "every saturday")
    await club.first.press(lobby, "Not going")
    question = await club.second.run("night cancel")
    assert question.buttons == ["Skip this one", "Leave it"]
    await club.second.press(question, "Skip this one")
    assert "every week" in club.latest and "Host: first" in club.latest


async def test_a_tie_goes_by_the_stated_rule_when_the_last_non_voter_leaves(club):
    await club.first.rate({"Heat 1995": 5, "Jaws": 3})
    await club.third.rate({"Up": 4})
    for title in ("Jaws", "Heat 1995"):
        await club.first.run("suggest", movie=title)
    vote = await ballot(club, club.second, club.third)
    for member in (club.first, club.second):
        await member.vote(vote, "Heat", "Jaws")
    await club.third.press(await club.third.run("forget"), "this server")
    assert "We're watching Heat" in club.latest


async def test_an_admin_who_backs_a_film_withdraws_only_their_backing(club):
    for member in (club.first, club.admin):
        await member.run("suggest", movie="Jaws")
    await club.admin.choose(await club.admin.run("queue"), "Remove", "Jaws")
    assert "Suggested by first <t:" in await club.first.run("queue")


async def test_a_series_follows_the_channel_and_skips_a_taken_time(club):
    await scheduled(club, "every saturday 8pm")
    await club.second.run("night schedule", when="10 january 8pm")
    cinema = club.guild.create_text_channel("cinema")
    await club.admin.run("settings", channel=cinema)
    await club.first.press(await club.first.run("night cancel", night=1), "Skip this one")
    rows = await club.stored("SELECT date(starts_at, 'unixepoch'), channel_id FROM nights WHERE due_at NOT NULL")
    assert sorted(rows) == [("2026-01-10", club.channel.id), ("2026-01-17", cinema.id)]


async def test_the_ping_about_a_move_to_under_a_day_away_stays(club):
    await club.second.press(await scheduled(club), "Going")
    await club.first.run("night move", when="in 5 hours")
    assert "has moved to" in club.latest and "Vote" in club.latest.buttons and pinged(club) == [{club.second.id}]


async def test_a_rating_during_a_night_does_not_make_an_absent_member_a_guest(club):
    await named(club)
    await club.third.rate({"Alien 1979": 1})
    await club.env.advance_time(2 * DAY)
    assert "third" not in await club.first.run("night history")


@pytest.mark.parametrize("has_finished", [True, False])
async def test_just_pick_asks_before_it_throws_ticks_away(club, has_finished):
    vote = await ballot(club)
    await club.second.vote(vote, vote.films[2], veto=None if has_finished else vote.films[0])
    question = await club.first.press_host_tool(vote, "Just pick")
    assert "Vote for the film" in club.latest
    await club.first.press(question, "Pick without the votes")
    assert "We're watching" in club.latest
