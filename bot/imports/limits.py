"""How large a member's file may be."""

from bot.core.errors import UserError
from bot.files.archives import MB

MAX_BYTES = 20 * MB  # of the file, and of its text
MAX_UNPACKED = 60 * MB
MAX_TABS = 200
MAX_ROWS = 100_000
MAX_COLUMNS = 2100
MAX_CELLS = 3_000_000
MAX_RATINGS = 100_000
MAX_PEOPLE = 1000
HEADING_ROWS = 100  # are allowed on top of the limit on rows


def check(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise UserError(f"That file has more than {limit:,} {things}, which is the limit. Split it and try again.")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError(f"That file holds over {MAX_BYTES // MB} MB, which is the limit. Is it the right one?")
