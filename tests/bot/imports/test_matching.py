import pytest

from bot.core.film import Film
from bot.core.rating import Rating, RatingSource
from bot.imports.draft import ImportChoices
from bot.imports.matcher import Matcher
from bot.imports.plan import Effect, ExistingRatings, make_plan
from bot.imports.upload import FilmRef, Item, Upload
from testkit.uploads import catalog_of

CATALOG = catalog_of(
    [
        Film(1, title="Dune", year=1984, imdb_id=87182, tmdb_id=841, fame=6),
        Film(2, title="Emma", year=1996, fame=4),
        Film(3, title="Emma", year=1996, fame=4),
        Film(4, title="Casablanca", year=1942, fame=7),
        Film(5, title="Batman", year=1989, fame=7),
        Film(6, title="It", year=2017, fame=7),
        Film(7, title="9", year=2009, fame=5),
        Film(8, title="Avengers: Infinity War - Part I", year=2018, fame=8),
        Film(9, title="Titanic", year=1997, fame=9),
        Film(10, title="Titanic", year=1953, fame=2),
        Film(11, title="Léon: The Professional", year=1994, fame=7),
    ]
)


def told(match):
    if match.film is None:
        return "asked" if match.candidates else "left out"
    return f"guess {match.film.id}" if match.is_guess else match.film.id or "new"


def matched(*films, is_hand_typed=False):
    return [told(match) for match in Matcher(CATALOG, is_hand_typed).match_all({f.key: f for f in films}, {}).values()]


@pytest.mark.parametrize(
    ("named", "expected"),
    [
        (FilmRef("Der Wüstenplanet", 1985, imdb_id=87182), 1),
        (FilmRef("Diuna", 1984, tmdb_id=841), 1),
        (FilmRef("", imdb_id=5), "left out"),
        (FilmRef("Casablanca", 1943), "guess 4"),
        (FilmRef("Léon", 1994), "guess 11"),
        (FilmRef("Dune", 2021), "new"),
        (FilmRef("Dune"), "new"),
        (FilmRef("Dune", 1984, imdb_id=5), "new"),
        (FilmRef("The Batman", 2022), "new"),
        (FilmRef("I.T.", 2016), "new"),
        (FilmRef("One", 2018), "new"),
        (FilmRef("Nine", 2009), "asked"),
        (FilmRef("Titanic", 1996), "asked"),
        (FilmRef("Emma", 1996), "asked"),
    ],
)
def test_a_sites_title_is_exact(named, expected):
    assert matched(named) == [expected]


@pytest.mark.parametrize(
    ("title", "expected"),
    [("dune", 1), ("Titanic", "guess 9"), ("Titanic 1953", 10), ("Casablanka", "asked"), ("Sample Reel", "new")],
)
def test_a_typed_title(title, expected):
    assert matched(FilmRef(title), is_hand_typed=True) == [expected]


def test_two_rows_of_a_site_are_two_films():
    assert matched(FilmRef("Casablanca", 1943), FilmRef("Casablanca", 1942)) == ["new", 4]
    assert matched(FilmRef("Nine", 2009), FilmRef("9", 2009)) == ["new", 7]


def test_a_guess_never_overwrites():
    upload = Upload(RatingSource.LETTERBOXD, [Item("", FilmRef("Casablanca", 1943), 1, dated=99)])
    (step,) = make_plan(CATALOG, upload, {None: ExistingRatings({4: Rating(4, 5, 1)})}, ImportChoices(), {}).steps
    assert step.effect == Effect.UNCLEAR
