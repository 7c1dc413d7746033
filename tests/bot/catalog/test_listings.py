"""MovieLens's odd listings: the guide's films under other names, and television."""

import pytest

from bot.catalog import guide, television
from bot.catalog.duplicates import DuplicateFinder
from bot.catalog.wikidata_changes import Refresh
from bot.core.facts import Origin
from bot.core.film import Film
from bot.core.rating import Rating
from bot.services.catalog import shared_films
from bot.services.servers import members
from bot.sources.wikidata.reading import Claims, film_of
from bot.storage import meta, ratings

IN_THE_GUIDE = Film(1, title="Ember", year=2021, aliases=("Project Ash",), genres=("Drama",), premise="A fire.")


async def add(services, origin, *films):
    await shared_films.add(services.db, services.settings.data, films, origin)
    return await services.catalogs.catalog()


async def test_a_working_title_is_the_guides_film(services):
    listing = Film(title="Untitled Spider-Man Reboot", year=2017, genres=("Action",), movielens_id=122926)
    catalog = await add(services, Origin.MOVIELENS, listing)
    assert catalog.resolve("Spider-Man: Homecoming").sure.movielens_id == 122926


async def test_a_name_that_the_guide_gains_joins_the_duplicates_at_start_with_their_ratings(services, monkeypatch):
    listing = Film(title="Untitled Mann Project", year=1995, genres=("Crime",), movielens_id=6)
    catalog = await add(services, Origin.MOVIELENS, listing)
    for user_id, title in enumerate(["Heat 1995", "Untitled Mann Project"], 1):
        person = await members.get_or_create(services, 1, user_id, title)
        async with services.db.write() as sql:
            await ratings.put(sql, person.id, [Rating(catalog.resolve(title).sure.id, user_id, 1)])

    newer = [film._replace(aliases=(listing.title,)) if film.label == "Heat (1995)" else film for film in guide.films()]
    monkeypatch.setattr(guide, "films", lambda: newer)
    async with services.db.write() as sql:
        await meta.put(sql, "guide", "an older version")
    await shared_films.prepare(services.db, services.settings.data)

    server = await services.snapshots.get(1)
    heat = server.catalog.resolve("Untitled Mann Project").sure
    assert (heat.label, heat.movielens_id, heat.directors) == ("Heat (1995)", 6, ("Michael Mann",))
    assert [stars for _, stars in server.raters(heat.id)] == [2, 1]
    assert len(server.catalog.shared.films) == len(catalog.shared.films) - 1

    monkeypatch.setattr(guide, "films", lambda: [film._replace(aliases=()) for film in newer])
    monkeypatch.setattr(guide, "version", lambda: "one that takes the name back")
    await shared_films.prepare(services.db, services.settings.data)
    server = await services.snapshots.get(1)
    for title, given in (("Heat 1995", 1), ("Untitled Mann Project", 2)):
        assert [stars for _, stars in server.raters(server.catalog.resolve(title).sure.id)] == [given]


@pytest.mark.parametrize(
    ("title", "year", "genres", "is_duplicate"),
    [
        ("Ember", None, (), True),
        ("Project Ash", None, ("Drama", "Thriller"), True),
        ("Ember", None, ("Documentary",), False),
        ("Project Ash", 2018, ("Drama",), False),
        ("Ember", 1990, ("Drama",), False),
    ],
)
def test_a_listing_with_no_year_is_a_duplicate_unless_something_disagrees(title, year, genres, is_duplicate):
    latest = Film(title="Other", year=2023, movielens_id=8)
    listing = Film(title=title, year=year, genres=genres, movielens_id=7)
    assert bool(DuplicateFinder([IN_THE_GUIDE]).of([listing, latest])) == is_duplicate


@pytest.mark.parametrize(
    ("title", "year", "expected"),
    [
        ("Planet Earth", 2006, True),
        ("breaking bad", None, True),
        ("Pride and Prejudice", 1995, True),
        ("Sherlock: The Final Problem", 2017, True),
        ("Any Show: Season 3", 2019, True),
        ("Pride and Prejudice", 1940, False),
        ("Open Season 2", 2008, False),
        ("Series 7: The Contenders", 2001, False),
        ("Sherlock Jr.", 1924, False),
    ],
)
def test_television_is_told_from_films(title, year, expected):
    assert television.is_television(Film(title=title, year=year)) == expected


def test_wikidatas_class_marks_television():
    assert television.is_television(film_of(Claims(names=["Any Show"], kinds=[("Q11424", ""), ("Q1259759", "")])))
    assert not television.is_television(film_of(Claims(names=["Any Film"], kinds=[("Q11424", "")])))


async def test_a_late_listing_is_offered_once_a_source_calls_it_a_film(services):
    early = Film(title="Zq Early", year=1990, movielens_id=500)
    late = Film(title="Zq Late", year=2016, movielens_id=170_000, imdb_id=99)
    catalog = await add(services, Origin.MOVIELENS, early, late)
    early_id, late_id = (catalog.resolve(film.title).sure.id for film in (early, late))

    def of_their_years(shelf):
        return (shelf.years == 1990) | (shelf.years == 2016)

    for test in (None, of_their_years):
        assert early_id in catalog.offered(test).films and late_id not in catalog.offered(test).films
        assert late_id in catalog.offered(test, also=[late_id]).films
    refresh = Refresh({1: late._replace(movielens_id=None, released="2016-05-01")}, started_at=1)
    await shared_films.add_from_wikidata(services.db, services.settings.data, refresh)
    assert late_id in (await services.catalogs.catalog()).offered().films


async def test_a_series_can_be_rated_but_a_friends_rating_does_not_get_it_offered(club):
    series = Film(title="Planet Earth", year=2006, genres=("Documentary",), movielens_id=159817)
    catalog = await add(club.services, Origin.MOVIELENS, series)
    series_id = catalog.resolve("Planet Earth").sure.id
    await club.first.rate({"Planet Earth": 5})
    assert "Planet Earth (2006)" in await club.first.run("ratings")
    assert series_id not in catalog.offered(also=[series_id]).films
    assert "Planet Earth" not in await club.second.run("recommend", genre="Documentary", years="2006")


async def test_an_unconfirmed_listing_is_offered_to_those_who_want_to_see_it(club):
    await add(club.services, Origin.MOVIELENS, Film(title="Zq Late", year=1901, movielens_id=170_000))
    await club.first.run("watchlist", add="Zq Late")
    assert "Zq Late" in await club.first.run("recommend", years="1901")
    assert "Zq Late" not in await club.second.run("recommend", years="1901")
    await club.second.run("watchlist", add="Zq Late")
    assert "Zq Late" in await club.first.run("recommend", who="group", years="1901")
