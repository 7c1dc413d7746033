"""The refresh from Wikidata, with its real queries on a real SPARQL engine. Invented films are sample data."""

import logging
from dataclasses import replace

import pytest

from bot.core.clock import DAY
from bot.core.film import Film
from bot.core.settings import NEXT_QUERY_SERVICE, Settings
from bot.services.catalog import editions, own_films, refreshing
from bot.services.catalog.refreshing import Refresher
from bot.services.ratings import rating
from bot.services.servers import members
from bot.services.upkeep import outages
from testkit import editions as sample
from tests.support.query_service import Graph, query_service, real_graph

PORNOGRAPHY = "Q185529"
PG_13 = "Q18665339"


def sample_graph():
    graph = Graph()
    graph.film(
        "Q1", "Sample Reel 2", "tt9000001", ["2025-10-03", "2025-09-01", "2026"], 30, [101, 130],
        "Sample Reel 2 (film)", cast={"Minor Actor": 12, "Sample Star": 90, "Unknown Actor": 2},
        series={"A studio's catalogue": 61, "Sample Reel film series": 2},
        P31=["Q202866"], P136=["heist film", "comedy film"], P921=["Christmas"], P57=["Sample Director"],
        P364=["Korean"], P1657=[PG_13],
    )  # fmt: skip
    graph.film("Q2", "Alien", "tt0078748", ["1979-05-25", "2024-04-26"], 90, [116], P136=["action film"])
    graph.film("Q3", "Sample Coming Soon", "tt9000003", ["2027"], P136=["comedy film"])
    graph.film("Q4", "Sample Adult Film", "tt9000004", ["2024-01-05"], P136=[PORNOGRAPHY])
    graph.film("Q5", "Sample Home Movie", "tt9000005", ["2024-01-05"], articles=2)
    graph.film("Q6", "Sample Old Film", "tt9000006", ["1950-03"], articles=9, P364=["French", "Italian"])
    graph.film("Q7", "Sample Series", "tt9000007", ["2024-01-05"], P31=["Q5398426"])
    return graph


@pytest.fixture
def wikidata():
    with query_service(sample_graph()) as server:
        yield server


def online(services, server, **changes):
    return replace(
        services, settings=replace(services.settings, wikidata=True, wikidata_sparql_url=server.url), **changes
    )


async def finish(services):
    """Take steps until the refresh rests, and return the pause after each."""
    refresher, pauses = Refresher(services), []
    while (pause := await refresher.step()) < DAY:
        pauses.append(pause)
        assert len(pauses) < 1000
    return pauses


async def find(services, title, guild_id=None):
    return (await services.catalogs.catalog(guild_id)).resolve(title).sure


async def test_a_new_film_arrives_with_its_facts(services, wikidata):
    pauses = await finish(online(services, wikidata))
    film = await find(services, "Sample Reel 2")
    assert film._replace(id=0, fame=0) == Film(
        title="Sample Reel 2", year=2025, released="2025-09-01", genres=("Animation", "Comedy"), runtime_minutes=101,
        directors=("Sample Director",), leads=("Sample Star", "Minor Actor"), language="Korean", series="Sample Reel",
        part=2, themes=("heist", "christmas"), audience="teen", imdb_id=9000001, article="Sample Reel 2 (film)",
        tags=("christmas",),
    )  # fmt: skip
    assert film.fame > (old := await find(services, "Sample Old Film")).fame and old.language is None
    assert min(pauses) >= refreshing.LEAST_PAUSE and "MovieNight/" in wikidata.requests[0][1]["User-Agent"]


async def test_what_is_left_out_and_what_is_never_offered(services, wikidata):
    await finish(online(services, wikidata))
    for title in ("Sample Adult Film", "Sample Home Movie", "Sample Series"):
        assert await find(services, title) is None
    shelf = (await services.catalogs.catalog()).offered()
    assert (await find(services, "Sample Reel 2")).id in shelf.films
    assert (await find(services, "Sample Coming Soon")).id not in shelf.films


