"""One line of the doctor's report."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

import click

from bot.core.settings import Settings


class Finding(NamedTuple):
    """What a check found. With `advice` it fails the report, unless it `is_warning`."""

    subject: str
    state: str
    advice: str = ""
    is_warning: bool = False

    @property
    def needs_fixing(self) -> bool:
        return bool(self.advice) and not self.is_warning

    @property
    def line(self) -> str:
        return f"{self._verdict}{self.subject}: {self.state}. {self.advice}".rstrip()

    @property
    def _verdict(self) -> str:
        if not self.advice:
            return click.style("ok   ", fg="green")
        return click.style("note ", fg="yellow") if self.is_warning else click.style("FIX  ", fg="red")


Check = Callable[[Settings], Awaitable[list[Finding]]]
