"""Cutting a long list into pages."""

import math
from collections.abc import Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Page(Generic[Item]):
    """One page of a list, numbered from 0. A page past the end, as an old button may ask for, is the last."""

    def __init__(self, items: Sequence[Item], number: int, size: int = 10) -> None:
        self.total = len(items)  # on all pages
        self.count = max(math.ceil(self.total / size), 1)  # of pages; an empty list has one
        self.number = min(max(number, 0), self.count - 1)
        start = self.number * size
        self.items = items[start : start + size]

    @property
    def caption(self) -> str:
        return f"Page {self.number + 1} of {self.count}" if self.count > 1 else ""
