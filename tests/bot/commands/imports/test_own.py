import pytest

from bot.storage import imports
from testkit.uploads import sample, workbook
from tests.support.importing import bring, holdings, letterboxd_zip

LETTERBOXD = {
    "Inception 2010": 4.5, "Amélie 2001": 5, "Seven 1995": 4, "Ghostbusters 2016": 1, "Casablanca 1942": 4,
    "Good Night, and Good Luck. 2005": 3.5, "Wonder Woman 1984 2020": 2, "1917 2019": 4, "Dune 2021": 4.5,
    "Heat 1995": "seen", "Paddington 2 2017": "watchlist", "Untitled Heist Project": "watchlist",
}  # fmt: skip
EXPECTED = {
    "letterboxd": LETTERBOXD,
    "letterboxd/diary.csv": {"Inception 2010": 4.5, "Heat 1995": "seen"},
    "letterboxd-list.csv": {"Fargo 1996": "watchlist", "The Thing 1982": "watchlist"},
    "letterboxd-semicolons.csv": {"Arrival 2016": 3.5, "Prisoners 2013": 5},
    "imdb-cp1252.csv": {"Léon: The Professional 1994": 4.5, "Amélie 2001": 3.5, "Portrait of a Lady on Fire 2019": 4},
    "imdb-italian.csv": {"The Shawshank Redemption 1994": 5, "Jaws 1975": 1, "Dune: Part Two 2024": 4},
    "imdb-watchlist.csv": {"Alien 1979": 3.5, "Seven 1995": "watchlist"},
    "movielens-personal.csv": {"Batman Returns 1992": 3.5, "The Matrix 1999": 5},
    "trakt-ratings.json": {"Heat 1995": 3.5},
}


@pytest.mark.parametrize("catalog", ["guide", pytest.param("real", marks=pytest.mark.edition("ml-latest-small"))])
@pytest.mark.parametrize("name", EXPECTED)
async def test_the_samples(club, name, catalog):
    file = letterboxd_zip() if name == "letterboxd" else sample(name)
    preview = await club.first.run("import", file=file)
    assert preview.private and await holdings(club) == {}
    assert ("1 skipped: a series" in preview) == name.startswith(("imdb", "trakt"))
    done = await club.first.press(preview, "Import")
    assert len(done.films) == 3 and await holdings(club) == EXPECTED[name]
    assert "nothing new" in await club.first.run("import", file=file)


async def test_the_preview_reports_and_survives_a_restart(club):
    preview = await club.first.run("import", file=letterboxd_zip())
    assert preview.buttons == [
        "Import",
        "Import and hide",
        "Cancel",
        "Check my guesses",
        "All rows",
        "Read it another way",
    ]
    assert "9 new ratings" in preview and "1 rating raised to 1" in preview
    assert not preview.message.attachments
    listing = (await (await club.first.press(preview, "All rows")).message.attachments[0].read()).decode()
    assert '"Ghostbusters (2016)",0.5,"Ghostbusters (2016)",1.0,"rated","","raised' in listing
    await club.restart(down_for=4 * 86400)
    assert "hidden" in await club.first.press(preview, "hide")
    assert "no ratings to show" in await club.second.run("ratings", member=club.first)
    assert await club.stored("SELECT source_value FROM ratings WHERE stars = 1") == [("0.5/5",)]


@pytest.mark.parametrize(("date", "stars"), [("2025-06-01", 3), ("", 3), ("03/02/2026", 3), ("23/02/2026", 5)])
async def test_only_a_clearly_newer_rating_overwrites(club, date, stars):
    await club.first.rate({"Heat": 3})
    club.env.backend.advance_clock(90 * 86400)
    preview = await club.first.run("import", file=("a.csv", f"Title,Rating /5,Date\nHeat,5,{date}\nUp,4,\n".encode()))
    await club.first.press(preview, "Import")
    assert await holdings(club) == {"Heat 1995": stars, "Up 2009": 4}


@pytest.mark.parametrize(("scale", "stars"), [("Out of 5", 5), ("Out of 10", 2.5)])
async def test_a_plain_sheets_scale_and_unclear_films_are_asked_about(club, scale, stars):
    file = workbook(
        [["My films"], [], ["Film", "Score"], [1917, 5], ["Nosferatu", 5], ["Intersteller", 5], ["Reel", 5]]
    )
    reply = await club.first.press(await club.first.run("import", file=file), scale)
    assert "2 films unclear" in reply
    reply = await club.first.choose(await club.first.choose(reply, "Nosferatu", "1922"), "Intersteller", "Interstellar")
    await club.first.press(reply, "Import")
    assert await holdings(club) == dict.fromkeys(["1917 2019", "Nosferatu 1922", "Interstellar 2014", "Reel"], stars)


async def test_a_renamed_letterboxd_list_is_asked_about_and_marks_the_picks(club):
    file = ("films (1).csv", b"Date,Name,Year,Letterboxd URI\n2025-01-01,Nosferatu,1922,x\n")
    for member in (club.first, club.second):
        await member.press(await member.press(await member.run("import", file=file), "want to see"), "Import")
    assert "on the watchlist" in await club.first.run("recommend", years="1922")
    await club.first.run("night start")
    await club.second.press(club.latest, "Going")
    await club.first.press(club.latest, "Open the vote")
    assert "Nosferatu (1922)" in club.latest.films and "watchlists of first and second" in club.latest


