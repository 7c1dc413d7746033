import csv
import io
import itertools
import json

import pytest

from bot.core.film import Film
from bot.core.rating import Rating
from bot.imports import export_csv
from bot.services.imports import exporting
from tests.support.importing import bring, holdings


async def exported(member):
    return {file.filename: await file.read() for file in (await member.run("export")).message.attachments}


@pytest.mark.parametrize("name", ["ratings.csv", "everything.json", "letterboxd.csv"])
async def test_an_export_comes_back_and_stays_text(club, name):
    me = club.first
    for title in ("=SUM(A1)", "'=x", 'Say "hi", ok', "-1", "None"):
        await me.fill(await me.run("rate", movie="zzqq", stars=4.5), "Add", title=title)
    await me.run("rate", movie="Amélie", stars=2, review='=too "twee", for me')
    if name == "everything.json":
        await me.run("watchlist", add="Jaws")
        for mark in ("Seen it", "Not interested"):
            await me.mark(await me.run("recommend"), mark, "(")
    before, files = await holdings(club), await exported(me)
    assert (
        files["ratings.csv"].startswith(b"Title,Year,imdbID,tmdbID,Rating,") and b'"\'=SUM(A1)"' in files["ratings.csv"]
    )
    assert b'"Say \\"hi\\", ok"' in files["letterboxd.csv"]

    await me.press(await me.run("forget"), "this server")
    await bring((await club.another()).first, (name, files[name]))
    assert await holdings(club) == before
    assert await club.stored("SELECT review FROM ratings WHERE review NOT NULL") == [('=too "twee", for me',)]


def test_letterboxds_files_fit_its_limit_and_hide_no_formula():
    rated = [(Film(title=f"Reel {number}"), Rating(number, 4, 1, review="x" * 200)) for number in range(9000)]
    parts = export_csv.for_letterboxd(rated)
    assert len(parts) == 3 and all(len(part) <= 1_000_000 and part.startswith(b"Title,") for part in parts)
    assert sum(part.count(b"\n") - 1 for part in parts) == 9000 and export_csv.for_letterboxd(rated[:10]) == []

    (part,) = export_csv.for_letterboxd([(Film(title='a",=cmd()'), Rating(1, 4, 1))])
    assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(part.decode())) for cell in row)


OWN_FILMS = [("Spread", 2009), ("Total", None), ("Alien", None), ("Season 2", None), ("Odd (1999)", None)]
OWN_FILMS += [(f"Our Show: {part}", None) for part in ("One", "Two", "Three")]
THEIRS = "SELECT title, year, stars, rated_at, review FROM ratings JOIN films ON id = film_id"


@pytest.mark.parametrize("name", ["ratings.csv", "everything.json"])
async def test_nothing_in_our_own_file_is_guessed_at(club, name):
    reviews = itertools.cycle(["Rewatch", "1999", "4/5", "-", None])
    rated = [(Film(title=title, year=year), Rating(0, 4, 10**9, review=next(reviews))) for title, year in OWN_FILMS]
    await bring(club.first, ("ratings.csv", export_csv.write(rated)))
    expected = {(film.title, film.year, 4, 10**9, rating.review) for film, rating in rated}
    assert set(await club.stored(THEIRS)) == expected

    files = await exported(club.first)
    await club.first.press(await club.first.run("forget"), "this server")
    for member in (club.first, (await club.another()).first):
        preview = await member.run("import", file=(name, files[name]))
        assert "8 new ratings" in preview and "guessed" not in preview
    await member.press(preview, "Import")
    assert set(await club.stored(THEIRS)) == expected


async def test_answers_come_back_as_answers(club):
    await club.first.rate({"Alien": 5})
    await (await club.first.open_seen_form(await club.first.run("recommend"))).submit()
    await club.first.run("watchlist", add="Jaws")
    before, files = await club.stored("SELECT film_id, kind, answered_at FROM marks"), await exported(club.first)
    assert any(answered_at for *_, answered_at in before)
    await club.first.press(await club.first.run("forget"), "this server")
    await bring(club.first, ("everything.json", files["everything.json"]))
    assert await club.stored("SELECT film_id, kind, answered_at FROM marks") == before


@pytest.mark.parametrize(
    "name, text",
    [
        ("ratings.csv", 'Title,Year,imdbID,tmdbID,Rating,RatedAt\r\n"Alien",1979,"","",4.5,"2020-01-01T00:00:00Z"\r\n'),
        ("ratings.csv", "Title,Year,imdbID,tmdbID,Rating,RatedAt,Review\nAlien,1979,,,4.5,2020-01-01 00:00,\n"),
        ("everything.json", '{"people": [], "ratings": [{"film_id": 1, "stars": 4.5, "film": "Alien (1979)"}]}'),
    ],
)
async def test_older_and_resaved_exports_come_back(club, name, text):
    await bring(club.first, (name, text.encode()))
    assert await holdings(club) == {"Alien 1979": 4.5}


def test_an_export_too_large_to_import_keeps_its_records_apart():
    sections = {"people": b'"people": []', "ratings": b'"ratings": []', "drafts": b'"drafts": "%s"' % (b"x" * 2**24)}
    files = {name: list(json.loads(data)) for name, data in exporting._json_files(sections).items()}
    assert files == {"everything.json": ["people", "ratings"], "records.json": ["drafts"]}
