"""One score for a group, from its members' estimates."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import Floats

MISERY = 0.3


def group_stars(estimates: Floats, weights: Sequence[float] | None = None) -> Floats:
    """0.7 × mean + 0.3 × minimum, from people × films, so that one person's misery counts."""
    shares = np.ones(len(estimates)) if weights is None else np.array(weights)
    return (1 - MISERY) * (shares / shares.sum()) @ estimates + MISERY * estimates.min(axis=0)
