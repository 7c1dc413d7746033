"""The bot predicts a member's stars only when it has ratings of theirs to go by."""

from bot.picks.methods import TasteMethod
from bot.services.nights import ballots
from bot.storage import nights
from tests.support.nights import named, verdict


async def test_people_with_no_ratings_get_no_prediction(club):
    await verdict(club)
    assert "Average" in club.latest and "predicted" not in club.latest
    assert await club.stored("SELECT 1 FROM seats WHERE predicted NOT NULL") == []


async def test_nothing_is_worked_out_for_them_each_time_the_night_is_shown(club, monkeypatch):
    await named(club)
    (night,) = await nights.open_in(club.services.db.read, club.guild.id)
    monkeypatch.delattr(TasteMethod, "estimates")
    assert night.attendees and await ballots.predictions(club.services, night) == {}


async def test_only_the_member_with_ratings_gets_one(club):
    await club.first.rate({"Jaws": 5})
    await verdict(club, stars=("1★", "1★"))
    assert "first gave 1★" in club.latest and "second gave" not in club.latest and "predicted" not in club.latest


async def test_the_average_is_predicted_when_everyone_is(club):
    await club.first.rate({"Jaws": 5})
    await club.second.rate({"Jaws": 2})
    await verdict(club)
    assert "Before the film I predicted" in club.latest


async def test_predict_says_when_it_is_not_personal(club):
    assert "General estimate for Alien" in await club.first.run("predict", movie="Alien")
    await club.first.rate({"Jaws": 5})
    assert "Your estimate for Alien" in await club.first.run("predict", movie="Alien")
