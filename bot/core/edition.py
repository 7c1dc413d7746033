"""What is recorded of the MovieLens edition in use."""

from typing import NamedTuple


class EditionInfo(NamedTuple):
    name: str
    version: str  # a fingerprint of its contents
    people: int
    ratings: int
