"""Past nights: their scores, logging, correcting, and reviews."""

import json

import pytest

from bot.core.clock import DAY
from tests.support.nights import correction_panel, past_night, rating_card, verdict


async def test_a_rating_within_a_week_corrects_a_guests_score_everywhere(club):
    shown = await verdict(club)

    async def agreed():
        average = club.again(shown).text.split("Average **")[1][:4]
        assert f"· {average} from" in await club.first.run("night history") and average in await club.first.run("stats")
        return average

    changed = await club.second.run("rate", movie="Alien", stars=5)
    assert "your score for the night" in changed and await agreed() == "4.5★"
    await club.second.press(changed, "Undo")
    removed = await club.second.run("unrate", movie="Alien")
    assert await agreed() == "4.0★"
    await club.second.press(removed, "Undo")
    assert await agreed() == "3.5★"
    await club.second.rate({"Alien": 4.5})
    assert await agreed() == "4.3★"
    await club.env.advance_time(8 * DAY)
    await club.second.rate({"Alien": 1})
    await club.first.run("unrate", movie="Alien")
    assert await agreed() == "4.3★"


async def test_logging_a_night_invites_ratings(club):
    await club.third.rate({"Jaws": 3})
    await club.second.run("suggest", movie="Jaws")
    logged = await club.first.run("night log", movie="Jaws", when="today", chosen_by=club.second)
    assert not logged.private and "Watched on" in logged
    await club.second.press(logged, "5★")
    assert "· 4.0★ from 2\nChosen by second · With third, second and first" in await club.first.run("night history")
    assert "queue is empty" in await club.first.run("queue")
    assert "already" in await club.second.run("night log", movie="Jaws")
    assert (await club.second.run("night log", movie="Heat 1995", when="2030-01-01")).private


async def test_the_host_or_an_admin_corrects_a_past_night(club):
    await club.admin.run("settings", timezone="London")
    shown = await verdict(club)
    assert "Correct or delete" not in (await past_night(club.second)).buttons
    reply = await club.first.fill(await correction_panel(club.first), "Change the film", title="Aliens")
    reply = await club.first.fill(reply, "Change the date", when="2025-12-25 20:00")
    reply = await club.first.choose(reply, "Who chose", club.third)
    reply = await club.first.choose(reply, "Add someone", club.third)
    assert not any(control.get("default_values") for control in reply.controls)  # their chips cover the buttons
    await club.first.press(await club.first.choose(reply, "Take someone off", "second"), "Take them off")
    history = await club.second.run("night history")
    assert "**Aliens (1986)**\n<t:1766692800:d> · 4.0★ from 1" in history
    assert "Chosen by third · With first and third" in history
    assert "verdict on Aliens" in club.again(shown) and "Nobody here" in await club.second.run(
        "movie", movie="Alien 1979"
    )

    await club.admin.press(await club.admin.press(await correction_panel(club.admin, "Aliens"), "Delete"), "Delete it")
    assert "No movie nights yet" in await club.first.run("night history") and not club.posts("verdict")
    assert "from 2 ratings" in await club.second.run("movie", movie="Aliens")


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("Elf 4 still funny", (4, "still funny")),
        ("elf 4.5 stars - 3 viewings and counting", (4.5, "3 viewings and counting")),
        ("Elf 8/10, better than Shrek 2", (4, "better than Shrek 2")),
        ("Fargo 3 and a half", (3.5, None)),
        ("Fargo 3 1/2", (3.5, None)),
        ("Fargo 4 out of ten", (2, None)),
        ("Fargo 4 stars out of five", (4, None)),
        ("Dune 4 1984", (4, None)),
        ("Toy Story 3 5 cried", (5, "cried")),
        ("Terminator 2 Judgment Day 5", (5, None)),
    ],
)
async def test_a_review_can_be_typed_straight_through(club, typed, stored):
    await club.first.run("rate", movie=typed)
    assert await club.stored("SELECT stars, review FROM ratings") == [stored]


