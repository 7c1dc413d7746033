import csv
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.catalog.film_set import FilmSet
from bot.catalog.packed_strings import PackedStrings
from bot.catalog.rating_text import parse
from bot.catalog.resolver import Resolver
from bot.catalog.titles import parse_listing
from bot.core.film import Film
from bot.views import text
from testkit.club import SAMPLES

LISTINGS = {
    "Her (2013)": 20, "Hercules (1997)": 90, "Up (2009)": 20, "Up in the Air (2009)": 90, "M (1931)": 5, "It (2017)": 9,
    "It's a Wonderful Life (1946)": 90, "Wonder Woman (2017)": 50, "Wonder Woman 1984 (2020)": 5, "1917 (2019)": 9,
    "Blade Runner (1982)": 90, "Blade Runner 2049 (2017)": 30, "Seven (a.k.a. Se7en) (1995)": 80, "Batman (1989)": 80,
    "Matrix, The (1999)": 100, "Haine, La (Hate) (1995)": 9, "Casablanca (1942)": 70, "Dune (1984)": 30,
    "Dune (2000)": 9, "Dark Knight, The (2008)": 90, "Dark Night (2018)": 0, "Heat (1995)": 70, "Heat, The (2013)": 9,
    "Rocky (1976)": 50, "Rocky IV (1985)": 20, "Apollo 13 (1995)": 70, "Alien (1979)": 70,
    "Terminator, The (1984)": 60, "Terminator 2: Judgment Day (1991)": 90,
}  # fmt: skip
FILMS = [
    Film(n, **parse_listing(name)._asdict(), fame=math.log2(1 + c)) for n, (name, c) in enumerate(LISTINGS.items(), 1)
]
RESOLVER = Resolver(FilmSet.of(FILMS))


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("Her", "Her (2013)"),
        ("up", "Up (2009)"),
        ("M", "M (1931)"),
        ("It", "It (2017)"),
        ("heat", "Heat (1995)"),
        ("Wonder Woman 1984", "Wonder Woman 1984 (2020)"),
        ("Wonder Woman 1984 (2020)", "Wonder Woman 1984 (2020)"),
        ("1917", "1917 (2019)"),
        ("Blade Runner 2049", "Blade Runner 2049 (2017)"),
        ("Se7en", "Seven (1995)"),
        ("Seven (a.k.a. Se7en) (1995)", "Seven (1995)"),
        ("Matrix, The (1999)", "The Matrix (1999)"),
        ("hate", "La Haine (1995)"),
        ("Haine, La", "La Haine (1995)"),
        ("Casablanca 1943", "Casablanca (1942)"),
        ("“rocky four”", "Rocky IV (1985)"),
    ],
)
def test_sure(typed, label):
    assert RESOLVER.resolve(typed).sure.label == label


@pytest.mark.parametrize("typed", ["Dune", "Dune 2021", "The Batman", "Aliens", "Oppenheimer", "dark night", "Rocky 5"])
def test_never_sure_of_a_lookalike(typed):
    assert RESOLVER.resolve(typed).sure is None


def test_a_typo_is_likely_but_not_sure():
    found = RESOLVER.resolve("casablnaca")
    assert (found.sure, found.likely.title) == (None, "Casablanca")


def test_duplicates_come_best_known_first_and_can_be_told_apart():
    duplicates = [Film(1, title="Split", year=2016, genres=("Comedy",)), Film(2, title="Split", year=2016, fame=2)]
    found = Resolver(FilmSet.of(duplicates)).resolve("Split 2016")
    assert (found.sure, found.films) == (None, duplicates[::-1])
    assert len(set(text.labels(found.films, 80))) == 2


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Alien 4.5", [("Alien", 4.5)]),
        ("Alien 3,5 stars", [("Alien", 3.5)]),
        ("Alien 4/5", [("Alien", 4)]),
        ("Alien 3½", [("Alien", 3.5)]),
        ("Alien 1979 5", [("Alien", 5)]),
        ("Apollo 13", [("Apollo 13", None)]),
        ("Rocky 4", [("Rocky IV", None), ("Rocky", 4)]),
        ("Rocky 4 stars", [("Rocky", 4)]),
        ("Rocky 4 3", [("Rocky IV", 3)]),
        ("terminator 2", [("Terminator 2: Judgment Day", None), ("The Terminator", 2)]),
    ],
)
def test_a_trailing_number(typed, expected):
    assert [(r.found.films[0].title, r.stars) for r in parse(RESOLVER, typed)] == expected


@given(st.sampled_from(FILMS), st.sampled_from([str.upper, str.lower, lambda s: f'  "{s}" ']))
def test_a_films_own_label_finds_it(film, retype):
    assert RESOLVER.resolve(retype(film.label)).sure == film


@given(st.text(max_size=40))
def test_any_text_gives_distinct_films_of_the_catalog(typed):
    for reading in parse(RESOLVER, typed):
        assert len(set(reading.found.films) & set(FILMS)) == len(reading.found.films) <= 25


@pytest.mark.edition("ml-latest-small")
async def test_the_sample_titles(services):
    catalog = await services.catalogs.catalog()
    rows = list(csv.DictReader((SAMPLES / "titles.tsv").read_text("utf-8").splitlines(), delimiter="\t", quoting=3))
    assert len(rows) == 36
    assert [catalog.resolve(r["typed"]).likely.movielens_id for r in rows] == [int(r["movielens_id"]) for r in rows]


@given(st.lists(st.text("abé", max_size=3), max_size=80), st.text("abé", max_size=3))
def test_packed_strings_are_found_as_in_a_list(strings, wanted):
    packed = PackedStrings.of(sorted(strings))
    found = packed.positions_of(wanted)
    assert list(found) == [position for position, each in enumerate(sorted(strings)) if each == wanted]
    assert packed.take(np.array(found, int)) == [wanted] * strings.count(wanted)
