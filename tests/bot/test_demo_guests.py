"""The demo's sample members at a night."""

from bot.demo.guests import SampleGuests


async def test_guests_vote_after_the_visitor_so_that_other_films_can_be_dealt(club):
    await club.second.rate({"Alien": 4})
    guest_ids = [person_id for (person_id,) in await club.stored("SELECT id FROM people")]
    club.env.bot.add_listener(SampleGuests(club.env.bot, guest_ids).on_night_shown)
    await club.first.run("night start")
    await club.first.press(club.latest, "Open the vote")
    first_deal = club.latest.films
    await club.first.press_host_tool(club.latest, "Deal other films")
    assert "0 of 2 have voted" in club.latest and set(first_deal).isdisjoint(club.latest.films)
    await club.first.vote(club.latest)
    assert "We're watching" in club.latest