async def test_a_review_waits_for_the_answer_to_which_film(club):
    question = await club.first.run("rate", movie="Toy Story 4 made me cry")
    await club.first.press(await club.first.press(question, "Toy Story 4 (2019)"), "5★")
    assert await club.stored("SELECT stars, review FROM ratings") == [(5, "made me cry")]


async def test_a_review_follows_its_rating(club):
    await club.first.run("rate", movie="Elf", stars=4, review="**so** funny @everyone")
    await club.first.rate({"Elf": 4.5})
    await club.first.press(await club.first.run("rate", movie="Elf 2.5 worse now"), "Undo")
    await club.first.press(await club.first.run("unrate", movie="Elf"), "Undo")
    assert "first: “\\*\\*so\\*\\* funny @\u200beveryone”" in await club.second.run("movie", movie="Elf")
    sheet, rest = (await club.first.run("export")).message.attachments
    assert b"funny" in await sheet.read() and "funny" in json.loads(await rest.read())["ratings"][0]["review"]
    await club.first.press(await club.first.run("privacy"), "Hide")
    assert "everyone" not in await club.second.run("movie", movie="Elf")


async def test_a_review_on_the_card_is_sealed_and_an_admin_can_remove_it(club):
    card = await rating_card(club)
    assert "sealed" in await club.second.fill(await club.second.press(card, "2★"), "review", review="Rude words")
    assert "Rude" not in await club.third.run("movie", movie="Alien")
    await club.first.press(card, "4★")
    shown = club.latest
    assert "“Rude words”" in shown
    film_card = await club.admin.run("movie", movie="Alien")
    assert "Manage Server" in await club.third.press(film_card, "Admin")
    tools = await club.admin.press(film_card, "Admin")
    question = await club.admin.choose(await club.admin.press(tools, "Remove a review"), "Remove", "second")
    await club.admin.press(question, "Remove it")
    shown = club.again(shown)
    assert "Rude" not in shown and "**2★** second" in shown


async def test_a_rewatch_shows_only_its_own_review_and_a_correction_restores_the_older_rating(club):
    await club.second.run("rate", movie="Alien", stars=5, review="Masterpiece")
    await club.third.run("suggest", movie="Alien")
    await club.env.advance_time(30 * DAY)
    assert "Masterpiece" not in await verdict(club, stars=("4★", "1★"))
    await club.first.fill(await correction_panel(club.first), "Change the film", title="Elf")
    card = await club.third.run("movie", movie="Alien")
    assert "**5.0★** from 1 rating" in card and "Masterpiece" in card
    assert "Masterpiece" not in await club.third.run("movie", movie="Elf")
    history = await club.first.run("night history")
    assert history.films == ["Elf (2003)"] and "2.5★ from 2" in history
    assert (await club.first.run("queue")).films == ["Alien (1979)"]


async def test_an_undated_import_is_no_answer_and_an_open_night_is_not_logged_again(club):
    card = await rating_card(club)
    await club.first.press(card, "4★")
    await club.second.press(await club.second.run("import", file=("a.csv", b"Title,Rating /5\nAlien,1\n")), "Import")
    assert "Waiting for second" in club.latest
    assert "still open" in await club.second.run("night log", movie="Alien")


async def test_taking_someone_off_a_night_spares_those_who_joined_since_the_question(club):
    shown = await verdict(club)
    question = await club.first.choose(await correction_panel(club.first), "Take someone off", "second")
    assert "Take second off" in question
    await club.third.press(shown, "5★")
    await club.first.press(question, "Take them off")
    history = await club.second.run("night history")
    assert "4.5★ from 2" in history and "With first and third" in history


async def test_a_past_night_is_rated_from_the_diary(club):
    shown = await verdict(club)
    await club.env.advance_time(30 * DAY)
    await club.third.press(await past_night(club.third), "4.5★")
    assert "**4.5★** third" in club.again(shown) and "You gave it 4.5★" in await past_night(club.third)
