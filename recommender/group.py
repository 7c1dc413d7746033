"""One score for a group, from its members' estimates."""

from recommender.arrays import Floats

MISERY = 0.3


def group_stars(estimates: Floats) -> Floats:
    """0.7 × mean + 0.3 × minimum, from people × films, so that one person's misery counts."""
    return (1 - MISERY) * estimates.mean(axis=0) + MISERY * estimates.min(axis=0)
