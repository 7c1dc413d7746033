"""One person's taste, with their estimates and how sure those are, and a group's score from its members'."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from recommender.arrays import Floats, Ids
from recommender.ratings import History
from recommender.taste import symmetric
from recommender.taste.beliefs import BIAS, as_z
from recommender.taste.circle import Circle
from recommender.taste.habits import Habits
from recommender.taste.likes import NO_FEEDBACK, ImplicitFeedback
from recommender.taste.placement import Placement, stacked

RANGE_80 = 1.28  # standard deviations either side
LEAST_MISERY_WEIGHT = 0.3  # how much the unhappiest member's estimate counts for a group


@dataclass(eq=False)
class Taste:
    """One person, in a circle of which they need not be a member."""

    circle: Circle
    history: History
    placement: Placement
    feedback: ImplicitFeedback = NO_FEEDBACK
    _habits: Habits | None = None

    @staticmethod
    def of(circle: Circle, histories: Sequence[History], feedback: Sequence[ImplicitFeedback] = ()) -> list["Taste"]:
        """Place a person for each history, all in one batch."""
        people = zip(histories, circle.placer.placements(histories), feedback or repeat(NO_FEEDBACK), strict=False)
        return [Taste(circle, *person) for person in people]

    @property
    def habits(self) -> Habits:
        if self._habits is None:
            self._habits = Habits(self.circle, [(self.history, self.feedback)])
        return self._habits

    def stars(self, films: Ids) -> Floats:
        """Estimate their stars, unclamped. Shape (films,)."""
        return estimates([self], films)[0]

    def own_variance(self, films: Ids) -> Floats:
        """Measure the part of the variance that more of this person's ratings would remove. Shape (films,)."""
        z = as_z(self.circle.film_means(self.circle.shelf.only(films)))
        return ((z @ symmetric.unpack(self.placement.covariance)) * z).sum(axis=1)  # zᵀ Σ z

    def film_variance(self, films: Ids) -> Floats:
        """Measure the part of the variance that more ratings of the film would remove. Shape (films,)."""
        beliefs, _ = stacked([self.placement])
        film_covariances = self.circle.film_covariances(self.circle.shelf.only(films))
        return symmetric.inner(film_covariances, beliefs.message().z_moments())

    def margin(self, films: Ids) -> Floats:
        """Find the distance from the estimate that four ratings in five fall within. Shape (films,)."""
        variance = self.placement.noise + self.own_variance(films) + self.film_variance(films)
        return RANGE_80 * np.sqrt(variance)


def estimates(tastes: Sequence[Taste], films: Ids) -> Floats:
    """Estimate stars, unclamped, for people of one circle. Shape (tastes, films)."""
    circle = tastes[0].circle
    shelf = circle.shelf.only(films)
    film_means = circle.film_means(shelf)  # (films, size)
    person_means = np.array([taste.placement.means for taste in tastes])  # (tastes, size)
    by_factors = circle.centre + person_means @ as_z(film_means).T + film_means[:, BIAS]
    trait_effects = circle.placer.trait_effects([taste.history for taste in tastes])
    return by_factors + np.array([effects.stars(shelf) for effects in trait_effects])


def group_stars(estimates: Floats) -> Floats:
    """Score each film as 0.7 × mean + 0.3 × minimum, so that one person's misery counts.

    `estimates` is (people, films). Returns (films,).
    """
    return (1 - LEAST_MISERY_WEIGHT) * estimates.mean(axis=0) + LEAST_MISERY_WEIGHT * estimates.min(axis=0)
