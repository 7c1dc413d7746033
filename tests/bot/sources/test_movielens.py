import random

import pytest

from bot.catalog.titles import parse_listing
from bot.core.clock import DAY
from bot.core.errors import UserError
from bot.sources.movielens import edition as movielens
from bot.sources.movielens import ratings_file, ratings_sampler
from bot.sources.movielens.edition import read_edition
from testkit import editions

AMELIE = "Amélie (Fabuleux destin d'Amélie Poulain, Le) (2001)"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("movies.dat", f"7::{AMELIE}::Children's|Comedy\n".encode("latin-1")),
        ("u.item", f"7|{AMELIE}|01-Jan-2001||http://x|0|0|0|0|1|1{'|0' * 13}\n".encode("latin-1")),
        ("Movies (1).csv", f'My list\n\nMOVIEID; Title ;Genres\n;;\n7;"{AMELIE}";Children|Comedy\n'.encode("utf-16")),
    ],
)
def test_every_layout(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    (film,) = read_edition(tmp_path / name).films
    assert (film.label, film.genres) == ("Amélie (2001)", ("Children", "Comedy"))
    assert film.aliases == ("Le Fabuleux destin d'Amélie Poulain",)
    assert film.movielens_id == (None if name == "u.item" else 7)


def test_bad_rows_are_reported_with_their_lines(tmp_path):
    (tmp_path / "movies.csv").write_text("movieId,title,genres\n1,A (1990),War\n2,No Year,War\n3\nx,B (1991),War\n")
    (tmp_path / "ratings.csv").write_text(
        "userId,movieId,rating,timestamp\n1,1,4,0\n\n2,1,0,0\n3,1\n4,9,3,0\n5,2,2.5,0\n"
    )
    edition = read_edition(tmp_path)
    assert ([film.label for film in edition.films], len(edition.ratings)) == (["A (1990)", "No Year"], 2)
    lines = [example.split(":")[0].replace(".csv line", "") for example in edition.report.examples]
    assert lines == ["movies 4", "movies 5", "ratings 4", "ratings 5", "ratings 6", "movies 3"]


def test_ratings_saved_by_a_european_spreadsheet(tmp_path):
    clean = read_edition(editions.write(tmp_path))
    files = editions.files()
    files["ratings.csv"] = files["ratings.csv"].decode().replace(",", ";").replace(".", ",").encode("utf-16")
    assert read_edition(editions.write(tmp_path, files)).fingerprint() == clean.fingerprint()


def test_a_zip_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(movielens, "MAX_UNPACKED", 1 << 20)
    with pytest.raises(UserError, match="limit of 1 MB"):
        read_edition(editions.write(tmp_path, {"movies.csv": b"0" * (2 << 20)}))


def test_brackets_that_belong_to_the_title_stay():
    listing = "Birdman: Or (The Unexpected Virtue of Ignorance) (2014)"
    assert parse_listing(listing) == ("Birdman: Or (The Unexpected Virtue of Ignorance)", 2014, ())


@pytest.mark.parametrize("in_order", [True, False])
def test_a_large_edition_keeps_every_films_figures_and_the_latest_people(tmp_path, monkeypatch, in_order):
    rows = [(person, film, stars, 1000 * DAY + person * DAY) for person, film, stars, _ in editions.ratings()]
    if not in_order:
        random.Random(0).shuffle(rows)
    path = editions.write(tmp_path, editions.files() | {"ratings.csv": editions.as_csv(["userId"], rows)})
    whole = read_edition(path)
    monkeypatch.setattr(ratings_sampler, "MOST_RATINGS", 500)
    monkeypatch.setattr(ratings_file, "MB", 500)
    sifted = read_edition(path)
    assert 450 < len(sifted.ratings) <= 500 and sifted.ratings.people[-20:].tolist() == list(range(101, 121))
    assert [film.rating_count for film in sifted.films] == [film.rating_count for film in whole.films]
    assert [film.rating_mean for film in sifted.films] == pytest.approx([film.rating_mean for film in whole.films])
    if in_order:
        assert sifted.ratings.history(120).films.tolist() == whole.ratings.history(120).films.tolist()


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_tags_that_people_agree_on_become_themes(tmp_path, separator):
    rows = [(person, 100, tag, 0) for person in (1, 2) for tag in ("Cyberpunk", "on dvr", 'a "stray, quote')]
    rows += [(3, 100, "cyberpunk", 0), (3, 100, "robot", 0), (3, 100, "androids", 0), (4, 999, "heist", 0)]
    tags = editions.as_csv(["userId", "movieId", "tag", "timestamp"], rows, delimiter=separator)
    films = read_edition(editions.write(tmp_path, editions.files() | {"tags.csv": tags})).films
    assert {film.title: film.themes for film in films if film.themes} == {"The Matrix": ("cyberpunk",)}


def test_other_tags_that_several_people_agree_on_become_keywords(tmp_path):
    rows = [(person, 100, tag, 0) for person in (1, 2, 3) for tag in ("Bullet Time", "imdb top 250", "overrated")]
    rows += [(4, 100, "sunglasses", 0)] * 3 + [(5, 100, "Sunglasses", 0)]
    tags = editions.as_csv(["userId", "movieId", "tag", "timestamp"], rows)
    films = read_edition(editions.write(tmp_path, editions.files() | {"tags.csv": tags})).films
    assert {film.title: film.tags for film in films if film.tags} == {"The Matrix": ("bullet time",)}


def test_ratings_with_their_columns_in_another_order(tmp_path):
    clean = read_edition(editions.write(tmp_path))
    rows = [(f"{1_000_000:,}", stars, film, person) for person, film, stars, _ in editions.ratings()]
    reordered = editions.as_csv(["timestamp", "rating", "movieId", "userId"], rows)
    assert read_edition(editions.write(tmp_path, editions.files() | {"ratings.csv": reordered})).films == clean.films
