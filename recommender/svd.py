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
    Mask,
    Sparse,
    best_first,
    chunks,
    column_sums,
    divide,
    gather,
    row_cells,
    row_counts,
    with_values,
)
from recommender.ratings import History, Ratings

DEFAULT_RANK = 1000
MAX_SIDE = 4000  # a matrix with more people *and* more films than this keeps its most-rated films
MAX_PEOPLE = 20_000  # kept for "the most similar person", and for decomposing a matrix that is past `MAX_SIDE`


@dataclass(frozen=True, eq=False)
class Svd:
    """A fitted decomposition, which can answer at any rank up to the full one."""

    ratings: Ratings
    z: Floats  # (ratings,): parallel to ratings.matrix.data
    means: Floats  # (films,)
    deviations: Floats  # (films,), 0 for a constant column
    singular_values: Floats  # (full rank,)
    components: Floats  # (full rank, films): Vᵀ
    person_norms: Floats  # (people,): |z V| at the default rank
    default_rank: int
    truncated: bool  # whether only the most-rated films were used

    @classmethod
    def fit(cls, ratings: Ratings) -> Self:
        """Decompose the ratings, within the limits of `MAX_SIDE` and `MAX_PEOPLE`."""
        truncated = min(ratings.matrix.shape) > MAX_SIDE
        if truncated:
            columns = np.sort(best_first(ratings.film_counts)[:MAX_SIDE])
            rows = _spread_rows(len(ratings.people))
            ratings = Ratings(ratings.people[rows], ratings.films[columns], ratings.matrix[rows][:, columns])

        means = ratings.film_means
        z, deviations = _standardise(ratings)
        singular_values, components = _decompose(z)
        half_rank = min(z.shape) // 2
        default_rank = max(min(DEFAULT_RANK, half_rank), 1)

        if len(ratings.people) > MAX_PEOPLE:
            rows = _spread_rows(len(ratings.people))
            ratings = Ratings(ratings.people[rows], ratings.films, ratings.matrix[rows])
            z = z[rows]

        return cls(
            ratings=ratings,
            z=z.data,
            means=means,
            deviations=deviations,
            singular_values=singular_values,
            components=components,
            person_norms=_person_norms(z, components[:default_rank]),
            default_rank=default_rank,
            truncated=truncated,
        )

    def rank(self, wanted: int | None = None) -> int:
        """Return the rank that is used when `wanted` is asked for."""
        if wanted is None:
            wanted = self.default_rank
        if wanted < 1:
            raise ValueError("rank must be at least 1")
        return min(wanted, len(self.components))

    def estimate(self, history: History, films: Ids, rank: int | None = None) -> Floats:
        """Estimate one person's stars: their reconstructed cells, scaled back. Shape (films,)."""
        return self.estimate_many([history], films, rank)[0]

    def estimate_many(self, histories: Sequence[History], films: Ids, rank: int | None = None) -> Floats:
        """Estimate several people's stars at once. Shape (histories, films)."""
        components = self.components[: self.rank(rank)]
        reconstructed = self._z_scores(histories) @ components.T @ components
        stars = reconstructed * self.deviations + self.means
        return gather(stars.T, self.ratings.columns(films)).T

    def similar_films(self, film: int, rank: int | None = None) -> tuple[Ints, Floats]:
        """List every other film and its cosine, most similar first. Both are empty for a film not in the fit."""
        rank = self.rank(rank)
        column = self.ratings.columns([film])[0]
        if column < 0:
            return np.zeros(0, int), np.zeros(0)

        components = self.components[:rank]
        dot_products = (components[:, column] * self.singular_values[:rank] ** 2) @ components
        norms = self._default_film_norms if rank == self.rank() else self._film_norms(rank)
        cosines = divide(dot_products, norms * norms[column]).clip(-1, 1)
        cosines[column] = np.nan
        order = best_first(cosines)
        return self.ratings.films[order], cosines[order]

    def similar_people(
        self, history: History, rank: int | None = None, person: int | None = None
    ) -> tuple[Ints, Floats]:
        """List everyone but `person` and their cosine with the history, most similar first."""
        cosines = self._person_cosines(history, rank, person)
        order = best_first(cosines)
        return self.ratings.people[order], cosines[order]

    def recommend(
        self, history: History, rank: int | None = None, person: int | None = None, among: Ids | None = None
    ) -> Iterator[int]:
        """Yield the most similar person's best-rated films that the history lacks, then the next person's.

        Ties go to the film with the better mean. Nothing comes if no one's cosine differs from 0.
        """
        cosines = self._person_cosines(history, rank, person)
        if not np.nan_to_num(cosines).any():
            return

        films = self.ratings.films
        wanted = ~np.isin(films, history.films)
        if among is not None:
            wanted &= np.isin(films, among)
        for row in best_first(cosines):
            if not wanted.any():
                return
            columns = self._favourites(row, wanted)
            wanted[columns] = False
            yield from films[columns].tolist()

    def _favourites(self, row: int, wanted: Mask) -> Ints:
        """Order the wanted columns that one person rated by their stars, then by the film's mean."""
        matrix = self.ratings.matrix
        cells = row_cells(matrix, row)
        kept = wanted[matrix.indices[cells]]
        columns = matrix.indices[cells][kept]
        stars = matrix.data[cells][kept]
        return columns[np.lexsort((-self.means[columns], -stars))]  # the last key sorts first

    def _person_cosines(self, history: History, rank: int | None, person: int | None) -> Floats:
        """Compare the history with everyone. Shape (people,), with NaN for `person`."""
        rank = self.rank(rank)
        components = self.components[:rank]
        z = with_values(self.ratings.matrix, self.z)
        norms = self.person_norms if rank == self.rank() else _person_norms(z, components)
        point = components @ self._z_scores([history])[0]
        cosines = divide(z @ (point @ components), norms * np.linalg.norm(point))
        cosines[self.ratings.people == person] = np.nan
        return cosines

    def _z_scores(self, histories: Sequence[History]) -> Floats:
        """Turn histories into rows of Z. Shape (histories, films)."""
        z = np.zeros((len(histories), len(self.means)), F32)
        for row, history in zip(z, histories, strict=True):
            columns = self.ratings.columns(history.films)
            known = columns >= 0
            columns = columns[known]
            row[columns] = divide(history.stars[known] - self.means[columns], self.deviations[columns])
        return z

    def _film_norms(self, rank: int) -> Floats:
        """Measure each row of V S. Shape (films,), with 0 for a constant column."""
        components = self.components[:rank]
        norms = np.sqrt(np.einsum("kf,kf,k->f", components, components, self.singular_values[:rank] ** 2))
        norms[self.deviations == 0] = 0
        return _denoised(norms)

    @cached_property
    def _default_film_norms(self) -> Floats:
        return self._film_norms(self.rank())


