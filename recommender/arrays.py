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
        self._table: Ints | None = None
        if len(ids) and ids.min() >= 0 and ids.max() < 16 * len(ids):  # close together, so a table beats a search
            self._table = np.full(ids.max() + 2, -1, np.int32)
            self._table[ids] = np.arange(len(ids))
        else:
            self._order = np.argsort(ids, kind="stable")
            self._sorted = ids[self._order]

    def __call__(self, wanted: Ids) -> Ints:
        """The position of each wanted id, or -1 for one that is absent."""
        ids = np.asarray(wanted, np.int64)
        if self._table is not None:
            return self._table[np.maximum(np.minimum(ids, len(self._table) - 1), -1)]
        if not len(self._order):
            return np.full(len(ids), -1)
        at = self._sorted[:-1].searchsorted(ids)
        return np.where(self._sorted[at] == ids, self._order[at], -1)


def gather(values: NDArray[Any], positions: Ints, missing: float = np.nan) -> NDArray[Any]:
    """`values[positions]`, with `missing` wherever the position is -1."""
    found = (
        values.take(positions, axis=0) if len(values) else np.empty((len(positions), *values.shape[1:]), values.dtype)
    )
    found[positions < 0] = missing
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


def pattern_times(matrix: Sparse, dense: Floats) -> Floats:
    """`ones(matrix) @ dense`.

    BLAS does some twenty cells in the time that scipy's sparse loop does one, so the columns that are
    more than a twentieth full are multiplied as dense blocks.
    """
    height, width = matrix.shape
    if height < 32:
        return ones(matrix) @ dense
    full = np.bincount(matrix.indices, minlength=width) > max(height / 20, 3)
    columns, pattern = np.flatnonzero(full), ones(matrix)
    if not len(columns):
        return pattern @ dense
    in_full = full[matrix.indices]
    rest_starts = np.pad(np.cumsum(~in_full, dtype=matrix.indptr.dtype), (1, 0))[matrix.indptr]
    rest = sp.csr_array((pattern.data[: rest_starts[-1]], matrix.indices[~in_full], rest_starts), matrix.shape)
    product, blocks = rest @ dense, pattern[:, columns].tocsc()
    for block in chunks(len(columns), 2048):
        product += blocks[:, block].toarray() @ dense[columns[block]]
    return product
