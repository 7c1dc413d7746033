"""Picks and nights with members' streaming services."""

import pytest

from bot.core.clock import DAY
from testkit.stand_ins import TROUBLES
from tests.support import nights
from tests.support.places import best_known, film, hide, labels, subscribe

CREDIT = "[Streaming Availability API](https://www.movieofthenight.com/about/api)"


@pytest.fixture
def api(streaming):
    streaming.offer(best_known()[:1500])
    streaming.offer(NETFLIX, "netflix")
    streaming.offer(PRIME, "prime")
    streaming.offer(AMERICAN_NETFLIX, "netflix", country="us")
    return streaming


NETFLIX = best_known()[0:600:7]
PRIME = best_known()[1:600:7]
AMERICAN_NETFLIX = best_known()[2:600:7]


async def test_a_key_alone_changes_no_pick_and_spends_next_to_nothing(api, club):
    picks = await club.first.run("recommend")
    ballot = await nights.ballot(club)
    assert "tream" not in picks.text + ballot.text
    assert api.paths() == ["/countries"]


@pytest.mark.parametrize("theme", ["on netflix", "on our services", "what we can play", "in our library"])
async def test_with_nothing_set_up_a_place_is_refused_with_the_way_to_set_it_up(club, theme):
    refusal = await club.first.run("recommend", theme=theme)
    assert refusal.private and ("streaming key" in refusal or "`/import`" in refusal)
    assert "treaming" not in await club.first.run("preferences")
    assert "JustWatch" in await club.first.run("movie", movie="Alien")


async def test_a_named_service_needs_a_country_and_then_binds(api, club):
    assert "Choose your country" in await club.first.run("recommend", theme="on netflix")
    await subscribe(club.first, "Prime")
    picks = await club.first.run("recommend", theme="on netflix")
    assert len(picks.films) == 5 and set(picks.films) <= labels(NETFLIX)
    assert picks.text.count("On [Netflix](https://netflix.example/") == 5 and CREDIT in picks
    assert set((await club.first.press(picks, "More")).films) <= labels(NETFLIX)
    assert "no Hulu in your country" in await club.first.run("recommend", theme="on hulu")


async def test_our_services_are_everyones_each_in_their_own_country(api, club):
    await subscribe(club.first, "Prime")
    await subscribe(club.second, "Netflix", country="United States")
    ours = await club.first.run("recommend", theme="on our services")
    assert ours.films and set(ours.films) <= labels(PRIME + AMERICAN_NETFLIX)
    mine = await club.first.run("recommend", theme="drama on my services")
    assert mine.films and set(mine.films) <= labels(PRIME)


async def test_a_narrow_request_looks_up_its_leading_candidates(api, club, monkeypatch):
    monkeypatch.setattr("bot.services.availability.streaming_cache.CHART_PAGES", 1)
    (obscure,) = [each for each in best_known() if each.title == "Ponyo"]
    api.offer([obscure], "sampleflix")
    api.offer(best_known()[:40], "sampleflix")
    await club.admin.run("settings", country="GB")
    picks = await club.first.run("recommend", theme="miyazaki 2008 on sampleflix")
    assert picks.films == [obscure.label] and "/shows/search/title" in api.paths()
    assert "haven't checked them all" in await club.first.run("recommend", theme="tarkovsky on sampleflix")


async def test_a_ballot_prefers_what_its_guests_can_play_and_the_result_says_who(api, club):
    await subscribe(club.second, "Netflix")
    await subscribe(club.third, "Prime")
    ballot = await nights.ballot(club, club.second)
    assert set(ballot.films) <= labels(NETFLIX) and ballot.text.count("▶") == 5 and CREDIT in ballot
    for member in (club.first, club.second):
        await member.vote(ballot, ballot.films[0])
    assert "Netflix: second can stream it" in club.latest and CREDIT in club.latest


async def test_a_host_can_require_it_even_of_the_queue_and_take_that_back(api, club):
    await subscribe(club.second, "Netflix")
    await club.first.run("suggest", movie=PRIME[3].label)
    ballot = await nights.ballot(club)
    assert PRIME[3].label in ballot.films and "Needs Prime Video" in ballot
    await club.first.press_host_tool(ballot, "Only films that we can play")
    assert set(club.latest.films) <= labels(NETFLIX) and "what we can play" in club.latest
    await club.first.press_host_tool(club.latest, "Allow films that we can't play")
    assert PRIME[3].label in club.latest.films


async def test_a_named_film_is_looked_up_and_unknown_is_not_unavailable(api, club):
    await subscribe(club.first, "Netflix")
    unlisted = best_known()[3000]
    assert "Streaming unknown" in await nights.named(club, unlisted.label)
    await club.first.fill(await nights.tools(club), "Name the film", title=best_known()[3].label)
    assert "Not streaming" in club.latest and "justwatch.com/uk" in club.latest.text


async def test_an_offer_that_ends_before_the_night_is_not_promised(api, club):
    leaving = best_known()[5]
    api.offer([leaving], "netflix", expiresOn=int(club.env.now().timestamp()) + DAY)
    await subscribe(club.first, "Netflix")
    assert "Netflix" in await club.first.run("movie", movie=leaving.label)
    await nights.scheduled(club, "10 January 8pm")
    await club.first.fill(await nights.tools(club), "Name the film", title=leaving.label)
    assert "Streaming unknown" in club.latest and "Netflix" not in club.latest


