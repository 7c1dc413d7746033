"""A person's leaning to particular directors, series, themes and so on, in stars, beyond their factors.

It is a ridge regression of what the factors leave unexplained on the films' traits, acclaim and fame.
"""

import numpy as np

from recommender.arrays import F32, Floats, Ints
from recommender.shelf import Shelf
from recommender.vocabulary import CINEMA, DIRECTORS, LEADS, NO_TRAIT, SERIES, THEMES, TRAIT_COLUMNS

# How far, in stars, one person's opinion of each is expected to stray. Chosen on MovieLens.
SPREADS = np.zeros(TRAIT_COLUMNS, F32)
SPREADS[THEMES] = 0.13
SPREADS[CINEMA] = 0.15
SPREADS[SERIES] = 0.45
SPREADS[DIRECTORS] = 0.22
SPREADS[LEADS] = 0.13
PER_STAR_OF_ACCLAIM = 0.35
PER_STEP_OF_FAME = 0.06

NEUTRAL_ACCLAIM = 3.6
USUAL_FAME = 7.0
STEPS = 8  # of conjugate gradients, which is plenty for so strong a penalty


class TraitEffects:
    def __init__(self, rated: Shelf, residuals: Floats, noise: float) -> None:
        """Fit to `residuals`, which parallel the rated films and have variance `noise`."""
        self._traits, positions = np.unique(np.append([NO_TRAIT], rated.traits), return_inverse=True)
        columns = np.hstack([positions[1:].reshape(rated.traits.shape), self._scale_columns(len(rated))])
        values = np.hstack([SPREADS * (rated.traits != NO_TRAIT), rated.derived(_scales)])  # each has the same prior
        size = len(self._traits) + 2

        def transposed_times(by_film: Floats) -> Floats:
            return np.bincount(columns.ravel(), (values * by_film[:, None]).ravel(), size).astype(float)

        self._weights = np.zeros(size)
        remainder = transposed_times(residuals)
        direction = remainder
        for _ in range(STEPS):
            length = remainder @ remainder
            if length < 1e-10:
                break
            product = transposed_times((values * direction[columns]).sum(axis=1)) + noise * direction
            step = length / (direction @ product)
            self._weights += step * direction
            remainder = remainder - step * product
            direction = remainder + (remainder @ remainder) / length * direction

    def stars(self, shelf: Shelf) -> Floats:
        """Return what to add to each film's estimate. Shape (films,)."""
        by_trait = np.zeros(len(shelf.vocabulary.hashes), F32)
        by_trait[self._traits] = self._weights[:-2]  # that of `NO_TRAIT` is 0
        return by_trait.take(shelf.traits) @ SPREADS + shelf.derived(_scales) @ self._weights[-2:].astype(F32)

    def _scale_columns(self, films: int) -> Ints:
        """Return the positions of the weights for acclaim and fame, which follow the traits'."""
        return np.tile(len(self._traits) + np.arange(2), (films, 1))


def _scales(shelf: Shelf) -> Floats:
    """Return the acclaim and fame of the films that are described, in stars. Shape (films, 2)."""
    acclaim = PER_STAR_OF_ACCLAIM * (shelf.acclaim - NEUTRAL_ACCLAIM)
    fame = PER_STEP_OF_FAME * (shelf.fame - USUAL_FAME)
    return np.column_stack([acclaim, fame]) * shelf.is_described()[:, None]
