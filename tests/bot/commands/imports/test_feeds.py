"""Linking a Letterboxd diary, and keeping up with it. Simulated time starts on 1 January 2026."""

from datetime import timedelta

import pytest

from bot.core.clock import DAY, HOUR, MINUTE
from testkit.stand_ins import TROUBLES
from tests.support import nights
from tests.support.importing import bring, holdings
from tests.support.places import hide


@pytest.fixture
def diary(letterboxd):
    letterboxd.log("sample", "Alien", 1979, 4.5)
    letterboxd.log("sample", "Jaws", 1975)
    return letterboxd


async def link(member, button="Import"):
    return await member.press(await member.run("import", letterboxd="sample"), button)


def log_now(diary, club, title, year, stars, **options):
    now = club.env.now()
    return diary.log("sample", title, year, stars, watched=f"{now:%Y-%m-%d}", logged=now, **options)


async def next_reading(club):
    await club.env.advance_time(6 * HOUR + MINUTE)


@pytest.mark.parametrize("typed", ["sample", " @Sample", "https://letterboxd.com/Sample/films/diary/?x=1"])
async def test_a_preview_stores_nothing_and_import_links(diary, club, typed):
    diary.log("sample", "A Sample Series", 2020, 5, more="<tmdb:tvId>7</tmdb:tvId>")
    preview = await club.first.run("import", letterboxd=typed)
    assert preview.private and "last 50" in preview and "attach the zip" in preview
    await club.env.advance_time(DAY)
    assert await holdings(club) == {} and diary.paths() == ["/sample/rss/"]
    assert "MovieNight/" in diary.exchanges[0].headers["User-Agent"]
    assert "linked" in await club.first.press(preview, "Import")
    assert await holdings(club) == {"Alien 1979": 4.5, "Jaws 1975": "seen"}


async def test_a_pasted_profile_link_and_the_button_both_lead_there(diary, club):
    pasted = await club.first.fill(await club.first.run("import"), "Paste a list", list="letterboxd.com/sample/")
    typed = await club.first.fill(await club.first.run("import"), "Link Letterboxd", profile="sample")
    assert pasted.heading == typed.heading == "Preview of sample's Letterboxd diary"


@pytest.mark.parametrize("typed", ["../admin", "a b", "https://boxd.it/abc", "letterboxd.com/film/alien/", "sample/x"])
async def test_anything_but_a_username_is_never_fetched(diary, club, typed):
    assert "username" in await club.first.run("import", letterboxd=typed)
    assert diary.paths() == []


async def test_an_unknown_name_an_empty_diary_and_being_switched_off(letterboxd, club, monkeypatch):
    assert "no member called" in await club.first.run("import", letterboxd="sample")
    letterboxd.diaries["sample"] = {}
    assert "linked" in await link(club.first, "Link it")
    monkeypatch.setenv("LETTERBOXD", "off")
    await club.restart()
    asked = len(letterboxd.exchanges)
    assert "switched" in await club.second.run("import", letterboxd="sample")
    await nights.ballot(club)
    await club.env.advance_time(DAY)
    assert len(letterboxd.exchanges) == asked and "Unlink Letterboxd" in (await club.first.run("preferences")).buttons


async def test_new_entries_arrive_a_few_times_a_day_and_one_fetch_serves_every_server(diary, club):
    other = await club.another()
    await link(club.first)
    await link(other.first)
    diary.log("sample", "Sample Reel", 2025, 3, more="<tmdb:movieId>99999999</tmdb:movieId>")
    await club.restart()
    await club.env.advance_time(DAY + MINUTE)
    assert len(diary.exchanges) == 2 + 4
    for member in (club.first, other.first):
        assert "Sample Reel" in await member.run("ratings")
    assert await club.stored("SELECT count(*) FROM imports") == [(4,)]


