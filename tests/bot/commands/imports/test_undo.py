import re
from collections import Counter

from bot.core.clock import DAY
from testkit.uploads import sample
from tests.support.importing import bring, by_person, holdings, letterboxd_zip, match_name

LOG = sample("sheets/club-log.csv")


async def everything(club):
    tables = ["ratings", "marks", "nights", "seats", "imports", "imported_ratings", "claims", "title_answers"]
    rows = {table: await club.stored(f"SELECT * FROM {table}") for table in tables}
    names = await club.stored("SELECT id FROM people WHERE table_name NOT NULL")
    return rows, names, await club.stored("SELECT id FROM films WHERE guild_id NOT NULL")


async def test_an_import_is_taken_back_whole(club):
    await club.first.run("rate", movie="Inception", stars=2, review="Too loud")
    club.env.backend.advance_clock(DAY)
    before = await everything(club)
    rows = b"Title,Rating /5,Date\nInception,5,2099-01-01\nSample Reel,3,\nUp,,2020-01-01"
    done = await bring(club.first, ("a.csv", rows))
    assert await holdings(club) == {"Inception 2010": 5, "Sample Reel": 3, "Up 2009": "seen"}
    assert "2 ratings and 1 mark" in await club.first.press(done, "Undo import")
    assert await everything(club) == before


async def test_what_anyone_has_changed_since_stays(club):
    await bring(club.first, letterboxd_zip())
    await club.first.rate({"Inception": 4.5})
    await club.first.run("watchlist", remove="Paddington 2")
    await club.first.run("watchlist", add="Paddington 2")
    await club.second.run("suggest", movie="Untitled Heist Project")
    await club.restart(down_for=6 * DAY)
    assert "left 1 rating that changed" in await club.first.choose(await club.first.run("import"), "Undo", "Letterboxd")
    assert await holdings(club) == {"Inception 2010": 4.5, "Paddington 2 2017": "watchlist"}
    assert await club.stored("SELECT title FROM films WHERE guild_id NOT NULL") == [("Untitled Heist Project",)]


async def test_only_its_member_can_undo_it_and_only_for_a_week(club):
    done = await bring(club.first, letterboxd_zip())
    assert not any("options" in control for control in (await club.admin.run("import")).controls)
    await club.restart(down_for=8 * DAY)
    assert "over a week" in await club.first.press(done, "Undo import")
    await club.env.advance_time(DAY)  # a gap of days counts a day later
    assert await club.stored("SELECT * FROM imported_ratings") == [] and len(await holdings(club)) == 12


async def test_a_table_is_taken_back_also_after_its_names_were_matched(club):
    await club.first.rate({"Alien": 1})
    before = await everything(club)
    done = await bring(club.admin, LOG, "Import with 4 past nights")
    await match_name(club, "Member A", club.first)
    assert "4 nights" in await club.admin.press(done, "Undo import")
    assert await everything(club) == before


async def test_matching_a_name_says_who_and_can_be_undone(club):
    await club.first.rate({"Alien": 1})
    await bring(club.admin, LOG, "Import with 4 past nights")
    ratings = await by_person(club)
    names = Counter(re.findall(r"Member \w", (await club.third.run("night history")).text))
    matched = await match_name(club, "Member A", club.first)
    assert "**Member A** is now **first**" in matched
    await club.first.rate({"Jaws": 2})
    assert "no longer" in await club.admin.press(matched, "Undo")
    assert await by_person(club) == ratings | {("first", "Jaws"): 2}
    assert Counter(re.findall(r"Member \w", (await club.third.run("night history")).text)) == names
    await match_name(club, "Member A", club.second)
    assert "no longer" in await club.second.choose(await club.second.run("import"), "Undo a matched name", "Member A")


async def test_two_imports_can_be_undone_in_either_order(club):
    before = await everything(club)
    first = await bring(club.admin, ("a.csv", b"Date,Film,Kim,Lou\n2020-01-01,Sample Reel (2001),4,2"))
    second = await bring(club.admin, ("a.csv", b"Date,Film,Kim,Lou\n2021-01-01,Sample Reel (2001),1,5"))
    await club.admin.press(await club.admin.run("forget"), "this server")
    for done in (first, second):
        await club.admin.press(done, "Undo import")
    assert await everything(club) == before


async def test_undoing_an_import_never_brings_back_someone_elses_rating(club):
    await bring(club.admin, ("a.csv", b"Date,Film,Kim,Lou\n2020-01-01,Alien,4,2\n2020-02-01,Jaws,5,3"))
    matched = await match_name(club, "Kim", club.first)
    done = await bring(club.first, ("a.csv", b"Title,Rating /5,Date\nAlien,1,2024-01-01"))
    await club.admin.press(matched, "Undo")
    await club.first.press(done, "Undo import")
    assert {name for name, _ in await by_person(club)} == {"Kim", "Lou"}
