"""Fits the model to reference ratings by variational Bayes: all people, then all films, and again."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from recommender.arrays import F32, Floats, Ints, Sparse, best_first, chunks, column_sums, ones, row_counts, with_values
from recommender.ratings import Ratings
from recommender.shelf import Shelf
from recommender.taste import features, symmetric
from recommender.taste.beliefs import Beliefs, Evidence, Message, NaturalParameters
from recommender.taste.co_watching import CoWatching
from recommender.taste.features import Linear, Ridge
from recommender.taste.model import Population, TasteModel, personal_noise

FACTOR_COUNT = 28
SIZE = FACTOR_COUNT + 1  # the factors, then the bias
FEATURE_COUNT = 96  # numbers that sum up which films a person rated, or who rated a film
ROUNDS = 12

START_SCALE = 0.3  # the typical size of a film's starting factors
START_VARIANCE = 0.1  # of each factor and the bias, in the first prior
START_DAMPING = 10  # imaginary average ratings, which keep starting biases near 0

PENALTY = 1.5  # of every prior regression
SHORTEST_THINNED = 4  # the newcomers' prior is trained on histories from this long
LONGEST_THINNED = 30  # to this long
UNRATED_SPREAD = 1.3  # the fit's own residuals understate how far a new film can be from its genres

# These keep constant ratings from dividing by zero.
LEAST_NOISE = 0.05
LEAST_VARIANCE = 1e-4

MAX_THREADS = 4
BATCH_ROWS = 512
BATCH_RATINGS = 1_000_000


def fit(
    ratings: Ratings, shelf: Shelf, seed: int = 0, progress: Callable[[float], None] = lambda _: None
) -> TasteModel:
    """Learn a prior from reference ratings, in which every person and film needs a rating.

    The same seed gives the same model, on any number of cores. `progress` is told the share of rounds done.
    """
    if not len(ratings):
        raise ValueError("There are no ratings to fit. Use WithoutReference instead.")
    content = features.content(shelf.only(ratings.films))
    threads = _thread_count()
    # The work is thousands of small matrices, which our own threads share out better than BLAS's.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        return _fit(ratings, content, np.random.default_rng(seed), pool, progress)


def _thread_count() -> int:
    """Choose no more threads than BLAS is allowed. Call it before limiting BLAS."""
    limits = [library["num_threads"] for library in threadpool_info()]
    allowed = min(limits, default=os.cpu_count() or 1)
    return min(allowed, MAX_THREADS)


def _fit(
    ratings: Ratings, content: Floats, rng: np.random.Generator, pool: Executor, progress: Callable[[float], None]
) -> TasteModel:
    """Run the whole fit. `content` is (films, CONTENT_WIDTH).

    Several steps draw from `rng`, so reordering them changes the model that a seed gives.
    """
    by_person = ratings.matrix  # (people, films)
    counts = ratings.film_counts
    mean = float(by_person.data.mean(dtype=float))
    watch = CoWatching.fit(by_person, counts)  # first, so that its large arrays are gone before the others are made

    starting_films, noise = _starting_films(by_person, mean, rng)
    basis = features.right_vectors(features.unit_rows(by_person), FEATURE_COUNT, rng)  # (films, features)
    people = _people_side(by_person, mean, basis, noise)
    films = _film_side(ratings, mean, content, starting_films, rng)

    for round_number in range(1, ROUNDS + 1):
        squared_error = people.update(films, pool, population_noise=noise)
        noise = max(squared_error / len(ratings), LEAST_NOISE)
        films.update(people, pool)
        progress(round_number / ROUNDS)
    del people.message  # the largest array

    beliefs = films.beliefs()
    thinned_inputs = _thinned_features(by_person, basis, rng)
    unrated, unrated_covariance = _unrated_prior(beliefs, content, counts)
    return TasteModel(
        films=ratings.films,
        counts=counts,
        beliefs=beliefs,
        mean=mean,
        noise=noise,
        basis=basis,
        anyone=people.population(np.zeros_like(thinned_inputs)),
        short=people.population(thinned_inputs),
        long=people.population(people.ridge.inputs),
        unrated=unrated,
        unrated_covariance=unrated_covariance,
        watch=watch,
    )


class _Side:
    """All n people, or all n films, during the fit."""

    def __init__(self, ratings: Sparse, mean: float, ridge: Ridge) -> None:
        count = ratings.shape[0]
        self.ratings = ratings  # (n, rows of the other side): stars
        self.mean_stars = F32(mean)
        self.ridge = ridge  # predicts the prior's means from (n, features)
        self.prior_means: Floats = np.zeros((count, SIZE), F32)
        self.prior_covariance = symmetric.pack(START_VARIANCE * np.eye(SIZE))  # (packed,)
        self.means = np.zeros((count, SIZE), F32)
        self.mean_covariance = np.zeros_like(self.prior_covariance)  # (packed,): of the posteriors
        self.noise: Floats = np.ones(count)  # each person's; films' stays 1
        self.message = Message.zeros(count, SIZE)  # already divided by `noise`

    def set_message(self, rows: Ints | slice, beliefs: Beliefs) -> None:
        """Put these rows' beliefs in the message that the other side reads."""
        message = beliefs.message().divided_by(self.noise[rows])
        self.message.means[rows] = message.means
        self.message.moments[rows] = message.moments

    def update(self, other: "_Side", pool: Executor, population_noise: float | None = None) -> float:
        """Update every posterior, then the prior.

        Given `population_noise`, also update each row's own noise, and return the total squared error.
        Otherwise return 0.
        """
        precision = symmetric.pack(np.linalg.inv(symmetric.unpack(self.prior_covariance)))

        def update_batch(rows: Ints) -> tuple[Floats, float]:
            return self._update_rows(rows, other.message, precision, population_noise)

        results = pool.map(update_batch, _batches(self.ratings))
        covariance_sums, squared_errors = zip(*results, strict=True)
        self.mean_covariance = np.sum(covariance_sums, axis=0) / len(self.means)

        regression = self.ridge.fit(self.means)
        self.prior_means = regression(self.ridge.inputs)
        self.prior_covariance = _scatter(self.means - self.prior_means) + self.mean_covariance
        return sum(squared_errors)

    def _update_rows(
        self, rows: Ints, other: Message, prior_precision: Floats, population_noise: float | None
    ) -> tuple[Floats, float]:
        """Update one batch, (rows,). Batches run in threads, so this writes only to its own rows.

        `prior_precision` is (packed,). Returns the sum of the rows' covariances, (packed,), and their squared error.
        """
        residuals = self.ratings[rows]  # a copy
        residuals.data -= self.mean_stars
        evidence = Evidence.of(residuals, other)
        prior = NaturalParameters.of(self.prior_means[rows], prior_precision)
        beliefs = evidence.posterior(prior, self.noise[rows])
        self.means[rows] = beliefs.means

        squared_error = 0.0
        if population_noise is not None:
            errors = evidence.squared_errors(beliefs)
            self.noise[rows] = personal_noise(errors, row_counts(residuals), population_noise)
            squared_error = float(errors.sum())

        self.set_message(rows, beliefs)
        return beliefs.covariances.sum(axis=0), squared_error

    def beliefs(self) -> Beliefs:
        """Recover every row's beliefs from the message. It is right only for films, whose noise is 1."""
        covariances = np.empty((len(self.means), symmetric.packed_length(SIZE)), F32)
        for rows in chunks(len(self.means)):
            covariances[rows] = Message(self.message.means[rows], self.message.moments[rows]).covariances()
        return Beliefs(self.means, covariances)

    def population(self, inputs: Floats) -> Population:
        """Learn a prior for people of whom only such `inputs`, (n, features), are known."""
        regression = Ridge(inputs, PENALTY).fit(self.means)
        covariance = _scatter(self.means - regression(inputs)) + self.mean_covariance
        return Population(regression, covariance)