async def test_a_failed_or_cancelled_import_stores_nothing(club, monkeypatch, caplog):
    preview = await club.first.run("import", file=letterboxd_zip())
    monkeypatch.setattr(imports, "record_marks", None)
    assert "Sorry" in await club.first.press(preview, "hide")
    caplog.clear()
    assert "Nothing was imported" in await club.first.press(preview, "Cancel")
    assert await holdings(club) == {} and await club.stored("SELECT hidden FROM people") == [(0,)]
    assert await club.stored("SELECT id FROM films WHERE guild_id NOT NULL UNION SELECT id FROM drafts") == []


@pytest.mark.parametrize("catalog", ["guide", pytest.param("real", marks=pytest.mark.edition("ml-latest-small"))])
@pytest.mark.parametrize(
    ("name", "skipped", "expected"),
    [
        ("tmdb.csv", 1, {"Alien 1979": 2, "Heat 1995": 4.5}),
        ("simkl.csv", 1, {"Alien 1979": 4, "Heat 1995": "watchlist"}),
        ("spanish.csv", 0, {"Alien 1979": 4.5, "Heat 1995": 3.5}),
        ("notes.txt", 0, {"Alien 1979": 4.5, "Heat 1995": 4, "Up 2009": 3, "Apollo 13 1995": 3.5}),
        ("netflix-history.csv", 1, {"Gattaca 1997": "seen"}),
    ],
)
async def test_other_sites_and_lists(club, name, skipped, expected, catalog):
    preview = await club.first.run("import", file=sample(f"sheets/{name}"))
    assert ("1 skipped: a series" in preview) == bool(skipped)
    assert ("1 skipped: a series" in await club.first.press(preview, "Import")) == bool(skipped)
    assert await holdings(club) == expected


@pytest.mark.edition("ml-latest-small")
@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("swedish-titles.csv", "Out of 5", {"The Shawshank Redemption 1994": 5, "Jaws 1975": 4}),
        (
            "list.txt",
            "want to see",
            dict.fromkeys(["Gattaca 1997", "Melancholia 2011", "Memento 2000", "Alien 1979"], "watchlist"),
        ),
    ],
)
async def test_films_by_their_ids(club, name, answer, expected):
    question = await club.first.run("import", file=sample(f"sheets/{name}"))
    await club.first.press(await club.first.press(question, answer), "Import")
    assert await holdings(club) == expected


async def test_near_names_are_other_films(club):
    await club.first.rate({"Titanic 1997": 5})
    preview = await club.first.run("import", file=sample("sheets/letterboxd-near-names.csv"))
    await club.first.press(await club.first.choose(preview, "Titanic (1996)", "None of these"), "Import")
    expected = {"I.T. 2016": 1.5, "Nine 2009": 2, "9 2009": 4, "Titanic 1996": 1, "Titanic 1997": 5}
    assert await holdings(club) == expected


async def test_a_guess_is_set_apart_and_can_be_corrected(club):
    preview = await club.first.run("import", file=letterboxd_zip())
    assert "I guessed 2 films" in preview and "Casablanca (1943) → Casablanca (1942)" in preview
    asked = await club.first.choose(await club.first.press(preview, "another way"), "Correct a film", "Casablanca")
    await club.first.press(await club.first.choose(asked, "Casablanca (1943)", "None of these"), "Import")
    assert (await holdings(club))["Casablanca 1943"] == 4


async def test_doubts_can_be_skipped_and_gone_back_to_and_are_remembered(club):
    file = ("a.txt", b"Nosferatu - 4/5\nIntersteller - 5\nCinderella - 3")
    second = await club.first.press(await club.first.run("import", file=file), "Skip")
    first = await club.first.press(second, "Back")
    third = await club.first.press(await club.first.choose(first, "Nosferatu", "1922"), "Skip")
    assert third.menu("Cinderella")
    done = await club.first.press(third, "Import")
    assert "1 film left out as unclear" in done and "1 skipped: you skipped it (Intersteller, line 2)" in done
    again = await club.first.run("import", file=file)
    assert "1 already here" in again and "1 film unclear" in again and again.menu("Cinderella")


async def test_a_pasted_list(club):
    preview = await club.first.fill(await club.first.run("import"), "Paste", list="Alien - 4.5\nAmélie 4/5\nJaws")
    assert preview.private and "You gave Alien (1979) 4.5★" in preview
    await club.first.press(await club.first.press(preview, "Unrated means seen"), "Import")
    assert await holdings(club) == {"Alien 1979": 4.5, "Amélie 2001": 4, "Jaws 1975": "seen"}


async def test_a_column_and_the_scale_can_be_corrected(club):
    me = club.first
    preview = await me.run("import", file=("a.csv", b"Film,Score,Thoughts\nAlien,8,So tense\nJaws,6,"))
    assert "Passed over:** Thoughts" in preview
    roles = await me.choose(await me.press(preview, "another way"), "Correct a column", "Thoughts")
    preview = await me.choose(roles, "It holds", "A review")
    preview = await me.press(await me.press(preview, "another way"), "Out of 100")
    assert "You gave Alien (1979) 1★" in preview
    await me.press(await me.press(preview, "Back"), "Import")
    assert await club.stored("SELECT stars, review FROM ratings ORDER BY stars") == [(3, None), (4, "So tense")]


async def test_a_corrected_sheet_offers_its_scores(club):
    await bring(club.first, ("a.txt", b"Alien 3/5"))
    preview = await club.first.run("import", file=("a.txt", b"Alien 5/5"))
    assert "Import" not in preview.buttons
    await club.first.press(await club.first.press(preview, "Use the file's scores"), "Import")
    assert await holdings(club) == {"Alien 1979": 5}