async def test_a_film_is_one_film_and_keeps_its_ratings(services, wikidata):
    person = await members.get_or_create(services, 1, 1, "first")
    added = await own_films.add(
        services,
        await members.get_or_create(services, 1, 1, "first"),
        Film(title="Sample Reel II", year=2025, imdb_id=9000001),
    )
    await own_films.correct(services, 1, added, added._replace(runtime_minutes=99))
    for film in (added, await find(services, "Alien")):
        await rating.give(services, person, film.id, 4)
    await finish(online(services, wikidata))
    snapshot = await services.snapshots.get(1)
    alien, reel = sorted(
        (snapshot.catalog[film] for film in snapshot.member(person).history.films), key=lambda f: f.year
    )
    assert (alien.label, alien.imdb_id, alien.runtime_minutes) == (
        "Alien (1979)",
        78748,
        117,
    )  # not Wikidata's 116
    assert "Horror" in alien.genres and alien.premise and "Sigourney Weaver" in alien.leads
    assert (reel.guild_id, reel.language, reel.runtime_minutes) == (None, "Korean", 99)  # the admin's, over Wikidata's
    assert (await find(services, "Sample Reel 2", guild_id=2)).runtime_minutes == 101


async def test_two_names_for_one_film_merge_once_an_edition_gives_both(services, wikidata, tmp_path):
    graph = Graph()
    graph.film("Q1", "Sample Other Name", "tt0098764", ["1999-03-31"])
    wikidata.store = graph.store()
    await finish(online(services, wikidata))
    person = await members.get_or_create(services, 1, 1, "first")
    await rating.give(services, person, (guides := await find(services, "The Matrix")).id, 5)
    files = sample.files()
    files["movies.csv"] = files["movies.csv"].replace(b"Matrix, The", b"Matrix, The (Sample Other Name)")
    await editions.import_for_all(services.db, services.settings, str(sample.write(tmp_path, files)), lambda *_: None)
    film = await services.catalogs.film(1, guides.id)
    assert film == await find(services, "Sample Other Name") == await find(services, "The Matrix")
    assert (film.title, film.premise, film.movielens_id) == ("The Matrix", guides.premise, 100)
    assert (await services.snapshots.get(1)).member(person).history.get(film.id) == 5


async def test_batches_reload_no_catalog_and_a_restart_repeats_no_request(services, wikidata, monkeypatch):
    monkeypatch.setattr(refreshing, "BATCH", 1)
    seen = {await services.catalogs.catalog()}
    while await Refresher(online(services, wikidata)).step() < DAY:  # a new one for each step
        seen.add(await services.catalogs.catalog())
    queries = [query for query, _ in wikidata.requests]
    assert len(queries) == len(set(queries)) > 15
    assert len(seen) == 3  # before, with the new releases, and with all


async def test_it_comes_again_after_a_week(services, wikidata):
    await finish(online(services, wikidata))
    now, asked = services.clock(), len(wikidata.requests)
    assert await Refresher(online(services, wikidata, clock=lambda: now + 5 * DAY)).step() == 2 * DAY
    assert len(wikidata.requests) == asked and (await refreshing.freshness(services.db.read)).refreshed_at == now
    graph = sample_graph()
    graph.film("Q9", "Sample Latest", "tt9000009", ["2026-06-01"])
    wikidata.store = graph.store()
    await finish(online(services, wikidata, clock=lambda: now + 7 * DAY))
    assert await find(services, "Sample Latest")


@pytest.mark.parametrize(
    "trouble",
    ["cut", (500, b"TimeoutException"), (429, b""), (200, b"<html>"), (200, b'{"results": 7}'), (403, b"")],
)
async def test_trouble_at_any_step_only_delays_it(services, wikidata, trouble):
    wikidata.troubles = [None, trouble] * 40
    pauses = await finish(online(services, wikidata))
    assert max(pauses) == 60 and (await refreshing.freshness(services.db.read)).trouble is None
    assert (await find(services, "Sample Reel 2")).language == "Korean" and await find(services, "Sample Old Film")