def _people_side(by_person: Sparse, mean: float, basis: Floats, noise: float) -> _Side:
    """Set up the people, whose prior comes from which films they rated.

    `by_person` is (people, films), and `basis` is (films, features).
    """
    inputs = features.unit_rows(by_person) @ basis
    people = _Side(by_person, mean, Ridge(inputs, PENALTY))
    people.noise[:] = noise
    return people


def _film_side(ratings: Ratings, mean: float, content: Floats, start: Floats, rng: np.random.Generator) -> _Side:
    """Set up the films, whose prior comes from who rated them, how many did, and their `content`.

    `content` is (films, CONTENT_WIDTH). `start`, (films, size), is what the people's first update is told.
    """
    by_film = ratings.matrix.T.tocsr()
    counts = ratings.film_counts
    inputs = np.column_stack([_rater_features(by_film, rng), np.log(counts), content]).astype(F32)
    films = _Side(by_film, mean, Ridge(inputs, PENALTY, weights=np.sqrt(counts)))
    for rows in chunks(len(start)):
        films.set_message(rows, Beliefs.certain(start[rows]))
    return films


def _starting_films(by_person: Sparse, mean: float, rng: np.random.Generator) -> tuple[Floats, float]:
    """Make a first guess at the films, (films, size), and at the noise, from ratings of shape (people, films).

    The biases are damped means. The factors are the SVD of what those leave, and the noise is its variance.
    """
    residuals = with_values(by_person, by_person.data - F32(mean))

    film_counts = column_sums(ones(residuals))
    film_biases = (column_sums(residuals) / (film_counts + START_DAMPING)).astype(F32)
    residuals.data -= film_biases[residuals.indices]

    person_counts = row_counts(residuals)
    person_biases = (residuals.sum(axis=1) / (person_counts + START_DAMPING)).astype(F32)
    residuals.data -= np.repeat(person_biases, person_counts)

    scale = F32(START_SCALE * len(film_biases) ** 0.5)  # a unit vector's entries are about 1 / √films
    factors = features.right_vectors(residuals, FACTOR_COUNT, rng) * scale
    noise = max(float(residuals.data.var()), LEAST_NOISE)
    return np.column_stack([factors, film_biases]), noise


