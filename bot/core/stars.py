"""The rating scale: 1 to 5 stars, in halves."""

import re
from decimal import ROUND_HALF_UP, Decimal

from bot.core.errors import UserError

SCALE = tuple(halves / 2 for halves in range(2, 11))
_TRAILING = re.compile(
    r"(?P<title>.*?\S)[\s,]+(?P<whole>-?\d{1,3}(?:[.,]\d+)?)(?P<half> ?½| 1/2| and a half)?"
    r"(?: ?(?:stars?|★|⭐️?|\*))?"
    r"(?: ?(?:/ ?5|(?:out )?of (?:5|five)|(?P<of_ten>/ ?10|(?:out )?of (?:10|ten))))?",
    re.IGNORECASE,
)


def checked(stars: float) -> float:
    """Return the stars, or raise `UserError` if they aren't on the scale."""
    if stars not in SCALE:
        raise UserError(f"{stars:g} isn't on the scale. Stars go from 1 to 5, halves allowed: try 4 or 3.5.")
    return stars


def clamped(estimate: float) -> float:
    return min(max(float(estimate), SCALE[0]), SCALE[-1])


def in_tenths(estimate: float) -> float:
    """Round an estimate or an average as it is shown, with 4.25 as 4.3."""
    return float(Decimal(f"{clamped(estimate):.6f}").quantize(Decimal("0.1"), ROUND_HALF_UP))


def split_trailing(text: str) -> tuple[str, float] | None:
    """Read `Inception 4.5` or `Inception 9/10` as a title and stars, which may be off the scale."""
    found = _TRAILING.fullmatch(text.strip())
    if not found:
        return None
    number = float(found["whole"].replace(",", "."))
    if found["half"]:
        number += 0.5
    return found["title"], number / 2 if found["of_ten"] else number