async def test_rows_of_the_wrong_shape_are_passed_over(services, wikidata):
    wikidata.troubles = [(200, b'{"results": {"bindings": [1, null, {"film": []}, {"film": {"value": "Q"}}]}}')]
    await finish(online(services, wikidata))
    assert await find(services, "Sample Reel 2")


async def test_failures_back_off_and_retry_after_is_obeyed(services, wikidata):
    wikidata.troubles = [(502, b"")] * 3 + [(429, b"")]
    wikidata.forgiving = False
    refresher = Refresher(online(services, wikidata))
    assert [await refresher.step() for _ in range(4)] == [60, 120, 240, 900]
    await refresher.step()
    assert len(wikidata.requests) == 4 and (await refreshing.freshness(services.db.read)).trouble


@pytest.mark.parametrize(("part", "warning", "status"), [("wd:Q3 ", "item Q3", 500), ("1888-01-01", "1888-01-01", 502)])
async def test_what_always_fails_is_skipped(services, wikidata, caplog, part, warning, status):
    wikidata.trouble_with = lambda query: (status, b"") if part in query else None
    await finish(online(services, wikidata))
    assert await find(services, "Sample Reel 2") and await find(services, "Sample Old Film")
    assert caplog.text.count("skips") == 1 and warning in caplog.text


async def test_a_skipped_item_keeps_its_facts(services, wikidata):
    await finish(online(services, wikidata))
    wikidata.trouble_with = lambda query: (500, b"") if "wd:Q1 " in query else None
    await finish(online(services, wikidata, clock=lambda: services.clock() + 7 * DAY))
    assert (await find(services, "Sample Reel 2")).language == "Korean"


@pytest.mark.parametrize(("failing_from", "withdrawn"), [("1888-01-01", 1), ("2025-01-01", 0)])
async def test_a_month_that_always_fails_spares_only_its_own_years_films(services, wikidata, failing_from, withdrawn):
    await finish(online(services, wikidata))
    without_the_reel = Graph()
    without_the_reel.film("Q6", "Sample Old Film", "tt9000006", ["1950-03"], articles=9)
    with query_service(without_the_reel) as later:
        later.trouble_with = lambda query: (500, b"") if f'>= "{failing_from}' in query else None
        await finish(online(services, later, clock=lambda: services.clock() + 7 * DAY))
    statement = "SELECT count(*) FROM statements WHERE facts LIKE '%Sample Reel 2%' AND facts LIKE '%withdrawn%'"
    assert await services.db.read.value(statement) == withdrawn


async def test_an_outage_skips_nothing(services, wikidata):
    def go_down_at_the_first_fetch(query):
        if "UNION" in query:
            wikidata.troubles, wikidata.trouble_with = [(500, b"")] * 30, lambda _: None
            return 500, b""
        return None

    wikidata.trouble_with = go_down_at_the_first_fetch
    await finish(online(services, wikidata))
    assert await find(services, "Sample Reel 2") and await find(services, "Sample Coming Soon")


async def test_a_service_that_answers_only_easy_requests_is_an_outage(services, wikidata, caplog):
    wikidata.trouble_with = lambda query: (500, b"") if "DISTINCT" in query else None
    waited = []
    services = online(services, wikidata, clock=lambda: 1_800_000_000 + int(sum(waited)))
    refresher = Refresher(services)
    while sum(waited) < 1.2 * DAY:
        waited.append(await refresher.step())
    assert caplog.text.count("skips") == refreshing.MOST_SKIPS
    assert list(await outages.lasting(services.db.read, services.settings)) == [outages.Source.REFRESH]


async def test_the_newest_years_and_the_new_address_come_first(services, wikidata):
    assert Settings().sparql_urls == [NEXT_QUERY_SERVICE, "https://query.wikidata.org/sparql"]
    await Refresher(online(services, wikidata)).step()
    assert '>= "2027-01-01' in wikidata.requests[0][0]


