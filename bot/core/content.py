"""The kinds of content that someone may not want to see."""

from collections.abc import Iterable
from enum import StrEnum, auto


class Content(StrEnum):
    """The values are stored, and the guide's content columns have a letter for each, in this order."""

    GORE = auto()
    VIOLENCE = auto()
    SEXUAL_VIOLENCE = auto()
    SEX = auto()
    SUICIDE = auto()
    ANIMAL_DEATH = auto()
    FRIGHTENING = auto()


_BITS = {flag.value: 1 << position for position, flag in enumerate(Content)}


def content_bits(flags: Iterable[str]) -> int:
    """Pack a set of flags into one number."""
    return sum(_BITS[flag] for flag in set(flags))
