"""A person's leaning to particular directors, series, themes and so on, in stars, beyond their factors.

It is a ridge regression of what the factors leave unexplained on the films' traits, acclaim and fame.
"""

from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import F32, Floats, Ints
from recommender.shelf import Shelf
from recommender.vocabulary import CINEMA, DIRECTORS, LEADS, NO_TRAIT, SERIES, THEMES, TRAIT_COLUMNS, WELL_KNOWN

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
STEPS = 8  # of conjugate gradients, which is plenty for so strong a penalty
_TINY = 1e-20  # so that someone whose fit is exact takes steps of nothing


class TraitEffects(NamedTuple):
    traits: Ints
    weights: Floats  # one for each of `traits`
    scale_weights: Floats  # for acclaim and fame

    @classmethod
    def fit(cls, rated: Shelf, residuals: Floats, counts: Ints, noise: Floats) -> list[Self]:
        """Fit several people's at once. Their films and `residuals` come in runs of `counts`, of variance `noise`."""
        people = len(counts)
        width = len(rated.vocabulary.hashes) + 2  # the last two stand for acclaim and fame
        raters = np.repeat(np.arange(people), counts)
        features = np.hstack([rated.traits, np.broadcast_to([width - 2, width - 1], (len(rated), 2))])
        values = np.hstack([SPREADS * (rated.traits != NO_TRAIT), rated.derived(_scales)])  # each has the same prior

        # One weight for each pair of a person and a feature that they have met.
        films, places = np.nonzero(values)
        pairs, columns = np.unique(raters[films] * width + features[films, places], return_inverse=True)
        owners, met = np.divmod(pairs, width)
        weights = _ridge(films, columns, values[films, places], residuals, owners, noise)

        is_trait = met < width - 2
        scale_weights = np.zeros((people, 2), F32)
        scale_weights[owners[~is_trait], met[~is_trait] - (width - 2)] = weights[~is_trait]
        ends = np.searchsorted(owners[is_trait], np.arange(1, people))
        return list(map(cls, np.split(met[is_trait], ends), np.split(weights[is_trait], ends), scale_weights))

    def stars(self, shelf: Shelf) -> Floats:
        """Return what to add to each film's estimate. Shape (films,)."""
        by_trait = np.zeros(len(shelf.vocabulary.hashes), F32)
        by_trait[self.traits] = self.weights
        return by_trait.take(shelf.traits) @ SPREADS + shelf.derived(_scales) @ self.scale_weights


def _ridge(rows: Ints, columns: Ints, values: Floats, targets: Floats, owners: Ints, noise: Floats) -> Floats:
    """Solve each person's regression by conjugate gradients. The sparse matrix is theirs all together.

    `owners` says whose each weight is. Returns the weights.
    """

    def transposed_times(by_row: Floats) -> Floats:
        return np.bincount(columns, values * by_row[rows], len(owners)).astype(float)

    def dot(first: Floats, second: Floats) -> Floats:
        """Multiply two vectors person by person, and give each weight its owner's product."""
        return np.bincount(owners, first * second, len(noise))[owners] + _TINY

    weights = np.zeros(len(owners))
    remainder = direction = transposed_times(targets)
    length = dot(remainder, remainder)
    for _ in range(STEPS):
        fitted = np.bincount(rows, values * direction[columns], len(targets)).astype(float)
        product = transposed_times(fitted) + noise[owners] * direction
        step = length / dot(direction, product)
        weights += step * direction
        remainder = remainder - step * product
        length, earlier = dot(remainder, remainder), length
        direction = remainder + length / earlier * direction
    return weights


def _scales(shelf: Shelf) -> Floats:
    """Return the acclaim and fame of the films that are described, in stars. Shape (films, 2)."""
    acclaim = PER_STAR_OF_ACCLAIM * (shelf.acclaim - NEUTRAL_ACCLAIM)
    fame = PER_STEP_OF_FAME * (shelf.fame - WELL_KNOWN)
    return np.column_stack([acclaim, fame]) * shelf.is_described()[:, None]
