"""Reads lengths of time, such as `1h30` and `an hour and a half`."""

import re

from bot.core.clock import DAY, HOUR, MINUTE

_SECONDS_BY_INITIAL = {"m": MINUTE, "h": HOUR, "d": DAY, "w": 7 * DAY}
_IDIOMS = (
    (r"\bhalf (?:an? )?hour\b", "30 minutes"),
    (r"\b(?:a )?quarter of an hour\b", "15 minutes"),
    (r"\ban?\b(?! half)", "1"),
    (r"(\d+) and a half (\w+)", r"\1.5 \2"),
    (r"(\d+) ?([a-z]+) and a half$", r"\1.5 \2"),
    (r"(\d) ?(?:h|hrs?|hours?) ?([0-5]\d)$", r"\1h \2m"),
    (r"^(\d\d?):([0-5]\d)$", r"\1h \2m"),
)
_PART = re.compile(
    r"(?P<amount>\d{1,4}(?:\.\d+)?) ?(?P<unit>minutes?|mins?|m|hours?|hrs?|h|days?|d|weeks?|w)(?![a-z]) ?(?:and )?"
)


def read_duration(text: str) -> int | None:
    """Return the number of seconds that the text names, or None if it isn't a length of time."""
    for idiom, plain in _IDIOMS:
        text = re.sub(idiom, plain, text)
    parts = list(_PART.finditer(text))
    if not parts or "".join(part[0] for part in parts) != text:
        return None
    return round(sum(float(part["amount"]) * _SECONDS_BY_INITIAL[part["unit"][0]] for part in parts))
