"""One person's taste, with their estimates and how sure those are, and a group's score from its members'."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ids
from recommender.ratings import History
from recommender.taste import symmetric
from recommender.taste.beliefs import BIAS, Beliefs, as_z
from recommender.taste.circle import Circle
from recommender.taste.habits import Habits
from recommender.taste.likes import NO_FEEDBACK, ImplicitFeedback
from recommender.taste.trait_effects import TraitEffects

RANGE_80 = 1.28  # standard deviations either side
LEAST_MISERY_WEIGHT = 0.3  # how much the unhappiest member's estimate counts for a group


@dataclass(eq=False)
class Taste:
    """One person, folded in against a circle's films."""

    circle: Circle
    history: History
    beliefs: Beliefs  # one row: means (1, size), covariances (1, packed)
    noise: float  # the variance of their ratings around their estimates
    feedback: ImplicitFeedback = NO_FEEDBACK
    _habits: Habits | None = None
    trait_effects: TraitEffects | None = None  # fitted at the first estimate

    @staticmethod
    def of(circle: Circle, histories: Sequence[History], feedback: Sequence[ImplicitFeedback] = ()) -> list["Taste"]:
        """Fold in a person for each history, all in one batch."""
        beliefs, noise = circle.fold_in(histories)
        tastes = []
        for row, history in enumerate(histories):
            theirs = feedback[row] if feedback else NO_FEEDBACK
            tastes.append(Taste(circle, history, beliefs[row : row + 1], float(noise[row]), theirs))
        return tastes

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
        z = as_z(self.circle.film_means(films))
        return ((z @ self._covariance()) * z).sum(axis=1)  # zᵀ Σ z

    def film_variance(self, films: Ids) -> Floats:
        """Measure the part of the variance that more ratings of the film would remove. Shape (films,)."""
        film_covariances = self.circle.films(films).covariances
        return symmetric.inner(film_covariances, self.beliefs.message().z_moments())

    def margin(self, films: Ids) -> Floats:
        """Find the distance from the estimate that four ratings in five fall within. Shape (films,)."""
        variance = self.noise + self.own_variance(films) + self.film_variance(films)
        return RANGE_80 * np.sqrt(variance)

    def _covariance(self) -> Floats:
        """Unpack Σ, this person's covariance. Shape (size, size)."""
        return symmetric.unpack(self.beliefs.covariances[0])


def estimates(tastes: Sequence[Taste], films: Ids) -> Floats:
    """Estimate stars, unclamped, for people of one circle. Shape (tastes, films)."""
    circle = tastes[0].circle
    if unfitted := [taste for taste in tastes if taste.trait_effects is None]:
        _fit_trait_effects(unfitted)
    shelf = circle.shelf.only(films)
    film_means = circle.film_means(films)  # (films, size)
    by_factors = circle.centre + _person_means(tastes) @ as_z(film_means).T + film_means[:, BIAS]
    return by_factors + np.array([taste.trait_effects.stars(shelf) for taste in tastes if taste.trait_effects])


def group_stars(estimates: Floats) -> Floats:
    """Score each film as 0.7 × mean + 0.3 × minimum, so that one person's misery counts.

    `estimates` is (people, films). Returns (films,).
    """
    return (1 - LEAST_MISERY_WEIGHT) * estimates.mean(axis=0) + LEAST_MISERY_WEIGHT * estimates.min(axis=0)


def _fit_trait_effects(tastes: Sequence[Taste]) -> None:
    """Fit each person's leanings to what their factors leave unexplained of their own ratings."""
    circle = tastes[0].circle
    histories = [circle.capped(taste.history) for taste in tastes]
    counts = np.array([len(history) for history in histories])
    films = np.concatenate([history.films for history in histories])
    film_means = circle.film_means(films)
    by_factors = (_person_means(tastes).repeat(counts, axis=0) * as_z(film_means)).sum(axis=1) + film_means[:, BIAS]
    residuals = np.concatenate([history.stars for history in histories]) - circle.centre - by_factors
    noise = np.array([taste.noise for taste in tastes])
    for taste, fitted in zip(tastes, TraitEffects.fit(circle.shelf.only(films), residuals, counts, noise), strict=True):
        taste.trait_effects = fitted


def _person_means(tastes: Sequence[Taste]) -> Floats:
    return np.vstack([taste.beliefs.means for taste in tastes])  # (tastes, size)