async def test_a_newer_rating_here_stays_and_a_newer_or_edited_entry_wins(diary, club):
    await link(club.first)
    diary.log("sample", "Alien", 1979, 5, number=1)
    log_now(diary, club, "Heat", 1995, 2)
    await club.env.advance_time(MINUTE)
    await club.first.rate({"Heat 1995": 4, "Fargo 1996": 4})
    diary.log("sample", "Fargo", 1996, 1, watched="2015-01-01", logged=club.env.now() + timedelta(hours=1))
    await next_reading(club)
    assert await holdings(club) == {"Alien 1979": 5, "Jaws 1975": "seen", "Heat 1995": 4, "Fargo 1996": 4}
    await club.env.advance_time(DAY)
    log_now(diary, club, "Heat", 1995, 5)
    await next_reading(club)
    assert (await holdings(club))["Heat 1995"] == 5


async def test_what_they_removed_stays_removed_until_they_log_it_anew(diary, club):
    await link(club.first)
    await club.first.rate({"Heat 1995": 4})
    log_now(diary, club, "Heat", 1995, 4)
    for title in ("Alien", "Heat", "Jaws"):
        await club.first.run("unrate", movie=title)
    diary.log("sample", "Alien", 1979, 3, number=1)
    await club.env.advance_time(DAY)
    assert await holdings(club) == {}
    assert "you removed that rating here" in await club.first.run("import", letterboxd="sample")
    log_now(diary, club, "Alien", 1979, 2)
    await next_reading(club)
    assert await holdings(club) == {"Alien 1979": 2}


async def test_a_doubtful_title_waits_for_them(diary, club):
    await link(club.first)
    diary.log("sample", "Heat", 1996, 4)
    diary.log("sample", "Fargo", 1995, 3)
    await next_reading(club)
    assert len(await holdings(club)) == 2
    preview = await club.first.press(await club.first.run("recommend"), "Check 2 titles")
    assert "Heat (1996) → Heat (1995)" in preview
    await club.first.press(await club.first.press(preview, "Skip this film"), "Import")
    assert (await holdings(club)).keys() == {"Alien 1979", "Jaws 1975", "Heat 1995"}
    await next_reading(club)
    assert "not sure" not in await club.first.run("preferences")


async def test_an_entry_for_tonights_film_is_sealed(diary, club):
    await link(club.second)
    card = await nights.rating_card(club, "Heat 1995")
    entry = log_now(diary, club, "Heat", 1995, 5)
    await next_reading(club)
    log_now(diary, club, "Heat", 1995, 1.5, number=entry)
    await next_reading(club)
    assert "Heat 1995" not in await holdings(club)
    await club.first.press(card, "4★")
    assert "**1.5★** second" in club.latest and "Letterboxd" in club.latest.buttons


async def test_a_hidden_members_entries_and_new_films_stay_theirs(diary, club):
    await link(club.first, "Import and hide")
    diary.log("sample", "Sample Reel", 2025, 3)
    diary.log("sample", "Heat", 1995, 5)
    await next_reading(club)
    assert "Sample Reel" in await club.first.run("ratings")
    assert "I don't have" in await club.second.run("movie", movie="Sample Reel")
    assert "Nobody here has rated it" in await club.second.run("movie", movie="Heat 1995")


async def test_it_is_read_before_a_night_that_they_are_going_to(diary, club):
    await link(club.second)
    await club.env.advance_time(10 * MINUTE)
    ballot = await nights.ballot(club, club.third)
    assert len(diary.exchanges) == 1
    title, year = ballot.films[0][:-7], int(ballot.films[0][-5:-1])
    log_now(diary, club, title, year, 4)
    await club.second.press(ballot, "Going")
    assert ballot.films[0] not in club.latest.films
    await club.second.press(club.latest, "Going")
    await club.env.advance_time(9 * MINUTE)
    assert len(diary.exchanges) == 2


async def test_it_is_read_just_before_a_scheduled_vote_opens(diary, club):
    await link(club.first)
    await nights.scheduled(club, "saturday 3am")
    await club.env.advance_time(DAY + 2 * HOUR)
    diary.log("sample", "Heat", 1995, 4)
    await club.env.advance_time(50 * MINUTE)
    assert "Heat 1995" in await holdings(club) and "Vote" not in club.latest.buttons


