import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender import History, Shelf
from recommender.arrays import top
from recommender.taste import likes
from recommender.taste.likes import ImplicitFeedback, Likes

SHELF = Shelf.of(dict.fromkeys(range(400), (2000, ["Drama"])))
FILMS = st.lists(st.integers(0, 399), max_size=6)
HISTORIES = st.dictionaries(st.integers(0, 399), st.integers(1, 5), max_size=12).map(History.of)
PEOPLE = st.tuples(HISTORIES, st.builds(ImplicitFeedback, wanted=FILMS, seen=FILMS, dismissed=FILMS))


def weights_of(*people):
    found = Likes(SHELF, people)
    return sorted(zip(found.films.films.tolist(), found.weights.tolist(), strict=True))


def test_a_rating_outweighs_a_mark_and_a_dislike_outweighs_a_wish():
    feedback = ImplicitFeedback(wanted=[1, 2, 3], seen=[3, 4], dismissed=[2])
    (_, rated), *marked = weights_of((History.of({1: 1}), feedback))
    assert rated < likes.DISMISSED_WEIGHT
    np.testing.assert_allclose(marked, [(2, -0.5), (3, 0.8), (4, 0.4)], atol=1e-6)


@given(st.lists(PEOPLE, min_size=2, max_size=4))
def test_a_group_has_each_members_own_weights_scaled_down_to_the_cap(people):
    expected = []
    for person in people:
        alone = weights_of(person)
        scale = likes.MAX_WEIGHT_IN_A_GROUP / max(sum(abs(weight) for _, weight in alone), likes.MAX_WEIGHT_IN_A_GROUP)
        expected += [(film, weight * scale) for film, weight in alone]
    np.testing.assert_allclose(weights_of(*people), sorted(expected), atol=1e-4)


def test_the_strongest_films_carry_the_weight_of_the_rest():
    found = Likes(SHELF, [(History.of({film: 5 if film < 150 else 4 for film in range(300)}), ImplicitFeedback())])
    assert sorted(found.liked.films.films) == list(range(150))
    np.testing.assert_allclose(found.liked.weights.sum(), found.weights.sum(), rtol=1e-4)
    assert not len(found.disliked.films)


@given(st.lists(st.integers(-5, 5)), st.integers(0, 8))
def test_top_finds_the_highest_scores(values, count):
    scores = np.array(values, float)
    assert sorted(scores[top(scores, count)], reverse=True) == sorted(values, reverse=True)[:count]
