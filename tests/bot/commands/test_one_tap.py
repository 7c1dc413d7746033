"""No single tap destroys what people gave: it asks first, or it can be undone."""

import pytest

from bot.core.errors import UserError
from bot.services.servers import button_state, members
from tests.support import nights

RATINGS = "SELECT stars, review FROM ratings"
QUEUE = "SELECT id, person_id, film_id, suggested_at, filter_id FROM suggestions WHERE night_id IS NULL"


async def test_deleting_a_tables_name_asks(club):
    preview = await club.admin.run("import", file=("club.csv", b"Film,Ann,Bob\nAlien,4,3\nJaws,5,2\nFargo,3,4\n"))
    names = await club.admin.press(preview, "Import")
    question = await club.admin.press(await club.admin.choose(names, "Choose a name", "Ann"), "Delete this name")
    assert "3 ratings" in question and len(await club.stored(RATINGS)) == 6
    await club.admin.press(question, "Delete them")
    assert len(await club.stored(RATINGS)) == 3


@pytest.mark.parametrize("reviewed_first", [True, False])
async def test_back_in_the_quiz_keeps_a_review(club, reviewed_first):
    question = await club.first.press(await club.first.run("quiz"), "Start")
    film = question.heading
    if reviewed_first:
        await club.first.run("rate", movie=film, stars=2, review="Slow")
    following = await club.first.press(question, "5★")
    if not reviewed_first:
        await club.first.run("rate", movie=film, stars=5, review="Slow")
    await club.first.press(following, "Back")
    assert await club.stored(RATINGS) == [(2 if reviewed_first else 5, "Slow")]


async def test_undo_takes_only_the_review_that_came_with_its_stars(club):
    first = await club.first.run("rate", movie="Jaws", stars=3)
    second = await club.first.run("rate", movie="Jaws", stars=4)
    await club.first.run("rate", movie="Jaws", stars=4, review="Teeth")
    await club.first.press(await club.first.run("rate", movie="Jaws", stars=5, review="Boat"), "Undo")
    assert await club.stored(RATINGS) == [(4, "Teeth")]
    await club.first.press(second, "Undo")
    assert "so I left it" in await club.first.press(first, "Undo")
    assert await club.stored(RATINGS) == [(3, "Teeth")]


async def test_an_emptied_review_can_be_brought_back(club):
    rated = await club.first.run("rate", movie="Jaws", stars=4, review="Teeth")
    await club.first.press(await club.first.fill(rated, "Change my review", review=""), "Bring back")
    assert await club.stored(RATINGS) == [(4, "Teeth")]


async def test_held_text_is_only_its_owners(club):
    owner, other = [
        await members.get_or_create(club.services, club.guild.id, each.id, "name") for each in (club.first, club.second)
    ]
    number = await button_state.save(club.services, owner, "Teeth")
    assert await button_state.load(club.services, owner, number) == "Teeth"
    with pytest.raises(UserError, match="out of date"):
        await button_state.load(club.services, other, number)


async def test_the_watchlist_keeps_what_was_on_it(club):
    await club.first.run("watchlist", add="Jaws")
    again = await club.first.run("watchlist", add="Jaws")
    assert "already" in again and "Undo" not in again.buttons
    await club.first.press(await club.first.choose(await club.first.run("watchlist"), "Remove one", "Jaws"), "Undo")
    assert await club.stored("SELECT kind FROM marks") == [("watchlist",)]


async def test_taking_back_a_mark_can_be_undone(club):
    await club.first.rate({"Jaws": 4})
    async with club.services.db.write() as sql:
        await sql.run("INSERT INTO marks SELECT person_id, film_id, 'dismissed', NULL FROM ratings")
        await sql.run("DELETE FROM ratings")
    await club.first.press(await club.first.run("unrate", movie="Jaws"), "Undo")
    listed = await club.first.run("ratings", show="not interested")
    await club.first.press(await club.first.press(await club.first.open(listed, "Jaws"), "✓ Not interested"), "Undo")
    assert await club.stored("SELECT kind FROM marks") == [("dismissed",)]


