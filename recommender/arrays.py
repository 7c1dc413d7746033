"""Array types, and the small array operations that every method needs."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Ids: TypeAlias = Ints | Sequence[int]
Sparse: TypeAlias = sp.csr_array

F32 = np.float32


class Lookup:
    """Finds ids in an array of distinct ids, whatever its order."""

    def __init__(self, ids: Ints) -> None:
        self._order = np.argsort(ids, kind="stable")
        self._sorted = ids[self._order]

    def __call__(self, wanted: Ids) -> Ints:
        """The position of each wanted id, or -1 for one that is absent."""
        if not len(self._order):
            return np.full(len(wanted), -1)
        at = np.searchsorted(self._sorted, wanted).clip(max=len(self._order) - 1)
        return np.where(self._sorted[at] == wanted, self._order[at], -1)


def gather(values: Floats, positions: Ints, missing: float = np.nan) -> Floats:
    """`values[positions]`, with `missing` wherever the position is -1."""
    found = np.full((len(positions), *values.shape[1:]), missing, values.dtype)
    found[positions >= 0] = values[positions[positions >= 0]]
    return found


def best_first(scores: Floats | Ints) -> Ints:
    """Positions from the highest score down. Ties keep their order, and NaN is left out."""
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))]


def divide(top: Floats, bottom: Floats | Ints) -> Floats:
    """`top / bottom`, and 0 where `bottom` is 0."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape, top.dtype), where=bottom != 0)


def chunks(count: int, size: int = 1024) -> Iterator[slice]:
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def row_counts(matrix: Sparse) -> Ints:
    return np.diff(matrix.indptr)


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """The same cells holding other values. A stored zero stays a stored cell."""
    return sp.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def ones(matrix: Sparse) -> Sparse:
    return with_values(matrix, np.ones(matrix.nnz, F32))


def column_sums(matrix: Sparse) -> Floats:
    """Summed in float64, without a float64 copy of the whole matrix."""
    sums = np.zeros(matrix.shape[1])
    for part in chunks(matrix.nnz, 1 << 20):
        sums += np.bincount(matrix.indices[part], matrix.data[part], len(sums))
    return sums
