import pytest

from bot.core.clock import DAY, HOUR
from tests.support.nights import finish, pinged, scheduled


@pytest.fixture(autouse=True)
async def by_turns(club):
    assert "take turns" in await club.admin.run("settings", choosing="turns")


async def turn(club, *guests):
    await club.first.run("night start")
    for guest in guests:
        await guest.press(club.latest, "Going")
    await club.first.press(club.latest, "Start the turn")
    return club.latest


async def test_whoever_present_has_waited_longest_chooses(club):
    await club.second.run("suggest", movie="Jaws")
    await club.second.run("suggest", movie="Heat 1995")
    message = await turn(club, club.second, club.third)
    assert "second's turn" in message and "first → third" in message and pinged(club)[-1] == {club.second.id}
    assert "isn't your turn" in await club.third.press(message, "Choose")
    shortlist = await club.second.press(message, "Choose")
    assert (
        shortlist.private and set(shortlist.films[:2]) == {"Jaws (1975)", "Heat (1995)"} and len(shortlist.films) == 5
    )
    await club.second.choose(shortlist, "Choose", "Jaws")
    assert "We're watching Jaws" in club.latest and "second's turn" in club.latest
    await finish(club, club.first, club.second, club.third)
    assert "Chosen by second · With second, first and third" in await club.first.run("night history")
    assert "3. second · last chose" in await club.first.run("night turns")

    message = await turn(club, club.second, club.third)
    await club.first.fill(await club.first.press(message, "Choose"), "Name any film", title="Fargo")
    await finish(club, club.first, club.second, club.third)
    assert "second's turn" in await turn(club, club.second)


async def test_a_turn_moves_on_at_a_pass_a_timeout_or_not_going_and_then_the_bot_picks(club):
    message = await turn(club, club.second, club.third, club.admin)
    await club.first.press(message, "Pass")
    await club.second.press(club.latest, "Not going")
    assert "third's turn" in club.latest
    await club.restart(down_for=601)
    assert "admin's turn" in club.latest and "I'll pick" in club.latest
    await club.env.advance_time(600)
    assert "Nobody took their turn" in club.latest
    await finish(club, club.first, club.third, club.admin)
    assert "first's turn" in await turn(club, club.second)


async def test_a_film_that_cannot_be_had_goes_back_to_its_chooser(club):
    await club.first.press(await turn(club, club.second), "Pass")
    shortlist = await club.second.press(club.latest, "Choose")
    film = shortlist.films[0]
    await club.second.choose(shortlist, "Choose", film)
    await club.second.press(club.latest, "Can't get it")
    assert "second's turn" in club.latest and film not in (await club.second.press(club.latest, "Choose")).films


async def test_a_scheduled_night_asks_a_day_ahead(club):
    await scheduled(club)
    await club.second.press(club.latest, "Going")
    assert "first → second" in club.latest
    await club.env.advance_time(DAY + 20 * HOUR)
    assert "first's turn" in club.latest
    await club.env.advance_time(12 * HOUR)
    await club.second.press(club.latest, "Pass")
    assert "Start the turn" in club.latest.buttons
    await club.env.advance_time(10 * HOUR)
    assert "first's turn" in club.latest


async def test_a_night_on_the_same_day_waits_for_answers(club):
    await club.second.rate({"Jaws": 4})
    await scheduled(club, "today 8pm")
    await club.second.press(club.latest, "Going")
    await club.env.advance_time(10 * HOUR)
    assert "second's turn" in club.latest
