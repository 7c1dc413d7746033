"""The baseline: overall mean + (person's mean − overall) + (film's mean − overall), undamped."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ids, gather
from recommender.ratings import History, Ratings


class Terms(NamedTuple):
    overall: float
    person: float
    films: Floats


class Baseline:
    def __init__(self, ratings: Ratings) -> None:
        self.ratings = ratings
        self.overall = float(ratings.matrix.data.mean(dtype=float)) if len(ratings) else np.nan

    def terms(self, history: History, films: Ids) -> Terms:
        """The three terms. Someone with no ratings adds 0, and a film with none is NaN."""
        person = float(history.stars.mean(dtype=float)) - self.overall if len(history) else 0.0
        return Terms(self.overall, person, gather(self.ratings.film_means, self.ratings.columns(films)) - self.overall)

    def estimate(self, history: History, films: Ids) -> Floats:
        terms = self.terms(history, films)
        return terms.overall + terms.person + terms.films
