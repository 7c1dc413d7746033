"""The priors over films and people: learned from reference ratings, or fixed if there are none."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from recommender.arrays import F32, Floats, IdIndex, Ints, best_first, divide, gather
from recommender.ratings import History, Ratings
from recommender.shelf import Shelf, StackedShelf
from recommender.taste import features, symmetric
from recommender.taste.beliefs import BIAS, Beliefs, NaturalParameters
from recommender.taste.co_watching import CoWatching
from recommender.taste.fact_regression import FactRegression
from recommender.taste.features import Linear

SHORT_HISTORY = 10  # ratings
LONG_HISTORY = 30
NOISE_WEIGHT = 30  # the population's noise counts as this many of a person's own ratings
FACT_TRAINING_FILMS = 3000
LEAST_FACT_TRAINING_FILMS = 20
RATINGS_LIKE_FACTS = 30  # a film's facts say as much about it as this many ratings
VARIANCE_LEFT_WITH_ACCLAIM = 0.5  # the share of an unrated film's variance

# A person's prior blends three populations. These are each one's shares at each length of history; linear in between.
_HISTORY_LENGTHS = (0, 2, SHORT_HISTORY, LONG_HISTORY)
_POPULATION_SHARES = [(1, 0, 0, 0), (0, 1, 1, 0), (0, 0, 0, 1)]  # anyone, short histories and long ones
_SHARES = np.column_stack(
    [np.interp(range(LONG_HISTORY + 1), _HISTORY_LENGTHS, each) for each in _POPULATION_SHARES]
).astype(F32)  # (lengths, populations)


class Prior(ABC):
    """What a circle starts from. Its covariances are new each time, because callers write into them."""

    noise: float  # the variance of a typical person's ratings around their estimates

    @abstractmethod
    def centre(self, ratings: Ratings, shelf: Shelf | StackedShelf) -> float:
        """Return the mean rating of an ordinary film, for a circle with these ratings."""

    def film_counts(self, films: Ints) -> Ints:
        """Count each film's reference ratings. Shape (films,)."""
        return np.zeros(len(films), int)

    def audience_lifts(self, rated: Ints) -> Floats:
        """Give the lifts from what people with the same films in the reference ratings also watched.

        `audience_positions` says which is each film's. The last is 0, for the films that have none.
        """
        return np.zeros(1, F32)

    def audience_positions(self, shelf: Shelf) -> Ints:
        """Return each film's position in `audience_lifts`. Shape (films,)."""
        return np.full(len(shelf), -1, np.int32)

    @abstractmethod
    def film_means(self, shelf: Shelf) -> Floats:
        """Return the expected factors and bias of each film on the shelf. Shape (films, size)."""

    @abstractmethod
    def film_covariances(self, shelf: Shelf) -> Floats:
        """Return the prior covariance of each film on the shelf. Shape (films, packed)."""

    @abstractmethod
    def people(self, chosen: Sequence[History]) -> NaturalParameters:
        """Predict a row for each person from which films they chose to rate. Their stars are not looked at."""


@dataclass(frozen=True, eq=False)
class Population:
    """A prior for people: a regression on which films they rated, and its residual covariance."""

    regression: Linear  # (n, features) to (n, size)
    covariance: Floats  # (packed,)


@dataclass(frozen=True, eq=False)
class TasteModel(Prior):
    """The prior that `fit` learns from reference ratings. Arrays about films are in the order of `films`."""

    films: Ints  # (films,)
    counts: Ints  # (films,): how many ratings each has
    beliefs: Beliefs  # a row for each film
    mean: float
    noise: float
    basis: Floats  # (films, features): turns which films someone rated into their features
    anyone: Population  # of whom nothing is known
    short: Population  # with a short history
    long: Population  # with a long one
    unrated: Linear  # a film with no ratings, from its genres and era: (n, CONTENT_WIDTH) to (n, size)
    unrated_covariance: Floats  # (packed,)
    watch: CoWatching

    @cached_property
    def columns(self) -> IdIndex:
        """Finds each film's position in `films`."""
        return IdIndex(self.films)

    def audience_lifts(self, rated: Ints) -> Floats:
        columns = self.columns(rated)
        return np.append(self.watch.lifts(columns[columns >= 0]), F32(0))

    def audience_positions(self, shelf: Shelf) -> Ints:
        return self.watch.positions(self.columns(shelf.films))

    def with_facts(self, shelf: Shelf) -> "TasteModel":
        """Return a model that also uses the shelf's facts, for films that have few ratings or none."""
        columns = best_first(self.counts)[:FACT_TRAINING_FILMS]
        training = shelf.only(self.films[columns])
        has_facts = training.acclaim > 0
        if has_facts.sum() < LEAST_FACT_TRAINING_FILMS:
            return self
        columns = columns[has_facts]
        fact_regression = FactRegression.fit(
            training.rows(has_facts), self.beliefs.means[columns], np.sqrt(self.counts[columns])
        )
        return _WithFacts(
            **{field.name: getattr(self, field.name) for field in fields(TasteModel)}, fact_regression=fact_regression
        )

    def centre(self, ratings: Ratings, shelf: Shelf | StackedShelf) -> float:
        return self.mean

    def film_counts(self, films: Ints) -> Ints:
        return gather(self.counts, self.columns(films), 0)

    def film_means(self, shelf: Shelf) -> Floats:
        columns = self.columns(shelf.films)
        means = gather(self.beliefs.means, columns)
        if (columns < 0).any():
            means[columns < 0] = self.unrated(features.content(shelf.rows(columns < 0)))
        return means

    def film_covariances(self, shelf: Shelf) -> Floats:
        columns = self.columns(shelf.films)
        covariances = self.beliefs.covariances[columns]
        covariances[columns < 0] = self.unrated_covariance
        return covariances

    def people(self, chosen: Sequence[History]) -> NaturalParameters:
        inputs = np.zeros((len(chosen), self.basis.shape[1]), F32)  # (people, features)
        lengths = []  # of known films only
        for row, history in enumerate(chosen):
            columns = self.columns(history.films)
            columns = columns[columns >= 0]
            inputs[row] = self.basis.take(columns, axis=0).sum(axis=0) / max(len(history), 1) ** 0.5
            lengths.append(min(len(columns), LONG_HISTORY))

        shares = _SHARES[lengths]  # (people, populations)
        means = sum(shares[:, [position]] * each.regression(inputs) for position, each in enumerate(self._populations))
        return NaturalParameters.of(np.asarray(means), self._precisions[lengths])

    @property
    def _populations(self) -> tuple[Population, ...]:
        return self.anyone, self.short, self.long

    @cached_property
    def _precisions(self) -> Floats:
        """The precision of a person's prior, for each length of history. Shape (lengths, packed)."""
        covariances = _SHARES @ np.array([population.covariance for population in self._populations])
        return symmetric.pack(np.linalg.inv(symmetric.unpack(covariances)))