async def test_a_hidden_members_services_count_among_three_and_are_never_named(api, club):
    await subscribe(club.second, "Netflix")
    ballot = await nights.ballot(club, club.second, club.third)
    assert "Netflix" in ballot
    await hide(club.second)
    assert "netflix" not in club.latest.markdown.lower() and "Someone here can stream it" in club.latest
    await club.third.press(club.latest, "Not going")
    assert "tream" not in club.latest

    own = await club.second.run("recommend")
    assert "Netflix" in own and "netflix" not in (await club.second.press(own, "Share")).markdown.lower()
    assert "netflix" not in (await club.first.run("movie", movie=NETFLIX[0].label)).markdown.lower()


async def test_servers_share_the_cache_and_it_outlasts_a_restart(api, club):
    await subscribe(club.first, "Netflix")
    first = await club.first.run("recommend")
    spent = len(api.exchanges)
    await club.restart()
    other = await club.another()
    assert "You have" not in await other.first.run("preferences")
    await subscribe(other.first, "Netflix")
    assert (await other.first.run("recommend")).text == first.text
    assert len(api.exchanges) == spent


async def test_everyday_picks_leave_enough_for_nights_and_nothing_overspends(api, monkeypatch, club):
    monkeypatch.setenv("STREAMING_REQUESTS", "100")
    await club.restart()
    await subscribe(club.first, "Disney+")
    for theme in ("horror", "western", "war", "musical"):
        await club.first.run("recommend", theme=theme)
    assert len(api.paths("/shows/search/title")) == 5
    ballot = await nights.ballot(club)
    assert "unknown" not in ballot
    for _ in range(20):
        await club.first.press_host_tool(club.latest, "Deal other films")
    assert len(api.exchanges) == 97 and "Streaming unknown" in club.latest
    assert "97 of 100 requests" in await club.admin.run("catalog status")


@pytest.mark.parametrize("trouble", TROUBLES)
async def test_a_failing_source_empties_nothing_and_is_left_alone(api, club, trouble):
    await subscribe(club.first, "Netflix")
    api.trouble = TROUBLES[trouble]
    await club.restart(down_for=35 * DAY)
    picks = await club.first.run("recommend", theme="on netflix")
    assert len(picks.films) == 5 and set(picks.films) <= labels(NETFLIX)
    asked = len(api.exchanges)
    assert "Streaming unknown" in await club.first.run("recommend", theme="tarkovsky")
    assert len(api.exchanges) == asked and "/elsewhere" not in api.paths()


async def test_a_card_lists_the_ways_and_a_hostile_link_or_name_stays_text(api, club):
    alien = film("Alien")
    api.shows[alien] = {}
    api.offer([alien], "prime", kind="rent", link="https://prime.example/a) @everyone [x](https://evil.example")
    api.offer([alien], "disney", link="javascript:alert(1)")
    await club.admin.run("settings", country="GB")
    await club.first.run("movie", movie="Alien 1979")
    card = club.latest
    assert "On Disney+ · Rent on Prime Video" in card and "In GB" in card and CREDIT in card
    assert "@everyone" not in card.text and "javascript" not in card.text


async def test_export_has_a_members_services_and_none_of_the_sources_data(api, club):
    await subscribe(club.first, "Netflix")
    await club.first.run("recommend")
    files = [await file.read() for file in (await club.first.run("export")).message.attachments]
    assert b"netflix" in b"".join(files) and b"netflix.example" not in b"".join(files)
    await club.first.press(await club.first.run("forget"), "Delete in this server")
    assert await club.stored("SELECT * FROM subscriptions") == []


async def test_an_unvoted_ballot_follows_its_guests_services(api, club):
    await subscribe(club.third, "Netflix")
    ballot = await nights.ballot(club)
    assert "▶" not in ballot
    await club.third.press(ballot, "Going")
    assert set(club.latest.films) <= labels(NETFLIX)
    await club.third.press(club.latest, "Not going")
    assert "On Netflix" in club.latest and "▶" not in club.latest
    await subscribe(club.second, "Prime")
    assert set(club.latest.films) <= labels(PRIME)
    await club.first.press_host_tool(club.latest, "Just pick")
    await club.first.press(club.latest, "Start film")
    assert "Prime Video: second can stream it" in club.latest


async def test_two_countries_are_told_apart_and_our_is_everyones(api, club):
    await subscribe(club.first, "Netflix")
    await subscribe(club.second, "Prime", country="United States")
    await club.third.rate({"Alien": 4})
    assert "Needs Netflix (US)" in await nights.named(club, AMERICAN_NETFLIX[4].label)
    await club.third.run("movie", movie=AMERICAN_NETFLIX[4].label)
    assert "On Netflix (US)" in club.latest
    each = await club.first.run("recommend", who="each", theme="on my services")
    assert "on our services" in each and len(each.films) == 2 and set(each.films) <= labels(NETFLIX)
