"""Ratings stay on the film that was meant, whatever the sources say. Invented films are sample data."""

import random
import sqlite3
from contextlib import closing

import pytest

from bot.catalog import guide
from bot.core.facts import Origin
from bot.core.film import Film
from bot.core.settings import Settings
from bot.services.catalog import editions, own_films
from bot.services.servers import members
from bot.storage.migrate import migrate
from testkit import editions as sample
from testkit import old_databases
from tests.support.importing import bring
from tests.support.query_service import Graph, query_service
from tests.support.weeks import Item, Weeks

# The first three have the ids that the sample edition gives them. The guide lacks Roxanne.
MATRIX = Item(1, "The Matrix", 1999, 98764)
INCEPTION = Item(2, "Inception", 2010, 98765, director="Christopher Nolan")
ROXANNE = Item(3, "Roxanne", 1987, 98794)
NE_ZHA = Item(4, "Ne Zha 2", 2025, 9000004)
HARBOUR = Item(5, "Zq Harbour", 2025, 9000005, 131)
MEADOW = Item(6, "Xv Meadow", 2024, 9000006)
WORLD = [MATRIX, INCEPTION, ROXANNE, NE_ZHA, HARBOUR, MEADOW]


@pytest.fixture
def settings(request, monkeypatch, tmp_path):
    """A guide of a few films, so that the catalog is quick to publish again and again."""
    few = [film for film in guide.films() if film.title in ("The Matrix", "Inception", "Ne Zha 2", "Alien", "Heat")]
    monkeypatch.setattr(guide, "films", lambda: few)
    found = Settings.from_environment()
    if request.node.get_closest_marker("edition"):
        sample.prepare(found.data, sample.write(tmp_path))
    return found


@pytest.fixture
def weeks(club, monkeypatch):
    with query_service(Graph()) as server:
        yield Weeks(club, server, monkeypatch)


async def ratings_of(club, member):
    catalog = await club.services.catalogs.catalog(club.guild.id)
    rows = await club.stored(
        "SELECT film_id, stars, review FROM ratings JOIN people ON id = person_id WHERE user_id = ?", member.id
    )
    return {catalog[film_id]: (stars, review) for film_id, stars, review in rows}


async def by_label(club, member):
    return {film.label: given for film, given in (await ratings_of(club, member)).items()}


async def add_and_rate(member, title, stars, review=None, **facts):
    rated = await member.fill(await member.run("rate", movie="qqzz", stars=stars), "Add", title=title, **facts)
    if "Is it" in rated:
        rated = await member.press(rated, "No, add")
    assert "You rated" in rated
    if review:
        choice = next(each for each in await member.suggestions("rate", title) if title in each["name"])
        await member.run("rate", movie=choice["value"], stars=stars, review=review)


async def add_with_id(club, member, item):
    person = await members.get_or_create(club.services, club.guild.id, member.id, "first")
    return await own_films.add(club.services, person, Film(title=item.title, year=item.year, imdb_id=item.imdb_id))


async def load_edition(club, folder, files=None):
    services = club.services
    await editions.import_for_all(services.db, services.settings, str(sample.write(folder, files)), lambda *_: None)


async def shared_labels(club):
    return sorted(film.label for film in (await club.services.catalogs.catalog()).shared.films)


def garbled(rng, week):
    """The world as Wikidata might have it for one week."""
    items = []
    for item in WORLD:
        other = rng.choice(WORLD)
        items += rng.choice(
            [
                [item],
                [item],
                [],
                [item._replace(imdb_id=other.imdb_id)],
                [item._replace(title=f"Rude words {week} {item.number}")],
                [item._replace(year=1901 + 2 * week, director="Made Up")],
                [item._replace(title=other.title, year=other.year)],
                [other._replace(number=item.number)],
                [item._replace(number=item.number + 100)],  # merged into another item
                [item, item._replace(number=item.number + 200)],
            ]
        )
    return items