def _rater_features(by_film: Sparse, rng: np.random.Generator) -> Floats:
    """Describe each film by who rated it: from (films, people) to (films, features)."""
    who_rated = features.unit_rows(by_film).T
    vectors = features.right_vectors(who_rated, FEATURE_COUNT, rng)
    singular_values = np.linalg.norm(who_rated @ vectors, axis=0)
    return vectors * singular_values


def _batches(ratings: Sparse) -> Iterator[Ints]:
    """Yield batches of row numbers with about as many ratings each, which makes their dense blocks fullest."""
    counts = row_counts(ratings)
    remaining = best_first(counts)
    while len(remaining):
        longest = counts[remaining[0]]
        batch_size = min(BATCH_ROWS, BATCH_RATINGS // longest + 1)
        yield remaining[:batch_size]
        remaining = remaining[batch_size:]


def _scatter(residuals: Floats, weights: Floats | None = None) -> Floats:
    """Average r rᵀ over `residuals`, (n, size), equally or by `weights`, (n,), that sum to 1. Shape (packed,)."""
    shares = 1 / len(residuals) if weights is None else weights
    scatter = (residuals.T * shares) @ residuals
    return symmetric.pack(scatter + LEAST_VARIANCE * np.eye(residuals.shape[1]))


def _thinned_features(by_person: Sparse, basis: Floats, rng: np.random.Generator) -> Floats:
    """Describe each person as if they were a newcomer, by a random few of their films.

    `by_person` is (people, films), and `basis` is (films, features). Returns (people, features).
    """
    parts = []
    for rows in chunks(by_person.shape[0]):
        parts.append(features.unit_rows(_thinned(by_person[rows], rng)) @ basis)
    return np.vstack(parts)


def _thinned(ratings: Sparse, rng: np.random.Generator) -> Sparse:
    """Keep a random few of each row's cells, as ones. The shape stays (people, films)."""
    counts = row_counts(ratings)
    wanted_counts = rng.integers(SHORTEST_THINNED, LONGEST_THINNED + 1, len(counts))
    chances = np.repeat(wanted_counts / counts, counts)  # (ratings,)
    is_kept = rng.random(ratings.nnz) < chances
    kept = with_values(ratings, is_kept.astype(F32)).copy()  # or the next line would change `ratings` too
    kept.eliminate_zeros()
    return kept


def _unrated_prior(films: Beliefs, content: Floats, counts: Ints) -> tuple[Linear, Floats]:
    """Learn what to expect of a film with no ratings: a regression on its content, and a covariance, (packed,).

    `content` is (films, CONTENT_WIDTH). Each film weighs as much as its number of ratings, `counts`, (films,).
    """
    regression = Ridge(content, PENALTY, weights=counts.astype(F32)).fit(films.means)
    shares = (counts / counts.sum()).astype(F32)
    spread = _scatter(films.means - regression(content), shares)
    mean_covariance = shares @ films.covariances
    return regression, UNRATED_SPREAD * (spread + mean_covariance)
