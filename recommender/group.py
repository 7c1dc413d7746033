"""One score for a group, from its members' estimates."""

from recommender.arrays import Floats

LEAST_MISERY_WEIGHT = 0.3  # how much the unhappiest member's estimate counts


def group_stars(estimates: Floats) -> Floats:
    """Score each film as 0.7 × mean + 0.3 × minimum, so that one person's misery counts.

    `estimates` is (people, films). Returns (films,).
    """
    return (1 - LEAST_MISERY_WEIGHT) * estimates.mean(axis=0) + LEAST_MISERY_WEIGHT * estimates.min(axis=0)
