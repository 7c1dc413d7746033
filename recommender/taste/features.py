"""What predicts a person or a film before any of their stars are known, and the regression that learns it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.linalg

from recommender.arrays import F32, Floats, Sparse, row_counts, with_values
from recommender.shelf import Shelf

ERAS = (1930, 1950, 1970, 1980, 1990, 1995, 2000, 2010, 2020)
UNKNOWN_YEAR = 1995


def content(shelf: Shelf) -> Floats:
    """Genres as 0 or 1, and the year shared between its two nearest eras."""
    years = np.where(shelf.years > 0, shelf.years, UNKNOWN_YEAR)
    eras = [np.interp(years, ERAS, peak) for peak in np.eye(len(ERAS))]
    return np.column_stack([shelf.genre_matrix(), *eras]).astype(F32)


def unit_rows(matrix: Sparse) -> Sparse:
    """Who rated what, with each row scaled to length 1."""
    counts = row_counts(matrix)
    return with_values(matrix, np.repeat(counts.clip(1).astype(F32) ** -0.5, counts))


def right_vectors(matrix: Sparse, rank: int, rng: np.random.Generator, passes: int = 3) -> Floats:
    """The leading right singular vectors, by randomised SVD (Halko et al., 2011). Zeros make up a short rank."""
    basis = rng.standard_normal((matrix.shape[1], min(rank + 10, *matrix.shape)), F32)
    for _ in range(passes):
        basis = scipy.linalg.qr(matrix.T @ (matrix @ basis), mode="economic", check_finite=False)[0]
    image = matrix @ basis
    vectors = basis @ np.linalg.eigh(image.T @ image)[1][:, ::-1][:, :rank]
    return np.pad(vectors, ((0, 0), (0, rank - vectors.shape[1])))


@dataclass(frozen=True, eq=False)
class Linear:
    slopes: Floats
    intercept: Floats

    def __call__(self, inputs: Floats) -> Floats:
        return inputs @ self.slopes + self.intercept

    @classmethod
    def ridge(cls, inputs: Floats, targets: Floats, penalty: float, weights: Floats | None = None) -> Self:
        return cls(*Ridge(inputs, penalty, weights).coefficients(targets))


class Ridge:
    """Weighted ridge regression with a free intercept, set up once for inputs that stay while the targets move."""

    def __init__(self, inputs: Floats, penalty: float, weights: Floats | None = None) -> None:
        self.inputs = inputs
        self._weights = np.ones(len(inputs), F32) if weights is None else (weights / weights.mean()).astype(F32)
        self._centre = self._weights @ inputs / len(inputs)
        scaled = (inputs - self._centre) * np.sqrt(self._weights)[:, None]
        self._inverse = np.linalg.inv(scaled.T @ scaled + penalty * np.eye(inputs.shape[1]))

    def coefficients(self, targets: Floats) -> tuple[Floats, Floats]:
        level = self._weights @ targets / len(targets)
        slopes = (self._inverse @ (self.inputs.T @ ((targets - level) * self._weights[:, None]))).astype(F32)
        return slopes, level - self._centre @ slopes
