"""The taste model on a third of ml-1m. Each bound sits just past what it scores, so that a worse model fails."""

import numpy as np
import pytest

from testkit import exam, exam_adapter


@pytest.fixture
def sit(real_data, monkeypatch):
    monkeypatch.setattr(exam, "DATA", real_data)
    ratings, catalog = exam.load("ml-1m")
    ratings = exam.where(ratings, ratings[0] <= 2000)
    return lambda task: task(exam_adapter.fit, ratings, catalog, np.random.default_rng(5))


def test_estimates(sit):
    assert sit(exam.warm)["warm_rmse"] < 0.832  # four factors score .850


def test_newcomers(sit):
    found = sit(exam.newcomer)
    assert found["newcomer_rmse"] < 0.904 and found["group_mean"] > 4.41
    assert found["top10_stars"] > 4.46
