"""Many short strings in one array, which takes little memory and can be mapped from a file."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from recommender.arrays import Ints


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

    @cached_property
    def listed(self) -> list[str]:
        """All of them, for work that reads many."""
        return self.data.tobytes().decode().split("\n")[:-1]
