"""Many small symmetric matrices at once, each packed as its lower triangle, row after row."""

from functools import cache
from math import isqrt

import numpy as np

from recommender.arrays import F32, Floats, Ints, chunks

_FEW = 48  # matrices; below this, LAPACK's one at a time is quicker


@cache
def _cells(size: int) -> tuple[Ints, Ints]:
    rows, columns = np.tril_indices(size)
    return rows, columns


@cache
def _places(size: int) -> Ints:
    places = np.zeros((size, size), int)
    places[_cells(size)] = np.arange(size * (size + 1) // 2)
    return np.maximum(places, places.T)


def _size(packed: Floats) -> int:
    return isqrt(2 * packed.shape[-1])


def pack(matrices: Floats) -> Floats:
    rows, columns = _cells(matrices.shape[-1])
    return matrices[..., rows, columns].astype(F32)


def unpack(packed: Floats) -> Floats:
    return packed.take(_places(_size(packed)), axis=-1)


def outer(vectors: Floats) -> Floats:
    """v vᵀ for each row."""
    rows, columns = _cells(vectors.shape[-1])
    return vectors.take(rows, axis=-1) * vectors.take(columns, axis=-1)


def inner(first: Floats, second: Floats) -> Floats:
    """trace(A B) for each pair."""
    rows, columns = _cells(_size(first))
    return (first * second) @ np.where(rows == columns, F32(1), F32(2))


def times(packed: Floats, vectors: Floats) -> Floats:
    """A v for each row. One matrix may stand for all."""
    return vectors @ unpack(packed) if packed.ndim == 1 else np.einsum("nij,nj->ni", unpack(packed), vectors)


def solve(packed: Floats, vectors: Floats) -> tuple[Floats, Floats]:
    """A⁻¹ v and A⁻¹, for each positive definite A."""
    if len(packed) < _FEW:
        inverses = pack(np.linalg.inv(unpack(packed)))
        return times(inverses, vectors), inverses
    solutions, inverses = np.empty_like(vectors), np.empty_like(packed)
    for rows in chunks(len(packed), 512):
        solution, inverse = _solve_columns(np.ascontiguousarray(packed[rows].T), np.ascontiguousarray(vectors[rows].T))
        solutions[rows], inverses[rows] = solution.T, inverse.T
    return solutions, inverses


def _solve_columns(a: Floats, v: Floats) -> tuple[Floats, Floats]:
    """With A = L Lᵀ, builds W = L⁻¹ a row at a time; then A⁻¹ = Wᵀ W.

    The batch is the last axis, so that every step is one long float32 loop. That is several times
    faster than `np.linalg.inv`, which goes matrix by matrix in float64.
    """
    size, count = v.shape
    w = np.zeros((size, size, count), F32)
    for k in range(size):
        row = a[k * (k + 1) // 2 :][: k + 1]
        l_row = np.einsum("ijn,jn->in", w[:k, :k], row[:k])
        w[k, k] = np.maximum(row[k] - np.einsum("in,in->n", l_row, l_row), 1e-6 * row[k]) ** -0.5
        np.einsum("in,ijn->jn", l_row * -w[k, k], w[:k, :k], out=w[k, :k])
    inverse = np.empty_like(a)
    for k in range(size):
        np.einsum("in,ijn->jn", w[k:, k], w[k:, : k + 1], out=inverse[k * (k + 1) // 2 :][: k + 1])
    return np.einsum("ijn,in->jn", w, np.einsum("ijn,jn->in", w, v)), inverse
