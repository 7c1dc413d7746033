"""One member whom a club's table calls by two names."""

from bot.storage import privacy_log
from testkit.uploads import workbook
from tests.support.importing import bring, by_person, match_name

TABS = workbook(
    _2020=[["Date", "Film", "Bob", "Lou"], ["2020-01-05", "Alien (1979)", 4, 2], ["2020-02-05", "Up (2009)", 3, 2]],
    _2021=[["Date", "Film", "Robert", "Lou"], ["2021-01-05", "Jaws (1975)", 5, 3]],
)


async def join(club, file=TABS, button="Import with 3 past nights"):
    done = await bring(club.admin, file, button)
    await match_name(club, "Bob", club.first)
    question = await match_name(club, "Robert", club.first)
    assert "already has the name **Bob**" in question and ("Robert", "Jaws") in await by_person(club)
    assert "**Robert** is now **first**" in await club.admin.press(question, "The same person")
    return done


async def films_of(club, wanted):
    return {title: stars for (name, title), stars in (await by_person(club)).items() if name == wanted}


async def test_both_names_go_to_one_member_and_are_known_next_time(club):
    done = await join(club)
    assert await films_of(club, "first") == {"Alien": 4, "Up": 3, "Jaws": 5}
    assert await club.stored("SELECT count(*) FROM seats JOIN people ON id = person_id WHERE name = 'first'") == [(3,)]
    assert "nothing new" in await club.admin.run("import", file=TABS)
    assert "I left" not in await club.admin.press(done, "Undo import")
    assert await by_person(club) == {} and await club.stored("SELECT * FROM other_table_names") == []


async def test_undoing_the_match_frees_both_as_one_name(club):
    await club.first.rate({"Jaws": 1})
    await join(club)
    await club.first.choose(await club.first.run("import"), "Undo a matched name", "Bob")
    assert await films_of(club, "first") == {"Jaws": 1}
    assert await films_of(club, "Bob") == {"Alien": 4, "Up": 3, "Jaws": 5}
    assert "nothing new" in await club.admin.run("import", file=TABS)


async def test_the_first_names_score_stays_where_both_have_one(club):
    done = await join(club, ("a.csv", b"Film,Bob,Robert,Lou\nAlien,4,1,2\nJaws,,5,3"), "Import")
    assert await films_of(club, "first") == {"Alien": 4, "Jaws": 5}
    await club.admin.press(done, "Undo import")
    assert await by_person(club) == {}


async def test_hiding_covers_the_second_name(club):
    await join(club)
    await club.first.press(await club.first.run("privacy"), "Hide")
    await bring(club.admin, ("a.csv", b"Film,Robert,Lou\nInception,4,2\nToy Story,5,3"))
    assert {name for name, title in await by_person(club) if title == "Inception"} == {"Lou"}
    ((guild_id,),) = await club.stored("SELECT DISTINCT guild_id FROM people")
    assert (
        privacy_log.table_name_digest(guild_id, "Robert") in (club.services.settings.data / "forgotten.txt").read_text()
    )


async def test_an_answer_about_a_spelling_lasts_as_long_as_its_import(club):
    await bring(club.admin, ("a.csv", b"Film,Jon,Lou\nAlien,4,2\nUp,2,1"))
    file = ("b.csv", b"Film,John,Lou\nJaws,4,2\nInception,2,1")
    preview = await club.admin.press(await club.admin.run("import", file=file), "The same person")
    done = await club.admin.press(preview, "Import")
    assert "nothing new" in await club.admin.run("import", file=file)
    await club.admin.press(done, "Undo import")
    assert "Are John and Jon the same person?" in await club.admin.run("import", file=file)
