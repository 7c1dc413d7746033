"""Tables, JSON and progress bars."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich import box
from rich.console import Console
from rich.progress import Progress as Bars
from rich.table import Table
from rich.text import Text

from bot.runtime.progress import Progress


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))  # as Text, so that brackets in a title aren't read as markup
    Console().print(table)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def note(message: str) -> None:
    """Print to standard error, so that standard output stays just the result."""
    click.echo(message, err=True)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Show a bar for each stage of some work, started by the first report of that stage."""
    with Bars(console=Console(stderr=True)) as bars:

        def report(stage: str, done: float) -> None:
            is_new_stage = not bars.tasks or bars.tasks[-1].description != stage
            if is_new_stage:
                _fill_all(bars)
                bars.add_task(stage, total=None)  # it pulses until some share is done
            if done:
                bars.update(bars.task_ids[-1], total=1, completed=done)

        yield report
        _fill_all(bars)


def _fill_all(bars: Bars) -> None:
    for task_id in bars.task_ids:
        bars.update(task_id, total=1, completed=1)