@pytest.mark.parametrize("seed", range(3))
async def test_every_rating_and_review_stays_on_the_film_that_was_meant(club, weeks, tmp_path, seed):
    rng = random.Random(seed)
    everyone = [club.first, club.second]
    meant = {member.id: {} for member in everyone}

    await add_and_rate(club.third, HARBOUR.title, 2, "Ours", year="2025", runtime="12")
    await add_and_rate(club.third, MEADOW.title, 3)
    homemade = {film.id: given for film, given in (await ratings_of(club, club.third)).items()}
    roxanne = await add_with_id(club, club.first, ROXANNE)
    await club.first.run("rate", movie=ROXANNE.label, stars=4, review="Early")
    meant[club.first.id][roxanne.label] = (4, "Early")
    await weeks.refresh(*WORLD)

    async def rate(step):
        member, item, stars = rng.choice(everyone), rng.choice(WORLD), rng.randint(1, 5)
        if item.label in meant[member.id]:
            return
        catalog = await club.services.catalogs.catalog(club.guild.id)
        offered = [choice["value"] for choice in await member.suggestions("rate", item.title)]
        named = [value for value in offered if catalog.resolve(value).sure.label == item.label]
        value = next(value for value in named if catalog.resolve(value).sure.id not in homemade)
        assert "You rated" in await member.run("rate", movie=value, stars=stars, review=f"Step {step}")
        meant[member.id][item.label] = (stars, f"Step {step}")

    async def refresh(step):
        await weeks.refresh(*garbled(rng, step))

    def renumbered():
        rows = [
            (film_id, *row[1:]) for (film_id, *_), row in zip(sample.FILMS, rng.sample(sample.FILMS, 32), strict=True)
        ]
        return sample.as_csv(["movieId", "title", "genres"], rows)

    async def change_edition(_):
        files = sample.files()
        if rng.random() < 0.5:
            files = {"movies.csv": renumbered(), "ratings.csv": files["ratings.csv"]}
        await load_edition(club, tmp_path, files)

    async def import_catalog(_):
        assert "Imported" in await club.admin.run("catalog import", file=("movies.csv", renumbered()))

    async def correct(_):
        await weeks.refresh(*WORLD)

    steps = [rate] * 8 + [refresh] * 4 + [change_edition] * 2 + [import_catalog]
    for number, step in enumerate([*rng.sample(steps, len(steps)), correct]):
        await step(number)
        for member in everyone:
            assert await by_label(club, member) == meant[member.id], step
            assert not any(film.id in homemade for film in await ratings_of(club, member))
        assert {film.id: given for film, given in (await ratings_of(club, club.third)).items()} == homemade
    listed = await club.first.run("ratings")
    assert all(label in listed for label in meant[club.first.id])


@pytest.mark.edition("sample")
async def test_wrong_ids_and_vandalism_change_no_known_film(club, weeks):
    before = await shared_labels(club)
    await weeks.refresh(
        NE_ZHA._replace(imdb_id=ROXANNE.imdb_id),
        HARBOUR._replace(imdb_id=MATRIX.imdb_id),
        INCEPTION._replace(year=1901, director="Made Up"),
        Item(7, "Rude words", 1979, 98766),
        Item(8, "Heat", 1995, 113277, director="Made Up"),
    )
    assert await shared_labels(club) == before
    catalog = await club.services.catalogs.catalog()
    assert catalog.with_imdb_id(ROXANNE.imdb_id).label == ROXANNE.label
    assert catalog.resolve("Inception").sure.directors == ("Christopher Nolan",)
    assert catalog.resolve("Rude words").sure is None


@pytest.mark.edition("sample")
async def test_a_statement_that_wikidata_drops_is_withdrawn(club, weeks):
    await weeks.refresh(ROXANNE._replace(director="Sample Director"), MATRIX)
    assert "Sample Director" in await club.first.run("movie", movie="Roxanne")
    await weeks.refresh(MATRIX)
    assert "Sample Director" not in await club.first.run("movie", movie="Roxanne")


