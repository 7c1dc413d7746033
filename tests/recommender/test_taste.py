import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from recommender import History, Ratings, Shelf, store, taste
from recommender.arrays import ones, pattern_times
from recommender.taste import Circle, Taste, TasteModel, WithoutReference, quiz, ranking, reasons, triangles
from tests.support import editions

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
    assert set(ranking.ranked(fan, np.append(SPACE[3:], HEARTS[2:]))[:5]) < set(SPACE)


def test_friends_place_a_new_release():
    loved, hated = (person({100: 4}, friends=[{NEW_RELEASE: stars, 101: 4}] * 4) for stars in (5, 1))
    alone = person({100: 4})
    assert hated.stars([NEW_RELEASE])[0] + 0.2 < alone.stars([NEW_RELEASE])[0] < loved.stars([NEW_RELEASE])[0] - 0.2
    assert loved.film_variance([NEW_RELEASE]) < alone.film_variance([NEW_RELEASE])


@given(PRIORS, *[st.dictionaries(st.integers(1, 4), HISTORIES)] * 2, st.integers(1, 4))
def test_an_updated_circle_equals_a_new_one(prior, before, changes, leaver):
    after = {member: history for member, history in (before | changes).items() if member != leaver}
    updated, new = Circle(prior, SHELF, after, Circle(prior, SHELF, before)), Circle(prior, SHELF, after)
    np.testing.assert_allclose(updated.film_means(SHELF.films), new.film_means(SHELF.films), atol=1e-3)


@given(PRIORS, HISTORIES)
def test_removing_the_named_rating_lowers_the_estimate(prior, history):
    ratings = dict(zip(history.films.tolist(), history.stars.tolist(), strict=True))
    me = person(ratings, prior)
    films = ranking.ranked(me, np.setdiff1d(SHELF.films, history.films))[:3]
    for film, cause in zip(films, reasons.because_of(me, films), strict=True):
        if cause is not None:
            without = person({other: stars for other, stars in ratings.items() if other != cause}, prior)
            assert ratings[cause] >= 4 and without.stars([film]) < me.stars([film])


def test_a_fan_gets_a_reason_and_a_newcomer_none():
    assert reasons.because_of(person({100: 5}), SPACE[1:2]) == [100]
    assert reasons.because_of(person({}), SPACE[1:2]) == [None]


def test_more_ratings_mean_less_doubt():
    assert person(dict.fromkeys(SPACE[:10].tolist(), 4)).own_variance([115]) < person({}).own_variance([115]) / 2


def test_the_quiz_follows_the_answers_and_never_repeats():
    asked = []
    while (film := quiz.next_question(person({}), [], asked)) is not None:
        asked.append(film)
    assert sorted(asked) == RATINGS.films.tolist()
    assert quiz.next_question(person({}), SPACE[:4], HEARTS[:4]) in SPACE
    assert quiz.next_question(person({}), HEARTS[:4], SPACE[:4]) in HEARTS


def test_the_same_seed_gives_the_same_model_and_it_survives_the_disk(tmp_path):
    store.save(taste.fit(RATINGS, SHELF), tmp_path / "model")
    assert np.array_equal(
        person({100: 5}, store.load(TasteModel, tmp_path / "model")).stars(SPACE), person({100: 5}).stars(SPACE)
    )


@pytest.mark.parametrize("table", [{1: {100: 4}}, {1: {100: 4, 101: 2}}, {p: {100: 3, 101: 3} for p in range(40)}])
def test_degenerate_ratings_give_finite_numbers(table):
    me = person({100: 5, 105: 1}, taste.fit(Ratings.of(table), SHELF))
    assert np.isfinite([me.stars(SHELF.films), me.margin(SHELF.films)]).all()
    assert len(ranking.ranked(me, SHELF.films)) and not len(me.stars([]))


def test_no_ratings_cannot_be_fitted():
    with pytest.raises(ValueError, match="WithoutReference"):
        taste.fit(Ratings.of({}), SHELF)


def test_the_fast_paths_agree_with_numpy():
    rng = np.random.default_rng(0)
    roots, vectors = rng.normal(size=(60, 7, 12)), rng.normal(size=(60, 7)).astype("f4")
    matrices = roots @ roots.transpose(0, 2, 1)
    solutions, inverses = triangles.solve(triangles.pack(matrices), vectors)
    np.testing.assert_allclose(triangles.unpack(inverses), np.linalg.inv(matrices), atol=1e-4)
    np.testing.assert_allclose(solutions, np.linalg.solve(matrices, vectors[..., None])[..., 0], atol=1e-3)
    sparse = sp.csr_array(rng.random((200, 60)) < np.linspace(0, 0.2, 60), dtype="f4")
    np.testing.assert_allclose(pattern_times(sparse, vectors), ones(sparse) @ vectors, atol=1e-5)
