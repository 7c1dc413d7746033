"""Predicts a film's factors and bias from its facts, by ridge regression on the films with many ratings."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.arrays import F32, Floats, IdIndex, gather
from recommender.shelf import Shelf
from recommender.taste import features
from recommender.taste.features import Linear, Ridge
from recommender.vocabulary import KINDS, NO_TRAIT

LEAST_FILMS = 5  # that must have a trait for it to be learned
PENALTY = 8.0


@dataclass(frozen=True, eq=False)
class FactRegression:
    regression: Linear  # from genres, era, acclaim and fame
    traits: IdIndex  # finds a theme's or a cinema's row in `effects`
    effects: Floats  # (traits, size)

    @classmethod
    def fit(cls, shelf: Shelf, means: Floats, weights: Floats) -> Self:
        """Learn to predict `means`, (films, size), with each film counting by its weight."""
        ids, counts = np.unique(shelf.traits[:, KINDS], return_counts=True)
        traits = IdIndex(ids[(counts >= LEAST_FILMS) & (ids != NO_TRAIT)])
        positions = traits(shelf.traits[:, KINDS].ravel()).reshape(len(shelf), -1)
        has = np.zeros((len(shelf), positions.max(initial=-1) + 2), F32)  # other traits land in a spare last column
        np.put_along_axis(has, positions, 1, axis=1)

        plain = _plain_inputs(shelf)
        fitted = Ridge(np.hstack([plain, has[:, :-1]]), PENALTY, weights).fit(means)
        width = plain.shape[1]
        return cls(Linear(fitted.slopes[:width], fitted.intercept), traits, fitted.slopes[width:])

    def __call__(self, shelf: Shelf) -> Floats:
        """Predict each film's factors and bias. Shape (films, size)."""
        kinds = shelf.traits[:, KINDS]
        effects = gather(self.effects, self.traits(kinds.ravel()), 0).reshape(*kinds.shape, self.effects.shape[1])
        return self.regression(_plain_inputs(shelf)) + effects.sum(axis=1)


def _plain_inputs(shelf: Shelf) -> Floats:
    # Acclaim is scaled up, so that the penalty hardly touches it.
    return np.column_stack([features.content(shelf), 10 * shelf.acclaim, shelf.fame])
