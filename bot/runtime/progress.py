"""The callback through which a long job reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the stage's name, and the share of it that is done."""
