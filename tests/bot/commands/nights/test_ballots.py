"""Who gets a place on the ballot, themes, and the host's changes."""

from collections import Counter

from tests.support.fans import HORROR, films_in
from tests.support.nights import ballot, finish, scheduled, tools


def suggesters(vote):
    return Counter(
        line.split("Suggested by ")[1].split()[0].strip("*") for line in vote.text.splitlines() if "Suggested" in line
    )


async def test_everyone_present_gets_a_place_before_anyone_gets_two(club):
    for title in HORROR:
        await club.first.run("suggest", movie=title)
    await club.second.rate({"Catwoman": 3})
    for member, title in ((club.second, "Catwoman"), (club.second, "Moonfall"), (club.third, "Cats 2019")):
        await member.run("suggest", movie=title)
    vote = await ballot(club, club.second, club.third)
    assert suggesters(vote) == {"first": 2, "second": 2, "third": 1}


async def test_places_go_round_when_there_are_more_suggesters_than_places(club):
    members = [club.first, *(club.join(f"member{number}") for number in range(6))]
    for member, title in zip(members, HORROR, strict=True):
        await member.run("suggest", movie=title)
    placed = Counter()
    for _ in range(2):
        vote = await ballot(club, *members[1:])
        placed += suggesters(vote)
        await club.first.press_host_tool(vote, "Close the vote")
        await finish(club, *members)
    assert len(placed) == 7


async def test_a_film_that_lost_twice_rests_and_comes_back(club):
    await club.second.run("suggest", movie="Jaws")
    was_on = []
    for _ in range(6):
        vote = await ballot(club)
        was_on.append("Jaws (1975)" in vote.films)
        other = next(film for film in vote.films if "Jaws" not in film)
        for member in (club.first, club.second):
            await member.vote(vote, other)
        await finish(club, club.first, club.second)
        assert ("resting" in await club.first.run("queue")) == (2 <= len(was_on) <= 4)
    assert was_on == [True, True, False, False, False, True]


async def test_a_film_that_its_suggester_has_seen_is_as_welcome(club):
    await club.second.rate({"Jaws": 5})
    for title in (*HORROR, "Jaws"):
        await club.second.run("suggest", movie=title)
    assert "Jaws (1975)" in (await ballot(club)).films


async def test_a_themed_ballot_takes_the_queue_first_and_believes_a_tag(club):
    for title in ("Elf", "Jaws"):
        await club.second.run("suggest", movie=title)
    await club.third.run("suggest", movie="Heat 1995")
    assert "counts as christmas" in await club.third.run("suggest", movie="Heat 1995", theme="xmas")
    vote = await ballot(club, theme="christmas", name="*Yule* @everyone")
    assert "Theme: christmas" in vote and "\\*Yule\\*" in vote and {"Elf (2003)", "Heat (1995)"} < set(vote.films)
    assert [film.title for film in await films_in(club, vote) if "christmas" not in film.themes] == ["Heat"]


async def test_unknown_words_in_a_theme_are_named(club):
    assert "wibbly" in await club.first.run("night start", theme="wibbly heist")
    assert "Theme: heist" in club.latest


async def test_the_host_can_change_the_ballot_until_someone_votes(club):
    vote = await ballot(club)
    await club.first.fill(await tools(club), "Add a film", title="Jaws")
    assert "The theme is anime" in await club.first.fill(await tools(club), "Theme", theme="anime")
    vote = club.latest
    films = await films_in(club, vote)
    assert [film.title for film in films if "anime" not in film.themes] == ["Jaws"] and "Added by the host" in vote
    await club.first.choose(await tools(club), "Remove", "Jaws")
    vote = club.latest
    assert len(vote.films) == 5 and "Jaws" not in vote
    early = await tools(club)
    await club.second.vote(vote, vote.films[0])
    assert "Someone has voted" in await club.first.choose(early, "Remove", vote.films[0])
    assert "Add a film" not in (await tools(club)).buttons


async def test_a_name_and_theme_wait_for_the_time_zone_and_reach_the_event(club):
    options = {"when": "saturday 8pm", "theme": "feel-good korean comedy under 120 minutes", "name": "N" * 60}
    await club.first.choose(await club.first.run("night schedule", **options), "city", "Tokyo")
    assert "Theme: feel-good, Korean, Comedy" in club.latest and club.events[0].name == "N" * 60


async def test_one_nights_theme_is_its_own_unless_kept(club):
    await scheduled(club, repeat="weekly", theme="horror")
    await club.first.fill(await tools(club), "Theme", theme="christmas", runtime="2h")
    await club.first.press(await club.first.press(await tools(club), "Cancel"), "Skip this one")
    assert "Theme: Horror" in club.latest and "up to" not in club.latest
    await club.first.press(await club.first.fill(await tools(club), "Theme", theme="heist"), "whole series")
    await club.first.press(await club.first.press(await tools(club), "Cancel"), "Skip this one")
    assert "Theme: heist" in club.latest


async def test_a_film_corrected_into_a_reserve_keeps_its_votes(club):
    await club.first.fill(await club.first.run("suggest", movie="Club Reel 2020"), "Add")
    vote = await ballot(club)
    await club.second.vote(vote, "Club Reel")
    ((film_id,),) = await club.stored("SELECT film_id FROM ballot_entries WHERE state = 'reserve' LIMIT 1")
    reserve = (await club.services.catalogs.catalog())[film_id]
    tools = await club.admin.film_tools("Club Reel")
    asked = await club.admin.fill(tools, "Edit", title=reserve.title, year=str(reserve.year))
    await club.admin.press(asked, "Merge them")
    await club.env.advance_time(600)
    assert f"We're watching {reserve.label}" in club.latest


async def test_the_vote_closes_when_the_last_to_vote_is_forgotten(club):
    vote = await ballot(club, club.second, club.third)
    for member in (club.first, club.second):
        await member.vote(vote, vote.films[0])
    await club.third.press(await club.third.run("forget"), "this server")
    assert "We're watching" in club.latest