@pytest.mark.parametrize("way", ["Unlink Letterboxd", "Undo import", "Delete in this server"])
async def test_unlinking_undoing_and_forgetting_each_stop_it(diary, club, way):
    done = await link(club.first)
    screens = {"Unlink Letterboxd": "preferences", "Delete in this server": "forget"}
    await club.first.press(await club.first.run(screens[way]) if way in screens else done, way)
    await club.env.advance_time(DAY)
    assert len(diary.exchanges) == 1 and await club.stored("SELECT * FROM feed_entries") == []
    assert bool(await holdings(club)) == (way == "Unlink Letterboxd")


@pytest.mark.parametrize("trouble", TROUBLES)
async def test_a_block_is_an_outage(diary, club, trouble):
    await link(club.first)
    diary.trouble = TROUBLES[trouble]
    assert "can't reach Letterboxd" in await club.second.run("import", letterboxd="sample")
    await club.env.advance_time(DAY + 7 * HOUR)
    assert len(await holdings(club)) == 2 and set(diary.paths()) == {"/sample/rss/"} and len(diary.exchanges) <= 7
    assert "can't read it at present" in await club.first.run("preferences")


async def test_a_renamed_account_keeps_its_ratings_and_is_explained(diary, club):
    await link(club.first)
    await hide(club.first)
    diary.diaries.clear()
    await next_reading(club)
    assert len(await holdings(club)) == 2 and "no longer has that name" in await club.first.run("preferences")


async def test_a_ratings_reply_links_to_the_film(club):
    reply = await club.first.run("rate", movie="Alien 1979", stars=4)
    assert [each["url"] for each in reply.controls if "url" in each] == ["https://letterboxd.com/search/Alien%201979/"]


async def test_a_removal_outlasts_the_link(diary, club):
    await link(club.first)
    await club.first.run("unrate", movie="Alien")
    diary.diaries["renamed"] = diary.diaries["sample"]
    preview = await club.first.run("import", letterboxd="renamed")
    assert "takes the place of sample" in preview
    await club.first.press(preview, "Link it")
    diary.log("sample", "Alien", 1979, 3, number=1)
    await next_reading(club)
    assert "Alien 1979" not in await holdings(club)


async def test_an_undated_rating_gives_way_only_to_a_viewing_since(diary, club):
    await link(club.first)
    await bring(club.first, ("list.txt", b"Heat (1995) 4/5\nFargo (1996) 4/5"))
    await club.env.advance_time(3 * DAY)
    log_now(diary, club, "Heat", 1995, 1)
    diary.log("sample", "Fargo", 1996, 1, logged=club.env.now())
    await next_reading(club)
    assert await holdings(club) == {"Alien 1979": 4.5, "Jaws 1975": "seen", "Heat 1995": 1, "Fargo 1996": 4}


@pytest.mark.parametrize("export_first", [True, False])
async def test_an_export_wins_its_day_and_an_edit_follows_it(diary, club, export_first):
    heat = diary.log("sample", "Heat", 1995, 4)
    export = b"Date,Name,Year,Letterboxd URI,Rating\n2025-12-20,Alien,1979,,2\n2025-12-21,Heat,1995,,4"
    if not export_first:
        await link(club.first)
    await bring(club.first, ("ratings.csv", export))
    if export_first:
        await link(club.first)
    diary.log("sample", "Heat", 1995, 1, number=heat)
    await next_reading(club)
    assert await holdings(club) == {"Alien 1979": 2, "Jaws 1975": "seen", "Heat 1995": 1}


async def test_editing_an_earlier_viewing_leaves_the_latest_ones_stars(diary, club):
    await link(club.first)
    diary.log("sample", "Alien", 1979, 4.5, watched="2025-12-30")
    await next_reading(club)
    diary.log("sample", "Alien", 1979, 1, number=1)
    await next_reading(club)
    assert (await holdings(club))["Alien 1979"] == 4.5
