"""Undoing an import leaves what the other steps alone would have given."""

import random

import pytest

from bot.core.clock import DAY
from tests.support.importing import bring, by_person, holdings, match_name

FILMS = ["Alien (1979)", "Jaws (1975)", "Inception (2010)"]
NEW_FILMS = [
    "Amber",
    "Bronze",
    "Cobalt",
    "Damson",
    "Emerald",
    "Fuchsia",
    "Garnet",
    "Hazel",
    "Indigo",
    "Jasper",
    "Khaki",
    "Lilac",
    "Maroon",
    "Nutmeg",
]
LOG = "Date,Film,Kim,Lou\n2020-01-05,Alien (1979),{},2\n2020-02-05,Jaws (1975),5,{}\n2020-03-05,Alien (1979),3,3"


def sheet(*rows):
    return "a.csv", "\n".join(["Title,Rating /5,Date,Review,Status", *(f"{row},seen" for row in rows)]).encode()


def log(kim_on_alien=4, lou_on_jaws=3):
    return "log.csv", LOG.format(kim_on_alien, lou_on_jaws).encode()


async def night_scores(club):
    rows = await club.stored("SELECT stars FROM seats JOIN people ON id = person_id ORDER BY night_id, table_name")
    return [stars for (stars,) in rows]


def random_step(chance, number):
    """Make a /rate, or a sheet and whether to use its scores. A film of its own gives each sheet news."""
    if chance.random() < 0.3:
        review = chance.choice([{}, {"review": f"Typed {number}"}])
        return {"movie": chance.choice(FILMS), "stars": chance.randint(3, 4), **review}
    rows = [f"{NEW_FILMS[number]} Reel (2001),3,2019-01-01,Worth a look"]
    for film in chance.sample(FILMS, chance.randint(2, 3)):
        date = chance.choice(["", "2020-01-01", "2021-01-01", "2022-01-01"])
        rows.append(f"{film},{chance.choice([3, 4, 4, ''])},{date},{chance.choice(['', f'Review of take {number}'])}")
    return sheet(*rows), chance.random() < 0.4


async def take(club, member, step):
    club.env.backend.advance_clock(600)
    if isinstance(step, dict):
        await member.run("rate", **step)
        return None
    file, replaces = step
    preview = await member.run("import", file=file)
    if replaces and "Use the file's scores" in preview.buttons:
        preview = await member.press(preview, "Use the file's scores")
    assert "Import" in preview.buttons, preview
    return await member.press(preview, "Import")


async def state_of(club, member):
    theirs = "JOIN films ON films.id = film_id WHERE person_id IN (SELECT id FROM people WHERE user_id = ?)"
    ratings = await club.stored(
        f"SELECT title, stars, review, source, iif(source = 'discord', 0, rated_at) FROM ratings {theirs}", member.id
    )
    seen = await club.stored(f"SELECT title FROM marks {theirs}", member.id)
    return set(ratings), {title for title, *_ in [*ratings, *seen]}


@pytest.mark.parametrize("seed", range(4))
async def test_ratings_equal_those_of_the_steps_that_were_kept(club, seed):
    chance = random.Random(seed)
    kept = {}
    undoable = {}
    for number in range(len(NEW_FILMS)):
        if len(undoable) > 1 and chance.random() < 0.45:
            undone = chance.choice(list(undoable))
            assert "Undone" in await club.first.press(undoable.pop(undone), "Undo import")
            del kept[undone]
            continue
        kept[number] = random_step(chance, number)
        if done := await take(club, club.first, kept[number]):
            undoable[number] = done
    for step in kept.values():
        await take(club, club.second, step)
    assert await state_of(club, club.first) == await state_of(club, club.second)


