"""Many short strings in one array, which takes little memory and can be mapped from a file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from recommender.arrays import Ints

_BLOCK = 16  # strings


@dataclass(frozen=True, eq=False)
class PackedStrings:
    data: Ints  # UTF-8, with a line end after each string
    starts: Ints  # of each string, and then of the next that there would be

    @classmethod
    def of(cls, lines: Iterable[str]) -> Self:
        """Pack strings that have no line ends in them."""
        data = np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)
        return cls(data, np.append(0, np.flatnonzero(data == ord("\n")) + 1))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: int) -> str:
        return self.data[self.starts[position] : self.starts[position + 1] - 1].tobytes().decode()

    def take(self, positions: Ints) -> list[str]:
        data = self.data.data
        spans = zip(self.starts[positions].tolist(), self.starts[positions + 1].tolist(), strict=True)
        return b"".join([data[start:end] for start, end in spans]).decode().split("\n")[:-1]

    def positions_of(self, wanted: str) -> range:
        """Find a string among sorted ones. Only its block is unpacked, which saves most of the memory."""
        first = max(bisect_left(self._block_openers, wanted) - 1, 0) * _BLOCK
        last = min(bisect_right(self._block_openers, wanted) * _BLOCK, len(self))
        block = self._between(first, last)
        return range(first + bisect_left(block, wanted), first + bisect_right(block, wanted))

    @cached_property
    def _block_openers(self) -> list[str]:
        return self.take(np.arange(0, len(self), _BLOCK))

    def _between(self, first: int, last: int) -> list[str]:
        return bytes(self.data.data[self.starts[first] : self.starts[last]]).decode().split("\n")[:-1]

    @cached_property
    def listed(self) -> list[str]:
        """All of them, for work that reads many."""
        return self._between(0, len(self))