def _standardise(ratings: Ratings) -> tuple[Sparse, Floats]:
    """Compute Z, (people, films), and each film's standard deviation after filling, (films,)."""
    matrix = ratings.matrix
    values = matrix.data - ratings.film_means.astype(F32)[matrix.indices]
    variances = column_sums(with_values(matrix, values**2)) / max(len(ratings.people), 1)
    deviations = np.sqrt(variances)
    scales = divide(np.ones(len(deviations), F32), deviations)
    values *= scales[matrix.indices]
    return with_values(matrix, values), deviations


def _spread_rows(people: int) -> Ints:
    """Choose up to `MAX_PEOPLE` rows, evenly spread."""
    return np.linspace(0, people - 1, min(people, MAX_PEOPLE)).round().astype(int)


def _decompose(z: Sparse) -> tuple[Floats, Floats]:
    """Find the non-zero singular values, (full rank,), and their right vectors, (full rank, films). Largest first."""
    person_count, film_count = z.shape
    if not z.data.any():
        return np.zeros(0, F32), np.zeros((0, film_count), F32)

    varied = np.flatnonzero(column_sums(abs(z)))  # the time goes with the cube of the side, so zero columns stay out
    transposed = person_count < len(varied)
    tall = z[:, varied].T.tocsr() if transposed else z[:, varied]
    squares, vectors = scipy.linalg.eigh(_gram(tall), driver="evd", overwrite_a=True, check_finite=False)

    kept = np.flatnonzero(squares > squares[-1] * 1e-6)[::-1]  # the rest is float32 rounding
    singular_values = np.sqrt(squares[kept])
    vectors = vectors[:, kept]
    if transposed:  # these are U, and V = Zᵀ U S⁻¹
        vectors = tall @ (vectors / singular_values)
    components = np.zeros((len(kept), film_count), F32)
    components[:, varied] = vectors.T
    return singular_values, components


def _gram(tall: Sparse) -> Floats:
    """Compute the lower triangle of AᵀA. Shape (columns, columns).

    Short rows are quicker as a sparse product, and long ones as dense blocks.
    """
    is_long = row_counts(tall) > tall.shape[1] / 25
    short = tall[~is_long]
    long = tall[is_long]
    gram = (short.T @ short).toarray(order="F")
    for rows in chunks(long.shape[0]):
        # gram += blockᵀ block, in place
        scipy.linalg.blas.ssyrk(1, long[rows].toarray().T, beta=1, c=gram, lower=True, overwrite_c=True)
    return gram


def _person_norms(z: Sparse, components: Floats) -> Floats:
    """Measure each row of Z V, given Vᵀ as (rank, films). Shape (people,)."""
    norms = np.zeros(z.shape[0], F32)
    v = np.ascontiguousarray(components.T)
    for rows in chunks(len(norms)):
        norms[rows] = np.linalg.norm(z[rows] @ v, axis=1)
    return _denoised(norms)


def _denoised(norms: Floats) -> Floats:
    """Zero the norms that are only rounding, so that their vectors get cosine 0 and not a random one."""
    return np.where(norms > 1e-5 * norms.max(initial=0), norms, 0)
