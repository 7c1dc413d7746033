import csv
import io

import pytest

from testkit.uploads import sample, workbook
from tests.support.importing import bring, by_person, holdings, match_name

LOG = sample("sheets/club-log.csv")


@pytest.mark.parametrize("catalog", ["guide", pytest.param("real", marks=pytest.mark.edition("ml-latest-small"))])
@pytest.mark.parametrize(
    ("name", "people", "ratings", "one_of_them", "passed_over"),
    [
        ("club-log.csv", 3, 8, ("Member A", "Alien", 4.5), "Club average"),
        ("club-empty-corner.csv", 3, 9, ("Member C", "Psycho", 5), None),
        ("club-out-of-ten.csv", 2, 5, ("Member B", "Gattaca", 5), "Week, Director and Rating"),
        ("form-responses.csv", 2, 4, ("Member B", "Jaws", 1), None),
        ("form-grid.csv", 2, 5, ("Member B", "Fargo", 3), "Timestamp"),
    ],
)
async def test_a_clubs_sheet_is_one_tap(club, name, people, ratings, one_of_them, passed_over, catalog):
    preview = await club.admin.run("import", file=sample(f"sheets/{name}"))
    assert f"{people} people to add:** Member A" in preview and "Member A gave " in preview
    assert f"Passed over:** {passed_over}\n" in preview if passed_over else "Passed over" not in preview
    assert f"Imported {ratings} ratings" in await club.admin.press(preview, "Import")
    stored = await by_person(club)
    assert len(stored) == ratings and stored[one_of_them[:2]] == one_of_them[2]
    assert await club.stored("SELECT id FROM films WHERE guild_id NOT NULL UNION SELECT id FROM nights") == []


@pytest.mark.parametrize("as_xlsx", [False, True])
async def test_the_class_table(club, as_xlsx):
    file = sample("class-table.csv")
    if as_xlsx:
        rows = csv.reader(io.StringIO(file[1].decode()))
        file = workbook([[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows])
    await bring(club.admin, file)
    await match_name(club, "member09", club.first)
    assert "already has" in await match_name(club, "member02", club.first)
    reply = await club.first.press(await club.first.run("predict", movie="Pitch Perfect 2"), "Other methods")
    assert "baseline: 2.28★" in reply and "member05 gave 2" in reply
    assert "nothing new" in await club.admin.run("import", file=file)
    names = await club.admin.press(await club.admin.run("import"), "Match")
    question = await club.admin.press(await club.admin.choose(names, "name", "member01"), "Delete")
    await club.admin.press(question, "Delete them")
    assert await club.stored("SELECT count(*) FROM ratings") == [(59,)]


async def test_a_member_can_take_only_their_own_column(club):
    refusal = await club.first.run("import", file=LOG)
    assert "needs an admin" in refusal and "Import" not in refusal.buttons
    await club.first.press(await club.first.choose(refusal, "which is you", "Member B"), "Import")
    assert await by_person(club) == {("first", "Alien"): 3.5, ("first", "Jaws"): 4}


async def test_the_direction_is_asked_and_can_be_turned(club):
    question = await club.admin.run("import", file=("a.csv", b",zzq,qqz\nxxa,4,2\nxxb,5,3"))
    preview = await club.admin.press(question, "Down the side")
    assert "zzq gave xxa 4★" in preview
    assert "xxa gave zzq 4★" in await club.admin.press(await club.admin.press(preview, "another way"), "along the top")


async def test_a_log_becomes_the_diary(club):
    posts = len(club.posts(""))
    assert "8 ratings and 4 past nights" in await bring(club.admin, LOG, "Import with 4 past nights")
    await match_name(club, "Member B", club.second)
    history = await club.first.run("night history")
    assert history.films == ["Alien (1979)", "Jaws (1975)", "Heat (1995)", "Alien (1979)"]
    assert "4.3★" in history and "4.2★" in history and "second" in history and "Member B" not in history
    again = await club.admin.run("import", file=LOG)
    assert "nothing new to import." in again and "Member B (second)" in again
    await club.env.advance_time(3600)
    assert len(club.posts("")) <= posts + 1  # the history


async def test_a_logs_dates_are_asked_about_only_for_its_nights(club):
    file = ("a.csv", b"Date,Film,Kim,Lou\n02/01/2025,Alien,4,2\n09/01/2025,Jaws,5,3\n03/02/2025,TBD,,")
    preview = await club.admin.run("import", file=file)
    assert "Import" in preview.buttons
    preview = await club.admin.press(await club.admin.press(preview, "past nights"), "Day first")
    await club.admin.press(preview, "Import with 2 past nights")
    assert await club.stored("SELECT date(starts_at, 'unixepoch') FROM nights") == [("2025-01-02",), ("2025-01-09",)]


async def test_a_table_never_changes_a_members_own_rating(club):
    await bring(club.admin, ("a.csv", b"Film,Kim,Lou\nAlien,4,2\nJaws,5,3"))
    await match_name(club, "Kim", club.first)
    await club.first.rate({"Alien": 1})
    preview = await club.admin.run("import", file=("a.csv", b"Film,Kim,Lou\nAlien,3,2\nJaws,2,3"))
    await club.admin.press(await club.admin.press(preview, "Use the file's scores"), "Import")
    stored = await by_person(club)
    assert (stored["first", "Alien"], stored["first", "Jaws"]) == (1, 2)


async def test_importing_again_after_members_hid_or_left(club):
    await bring(club.admin, LOG)
    await match_name(club, "Member A", club.first)
    await match_name(club, "Member B", club.second)
    await club.first.press(await club.first.run("privacy"), "Hide")
    await club.second.press(await club.second.run("forget"), "this server")
    before = len(await by_person(club))
    preview = await club.admin.run("import", file=LOG)
    assert "1 person to add:** Member B" in preview and "2 new ratings" in preview
    assert "Imported 2 ratings" in await club.admin.press(preview, "Import")
    assert len(await by_person(club)) == before + 2 and len(await holdings(club)) == 3
