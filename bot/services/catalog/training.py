"""Fitting the shared models to a MovieLens edition."""

from functools import partial

import numpy as np

from bot.runtime.progress import Progress
from bot.sources.movielens import ratings_sampler
from bot.storage.reference import Models, ReferenceFolder, TrainingData
from recommender import Ratings, Svd, taste
from recommender.arrays import best_first, row_counts

MOST_FILMS = 20_000  # for the taste model, which places the rest by their facts and their mean


def fit(data: TrainingData, progress: Progress) -> Models:
    ratings = _within_memory(data.ratings)
    progress("Fitting the SVD", 0)
    svd = Svd.fit(ratings)
    progress("Learning tastes", 0)
    taste_model = taste.fit(_most_rated(ratings), data.shelf.to_shelf(), progress=partial(progress, "Learning tastes"))
    return Models(svd, taste_model)


def write_missing(folder: ReferenceFolder, data: TrainingData, progress: Progress) -> bool:
    """Write whatever the folder lacks or has damaged. Returns whether there was any."""
    written = False
    if not folder.has_training_data():
        folder.save_training_data(data)
        written = True
    if not folder.has_models():
        folder.save_models(fit(data, progress))
        written = True
    return written


def _within_memory(ratings: Ratings) -> Ratings:
    """Keep an even share of the people, if a stored edition has more ratings than can be fitted."""
    if len(ratings) <= ratings_sampler.MOST_RATINGS:
        return ratings
    count = len(ratings.people) * ratings_sampler.MOST_RATINGS // len(ratings)
    rows = np.linspace(0, len(ratings.people) - 1, count).astype(int)
    return Ratings(ratings.people[rows], ratings.films, ratings.matrix[rows])


def _most_rated(ratings: Ratings) -> Ratings:
    rated = np.count_nonzero(ratings.film_counts)
    if rated == len(ratings.films) <= MOST_FILMS:
        return ratings
    columns = np.sort(best_first(ratings.film_counts)[: min(rated, MOST_FILMS)])
    matrix = ratings.matrix[:, columns]
    has_any = row_counts(matrix) > 0
    if not has_any.all():
        matrix = matrix[has_any]
    return Ratings(ratings.people[has_any], ratings.films[columns], matrix)
