"""The Bayesian update that the whole model uses: of people given the films, or of films given the people.

Every person and film is a Gaussian over x = [factors, bias]. Seen from one side, a rating less the
mean is r = z · x + b + noise, where z = [the other's factors, 1] and b is the other's bias. So

    precision = prior precision + Σ E[z zᵀ] / noise
    mean      = precision⁻¹ (prior precision × prior mean + Σ (r E[z] − E[z b]) / noise)

Each person or film is one row of an array, and its symmetric matrix is packed into that row. Here is
the layout with two factors, so size = 3 and packed = 6. The numbers are positions in the row.

    Beliefs, over x = [f, b]            Message, over y = [f, 1, b] = [z, b]

    means        f₀ f₁ b                means      f₀ f₁ 1  b
                 0  1  2                           0  1  2  3
        FACTORS = 0–1, BIAS = 2             _Z = 0–2, _ONE = 2, BIAS = 3

    covariances  f₀ f₁ b                moments    f₀ f₁ 1  b
             f₀  0                             f₀  0
             f₁  1  2                          f₁  1  2
             b   3  4  5                       1   3  4  5
                                               b   6  7  8  9
        ff = 0–2, bf = 3–4, bb = 5          ff = 0–2, bf = 6–7, bb = 9
                                            zz = 0–5, bz = 6–8

So a message is the same Gaussian with a constant 1 put in before the bias. One sum of messages then
holds every sum that the update needs.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import F32, Floats, Ints, Sparse, ones
from recommender.taste import symmetric

# Positions in a row of means, as in the diagram.
FACTORS = slice(0, -1)
BIAS = -1
_Z = slice(0, -1)
_ONE = -2


class _BeliefCells:
    """Positions in a row of `Beliefs.covariances`, as in the diagram."""

    def __init__(self, size: int) -> None:
        bias_row = symmetric.row_cells(size - 1)
        self.ff = slice(0, bias_row.start)
        self.bf = slice(bias_row.start, -1)
        self.bb = -1


class _MessageCells:
    """Positions in a row of `Message.moments`, as in the diagram."""

    def __init__(self, size: int) -> None:
        one_row = symmetric.row_cells(size - 1)
        bias_row = symmetric.row_cells(size)
        self.ff = slice(0, one_row.start)
        self.zz = slice(0, bias_row.start)
        self.bf = slice(bias_row.start, -2)
        self.bz = slice(bias_row.start, -1)
        self.bb = -1


def as_z(means: Floats) -> Floats:
    """Turn each x = [factors, bias] into z = [factors, 1]. Both are (n, size)."""
    z = means.copy()
    z[:, BIAS] = 1
    return z


@dataclass(frozen=True, eq=False)
class Beliefs:
    """A Gaussian over x for each of n people or films."""

    means: Floats  # (n, size)
    covariances: Floats  # (n, packed)

    @classmethod
    def certain(cls, means: Floats) -> Self:
        """Make beliefs with these means, (n, size), and zero covariance."""
        count, size = means.shape
        return cls(means, np.zeros((count, symmetric.packed_length(size)), F32))

    def second_moments(self) -> Floats:
        """Compute E[x xᵀ]. Shape (n, packed)."""
        return self.covariances + symmetric.outer(self.means)

    def as_prior(self) -> "NaturalParameters":
        """Convert to the form that evidence can be added to."""
        shifts, precisions = symmetric.solve(self.covariances, self.means)
        return NaturalParameters(precisions, shifts)

    def message(self) -> "Message":
        """Gather what the other side needs to know for its update."""
        cells = _BeliefCells(self.means.shape[1])
        second = self.second_moments()
        factors = self.means[:, FACTORS]
        bias = self.means[:, BIAS]
        one = np.ones_like(bias)

        # The rows of the message's triangle, as the diagram labels them.
        factor_rows = [second[:, cells.ff]]
        one_row = [factors, one]
        bias_row = [second[:, cells.bf], bias, second[:, cells.bb]]
        return Message(
            means=np.column_stack([factors, one, bias]),
            moments=np.column_stack([*factor_rows, *one_row, *bias_row]),
        )


class NaturalParameters(NamedTuple):
    """Gaussians over x in information form, to which evidence is simply added."""

    precisions: Floats  # (n, packed), or (packed,) for one that all share
    shifts: Floats  # (n, size): precision × mean

    @classmethod
    def of(cls, means: Floats, precisions: Floats) -> Self:
        """Convert means, (n, size), given their precisions, (n, packed) or (packed,)."""
        return cls(precisions, symmetric.times(precisions, means))


class Message(NamedTuple):
    """What one side tells the other about each of its n rows: the moments of y = [z, b]."""

    means: Floats  # (n, size + 1): E[y]
    moments: Floats  # (n, packed + size + 1): E[y yᵀ]

    @classmethod
    def zeros(cls, count: int, size: int) -> Self:
        """Make room for `count` rows."""
        means = np.zeros((count, size + 1), F32)
        moments = np.zeros((count, symmetric.packed_length(size + 1)), F32)
        return cls(means, moments)

    def _cells(self) -> _MessageCells:
        return _MessageCells(size=self.means.shape[1] - 1)

    def z_moments(self) -> Floats:
        """Pick out E[z zᵀ]. Shape (n, packed)."""
        return self.moments[:, self._cells().zz]

    def covariances(self) -> Floats:
        """Recover the covariances that `Beliefs.message` was given. Shape (n, packed).

        It is right only for a message that has not been divided by a noise.
        """
        cells = self._cells()
        second = np.column_stack([self.moments[:, cells.ff], self.moments[:, cells.bf], self.moments[:, cells.bb]])
        means = np.delete(self.means, _ONE, axis=1)
        return second - symmetric.outer(means)

    def divided_by(self, noise: Floats) -> "Message":
        """Divide each row by its noise, (n,), which weighs it by how much its ratings can be trusted."""
        weights = _weights(noise)
        return Message(self.means * weights, self.moments * weights)


class Evidence(NamedTuple):
    """What the ratings say about each of n rows, as sums over that row's ratings."""

    gram: Floats  # (n, packed): Σ E[z zᵀ]
    shift: Floats  # (n, size): Σ r E[z] − E[z b]
    squares: Floats  # (n,): Σ E[(r − b)²]

    @classmethod
    def of(cls, residuals: Sparse, other: Message) -> Self:
        """Sum the other side's message over each row's ratings.

        `residuals` is (n, rows of `other`), and holds r, the stars less the mean.
        """
        moments = ones(residuals) @ other.moments
        return cls._of_sums(other, moments, residuals @ other.means, (residuals * residuals).sum(axis=1))

    @classmethod
    def of_table(cls, is_rated: Floats, residuals: Floats, other: Message) -> Self:
        """Do `of` for a few rows, given as dense arrays with 0 wherever there is no rating."""
        return cls._of_sums(other, is_rated @ other.moments, residuals @ other.means, (residuals**2).sum(axis=1))

    @classmethod
    def _of_sums(cls, other: Message, moments: Floats, weighted: Floats, squared_residuals: Floats) -> Self:
        """Pick the evidence out of Σ E[y yᵀ], Σ r E[y] and Σ r²."""
        cells = other._cells()
        return cls(
            gram=moments[:, cells.zz],
            shift=weighted[:, _Z] - moments[:, cells.bz],
            squares=squared_residuals + (moments[:, cells.bb] - 2 * weighted[:, BIAS]),
        )

    @classmethod
    def of_runs(cls, residuals: Floats, other: Beliefs, counts: Ints) -> Self:
        """Do `of` for a few rows whose ratings come one run after another, `counts` long.

        `residuals` and `other` have a row for each rating.
        """
        size = other.means.shape[1]
        values = np.column_stack([as_z(other.means), residuals - other.means[:, BIAS]])  # [z, r − b]
        products = np.empty((len(counts), size + 1, size + 1), F32)
        covariance_sums = np.empty((len(counts), other.covariances.shape[1]), F32)
        for row, (start, end) in enumerate(pairwise([0, *counts.cumsum().tolist()])):
            np.matmul(values[start:end].T, values[start:end], out=products[row])
            covariance_sums[row] = other.covariances[start:end].sum(axis=0)

        cells = _BeliefCells(size)
        evidence = cls(
            symmetric.pack(products[:, _Z, _Z]), products[:, -1, _Z], products[:, -1, -1] + covariance_sums[:, cells.bb]
        )
        evidence.gram[:, cells.ff] += covariance_sums[:, cells.ff]
        evidence.shift[:, FACTORS] -= covariance_sums[:, cells.bf]
        return evidence

    def posterior(self, prior: NaturalParameters, noise: Floats | None = None) -> Beliefs:
        """Add the evidence to the prior.

        `noise` is each row's variance, (n,). Leave it out if the message was already divided by it.
        """
        weights = F32(1) if noise is None else _weights(noise)
        precisions = prior.precisions + self.gram * weights
        shifts = prior.shifts + self.shift * weights
        means, covariances = symmetric.solve(precisions, shifts)
        return Beliefs(means, covariances)

    def squared_errors(self, beliefs: Beliefs) -> Floats:
        """Compute Σ E[(r − z · x − b)²] for each row. Shape (n,)."""
        quadratic = symmetric.inner(self.gram, beliefs.second_moments())  # Σ E[(z · x)²]
        linear = (self.shift * beliefs.means).sum(axis=1)  # Σ E[(r − b) z · x]
        return self.squares + (quadratic - 2 * linear)


def _weights(noise: Floats) -> Floats:
    """Turn variances, (n,), into a column of weights, (n, 1)."""
    return (1 / noise).astype(F32)[:, None]
