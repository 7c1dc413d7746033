"""Features of people and films that need no stars, and the ridge regression that learns priors from them."""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

from recommender.arrays import F32, Floats, Sparse, row_counts, with_values
from recommender.shelf import Shelf
from recommender.vocabulary import GENRES

ERAS = (1930, 1950, 1970, 1980, 1990, 1995, 2000, 2010, 2020)
UNKNOWN_YEAR = 1995
CONTENT_WIDTH = len(GENRES) + len(ERAS)
PASSES = 3
OVERSAMPLING = 10  # spare directions, which make a randomised SVD's leading ones more exact


def content(shelf: Shelf) -> Floats:
    """Describe films by genres, as 0 or 1, and the year, shared between its two nearest eras.

    Shape (films, CONTENT_WIDTH).
    """
    years = np.where(shelf.years > 0, shelf.years, UNKNOWN_YEAR)
    eras = [np.interp(years, ERAS, peak) for peak in np.eye(len(ERAS))]
    return np.column_stack([shelf.genre_matrix(), *eras]).astype(F32)


def unit_rows(matrix: Sparse) -> Sparse:
    """Keep only who rated what, with each row scaled to length 1. The shape stays the same."""
    counts = row_counts(matrix)
    row_values = counts.clip(1).astype(F32) ** -0.5
    return with_values(matrix, np.repeat(row_values, counts))


def right_vectors(matrix: Sparse, rank: int, rng: np.random.Generator) -> Floats:
    """Find the leading right singular vectors, by randomised SVD (Halko et al., 2011).

    `matrix` is (rows, columns). Returns (columns, rank), in which zeros make up a short rank.
    """
    directions = min(rank + OVERSAMPLING, *matrix.shape)
    basis = rng.standard_normal((matrix.shape[1], directions), F32)
    for _ in range(PASSES):
        basis = scipy.linalg.qr(matrix.T @ (matrix @ basis), mode="economic", check_finite=False)[0]

    image = matrix @ basis  # (rows, directions)
    _, smallest_first = np.linalg.eigh(image.T @ image)
    largest_first = smallest_first[:, ::-1]
    vectors = basis @ largest_first[:, :rank]
    missing = rank - vectors.shape[1]
    return np.pad(vectors, ((0, 0), (0, missing)))


@dataclass(frozen=True, eq=False)
class Linear:
    """A fitted regression."""

    slopes: Floats  # (features, outputs)
    intercept: Floats  # (outputs,)

    def __call__(self, inputs: Floats) -> Floats:
        """Predict (n, outputs) from (n, features)."""
        return inputs @ self.slopes + self.intercept


class Ridge:
    """Weighted ridge regression with a free intercept, set up once for inputs that stay while the targets move."""

    def __init__(self, inputs: Floats, penalty: float, weights: Floats | None = None) -> None:
        """Prepare for `inputs`, (n, features), whose rows count by `weights`, (n,)."""
        self.inputs = inputs
        if weights is None:
            self._weights = np.ones(len(inputs), F32)
        else:
            self._weights = (weights / weights.mean()).astype(F32)
        self._centre = self._weights @ inputs / len(inputs)  # (features,)
        scaled = (inputs - self._centre) * np.sqrt(self._weights)[:, None]
        self._inverse = np.linalg.inv(scaled.T @ scaled + penalty * np.eye(inputs.shape[1]))  # (features, features)

    def fit(self, targets: Floats) -> Linear:
        """Learn to predict `targets`, (n, outputs), from the inputs."""
        mean_target = self._weights @ targets / len(targets)
        weighted = (targets - mean_target) * self._weights[:, None]
        slopes = (self._inverse @ (self.inputs.T @ weighted)).astype(F32)
        return Linear(slopes, intercept=mean_target - self._centre @ slopes)
