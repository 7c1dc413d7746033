"""What is believed about films and people before a circle of friends has rated anything."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recommender.arrays import F32, Floats, Ints, Lookup, Sparse, divide, gather, row_counts, with_values
from recommender.ratings import Ratings
from recommender.shelf import Renown, Shelf
from recommender.taste import features, triangles
from recommender.taste.beliefs import Beliefs, Natural
from recommender.taste.features import Linear
from recommender.taste.watch import Watch

SHORT_HISTORY, LONG_HISTORY = 10, 30  # ratings; the prior blends from one kind to the other in between
NOISE_WEIGHT = 30  # the population's noise counts as this many of a person's own ratings


class Prior(ABC):
    noise: float

    @abstractmethod
    def centre(self, ratings: Ratings) -> float:
        """The mean rating, for a circle with these ratings."""

    def film_counts(self, films: Ints) -> Ints:
        """How many reference ratings each has."""
        return np.zeros(len(films), int)

    @abstractmethod
    def film_means(self, shelf: Shelf) -> Floats: ...

    @abstractmethod
    def film_covariances(self, shelf: Shelf) -> Floats: ...

    @abstractmethod
    def people(self, chosen: Ratings) -> Natural:
        """From which films each person chose to rate. Their stars are not looked at."""


@dataclass(frozen=True, eq=False)
class Population:
    """People, as a regression on which films they rated and the spread that is left over."""

    regression: Linear
    covariance: Floats  # packed


@dataclass(frozen=True, eq=False)
class TasteModel(Prior):
    """The result of `fit`. Arrays about films are in the order of `films`."""

    films: Ints
    counts: Ints
    beliefs: Beliefs
    mean: float
    noise: float
    basis: Floats  # (films, features): turns which films someone rated into their features
    anyone: Population  # of whom nothing is known
    short: Population
    long: Population
    unrated: Linear  # a film with no ratings, from its genres and era
    unrated_covariance: Floats
    watch: Watch
    acclaim: float = 0.0  # what an acclaimed film with no ratings is expected to gain over `unrated`

    @cached_property
    def columns(self) -> Lookup:
        return Lookup(self.films)

    def calibrated(self, shelf: Shelf) -> "TasteModel":
        """With `acclaim` learned from the shelf's acclaimed films that do have ratings."""
        known = shelf.only(self.films[shelf.only(self.films).renown >= Renown.ACCLAIMED])
        gains = self.film_means(known)[:, -1] - self.unrated(features.content(known))[:, -1]
        return replace(self, acclaim=float(gains.sum() / (len(gains) + 10)))

    def centre(self, ratings: Ratings) -> float:
        return self.mean

    def film_counts(self, films: Ints) -> Ints:
        return gather(self.counts, self.columns(films), 0)

    def film_means(self, shelf: Shelf) -> Floats:
        columns = self.columns(shelf.films)
        means = gather(self.beliefs.means, columns)
        if (columns < 0).any():
            unrated = shelf.only(shelf.films[columns < 0])
            means[columns < 0] = self.unrated(features.content(unrated))
            means[columns < 0, -1] += self.acclaim * (unrated.renown >= Renown.ACCLAIMED)
        return means

    def film_covariances(self, shelf: Shelf) -> Floats:
        columns = self.columns(shelf.films)
        covariances = self.beliefs.covariances[columns]
        covariances[columns < 0] = self.unrated_covariance
        return covariances

    def people(self, chosen: Ratings) -> Natural:
        inputs = features.unit_rows(chosen.matrix) @ gather(self.basis, self.columns(chosen.films), 0)
        known = with_values(chosen.matrix, (self.columns(chosen.films) >= 0)[chosen.matrix.indices]).sum(axis=1)
        lengths = (0, 2, SHORT_HISTORY, LONG_HISTORY)
        blends = zip((self.anyone, self.short, self.long), ((1, 0, 0, 0), (0, 1, 1, 0), (0, 0, 0, 1)), strict=True)
        means, covariances = 0, 0
        for population, weights in blends:
            weight = np.interp(known, lengths, weights).astype(F32)[:, None]
            means, covariances = (
                means + weight * population.regression(inputs),
                covariances + weight * population.covariance,
            )
        return Beliefs(np.asarray(means), np.asarray(covariances)).as_prior()


class WithoutReference(Prior):
    """Fixed priors, for when there are no reference ratings. A film's factors start as its genres and era."""

    noise = 0.65
    MEAN, MEAN_WEIGHT = 3.5, 5
    PERSON, FILM = (0.2, 0.15), (0.02, 0.1)  # variances of each factor, and of the bias

    def centre(self, ratings: Ratings) -> float:
        total = float(ratings.matrix.data.sum(dtype=float))
        return (total + self.MEAN * self.MEAN_WEIGHT) / (len(ratings) + self.MEAN_WEIGHT)

    def film_means(self, shelf: Shelf) -> Floats:
        content = features.content(shelf)
        return np.pad(divide(content, np.linalg.norm(content, axis=1, keepdims=True)), ((0, 0), (0, 1)))

    def film_covariances(self, shelf: Shelf) -> Floats:
        return np.tile(_diagonal(*self.FILM), (len(shelf), 1))

    def people(self, chosen: Ratings) -> Natural:
        precision = _diagonal(*(1 / variance for variance in self.PERSON))
        return Natural(np.tile(precision, (len(chosen.people), 1)), np.zeros((len(chosen.people), _SIZE), F32))


_SIZE = features.content(Shelf.of({})).shape[1] + 1


def _diagonal(factor: float, bias: float) -> Floats:
    return triangles.pack(np.diag([factor] * (_SIZE - 1) + [bias]))


def own_noise(squared_errors: Floats, ratings: Sparse, noise: float) -> Floats:
    """Some people rate more predictably than others. Few ratings leave them at the population's noise."""
    return (squared_errors.clip(0) + NOISE_WEIGHT * noise) / (row_counts(ratings) + NOISE_WEIGHT)
