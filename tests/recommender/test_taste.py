import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender import History, Ratings, Shelf, store, taste
from recommender.shelf import FilmFacts, StackedShelf
from recommender.taste import Circle, Taste, TasteModel, WithoutReference, quiz, ranking, symmetric
from recommender.taste.person import estimates
from recommender.vocabulary import THEMES
from testkit import editions

NEW_RELEASE = 999
SHELF = Shelf.of({film: (1990, [genre]) for film, _, genre in editions.FILMS} | {NEW_RELEASE: (2025, [])})
SPACE, HEARTS = SHELF.films[:16], SHELF.films[16:32]
RATINGS = Ratings.from_columns(*map(np.array, list(zip(*editions.ratings(), strict=True))[:3]))
MODEL = taste.fit(RATINGS, SHELF)
HISTORIES = st.dictionaries(st.sampled_from(SHELF.films.tolist()), st.integers(1, 5), max_size=12).map(History.of)
PRIORS = st.sampled_from([MODEL, WithoutReference()])


def person(ratings, prior=MODEL, friends=()):
    history = History.of(ratings)
    return Taste.of(Circle(prior, SHELF, dict(enumerate([history, *map(History.of, friends)]))), [history])[0]


@pytest.mark.parametrize("prior", [MODEL, WithoutReference()])
def test_a_planted_taste_comes_back(prior):
    fan = person({100: 5, 101: 5, 102: 4.5, 116: 2, 117: 1.5}, prior)
    assert fan.stars(SPACE[3:]).min() > fan.stars(HEARTS[2:]).max()
    films, *_ = ranking.ranked(fan, SHELF.only(np.append(SPACE[3:], HEARTS[2:])))
    assert set(films.films[:5]) < set(SPACE)


def test_friends_place_a_new_release():
    loved, hated = (person({100: 4}, friends=[{NEW_RELEASE: stars, 101: 4}] * 4) for stars in (5, 1))
    alone = person({100: 4})
    assert hated.stars([NEW_RELEASE])[0] + 0.2 < alone.stars([NEW_RELEASE])[0] < loved.stars([NEW_RELEASE])[0] - 0.2
    assert loved.film_variance([NEW_RELEASE]) < alone.film_variance([NEW_RELEASE])


@given(PRIORS, *[st.dictionaries(st.integers(1, 4), HISTORIES)] * 2, st.integers(1, 4))
def test_an_updated_circle_equals_a_new_one(prior, before, changes, leaver):
    after = {member: history for member, history in (before | changes).items() if member != leaver}
    updated, new = Circle(prior, SHELF, after, Circle(prior, SHELF, before)), Circle(prior, SHELF, after)
    np.testing.assert_allclose(updated.film_means(SHELF), new.film_means(SHELF), atol=1e-3)


@pytest.mark.parametrize("trait", [{"directors": ["A"]}, {"series": "A"}, {"themes": ["A"]}, {"cinema": "A"}])
def test_a_trait_that_someone_rates_well_lifts_its_estimate_and_its_place(trait):
    facts = {film: FilmFacts(2000, ["Drama"], 6, 3.5, leads=[str(film)]) for film in range(40)}
    shelf = Shelf.of(facts | {film: facts[film]._replace(**trait) for film in range(5)})
    history = History.of({0: 5, 1: 5, 2: 5, 10: 3, 11: 3, 12: 3})
    (me,) = Taste.of(Circle(WithoutReference(), shelf, {}), [history])
    with_it, without = me.stars([3, 20])
    assert with_it > without + 0.03
    _, (appeal_with, appeal_without) = ranking.Scorer(me.habits, seen_weight=0).shortlist(shelf.only([3, 20]), 2)
    assert appeal_with > appeal_without + 0.2


def test_more_ratings_mean_less_doubt():
    assert person(dict.fromkeys(SPACE[:10].tolist(), 4)).own_variance([115]) < person({}).own_variance([115]) / 2


def test_the_quiz_never_repeats():
    asked = []
    while (film := quiz.next_question(person({}), SHELF, [], asked)) is not None:
        asked.append(film)
    assert sorted(asked) == SHELF.films.tolist()


def test_the_same_seed_gives_the_same_model_and_it_survives_the_disk(tmp_path):
    store.save(taste.fit(RATINGS, SHELF), tmp_path / "model")
    assert np.array_equal(
        person({100: 5}, store.load(TasteModel, tmp_path / "model")).stars(SPACE), person({100: 5}).stars(SPACE)
    )


