"""The tabs of a workbook, as text."""

import io
import warnings
import zipfile
from datetime import date

from bot.core.errors import UserError
from bot.imports import limits
from bot.imports.draft import Tab, tab_separated_line

warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which we don't read


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def tabs_of(data: bytes) -> list[Tab]:
    """Read every tab that isn't empty or hidden. Each cell on the way counts towards the limits, empty or not."""
    import openpyxl  # slow to import, and seldom needed

    tabs = []
    cells_read = 0
    characters_read = 0
    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            sheet.reset_dimensions()  # the size that a sheet claims is often wrong
            lines = []
            for values in sheet.iter_rows(values_only=True):
                cells = [_text(value) for value in values]
                cells_read += max(len(cells), 1)
                characters_read += sum(map(len, cells))
                limits.check(cells_read, limits.MAX_CELLS, "cells")
                limits.check_bytes(characters_read)
                lines.append(tab_separated_line(cells))
            if any(lines):
                tabs.append(Tab(sheet.title, "\n".join(lines).rstrip("\n"), is_tab_separated=True))
    except (KeyError, IndexError, ValueError, TypeError, AttributeError, SyntaxError, OSError):
        raise UserError("That workbook is damaged, or isn't one. Save it as CSV and try again.") from None
    return tabs


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float):
        return f"{value:.10g}"
    return str(value)