async def test_a_new_title_or_year_must_hold_for_two_refreshes(club, weeks):
    await weeks.refresh(HARBOUR)
    await club.first.rate({HARBOUR.title: 4})
    renamed = HARBOUR._replace(title="Zq Port", year=2026)
    for item, shown in ((renamed, HARBOUR), (HARBOUR, HARBOUR), (renamed, HARBOUR), (renamed, renamed)):
        await weeks.refresh(item)
        assert list(await by_label(club, club.first)) == [shown.label]


async def test_a_merge_by_id_is_reversed_when_the_id_is_withdrawn(club, weeks):
    own = await add_with_id(club, club.first, HARBOUR)
    await club.first.run("rate", movie=HARBOUR.label, stars=4, review="Good")
    for item, is_merged in ((HARBOUR, True), (HARBOUR._replace(imdb_id=5), False), (HARBOUR, True)):
        await weeks.refresh(item)
        ((film, given),) = (await ratings_of(club, club.first)).items()
        assert (film.id != own.id, given) == (is_merged, (4, "Good"))

    tools = await club.admin.film_tools(HARBOUR.label)
    await club.admin.press(await club.admin.press(tools, "Split"), "Split off")
    await weeks.refresh(HARBOUR)
    assert [film.id for film in await ratings_of(club, club.first)] == [own.id]
    assert (await club.admin.run("catalog status")).buttons == []


async def test_an_admin_is_asked_once_and_never_about_a_private_film(club, weeks):
    await add_and_rate(club.first, HARBOUR.title, 4, year="2025")
    await add_and_rate(club.second, MEADOW.title, 3, year="2024")
    async with club.services.db.write() as sql:
        await sql.run("UPDATE people SET hidden = 1 WHERE user_id = ?", club.second.id)
    await weeks.refresh(HARBOUR, MEADOW)
    asked = await club.admin.press(await club.admin.run("catalog status"), "Check 1 possible duplicate")
    assert HARBOUR.label in asked and "2 h 11 min" in asked
    assert (await club.admin.press(asked, "Keep both")).buttons == []
    await weeks.refresh(HARBOUR, MEADOW)
    assert (await club.admin.run("catalog status")).buttons == []


async def test_exact_matches_can_be_merged_at_one_go(club, weeks):
    items = [Item(number, f"Zq {name}", 2025, 9000000 + number) for number, name in enumerate("bcdefg", 1)]
    await bring(
        club.first, ("a.csv", sample.as_csv(["Name", "Year", "Rating"], [(i.title, 2025, "4/5") for i in items]))
    )
    await weeks.refresh(*items)
    asked = await club.admin.press(await club.admin.run("catalog status"), "Check 6")
    assert "Merged 6 films" in await club.admin.press(await club.admin.press(asked, "Merge all 6"), "Merge all")
    assert [film.guild_id for film in await ratings_of(club, club.first)] == [None] * 6


async def test_an_edit_asks_before_merging_and_undo_puts_everything_back(club):
    await club.first.run("rate", movie="Alien", stars=5, review="Perfect")
    await club.second.run("watchlist", add="Alien")
    await club.third.run("suggest", movie="Alien")
    await club.env.advance_time(5)
    await add_and_rate(club.first, "Alienn Thing", 1)
    await club.second.run("watchlist", add="Alienn Thing")
    await club.admin.run("rate", movie="Alienn Thing", stars=3, review="Odd")
    await club.admin.run("night log", movie="Alienn Thing")
    await club.third.run("suggest", movie="Alienn Thing")

    async def everything():
        tables = ("ratings", "marks", "suggestions", "seats", "films WHERE guild_id NOT NULL")
        return [await club.stored(f"SELECT * FROM {table}") for table in tables] + [
            await club.stored("SELECT id, film_id FROM nights")
        ]

    before = await everything()
    tools = await club.admin.film_tools("Alienn Thing")
    asked = await club.admin.fill(tools, "Edit", title="Alien", year="1979")
    assert "first rated both: 1★ stays, and 5★ is set aside" in asked and await everything() == before
    merged = await club.admin.press(asked, "Merge them")
    assert await by_label(club, club.first) == {"Alien (1979)": (1, "Perfect")}
    assert "two films again" in await club.admin.press(merged, "Undo")
    assert await everything() == before


