"""Reads the catalog's own tables, which have `|` between fields and `;` inside lists."""

import csv
from collections.abc import Iterator
from importlib.resources import files


def read(file_name: str) -> Iterator[dict[str, str]]:
    """Read a table that is beside this module."""
    return rows_in(files("bot.catalog").joinpath(file_name).read_text("utf-8"))


def rows_in(text: str) -> Iterator[dict[str, str]]:
    return csv.DictReader(text.splitlines(), delimiter="|", quoting=csv.QUOTE_NONE)


def listed(*cells: str) -> tuple[str, ...]:
    """List the items of some cells, each once."""
    return tuple(dict.fromkeys(item for cell in cells if cell for item in cell.split(";")))
