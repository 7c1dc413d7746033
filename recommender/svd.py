"""The rank-k SVD of z-scored ratings.

Each film's missing cells are filled with its mean, the mean is subtracted, and the column is divided
by its standard deviation *after filling*. The result Z is zero wherever a rating is missing, so it
stays sparse. With Z ≈ U S Vᵀ at rank k:

- a person with z-scores z is z V, and their reconstructed row is z V Vᵀ;
- cosines between reconstructed films are cosines between rows of V S.

V comes from the eigenvectors of the smaller Gram matrix, so Z is never dense.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.linalg

from recommender.arrays import (
    F32,
    Floats,
    Ids,
    Ints,
    Sparse,
    best_first,
    chunks,
    column_sums,
    divide,
    gather,
    row_counts,
    with_values,
)
from recommender.ratings import History, Ratings

DEFAULT_RANK = 1000
MAX_SIDE = 4000  # a matrix with more people *and* more films than this keeps its most-rated films
MAX_PEOPLE = 20_000  # kept for "the most similar person"; the decomposition uses everyone


@dataclass(frozen=True, eq=False)
class Svd:
    ratings: Ratings
    z: Floats  # parallel to ratings.matrix.data
    means: Floats  # (films,)
    deviations: Floats  # (films,), 0 for a constant column
    singular_values: Floats  # (full rank,)
    components: Floats  # (full rank, films): Vᵀ
    person_norms: Floats  # (people,): |z V| at the default rank
    default_rank: int
    truncated: bool  # whether only the most-rated films were used

    @classmethod
    def fit(cls, ratings: Ratings) -> Self:
        truncated = min(ratings.matrix.shape) > MAX_SIDE
        if truncated:
            kept = np.sort(best_first(ratings.film_counts)[:MAX_SIDE])
            ratings = Ratings(ratings.people, ratings.films[kept], ratings.matrix[:, kept])
        matrix, means = ratings.matrix, ratings.film_means
        centred = matrix.data - means.astype(F32)[matrix.indices]
        deviations = np.sqrt(column_sums(with_values(matrix, centred**2)) / max(len(ratings.people), 1))
        centred *= divide(np.ones(len(means), F32), deviations)[matrix.indices]
        z = with_values(matrix, centred)
        values, components = _decompose(z)
        if len(ratings.people) > MAX_PEOPLE:
            rows = np.linspace(0, len(ratings.people) - 1, MAX_PEOPLE).astype(int)
            ratings, z = Ratings(ratings.people[rows], ratings.films, matrix[rows]), z[rows]
        rank = max(min(DEFAULT_RANK, min(matrix.shape) // 2), 1)
        norms = _row_norms(z, components[:rank])
        return cls(ratings, z.data, means, deviations, values, components, norms, rank, truncated)

    def rank(self, wanted: int | None = None) -> int:
        """The rank that is used when `wanted` is asked for."""
        if wanted is not None and wanted < 1:
            raise ValueError("rank must be at least 1")
        return min(wanted or self.default_rank, len(self.components))

    def estimate(self, history: History, films: Ids, rank: int | None = None) -> Floats:
        """The reconstructed cells, scaled back to stars."""
        return self.estimate_many([history], films, rank)[0]

    def estimate_many(self, histories: Sequence[History], films: Ids, rank: int | None = None) -> Floats:
        """People × films."""
        v = self.components[: self.rank(rank)]
        stars = self._z_scores(histories) @ v.T @ v * self.deviations + self.means
        return gather(stars.T, self.ratings.columns(films)).T

    def similar_films(self, film: int, rank: int | None = None) -> tuple[Ints, Floats]:
        """Every other film and its cosine, most similar first. Empty for a film that is not in the fit."""
        column, k = self.ratings.columns([film])[0], self.rank(rank)
        if column < 0:
            return np.zeros(0, int), np.zeros(0)
        norms = self._default_film_norms if k == self.rank() else self._film_norms(k)
        v, s = self.components[:k], self.singular_values[:k]
        cosines = divide((v[:, column] * s**2) @ v, norms * norms[column]).clip(-1, 1)
        cosines[column] = np.nan
        order = best_first(cosines)
        return self.ratings.films[order], cosines[order]

    def similar_people(
        self, history: History, rank: int | None = None, person: int | None = None
    ) -> tuple[Ints, Floats]:
        """Everyone but `person` and their cosine with the history, most similar first."""
        cosines = self._person_cosines(history, rank, person)
        order = best_first(cosines)
        return self.ratings.people[order], cosines[order]

    def recommend(
        self, history: History, rank: int | None = None, person: int | None = None, among: Ids | None = None
    ) -> Iterator[int]:
        """The most similar person's best-rated films that the history lacks, then the next person's.

        Ties go to the film with the better mean. Nothing comes if no one's cosine differs from 0.
        """
        films, matrix = self.ratings.films, self.ratings.matrix
        wanted = ~np.isin(films, history.films) & (True if among is None else np.isin(films, among))
        cosines = self._person_cosines(history, rank, person)
        for row in best_first(cosines) if np.nan_to_num(cosines).any() else ():
            if not wanted.any():
                return
            cells = slice(*matrix.indptr[row : row + 2])
            fresh = wanted[matrix.indices[cells]]
            columns, stars = matrix.indices[cells][fresh], matrix.data[cells][fresh]
            wanted[columns] = False
            yield from films[columns[np.lexsort((-self.means[columns], -stars))]].tolist()

    def _person_cosines(self, history: History, rank: int | None, person: int | None) -> Floats:
        v, z = self.components[: self.rank(rank)], with_values(self.ratings.matrix, self.z)
        norms = self.person_norms if len(v) == self.rank() else _row_norms(z, v)
        point = v @ self._z_scores([history])[0]
        cosines = divide(z @ (point @ v), norms * np.linalg.norm(point))
        cosines[self.ratings.people == person] = np.nan
        return cosines

    def _z_scores(self, histories: Sequence[History]) -> Floats:
        z = np.zeros((len(histories), len(self.means)), F32)
        for row, history in zip(z, histories, strict=True):
            columns = self.ratings.columns(history.films)
            stars, columns = history.stars[columns >= 0], columns[columns >= 0]
            row[columns] = divide(stars - self.means[columns], self.deviations[columns])
        return z

    def _film_norms(self, rank: int) -> Floats:
        v, s = self.components[:rank], self.singular_values[:rank]
        return _denoised(np.sqrt(np.einsum("kf,kf,k->f", v, v, s**2)) * (self.deviations > 0))

    @cached_property
    def _default_film_norms(self) -> Floats:
        return self._film_norms(self.rank())


def _decompose(z: Sparse) -> tuple[Floats, Floats]:
    """The non-zero singular values and their right vectors, largest first."""
    if not z.data.any():
        return np.zeros(0, F32), np.zeros((0, z.shape[1]), F32)
    varied = np.flatnonzero(column_sums(abs(z)))  # the time goes with the cube of the side, so zero columns stay out
    wide = z.shape[0] < len(varied)
    tall = z[:, varied].T.tocsr() if wide else z[:, varied]
    squares, vectors = scipy.linalg.eigh(_gram(tall), driver="evd", overwrite_a=True, check_finite=False)
    kept = np.flatnonzero(squares > squares[-1] * 1e-6)[::-1]  # the rest is float32 rounding
    values, components = np.sqrt(squares[kept]), np.zeros((len(kept), z.shape[1]), F32)
    components[:, varied] = (tall @ (vectors[:, kept] / values) if wide else vectors[:, kept]).T
    return values, components


def _gram(tall: Sparse) -> Floats:
    """The lower triangle of AᵀA. Short rows are quicker as a sparse product, and long ones as dense blocks."""
    is_long = row_counts(tall) > tall.shape[1] / 25
    short, long = tall[~is_long], tall[is_long]
    gram = (short.T @ short).toarray(order="F")
    for rows in chunks(long.shape[0]):
        scipy.linalg.blas.ssyrk(1, long[rows].toarray().T, beta=1, c=gram, lower=True, overwrite_c=True)
    return gram


def _row_norms(z: Sparse, components: Floats) -> Floats:
    norms = np.zeros(z.shape[0], F32)
    v = np.ascontiguousarray(components.T)
    for rows in chunks(len(norms)):
        norms[rows] = np.linalg.norm(z[rows] @ v, axis=1)
    return _denoised(norms)


def _denoised(norms: Floats) -> Floats:
    """A vector that is zero but for rounding must have cosine 0, not a random one."""
    return np.where(norms > 1e-5 * norms.max(initial=0), norms, 0)