@dataclass(frozen=True, eq=False)
class _WithFacts(TasteModel):
    """Shrinks a film towards what its facts predict, the more the fewer ratings it has."""

    fact_regression: FactRegression

    def film_means(self, shelf: Shelf) -> Floats:
        means = super().film_means(shelf)
        counts = self.film_counts(shelf.films)
        # Where acclaim is only the mean of the same ratings, it adds nothing to them.
        adds_something = (shelf.acclaim > 0) & ((counts == 0) | shelf.is_described())
        trust = (RATINGS_LIKE_FACTS / (counts[adds_something, None] + RATINGS_LIKE_FACTS)).astype(F32)
        means[adds_something] += trust * (self.fact_regression(shelf.rows(adds_something)) - means[adds_something])
        return means

    def film_covariances(self, shelf: Shelf) -> Floats:
        covariances = super().film_covariances(shelf)
        covariances[(shelf.acclaim > 0) & (self.columns(shelf.films) < 0)] *= F32(VARIANCE_LEFT_WITH_ACCLAIM)
        return covariances


class WithoutReference(Prior):
    """Fixed priors, for when there are no reference ratings.

    A film's factors start as its genres and era, and its bias as its acclaim.
    """

    noise = 0.65
    SIZE = features.CONTENT_WIDTH + 1
    MEAN = 3.5
    MEAN_WEIGHT = 5  # `MEAN` counts as this many of the circle's ratings
    PERSON_FACTOR_VARIANCE = 0.2
    PERSON_BIAS_VARIANCE = 0.15
    FILM_FACTOR_VARIANCE = 0.02
    FILM_BIAS_VARIANCE = 0.1

    def centre(self, ratings: Ratings, shelf: Shelf | StackedShelf) -> float:
        biases = self._biases(shelf.only(ratings.films))
        total = float(ratings.matrix.data.sum(dtype=float) - ratings.film_counts @ biases)
        return (total + self.MEAN * self.MEAN_WEIGHT) / (len(ratings) + self.MEAN_WEIGHT)

    def film_means(self, shelf: Shelf) -> Floats:
        content = features.content(shelf)
        factors = divide(content, np.linalg.norm(content, axis=1, keepdims=True))
        return np.column_stack([factors, self._biases(shelf)])

    def film_covariances(self, shelf: Shelf) -> Floats:
        covariance = self._diagonal(self.FILM_FACTOR_VARIANCE, self.FILM_BIAS_VARIANCE)
        return covariance * np.where(shelf.acclaim > 0, F32(VARIANCE_LEFT_WITH_ACCLAIM), F32(1))[:, None]

    def people(self, chosen: Sequence[History]) -> NaturalParameters:
        count = len(chosen)
        precision = self._diagonal(1 / self.PERSON_FACTOR_VARIANCE, 1 / self.PERSON_BIAS_VARIANCE)
        return NaturalParameters(precisions=np.tile(precision, (count, 1)), shifts=np.zeros((count, self.SIZE), F32))

    def _biases(self, shelf: Shelf) -> Floats:
        return (shelf.acclaim - F32(self.MEAN)) * (shelf.acclaim > 0)

    def _diagonal(self, factor: float, bias: float) -> Floats:
        """Make a diagonal matrix with one value for every factor and another for the bias. Shape (packed,)."""
        diagonal = np.full(self.SIZE, factor)
        diagonal[BIAS] = bias
        return symmetric.pack(np.diag(diagonal))


def personal_noise(squared_errors: Floats, counts: Ints, noise: float) -> Floats:
    """Estimate each person's noise, because some people rate more predictably than others.

    Few ratings leave them at the population's `noise`. All arrays are (people,).
    """
    return (squared_errors.clip(0) + NOISE_WEIGHT * noise) / (counts + NOISE_WEIGHT)
