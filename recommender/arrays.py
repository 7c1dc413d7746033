"""Array types, and the small array operations that every method needs."""

from collections.abc import Iterator, Sequence, Sized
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

_MAX_TABLE_SLOTS_PER_ID = 16
_MOST_TABLE_SLOTS = 2_000_000


class IdIndex:
    """Maps ids to their positions in an array of distinct ids, whatever its order."""

    def __init__(self, ids: Ints) -> None:
        self._table: Ints | None = None
        close_together = len(ids) > 0 and ids.min() >= 0 and ids.max() < _MAX_TABLE_SLOTS_PER_ID * len(ids)
        if close_together:  # so a table beats a search
            self._table = np.full(ids.max() + 3, -1, np.int32)  # a spare slot at each end is for ids out of range
            self._table[ids + 1] = np.arange(len(ids))
        else:
            self._order = np.argsort(ids, kind="stable")
            self._sorted = ids[self._order]

    def __call__(self, wanted: Ids) -> Ints:
        """Return the position of each wanted id, or -1 for one that is absent. Shape (wanted,)."""
        ids = np.asarray(wanted, np.int64)
        if self._table is not None:
            return self._table.take(ids + 1, mode="clip")
        if not len(self._order):
            return np.full(len(ids), -1)
        nearest = self._sorted[:-1].searchsorted(ids)  # without the last id, no result is past the end
        return np.where(self._sorted[nearest] == ids, self._order[nearest], -1)

    def one(self, wanted: int) -> int:
        """Return the position of one id, or -1."""
        if self._table is None:
            return int(self([wanted])[0])
        return self._table.item(wanted + 1) if 0 <= wanted < len(self._table) - 1 else -1


def is_in(ids: Ints, wanted: Ids) -> Mask:
    """Do `np.isin` for ids, which is several times quicker at our sizes. The result has the shape of `ids`."""
    wanted = np.asarray(wanted, np.int64)
    if not len(wanted):
        return np.zeros(ids.shape, bool)
    highest = wanted.max()
    if wanted.min() < 0 or highest > _MOST_TABLE_SLOTS:
        return np.isin(ids, wanted)
    table = np.zeros(highest + 3, bool)  # a spare slot at each end is for ids out of range
    table[wanted + 1] = True
    return table.take(ids + 1, mode="clip")


def gather(values: NDArray[Any], positions: Ints, missing: float = np.nan) -> NDArray[Any]:
    """Copy `values[positions]`, with `missing` wherever the position is -1. Shape (positions, ...)."""
    if len(values):
        found = values.take(positions, axis=0)
    else:
        found = np.empty((len(positions), *values.shape[1:]), values.dtype)
    found[positions < 0] = missing
    return found


def best_first(scores: Floats | Ints) -> Ints:
    """Order the positions of a vector from the highest score down. Ties keep their order, and NaN is left out."""
    scored = np.count_nonzero(~np.isnan(scores))
    return np.argsort(-scores, kind="stable")[:scored]  # NaN sorts last


def top(scores: Floats, count: int) -> Ints:
    """Find the positions of the `count` highest scores, in no order, or of all if there are no more than that."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.argpartition(scores, -count)[len(scores) - count :]


def divide(numerator: Floats, denominator: Floats | Ints) -> Floats:
    """Divide, with 0 where the denominator is 0. The shapes broadcast."""
    zeros = np.zeros(np.broadcast(numerator, denominator).shape, numerator.dtype)
    return np.divide(numerator, denominator, out=zeros, where=denominator != 0)


def run_numbers(runs: Sequence[Sized]) -> Ints:
    """Say which run each item is from, once the runs are laid end to end."""
    return np.arange(len(runs)).repeat([len(run) for run in runs])


def chunks(count: int, size: int = 1024) -> Iterator[slice]:
    """Cover `range(count)` with slices of at most `size`."""
    for start in range(0, count, size):
        yield slice(start, min(start + size, count))


def row_counts(matrix: Sparse) -> Ints:
    """Count each row's stored cells. Shape (rows,)."""
    return np.diff(matrix.indptr)


def row_cells(matrix: Sparse, row: int) -> slice:
    """Locate one row's cells in `matrix.data` and `matrix.indices`."""
    return slice(matrix.indptr[row], matrix.indptr[row + 1])


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    """Make a matrix of the same cells holding `values`, one for each. A stored zero stays a stored cell."""
    return sp.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def ones(matrix: Sparse) -> Sparse:
    """Make a matrix of the same cells, each holding 1."""
    return with_values(matrix, np.ones(matrix.nnz, F32))


def column_sums(matrix: Sparse) -> Floats:
    """Sum each column in float64, without a float64 copy of the whole matrix. Shape (columns,)."""
    sums = np.zeros(matrix.shape[1])
    for cells in chunks(matrix.nnz, 1 << 20):
        sums += np.bincount(matrix.indices[cells], weights=matrix.data[cells], minlength=len(sums))
    return sums