async def test_what_a_second_import_has_stays_until_that_is_undone_too(club):
    columns = "Title,Rating /5,Status\n"
    first = await bring(club.first, ("a.csv", f"{columns}Alien,4,\nJaws,2,\nInception,5,\nUp,,watchlist".encode()))
    rows = "Alien,4,\nJaws,3,\nInception,,seen\nUp,,watchlist\nToy Story,1,"
    second = await bring(club.first, ("b.csv", f"{columns}{rows}".encode()))
    assert "2 ratings that another import also has" in await club.first.press(first, "Undo import")
    assert await holdings(club) == {
        "Alien 1979": 4,
        "Jaws 1975": 3,
        "Inception 2010": "seen",
        "Up 2009": "watchlist",
        "Toy Story 1995": 1,
    }
    await club.first.press(second, "Undo import")
    assert await holdings(club) == {}


async def test_a_mark_from_an_import_that_is_final_stays(club):
    await bring(club.first, sheet("Alien,4,,", "Up,,,"))
    await club.restart(down_for=5 * DAY)
    second = await bring(club.first, sheet("Jaws,4,,", "Alien,4,,", "Up,,,"))
    await club.restart(down_for=3 * DAY)
    await club.first.press(second, "Undo import")
    assert await holdings(club) == {"Alien 1979": 4, "Up 2009": "seen"}


async def test_a_dated_row_does_not_overwrite_an_undated_rating_unasked(club):
    await bring(club.first, ("a.txt", b"Alien (1979) - 4/5"))
    preview = await club.first.run("import", file=sheet("Alien (1979),2,2020-01-01,"))
    assert "Import" not in preview.buttons
    await club.first.press(await club.first.press(preview, "Use the file's scores"), "Import")
    assert await holdings(club) == {"Alien 1979": 2}


async def test_a_table_counts_truly_after_a_match(club):
    await club.first.rate({"Alien": 1})
    done = await bring(club.admin, log())
    await match_name(club, "Kim", club.first)
    assert "I left" not in await club.admin.press(done, "Undo import")
    assert await by_person(club) == {("first", "Alien"): 1}


async def test_a_matched_name_fills_in_for_an_import_that_is_undone(club):
    own = await bring(club.first, sheet("Alien (1979),1,,"))
    table = await bring(club.admin, log())
    await match_name(club, "Kim", club.first)
    await club.first.press(own, "Undo import")
    assert (await by_person(club))["first", "Alien"] == 3
    await club.admin.press(table, "Undo import")
    assert await by_person(club) == {}


async def test_an_import_that_agreed_with_a_name_outlasts_the_match(club):
    await bring(club.admin, log())
    matched = await match_name(club, "Kim", club.first)
    await bring(club.first, sheet("Jaws (1975),5,,", "Up (2009),2,,"))
    await club.admin.press(matched, "Undo")
    ratings = await by_person(club)
    assert ratings["first", "Jaws"] == ratings["Kim", "Jaws"] == 5 and ("first", "Alien") not in ratings


@pytest.mark.parametrize("corrected, scores", [(log(lou_on_jaws=1), [4, 2, 5, 1, 3, 3]), (log(1), [1, 2, 5, 3, 3, 3])])
async def test_a_corrected_log_corrects_its_nights(club, corrected, scores):
    await bring(club.admin, log(), "Import with 3 past nights")
    before = await by_person(club), await night_scores(club)
    preview = await club.admin.press(await club.admin.run("import", file=corrected), "Use the file's scores")
    done = await club.admin.press(preview, "Import")
    assert await night_scores(club) == scores and (await by_person(club))["Lou", "Jaws"] == scores[3]
    await club.admin.press(done, "Undo import")
    assert (await by_person(club), await night_scores(club)) == before


async def test_nights_that_a_longer_log_also_has_stay(club):
    first = await bring(club.admin, log(lou_on_jaws=""), "Import with 3 past nights")
    name, longer = log()
    second = await bring(club.admin, (name, longer + b"\n2020-04-05,Up (2009),1,1"), "Import with 1 past night")
    await club.admin.press(first, "Undo import")
    assert await night_scores(club) == [4, 2, 5, 3, 3, 3, 1, 1]
    assert "4 nights" in await club.admin.press(second, "Undo import")
    assert await by_person(club) == {} and await club.stored("SELECT name FROM people WHERE user_id IS NULL") == []
