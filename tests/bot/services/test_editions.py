import gc
import logging
import weakref
from dataclasses import replace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.background.edition_loader import EditionLoader
from bot.catalog.duplicates import DuplicateFinder
from bot.catalog.typed_film import TypedFilm
from bot.core.film import Film
from bot.core.rating import Rating
from bot.services.catalog import editions, own_duplicates, own_films, refreshing, training
from bot.services.servers import members
from bot.storage import ratings, reference
from testkit import editions as sample


async def load(services, source):
    return await editions.import_for_all(services.db, services.settings, str(source), lambda *_: None)


async def rate(services, title, stars, when=1):
    person, catalog = await members.get_or_create(services, 1, 1, "first"), await services.catalogs.catalog(1)
    async with services.db.write() as sql:
        await ratings.put(sql, person.id, [Rating(catalog.resolve(title).films[0].id, stars, when)])


async def rated(services):
    server = await services.snapshots.get(1)
    (history,) = (member.history for member in server.members.values())
    return {server.catalog[film].label: history.get(film) for film in history.films}


async def test_an_edition_joins_the_guides_films_and_asks_about_added_ones(services, tmp_path):
    added = await own_films.add(
        services, await members.get_or_create(services, 1, 1, "first"), TypedFilm("Roxanne", "1986").film(2026)
    )
    await rate(services, "Roxanne 1986", 3)
    await rate(services, "The Matrix", 5)
    await load(services, sample.write(tmp_path))
    assert await rated(services) == {"Roxanne (1986)": 3, "The Matrix (1999)": 5}
    await own_duplicates.merge(services, 1, await own_duplicates.unanswered(services, 1))
    assert await rated(services) == {"Roxanne (1987)": 3, "The Matrix (1999)": 5}
    assert (await services.catalogs.film(1, added.id)).title == "Roxanne"
    matrix = (await services.catalogs.catalog()).resolve("matrix").sure
    assert (matrix.movielens_id, matrix.runtime_minutes) == (100, 136)


async def test_a_quiet_server_does_not_keep_a_replaced_catalog_in_memory(services, tmp_path):
    await rate(services, "The Matrix", 5)
    replaced = weakref.ref((await services.snapshots.get(1)).catalog.shared)
    await load(services, sample.write(tmp_path))
    await services.snapshots.get(2)
    gc.collect()
    assert replaced() is None


@pytest.mark.parametrize(("own_time", "kept"), [(9, 2), (1, 5)])
async def test_a_merge_keeps_the_newer_rating(services, own_time, kept):
    slip = await own_films.add(
        services, await members.get_or_create(services, 1, 1, "first"), TypedFilm("Alein", "1979").film(2026)
    )
    await rate(services, "Alein", 2, own_time)
    await rate(services, "Alien", 5, 5)
    alien = await own_films.correct(services, 1, slip, Film(title="Alien", year=1979))
    await own_duplicates.merge(services, 1, [own_duplicates.PossibleDuplicate(slip, alien)])
    assert await rated(services) == {"Alien (1979)": kept}


@pytest.mark.edition("sample")
async def test_importing_again_changes_nothing(services, tmp_path):
    before = await services.catalogs.catalog()
    assert not (await load(services, sample.write(tmp_path))).changed
    assert await services.catalogs.catalog() is before


@pytest.mark.edition("sample")
async def test_a_lone_movies_file_keeps_the_reference_ratings(services, tmp_path):
    (tmp_path / "movies.csv").write_text("movieId,title,genres\n100,Home Movie (2020),Comedy\n")
    assert (await load(services, tmp_path / "movies.csv")).added == 1
    catalog = await services.catalogs.catalog()
    assert catalog.shared.models and catalog.resolve("matrix").sure.rating_count > 0


@pytest.mark.edition("sample")
async def test_an_import_that_dies_leaves_the_old_catalog(services, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "fit", lambda *_: 1 / 0)
    before = await services.catalogs.catalog()
    with pytest.raises(ZeroDivisionError):
        await load(services, sample.write(tmp_path, sample.files() | {"ratings.csv": b"1,100,4,0\n"}))
    assert await services.catalogs.catalog() is before
    assert reference.ReferenceFolder(services.settings.data, before.shared.edition.version).models({})


@pytest.mark.edition("ml-latest-small")
async def test_ratings_survive_a_change_of_edition(services, real_data):
    await rate(services, "Batman Returns", 4)
    await rate(services, "Inception", 5)
    assert (await load(services, real_data / "ml-100k")).added < 500
    assert not (await load(services, real_data / "ml-100k")).changed
    assert await rated(services) == {"Batman Returns (1992)": 4, "Inception (2010)": 5}
    batman = (await services.catalogs.catalog()).resolve("Batman Returns").sure
    assert (batman.movielens_id, batman.reference_id) == (1377, 231)


def test_namesakes_that_nothing_tells_apart_are_not_merged():
    known = [Film(1, title="Emma", year=1996, movielens_id=1), Film(2, title="Emma", year=1996, movielens_id=2)]
    assert DuplicateFinder(known).of([Film(title="Emma", year=1996)]) == {}
    assert DuplicateFinder(known).of([Film(title="Emma", year=1996, movielens_id=2)]) == {0: known[1]}


async def test_a_failed_download_is_said_once_and_tried_again(services, caplog):
    answers = [web.Response(status=503), web.Response(status=503), web.Response(body=sample.zipped(sample.files()))]

    async def serve(request):
        return answers.pop(0)

    app = web.Application()
    app.router.add_get("/ml-sample.zip", serve)
    caplog.set_level(logging.INFO, "bot")
    async with TestServer(app) as server:
        settings = replace(services.settings, movielens="ml-sample", movielens_url=str(server.make_url("")))
        waited = []
        loader = EditionLoader(replace(services, settings=settings, clock=lambda: sum(waited)))
        for _ in range(2):
            waited.append(await loader.ensure_loaded())
        assert waited == [120, 480] and "503" in (await refreshing.freshness(services.db.read)).edition_failure
        assert (await services.catalogs.catalog()).resolve("Inception").sure
        await loader.ensure_loaded()
    assert (await services.catalogs.catalog()).shared.edition.name == "ml-sample"
    assert (caplog.text.count("will try again"), caplog.text.count("non-commercial")) == (1, 1)


@pytest.mark.edition("sample")
async def test_damaged_models_are_rebuilt(services):
    next(services.settings.data.glob("reference/*/models-*/model.svd.components.npy")).write_bytes(b"junk")
    assert (await services.catalogs.catalog()).shared.models is None
    await EditionLoader(services).ensure_loaded()
    assert (await services.catalogs.catalog()).shared.models


async def test_a_film_added_beside_its_namesake_stays_apart(services, tmp_path):
    await own_films.add(services, await members.get_or_create(services, 1, 1, "first"), Film(title="Heat", year=1996))
    await rate(services, "Heat 1995", 5)
    await rate(services, "Heat 1996", 2)
    await load(services, sample.write(tmp_path))
    assert await rated(services) == {"Heat (1995)": 5, "Heat (1996)": 2}