async def test_an_edit_can_keep_both_films(club):
    await add_and_rate(club.first, "Alienn Thing", 1)
    tools = await club.admin.film_tools("Alienn Thing")
    await club.admin.press(await club.admin.fill(tools, "Edit", title="Alien", year="1979"), "Keep both")
    assert [(film.label, film.guild_id) for film in await ratings_of(club, club.first)] == [
        ("Alien (1979)", club.guild.id)
    ]


@pytest.mark.edition("sample")
async def test_a_film_from_wikidata_with_anothers_id_is_added_as_itself(club):
    person = await members.get_or_create(club.services, club.guild.id, club.first.id, "first")
    found = Film(title=HARBOUR.title, year=2025, imdb_id=MATRIX.imdb_id)
    added = await own_films.add(club.services, person, found, Origin.WIKIDATA)
    assert (added.label, added.imdb_id) == (HARBOUR.label, None)


async def test_a_catalogs_repeated_rows_add_one_film_once(club):
    titles = ["Alien (1979)", "Alien (1979)", "Zq Doors (1998)", "Zq Doors (1998)"]
    rows = [f"{number}|{title}|||" + f"|{number % 2}" * 19 for number, title in enumerate(titles, 1)]
    file = ("u.item", "\n".join(rows).encode())
    assert "1 film new" in await club.admin.run("catalog import", file=file)
    assert "nothing changed" in await club.admin.run("catalog import", file=file)


@pytest.mark.parametrize("hidden", [True, False])
async def test_a_catalogs_film_is_the_servers_whoever_added_it_first(club, hidden):
    imported = await bring(club.first, ("a.csv", b"Name,Year,Rating\nZq Reel,2020,4/5\n"))
    async with club.services.db.write() as sql:
        await sql.run("UPDATE people SET hidden = ? WHERE user_id = ?", hidden, club.first.id)
        await sql.run("UPDATE catalog_revisions SET revision = revision + 1 WHERE scope = ?", club.guild.id)
    await club.admin.run("catalog import", file=("movies.csv", b"movieId,title,genres\n1,Zq Reel (2020),Drama\n"))
    assert len(await club.second.suggestions("movie", "Zq Reel")) == 1
    undone = await club.first.press(imported, "Undo")
    if await ratings_of(club, club.first):
        await club.first.press(undone, "Undo")
    assert await ratings_of(club, club.first) == {}
    assert await club.stored("SELECT title FROM films WHERE guild_id NOT NULL") == [("Zq Reel",)]


def test_an_upgrade_parts_films_that_a_wrong_id_had_merged(tmp_path):
    path = tmp_path / "old.db"
    old_databases.create(path, 8)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(
            """INSERT INTO films (id, title, year, genres, aliases, movielens_id, imdb_id, rating_count)
                VALUES (50, 'Dave', 1993, 'Comedy', '', 440, 106673, 9);
            INSERT INTO film_redirects VALUES (40, 50);
            INSERT INTO statements VALUES (50, NULL, 'guide', '{"title": "Ne Zha 2", "year": 2025}');
            INSERT INTO ratings (person_id, film_id, stars, rated_at, source)
                VALUES (1, 50, 2, 1500000000, 'IMDb'), (2, 50, 5, 1790000000, 'discord');"""
        )
    migrate(path)
    with closing(sqlite3.connect(path)) as db:
        rated = db.execute("SELECT title, imdb_id, stars FROM ratings JOIN films ON id = film_id WHERE id >= 50")
        assert set(rated) == {("Dave", 106673, 2), ("Ne Zha 2", None, 5)}