@pytest.mark.parametrize("table", [{1: {100: 4}}, {1: {100: 4, 101: 2}}, {p: {100: 3, 101: 3} for p in range(40)}])
def test_degenerate_ratings_give_finite_numbers(table):
    me = person({100: 5, 105: 1}, taste.fit(Ratings.of(table), SHELF))
    assert np.isfinite([me.stars(SHELF.films), me.margin(SHELF.films)]).all()
    assert np.isfinite(ranking.ranked(me, SHELF)[1]).all() and not len(me.stars([]))


def test_no_ratings_cannot_be_fitted():
    with pytest.raises(ValueError, match="WithoutReference"):
        taste.fit(Ratings.of({}), SHELF)


def test_solving_many_matrices_at_once_agrees_with_numpy():
    rng = np.random.default_rng(0)
    roots, vectors = rng.normal(size=(60, 7, 12)), rng.normal(size=(60, 7)).astype("f4")
    matrices = roots @ roots.transpose(0, 2, 1)
    solutions, inverses = symmetric.solve(symmetric.pack(matrices), vectors)
    np.testing.assert_allclose(symmetric.unpack(inverses), np.linalg.inv(matrices), atol=1e-4)
    np.testing.assert_allclose(solutions, np.linalg.solve(matrices, vectors[..., None])[..., 0], atol=1e-3)


@given(PRIORS, st.dictionaries(st.integers(1, 4), HISTORIES), st.permutations(SHELF.films.tolist()))
def test_the_order_of_asking_a_circle_changes_nothing(prior, members, films):
    one_by_one, at_once = Circle(prior, SHELF, members), Circle(prior, SHELF, members)
    means = np.vstack([one_by_one.film_means(SHELF.only([film])) for film in films])
    np.testing.assert_allclose(means, at_once.film_means(SHELF.only(films)), atol=1e-3)


@given(st.lists(st.integers(0, 12)))
def test_a_part_of_two_shelves_reads_as_one_shelf_would(films):
    base = {film: FilmFacts(2000 + film, ["War"], themes=[f"theme {film % 2}"]) for film in range(6)}
    top = {film: FilmFacts(1950 + film, ["Comedy"], themes=["theme 1"]) for film in range(4, 9)}
    part = StackedShelf(Shelf.of(base), Shelf.of(top)).only(films).rows(slice(None, None, -1))
    plain = Shelf.of(base | top).only(films[::-1])
    assert part.films.tolist() == films[::-1] and part.years.tolist() == plain.years.tolist()
    assert part.has(THEMES, "theme 1").tolist() == plain.has(THEMES, "theme 1").tolist()
    assert part.is_described().tolist() == [film < 9 for film in films[::-1]]


def test_one_film_makes_no_kind_but_two_do():
    shelf = Shelf.of(
        {film: FilmFacts(2000, ["Drama"], 6, 3.5, ["anime" if film < 3 else "other"]) for film in range(200)}
    )
    circle = Circle(WithoutReference(), shelf, {})
    one, two = Taste.of(circle, [History.of({0: 5, 50: 4}), History.of({0: 5, 1: 5, 50: 4})])
    assert one.habits.kinds(shelf.only([2, 60]))[0].tolist() == []
    assert two.habits.kinds(shelf.only([2, 60]))[0].tolist() == [[True, False]]


@given(st.lists(HISTORIES, min_size=2, max_size=4), PRIORS)
def test_people_get_the_same_estimates_together_as_alone(histories, prior):
    described = Shelf.of(
        {
            film: FilmFacts(1990, ["Drama"], fame=7, acclaim=3 + film % 2, directors=[f"d{film % 3}"])
            for film in SHELF.films.tolist()
        }
    )
    circle = Circle(prior, described, dict(enumerate(histories)))
    together = estimates(Taste.of(circle, histories), SHELF.films)
    alone = [Taste.of(circle, [history])[0].stars(SHELF.films) for history in histories]
    np.testing.assert_allclose(together, alone, atol=1e-3)


def test_a_friends_rating_leaves_a_member_placed_and_a_gone_history_is_let_go():
    mine, theirs = History.of({100: 5, NEW_RELEASE: 4}), History.of({101: 2})
    before = Circle(MODEL, SHELF, {1: mine, 2: theirs})
    me, friend = Taste.of(before, [mine, theirs])
    after = Circle(MODEL, SHELF, {1: mine, 2: History.of({101: 2, NEW_RELEASE: 1})}, before)
    (me_again,) = Taste.of(after, [mine])
    assert me_again.placement is me.placement
    assert me_again.stars([NEW_RELEASE]) < me.stars([NEW_RELEASE])

    friends_factors = weakref.ref(friend.placement.means)
    del before, me, friend, theirs
    assert friends_factors() is None