async def test_leaving_the_queue_takes_nobody_elses_backing_unasked(club):
    for member in (club.first, club.second, club.admin):
        await member.run("suggest", movie="Elf", theme="christmas")
    before = await club.stored(QUEUE)
    withdrawn = await club.admin.choose(await club.admin.run("queue"), "Remove one", "Elf")
    assert await club.stored(QUEUE) == before[:2]
    for member in (club.admin, club.first):
        question = await member.choose(await member.run("queue"), "Remove one", "Elf")
        assert "Take it off the queue?" in question and await club.stored(QUEUE) == before[:2]
    await club.admin.press(withdrawn, "Undo")
    assert await club.stored(QUEUE) == before
    await club.first.press(question, "Remove it for everyone")
    assert await club.stored(QUEUE) == []


@pytest.mark.parametrize("was_logged", [True, False])
@pytest.mark.parametrize("is_deleted", [True, False])
async def test_a_mistaken_night_gives_its_suggestion_back(club, was_logged, is_deleted):
    for member in (club.second, club.third):
        await member.run("suggest", movie="Elf", theme="christmas")
    before = await club.stored(QUEUE)
    await (club.first.run("night log", movie="Elf") if was_logged else nights.verdict(club, "Elf"))
    assert "empty" in await club.first.run("queue")
    panel = await nights.correction_panel(club.first, "Elf")
    if is_deleted:
        await club.first.press(await club.first.press(panel, "Delete"), "Delete it")
    else:
        await club.first.fill(panel, "Change the film", title="Jaws")
    assert await club.stored(QUEUE) == before


async def test_changing_a_past_nights_film_asks_before_losing_scores(club):
    await club.first.run("night log", movie="Elf")
    await club.first.rate({"Elf": 4})
    panel = await nights.correction_panel(club.first, "Elf")
    question = await club.first.fill(panel, "Change the film", title="Jaws")
    assert "lose 1 score" in question and await club.stored("SELECT stars FROM seats") == [(4,)]
    assert "Jaws" in await club.first.press(question, "Change it")


async def test_just_pick_asks_once_someone_has_voted(club):
    ballot = await nights.ballot(club)
    await club.second.vote(ballot, ballot.films[0])
    question = await club.first.press(await nights.tools(club), "Just pick")
    assert "Nothing was changed" in await club.first.press(question, "Leave it")
    assert len(await club.stored("SELECT * FROM votes")) == 1
    await club.first.press(await club.first.press(await nights.tools(club), "Just pick"), "Pick without")
    assert await club.stored("SELECT phase FROM nights") == [("picked",)]


async def test_starting_days_early_and_cancelling_ask(club):
    await nights.scheduled(club)
    await club.first.press_host_tool(club.latest, "Just pick")
    planned = await club.stored("SELECT phase, starts_at FROM nights")
    assert "Call off" in await club.first.press(await nights.tools(club), "Cancel the night")
    question = await club.first.press(club.latest, "Start film")
    assert question.private and await club.stored("SELECT phase, starts_at FROM nights") == planned
    await club.first.press(question, "Start it now")
    assert await club.stored("SELECT phase FROM nights") == [("watching",)]


async def test_a_sealed_rating_survives_a_slip(club):
    card = await nights.rating_card(club)
    await club.first.run("rate", movie="Alien", stars=4, review="Teeth")
    await club.first.press(await club.first.run("unrate", movie="Alien"), "Undo")
    question = await club.first.press(card, "Didn't watch")
    assert await club.stored("SELECT stars, review FROM sealed_ratings") == [(4, "Teeth")]
    await club.first.press(question, "I didn't watch it")
    assert await club.stored("SELECT * FROM sealed_ratings") == []
