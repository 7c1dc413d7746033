"""Many small symmetric matrices at once, each packed as its lower triangle, row after row.

A matrix of shape (size, size) becomes a vector of shape (packed,). beliefs.py draws the layout.
"""

from functools import cache
from math import isqrt

import numpy as np

from recommender.arrays import F32, Floats, Ints, chunks

_FEW = 50  # matrices; below this, numpy's one at a time is quicker
_BATCH = 512  # matrices solved together
_LEAST_PIVOT = 1e-6  # as a share of its diagonal cell, so that rounding can't make it negative


def packed_length(size: int) -> int:
    """Count the cells in the lower triangle of a (size, size) matrix."""
    return size * (size + 1) // 2


def row_cells(row: int) -> slice:
    """Locate one row of the triangle, up to and including the diagonal, in a packed matrix."""
    return slice(packed_length(row), packed_length(row + 1))


def pack(matrices: Floats) -> Floats:
    """Turn (..., size, size) into (..., packed), in float32."""
    size = matrices.shape[-1]
    flat = matrices.reshape(*matrices.shape[:-2], size * size)
    return flat.take(_flat_cells(size), axis=-1).astype(F32, copy=False)


def unpack(packed: Floats) -> Floats:
    """Turn (..., packed) into (..., size, size)."""
    return packed.take(_positions(_size(packed)), axis=-1)


def outer(vectors: Floats) -> Floats:
    """Compute v vᵀ for each row: from (n, size) to (n, packed)."""
    rows, columns = _coordinates(vectors.shape[-1])
    return vectors.take(rows, axis=-1) * vectors.take(columns, axis=-1)


def inner(first: Floats, second: Floats) -> Floats:
    """Compute trace(A B) for each pair: from two of (n, packed) to (n,). Either may be (1, packed), for all."""
    return (first * second) @ _copies(_size(first))


def times(packed: Floats, vectors: Floats) -> Floats:
    """Compute A v for each row of `vectors`. They and the result are (n, size).

    `packed` is (n, packed), or (packed,) for one matrix that stands for all.
    """
    if packed.ndim == 1:
        return vectors @ unpack(packed)
    return np.einsum("nij,nj->ni", unpack(packed), vectors)


def solve(packed: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    """Compute A⁻¹ v, (n, size), and A⁻¹, (n, packed), for each positive definite A.

    `packed` is (n, packed), and `vectors` is (n, size).
    """
    if len(packed) < _FEW:
        unpacked_inverses = np.linalg.inv(unpack(packed))
        return (unpacked_inverses @ vectors[:, :, None])[:, :, 0], pack(unpacked_inverses)

    solutions = np.empty_like(vectors)
    inverses = np.empty_like(packed)
    for rows in chunks(len(packed), _BATCH):
        matrix_columns = np.ascontiguousarray(packed[rows].T)
        vector_columns = np.ascontiguousarray(vectors[rows].T)
        solution_columns, inverse_columns = _solve_columns(matrix_columns, vector_columns)
        solutions[rows] = solution_columns.T
        inverses[rows] = inverse_columns.T
    return solutions, inverses


def _solve_columns(a: Floats, v: Floats) -> tuple[Floats, Floats]:
    """Do `solve` with the batch as the last axis: `a` and A⁻¹ are (packed, n), and `v` and A⁻¹ v are (size, n).

    That makes every step one long float32 loop, which is several times faster than `np.linalg.inv`,
    which goes matrix by matrix in float64. With A = L Lᵀ and W = L⁻¹, A⁻¹ = Wᵀ W.
    """
    size = len(v)
    w = _inverse_cholesky(a, size)
    inverse = np.empty_like(a)
    for k in range(size):
        np.einsum("in,ijn->jn", w[k:, k], w[k:, : k + 1], out=inverse[row_cells(k)])  # row k of Wᵀ W
    w_v = np.einsum("ijn,jn->in", w, v)
    solution = np.einsum("ijn,in->jn", w, w_v)  # Wᵀ (W v)
    return solution, inverse


def _inverse_cholesky(a: Floats, size: int) -> Floats:
    """Build W = L⁻¹ a row at a time, where A = L Lᵀ: from (packed, n) to (size, size, n).

    With l for row k of L left of the diagonal, and W' for the rows of W so far:

        l        = W' A[k, :k]
        W[k, k]  = 1 / √(A[k, k] − l · l)
        W[k, :k] = −W[k, k] lᵀ W'
    """
    w = np.zeros((size, size, a.shape[1]), F32)
    for k in range(size):
        a_row = a[row_cells(k)]
        w_so_far = w[:k, :k]
        l_row = np.einsum("ijn,jn->in", w_so_far, a_row[:k])
        pivot = a_row[k] - np.einsum("in,in->n", l_row, l_row)
        w[k, k] = np.maximum(pivot, _LEAST_PIVOT * a_row[k]) ** -0.5
        np.einsum("in,ijn->jn", l_row * -w[k, k], w_so_far, out=w[k, :k])
    return w


def _size(packed: Floats) -> int:
    """Undo `packed_length` for an array of shape (..., packed)."""
    return isqrt(2 * packed.shape[-1])


@cache
def _coordinates(size: int) -> tuple[Ints, Ints]:
    """List the row and the column of each packed cell. Both are (packed,)."""
    rows, columns = np.tril_indices(size)
    return rows, columns


@cache
def _flat_cells(size: int) -> Ints:
    """List each packed cell's position in the whole matrix, once that is flattened. Shape (packed,)."""
    rows, columns = _coordinates(size)
    return rows * size + columns


@cache
def _copies(size: int) -> Floats:
    """Count the cells of the whole matrix that each packed one stands for. Shape (packed,)."""
    rows, columns = _coordinates(size)
    return np.where(rows == columns, F32(1), F32(2))


@cache
def _positions(size: int) -> Ints:
    """Map each cell of the whole matrix to its packed position. Shape (size, size)."""
    lower = np.zeros((size, size), int)
    lower[_coordinates(size)] = np.arange(packed_length(size))
    return np.maximum(lower, lower.T)
