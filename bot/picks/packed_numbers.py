"""Reads the numbers that are packed into a control's id, which anyone could have forged."""

_MOST_DIGITS = 18  # a longer number may not fit the database


def whole_numbers(text: str, separator: str, count: int | None = None) -> list[int]:
    """Split text into whole numbers. Raises ValueError for anything else, or if there aren't `count` of them."""
    parts = text.split(separator) if text else []
    if count is not None and len(parts) != count:
        raise ValueError(text)
    if not all(part.isdecimal() and len(part) <= _MOST_DIGITS for part in parts):
        raise ValueError(text)
    return [int(part) for part in parts]
