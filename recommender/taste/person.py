"""One person's taste: their estimates, how sure those are, and where they come from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ids
from recommender.ratings import History
from recommender.taste import triangles
from recommender.taste.beliefs import Beliefs
from recommender.taste.circle import Circle

RANGE_80 = 1.28  # standard deviations either side


@dataclass(frozen=True, eq=False)
class Taste:
    circle: Circle
    history: History
    beliefs: Beliefs  # one row
    noise: float

    @staticmethod
    def of(circle: Circle, histories: Sequence[History]) -> list["Taste"]:
        beliefs, noise = circle.place(histories)
        return [Taste(circle, h, beliefs[row : row + 1], float(noise[row])) for row, h in enumerate(histories)]

    def stars(self, films: Ids) -> Floats:
        """Unclamped."""
        return estimates([self], films)[0]

    def own_variance(self, films: Ids) -> Floats:
        """The part of the doubt that more of this person's ratings would remove."""
        z = _design(self.circle.film_means(films))
        return ((z @ triangles.unpack(self.beliefs.covariances[0])) * z).sum(axis=1)

    def film_variance(self, films: Ids) -> Floats:
        """The part of the doubt that more ratings of the film would remove."""
        covariances = self.circle.films(films).covariances
        return triangles.inner(covariances, self.beliefs.message().moments[:, : covariances.shape[1]])

    def margin(self, films: Ids) -> Floats:
        """Four ratings in five fall within this of the estimate."""
        return RANGE_80 * np.sqrt(self.noise + self.own_variance(films) + self.film_variance(films))

    def friends_effect(self, films: Ids) -> Floats:
        """How much the circle's ratings of each film have raised the estimate."""
        moves = self.circle.film_means(films) - self.circle.prior.film_means(self.circle.shelf.only(films))
        return moves @ _design(self.beliefs.means)[0]

    def shares(self, films: Ids) -> Floats:
        """Films × history: how much each rating raises each estimate by differing from what was expected of it.

        Given the prior, the posterior mean is linear in the ratings, so with s = zᵢᵀ Σ zᵢ / noise, leaving
        rating i out lowers the estimate of a film z by zᵀ Σ zᵢ (rᵢ − estimateᵢ) / (noise (1 − s)).
        """
        rated = _design(self.circle.film_means(self.history.films))
        gains = rated @ triangles.unpack(self.beliefs.covariances[0]) / self.noise
        surprises = (self.history.stars - self.stars(self.history.films)) / (1 - (gains * rated).sum(axis=1))
        return _design(self.circle.film_means(films)) @ gains.T * surprises


def estimates(tastes: Sequence[Taste], films: Ids) -> Floats:
    """People × films, unclamped, for people of one circle."""
    circle, people = tastes[0].circle, np.vstack([taste.beliefs.means for taste in tastes])
    means = circle.film_means(films)
    return circle.centre + people @ _design(means).T + means[:, -1]


def _design(means: Floats) -> Floats:
    """z = [factors, 1]."""
    return np.column_stack([means[:, :-1], np.ones(len(means), means.dtype)])
