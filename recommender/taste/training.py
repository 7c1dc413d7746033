"""Fits the model to reference ratings by variational Bayes: all people, then all films, and again."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from recommender.arrays import F32, Floats, Ints, Sparse, best_first, chunks, column_sums, ones, row_counts, with_values
from recommender.ratings import Ratings
from recommender.shelf import Shelf
from recommender.taste import features, triangles
from recommender.taste.beliefs import Beliefs, Evidence, Message, Natural
from recommender.taste.features import Linear, Ridge
from recommender.taste.model import Population, TasteModel, own_noise
from recommender.taste.watch import Watch

FACTORS, FEATURES, ROUNDS = 28, 96, 12
START_SCALE, START_VARIANCE, DAMPING = 0.3, 0.1, 10
PENALTY = 1.5  # of every prior regression
THINNED = (4, 30)  # the history lengths that the newcomers' prior is trained on
LEAST_NOISE, LEAST_VARIANCE = 0.05, 1e-4  # keep constant ratings from dividing by zero
UNRATED_SPREAD = 1.3  # the fit's own residuals understate how far a new film can be from its genres
CHUNK_ROWS, CHUNK_RATINGS = 512, 1_000_000


def fit(
    ratings: Ratings, shelf: Shelf, seed: int = 0, progress: Callable[[float], None] = lambda _: None
) -> TasteModel:
    """The same seed gives the same model, on any number of cores. Every person and film needs a rating."""
    if not len(ratings):
        raise ValueError("There are no ratings to fit. Use WithoutReference instead.")
    # The work is thousands of small matrices, which our own threads share out better than BLAS's.
    allowed = min((library["num_threads"] for library in threadpool_info()), default=os.cpu_count() or 1)
    with threadpool_limits(1), ThreadPoolExecutor(min(allowed, 4)) as pool:
        return _fit(ratings, features.content(shelf.only(ratings.films)), np.random.default_rng(seed), pool, progress)


def _fit(
    ratings: Ratings, content: Floats, rng: np.random.Generator, pool: Executor, progress: Callable[[float], None]
) -> TasteModel:
    mean, counts = float(ratings.matrix.data.mean(dtype=float)), ratings.film_counts
    by_person = ratings.matrix
    watch = pool.submit(Watch.fit, by_person, counts)
    start, noise = _starting_films(by_person, mean, rng)
    basis = features.right_vectors(features.unit_rows(by_person), FEATURES, rng)
    people = _Side(by_person, mean, Ridge(features.unit_rows(by_person) @ basis, PENALTY))
    by_film = by_person.T.tocsr()
    film_inputs = np.column_stack([_audiences(by_film, rng), np.log(counts), content]).astype(F32)
    films = _Side(by_film, mean, Ridge(film_inputs, PENALTY, np.sqrt(counts)))

    for rows in chunks(len(start)):
        films.tell(rows, Beliefs(start[rows], np.zeros_like(films.doubt)))
    people.noise[:] = noise
    for done in range(ROUNDS):
        noise = people.update(films, pool, noise)
        films.update(people, pool)
        progress((done + 1) / ROUNDS)
    del people.message  # the largest array
    covariances = np.empty((len(start), len(films.doubt)), F32)
    for rows in chunks(len(start)):
        covariances[rows] = Message(films.message.means[rows], films.message.moments[rows]).covariances()

    thinned = np.vstack([_thinned(by_person[rows], rng) @ basis for rows in chunks(len(ratings.people))])
    unrated = Linear.ridge(content, films.means, PENALTY, counts.astype(F32))
    weights = (counts / counts.sum()).astype(F32)
    return TasteModel(
        films=ratings.films,
        counts=counts,
        beliefs=Beliefs(films.means, covariances),
        mean=mean,
        noise=noise,
        basis=basis,
        anyone=people.population(np.zeros_like(thinned)),
        short=people.population(thinned),
        long=people.population(people.ridge.inputs),
        unrated=unrated,
        unrated_covariance=UNRATED_SPREAD * (_scatter(films.means - unrated(content), weights) + weights @ covariances),
        watch=watch.result(),
    )


class _Side:
    """All the people, or all the films, during the fit."""

    def __init__(self, ratings: Sparse, mean: float, ridge: Ridge) -> None:
        count, size = ratings.shape[0], FACTORS + 1
        self.ratings, self.mean, self.ridge = ratings, F32(mean), ridge
        self.means, self.prior_means = np.zeros((count, size), F32), np.zeros((count, size), F32)
        self.prior_covariance = triangles.pack(START_VARIANCE * np.eye(size))
        self.doubt = np.zeros_like(self.prior_covariance)  # the mean posterior covariance
        self.noise: Floats = np.ones(count)  # each person's; films' stays 1
        self.message = Message(np.zeros((count, size + 1), F32), np.zeros((count, len(self.doubt) + size + 1), F32))

    def tell(self, rows: Ints | slice, beliefs: Beliefs) -> None:
        self.message.means[rows], self.message.moments[rows] = beliefs.message().over(self.noise[rows])

    def update(self, other: "_Side", pool: Executor, noise: float | None = None) -> float:
        """Every posterior, then the prior. Given the population's `noise`, also each row's own; returns the new one."""
        precision = triangles.pack(np.linalg.inv(triangles.unpack(self.prior_covariance)))

        def update_rows(rows: Ints) -> tuple[Floats, float]:
            ratings, total_error = self.ratings[rows], 0.0
            ratings.data -= self.mean
            evidence = Evidence.of(ratings, other.message)
            beliefs = evidence.posterior(Natural.of(self.prior_means[rows], precision), self.noise[rows])
            self.means[rows] = beliefs.means
            if noise is not None:
                errors = evidence.squared_errors(beliefs, ratings)
                self.noise[rows], total_error = own_noise(errors, ratings, noise), float(errors.sum())
            self.tell(rows, beliefs)
            return beliefs.covariances.sum(axis=0), total_error

        doubts, errors = zip(*pool.map(update_rows, _alike_rows(self.ratings)), strict=True)
        self.doubt = np.sum(doubts, axis=0) / len(self.means)
        self.prior_means = Linear(*self.ridge.coefficients(self.means))(self.ridge.inputs)
        self.prior_covariance = _scatter(self.means - self.prior_means) + self.doubt
        return max(sum(errors) / self.ratings.nnz, LEAST_NOISE)

    def population(self, inputs: Floats) -> Population:
        regression = Linear.ridge(inputs, self.means, PENALTY)
        return Population(regression, _scatter(self.means - regression(inputs)) + self.doubt)


def _scatter(residuals: Floats, weights: Floats | None = None) -> Floats:
    weighted = residuals.T * (1 / len(residuals) if weights is None else weights)
    return triangles.pack(weighted @ residuals + LEAST_VARIANCE * np.eye(residuals.shape[1]))


def _alike_rows(ratings: Sparse) -> Iterator[Ints]:
    """Batches of rows with about as many ratings each, which makes their dense blocks fullest."""
    counts = row_counts(ratings)
    order = best_first(counts)
    while len(order):
        size = min(CHUNK_ROWS, CHUNK_RATINGS // counts[order[0]] + 1)
        yield order[:size]
        order = order[size:]


def _starting_films(by_person: Sparse, mean: float, rng: np.random.Generator) -> tuple[Floats, float]:
    """Damped biases, factors from the SVD of what those leave, and the variance of what they leave."""
    left = with_values(by_person, by_person.data - F32(mean))
    film_bias = (column_sums(left) / (column_sums(ones(left)) + DAMPING)).astype(F32)
    left.data -= film_bias[left.indices]
    left.data -= np.repeat((left.sum(axis=1) / (row_counts(left) + DAMPING)).astype(F32), row_counts(left))
    factors = features.right_vectors(left, FACTORS, rng) * F32(START_SCALE * len(film_bias) ** 0.5)
    return np.column_stack([factors, film_bias]), max(float(left.data.var()), LEAST_NOISE)


def _audiences(by_film: Sparse, rng: np.random.Generator) -> Floats:
    """Features of each film from who rated it."""
    who = features.unit_rows(by_film).T
    vectors = features.right_vectors(who, FEATURES, rng)
    return vectors * np.linalg.norm(who @ vectors, axis=0)


def _thinned(ratings: Sparse, rng: np.random.Generator) -> Sparse:
    """Unit rows of a random few of each person's films."""
    counts = row_counts(ratings)
    chances = np.repeat(rng.integers(THINNED[0], THINNED[1] + 1, len(counts)) / counts, counts)
    kept = with_values(ratings, (rng.random(ratings.nnz) < chances).astype(F32)).copy()
    kept.eliminate_zeros()
    return features.unit_rows(kept)