@pytest.mark.parametrize("status", [403, 504])
async def test_a_failing_address_is_left_for_the_other_at_once(services, wikidata, monkeypatch, status):
    with query_service(Graph()) as failing:
        failing.trouble_with = lambda _: (status, b"")
        monkeypatch.setattr(Settings, "sparql_urls", [failing.url, wikidata.url])
        await finish(online(services, wikidata))
    assert len(failing.requests) == 1 and await find(services, "Sample Reel 2")


async def test_a_refusal_for_want_of_a_contact_is_named_at_once(services, wikidata, caplog):
    wikidata.trouble_with = lambda _: (403, b"Please respect our\nrobot policy\x1b")
    refresher = Refresher(online(services, wikidata))
    for _ in range(3):
        await refresher.step()
    (warning,) = [record.getMessage() for record in caplog.records if record.levelno == logging.WARNING]
    assert 'HTTP 403 ("Please respect our robot policy")' in warning and "Set WIKIDATA_CONTACT" in warning


async def test_switched_off_it_asks_nothing(services, wikidata):
    off = replace(services, settings=replace(services.settings, wikidata_sparql_url=wikidata.url))
    assert await finish(off) == [] and wikidata.requests == []


async def test_on_wikidatas_own_data(services, real_data, monkeypatch):
    monkeypatch.setattr(refreshing, "BEST_KNOWN", 1500)
    before = (await services.catalogs.catalog()).shared.films
    with query_service(real_graph(real_data, older_films=1000)) as server:
        await finish(online(services, server))
    films = list((await services.catalogs.catalog()).shared.films)
    assert 700 < len(films) - len(before) < 2300
    imdb_ids = [film.imdb_id for film in films if film.imdb_id]
    assert len(imdb_ids) == len(set(imdb_ids))
    assert sum(bool(film.imdb_id and film.premise) for film in films) > 500
    dune = await find(services, "Dune: Part Two")
    assert (dune.imdb_tag, dune.directors, dune.part) == ("tt15239678", ("Denis Villeneuve",), 2)


async def test_a_films_makers_awards_and_other_titles_arrive_and_can_be_asked_for(services):
    graph = Graph()
    awards = ["Academy Award for Best Picture", "Academy Award for Best Sound", "Sample Prize"]
    made = {"P495": ["United Kingdom"], "P272": ["Sample Studio Pictures"], "P86": ["Sample Composer"]}
    told = {"P144": ["Sample Novel"], "P840": ["Sampleton"], "P57": ["Sample Director"], "P166": awards}
    graph.film("Q1", "Sample Reel", "tt9000001", ["2024-01-05"], **made, **told)
    graph.label("Q1", "La bobina de muestra", "es")
    graph.label("Q1", "Próbna rolka", "pl")
    graph.lines.append(f"wd:{graph.item('Sample Novel')} wdt:P50 wd:{graph.item('Sample Author')} .")
    graph.lines.append(f"wd:{graph.item('Sample Director')} wdt:P21 wd:Q6581072 .")
    graph.film("Q2", "Alien", "tt0078748", ["1979-05-25"], P272=["Vandal Pictures"], P495=["France", "Peru"])
    with query_service(graph) as server:
        await finish(online(services, server))

    film = await find(services, "la bobina de muestra")
    assert (film.countries, film.studios, film.composers) == (("UK",), ("Sample Studio",), ("Sample Composer",))
    assert (film.based_on, set(film.awards)) == (("Sample Author", "Sample Novel"), {"Best Picture", "Oscar"})
    assert film.directed_by_a_woman and film.translations == ("La bobina de muestra",) and not film.free_of
    search = (await services.catalogs.catalog()).shared.search
    assert all(search.words(words).fit([film.id])[0] for words in ("sampleton", "british", "sample author"))
    assert "Vandal" not in (await find(services, "Alien 1979")).studios
