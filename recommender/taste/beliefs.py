"""The one update behind the whole model: what ratings say about one side, given beliefs about the other.

Every person and film is a Gaussian over x = [factors, bias]. Seen from one side, a rating less the
mean is r = z · x + b + noise, where z = [the other's factors, 1] and b is the other's bias. So

    precision = prior precision + Σ E[z zᵀ] / noise
    mean      = precision⁻¹ (prior precision × prior mean + Σ (r E[z] − E[z b]) / noise)
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import F32, Floats, Ints, Sparse, pattern_times
from recommender.taste import triangles


@dataclass(frozen=True, eq=False)
class Beliefs:
    means: Floats  # (n, factors + 1)
    covariances: Floats  # (n, packed)

    def __getitem__(self, rows: Ints | slice) -> "Beliefs":
        return Beliefs(self.means[rows], self.covariances[rows])

    def as_prior(self) -> "Natural":
        pulls, precisions = triangles.solve(self.covariances, self.means)
        return Natural(precisions, pulls)

    def message(self) -> "Message":
        """What the other side needs to know."""
        factors, bias = self.means[:, :-1], self.means[:, -1:]
        second, one = self.covariances + triangles.outer(self.means), np.ones_like(bias)
        split = second.shape[1] - self.means.shape[1]
        moments = np.hstack([second[:, :split], factors, one, second[:, split:-1], bias, second[:, -1:]])
        return Message(np.hstack([factors, one, bias]), moments)


class Natural(NamedTuple):
    """A Gaussian in the form that evidence adds to."""

    precisions: Floats  # (n, packed), or one for all
    pulls: Floats  # precision × mean

    @classmethod
    def of(cls, means: Floats, precisions: Floats) -> Self:
        return cls(precisions, triangles.times(precisions, means))


class Message(NamedTuple):
    """E[y] and packed E[y yᵀ] of y = [z, b]."""

    means: Floats
    moments: Floats

    def covariances(self) -> Floats:
        """Undoes `Beliefs.message`."""
        size = self.means.shape[1] - 1
        split = size * (size - 1) // 2
        second = np.hstack([self.moments[:, :split], self.moments[:, split + size : -2], self.moments[:, -1:]])
        return second - triangles.outer(np.delete(self.means, -2, axis=1))

    def over(self, noise: Floats) -> "Message":
        """Weighed by how much each one's ratings can be trusted."""
        weights = (1 / noise).astype(F32)[:, None]
        return Message(self.means * weights, self.moments * weights)


class Evidence(NamedTuple):
    """Sums over each row's ratings."""

    gram: Floats  # Σ E[z zᵀ]
    pull: Floats  # Σ r E[z] − E[z b]
    squares: Floats  # Σ E[b²] − 2 r E[b]

    @classmethod
    def of(cls, residuals: Sparse, other: Message) -> Self:
        """`residuals` are stars less the mean, with a column for each row of `other`."""
        sums, weighted = pattern_times(residuals, other.moments), residuals @ other.means
        size = weighted.shape[1]
        return cls(sums[:, :-size], weighted[:, :-1] - sums[:, -size:-1], sums[:, -1] - 2 * weighted[:, -1])

    def posterior(self, prior: Natural, noise: Floats | None = None) -> Beliefs:
        """`noise` is each row's variance. Leave it out if the message was already divided by it."""
        weights = F32(1) if noise is None else (1 / noise).astype(F32)[:, None]
        return Beliefs(*triangles.solve(prior.precisions + self.gram * weights, prior.pulls + self.pull * weights))

    def squared_errors(self, beliefs: Beliefs, residuals: Sparse) -> Floats:
        """Σ E[(r − z · x − b)²] for each row."""
        second = beliefs.covariances + triangles.outer(beliefs.means)
        fitted = triangles.inner(self.gram, second) - 2 * (self.pull * beliefs.means).sum(axis=1)
        return (residuals * residuals).sum(axis=1) + self.squares + fitted
