import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.sources.movielens.edition import read_edition
from recommender import Baseline, History, Neighbors, Ratings, Svd, svd
from testkit.club import SAMPLES

STARS = st.sampled_from([1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5])
TABLES = st.dictionaries(st.integers(1, 9), st.dictionaries(st.integers(1, 7), STARS, min_size=1), min_size=1)


def test_class_table():
    header, *rows = csv.reader((SAMPLES / "class-table.csv").read_text().splitlines())
    ratings = Ratings.of({int(r[0][-2:]): {f: float(s) for f, s in enumerate(r[1:], 1) if s} for r in rows})
    neighbors = {
        "nearest": Neighbors(ratings),
        "average_of_3": Neighbors(ratings, k=3),
        "weighted_3": Neighbors(ratings, k=3, weighted=True),
        "euclidean_nearest": Neighbors(ratings, distance="euclidean"),
    }
    expected = list(csv.DictReader((SAMPLES / "class-table.expected.csv").read_text().splitlines()))
    assert len(expected) == 35
    for row in expected:
        person, film = int(row["member"][-2:]), [header.index(row["movie"])]
        found = {name: model.estimate(ratings.history(person), film, person)[0] for name, model in neighbors.items()}
        found["baseline"] = Baseline(ratings).estimate(ratings.history(person), film)[0]
        assert found == pytest.approx({name: float(row[name]) for name in found}, abs=5.1e-5)


@given(TABLES, st.integers(1, 4), st.booleans(), st.sampled_from([1, 2]))
def test_neighbors_match_the_definition(table, k, weighted, power):
    model = Neighbors(Ratings.of(table), k, weighted, "manhattan" if power == 1 else "euclidean")
    me, mine = next(iter(table.items()))
    expected = []
    for film in range(1, 9):
        others = [theirs for person, theirs in table.items() if person != me and film in theirs]
        sums = [sum(abs(mine.get(f, 3) - t.get(f, 3)) ** power for f in range(1, 8) if f != film) for t in others]
        nearest = sorted(range(len(others)), key=sums.__getitem__)[:k]
        weights = [1 / (1 + sums[n] ** (1 / power)) if weighted else 1 for n in nearest]
        expected.append(np.average([others[n][film] for n in nearest], weights=weights) if nearest else np.nan)
    np.testing.assert_allclose(model.estimate(History.of(mine), range(1, 9), me), expected)


@pytest.mark.parametrize("shape", [(30, 12), (12, 30)])
def test_svd_matches_the_dense_definition(shape):
    rng = np.random.default_rng(1)
    table = np.where(rng.random(shape) < 0.6, rng.integers(1, 6, shape), np.nan)
    table[:, 0] = 4
    filled = np.where(np.isnan(table), np.nanmean(table, axis=0), table)
    mean, deviation = filled.mean(axis=0), filled.std(axis=0)
    u, s, vt = np.linalg.svd((filled - mean) / np.where(deviation > 0, deviation, 1), full_matrices=False)
    rebuilt = u[:, :6] * s[:6] @ vt[:6]
    people, films = np.nonzero(~np.isnan(table))
    ratings = Ratings.from_columns(people, films, table[people, films])
    model = Svd.fit(ratings)

    assert model.rank() == 6
    assert model.estimate(ratings.history(3), ratings.films) == pytest.approx(rebuilt[3] * deviation + mean, abs=1e-4)
    others, cosines = model.similar_films(2)
    unit = rebuilt / np.linalg.norm(rebuilt, axis=0).clip(1e-6)
    assert 2 not in others
    assert cosines == pytest.approx(unit[:, others].T @ unit[:, 2], abs=1e-4)
    assert not model.similar_films(0)[1].any()


def test_an_edition_too_big_keeps_its_most_rated_films(monkeypatch):
    monkeypatch.setattr(svd, "MAX_SIDE", 3)
    monkeypatch.setattr(svd, "MAX_PEOPLE", 4)
    model = Svd.fit(Ratings.of({p: {f: 1 + (p * f) % 5 for f in range(1, p + 1)} for p in range(1, 8)}))
    assert model.truncated
    assert model.ratings.films.tolist() == [1, 2, 3]
    assert len(model.similar_people(History.of({1: 5}))[0]) == 4


@pytest.mark.parametrize("table", [{}, {1: {}}, {1: {1: 4}}, {1: {1: 3, 2: 3}, 2: {1: 3, 2: 3}}])
@pytest.mark.parametrize("method", [Baseline, Neighbors, Svd.fit])
def test_degenerate_ratings_give_a_number_or_nan(table, method):
    known, unknown = method(Ratings.of(table)).estimate(History.of({}), [1, 99])
    assert np.isnan(unknown)
    assert known == table[1][1] if table.get(1) else np.isnan(known)


def test_the_later_of_two_ratings_counts():
    ratings = Ratings.from_columns(np.array([2, 1, 2]), np.array([5, 5, 5]), np.array([1.0, 3.0, 4.0]))
    assert (len(ratings), ratings.history(2).get(5), ratings.history(1).get(5)) == (2, 4, 3)


def test_ml_1m_figures(real_data):
    ratings = read_edition(real_data / "ml-1m").ratings
    model = Svd.fit(ratings)
    films, cosines = model.similar_films(1377)
    assert films[:5].tolist() == [153, 592, 2616, 1562, 2011]
    assert cosines[:5] == pytest.approx([0.4478, 0.4290, 0.3224, 0.2539, 0.2494], abs=1e-4)
    for rank, expected in {
        100: [3.4936, 2.9220, 3.0230],
        1000: [2.9943, 3.0476, 2.4833],
        2000: [3.1272, 3.1030, 1.9758],
        3000: [3.0117, 3.0286, 1.9859],
    }.items():
        found = [model.estimate(ratings.history(user), [1377], rank)[0] for user in (10, 13, 18)]
        assert found == pytest.approx(expected, abs=1e-4)
    history = ratings.history(5954)
    people, cosines = model.similar_people(history, person=5954)
    assert (people[0], cosines[0]) == (4284, pytest.approx(0.1539, abs=1e-4))
    top = [film for film, _ in zip(model.recommend(history, person=5954), range(9), strict=False)]
    assert sorted(top) == [21, 2273, 2763, 2881, 3082, 3624, 3654, 3744, 3753]
    assert (np.diff(ratings.film_means[ratings.columns(top)]) <= 0).all()
