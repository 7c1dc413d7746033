"""A group's pick as people say what they have seen, and the night that it starts."""

import pytest

from testkit.club import Shown
from tests.support import fans, nights
from tests.support.fans import loving


@pytest.fixture
async def pick(club):
    await club.first.rate(loving(*fans.HORROR[:3]))
    await club.second.rate(loving(*fans.HORROR[3:]))
    return await club.first.run("recommend", who="group")


async def test_it_is_new_to_all_only_once_all_have_said_so(club, pick):
    listed = pick.films
    assert len(listed) == 3 and "don't know yet" in pick and pick.buttons[0] == "Seen any?"
    said = await club.first.tick(pick)
    assert said.private and "The pick stands" in said
    assert club.latest.films == listed and "New to first. No answer yet from second." in club.latest
    await club.restart()
    await club.second.tick(club.latest)
    assert club.latest.message.id == pick.message.id and club.latest.films == listed
    assert "New to all of you." in club.latest and club.latest.buttons[0] == "Watch this"


async def test_a_seen_film_leaves_the_rest_stay_and_undo_brings_it_back(club, pick):
    listed = pick.films
    said = await club.first.tick(pick, listed[0])
    assert club.latest.films[:2] == listed[1:] and listed[0] not in club.latest.films
    assert "Undone" in await club.first.press(said, "Undo")
    assert club.latest.films == listed and "New to" not in club.latest


async def test_forms_that_are_open_together_build_on_each_other(club, pick):
    listed = pick.films
    forms = [await member.open_seen_form(pick) for member in (club.first, club.second)]
    await forms[0].submit(listed[0])
    await forms[1].submit(listed[1])
    assert club.latest.films[0] == listed[2] and not set(club.latest.films) & set(listed[:2])


async def test_an_answer_brings_back_nothing_that_was_turned_down(club, pick):
    turned_down = pick.films
    form = await club.second.open_seen_form(pick)
    pick = await club.first.press(pick, "Something else")
    await form.submit()
    assert not set(club.latest.films) & set(turned_down)


async def test_an_outsider_is_told_how_to_join(club, pick):
    said = await club.onlooker.press(pick, "Seen any?")
    assert said.private and "add yourself" in said


async def test_a_hidden_members_answers_are_never_shown(club, pick):
    await club.second.press(await club.second.run("privacy"), "Hide")
    await club.first.tick(pick)
    before = club.latest.text
    await club.second.tick(club.latest)
    assert club.latest.text == before and "New to first." in before and "to all" not in before


async def test_a_whole_history_speaks_for_itself_until_a_form_finds_gaps(club):
    await club.first.rate({"Jaws": 4})
    async with club.services.db.write() as sql:
        await sql.run("INSERT INTO marks SELECT 1, id, 'seen', NULL FROM films WHERE year = 2019 OR year = 2018")
    pick = await club.first.run("recommend", who="group")
    assert "New to you." in pick and "of you" not in pick
    form = await club.first.open_seen_form(await club.first.run("recommend", genre="Western"))
    await form.submit(*form.films[:25])
    assert "don't know yet" in await club.first.run("recommend", who="group", genre="Horror")


async def test_rewatches_and_back(club, pick):
    listed = pick.films
    pick = await club.second.press(pick, "Rewatches")
    assert {film.replace("(", "").replace(")", "") for film in pick.films} <= set(fans.HORROR)
    assert "Tonight's rewatch" in pick and "Seen by" in pick and "Seen any?" not in pick.buttons
    assert (await club.second.press(pick, "New films")).films == listed


async def test_watch_this_starts_a_night_once_and_falls_back_on_the_runners_up(club, pick):
    listed = pick.films
    await club.second.press(pick, "Watch this")
    night = club.latest
    assert f"We're watching {listed[0]}" in night and "Going (2)" in night
    assert "already on" in await club.first.press(pick, "Watch this")
    await club.second.press_host_tool(night, "Can't get it")
    assert any(f"We're watching {film}" in club.latest for film in listed[1:])
    assert await club.stored("SELECT count(*) FROM nights") == [(1,)]


async def test_watch_this_keeps_to_the_host_role_and_the_channel(club, pick):
    elsewhere = club.guild.create_text_channel("nights")
    await club.admin.run("settings", host_role=club.guild.create_role("Hosts"), channel=elsewhere)
    assert "host the nights" in await club.first.press(pick, "Watch this")
    assert (await club.admin.press(pick, "Watch this")).private
    assert Shown(elsewhere.last_message).heading == f"We're watching {pick.films[0]}"


async def test_watch_this_offers_the_film_to_a_lobby_that_is_open(club, pick):
    await club.first.run("night start")
    await club.first.press(await club.first.press(pick, "Watch this"), "Make this its film")
    assert f"We're watching {pick.films[0]}" in club.latest


async def test_a_lobby_asks_those_going_about_its_own_candidates(club, pick):
    await club.first.run("suggest", movie="Tremors 1990")
    await club.first.run("suggest", movie="Notting Hill")
    lobby = await club.first.run("night start", theme="horror", max_runtime=100)
    form = await club.second.open_seen_form(lobby)
    catalog = await club.services.catalogs.catalog()
    asked = [catalog.resolve(label).likely for label in form.films]
    assert "Tremors (1990)" in form.films and len(asked) == 40
    assert all("Horror" in film.genres and (film.runtime_minutes or 0) <= 100 for film in asked)
    ticked = [film for film in form.films[::2] if film != "Tremors (1990)"]
    assert (await form.submit(*ticked)).private
    await club.first.press(club.latest, "Open the vote")
    assert len(club.latest.films) == 5 and not set(club.latest.films) & set(ticked)


async def test_a_scheduled_ballot_follows_answers_until_someone_votes(club, pick):
    await nights.scheduled(club, "today 8pm")
    await club.env.advance_time(1)
    spoilt = club.latest.films[0]
    await club.first.tick(club.latest, spoilt)
    listed = club.latest.films
    assert len(listed) == 5 and spoilt not in listed

    await club.second.press(club.latest, "Going")
    form = await club.second.open_seen_form(club.latest)
    await club.first.vote(club.latest, listed[0])
    said = await form.submit(listed[0])
    assert club.latest.films == listed and "seen by 1" in club.latest
    await club.second.press(said, "Undo")
    assert "seen by 1" not in club.latest


async def test_undo_brings_back_a_ballot_that_nobody_has_voted_on(club, pick):
    await nights.scheduled(club, "today 8pm")
    await club.env.advance_time(1)
    listed = club.latest.films
    await club.first.press(await club.first.tick(club.latest, listed[0]), "Undo")
    assert club.latest.films == listed


async def test_a_hated_film_is_no_rewatch(club):
    await club.first.rate({"Jaws": 1})
    pick = await club.first.press(await club.first.run("recommend", who="group"), "Rewatches")
    assert not pick.films and "`/rate` the films that you'd see again" in pick and "New films" in pick.buttons
