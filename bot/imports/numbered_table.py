"""Reads a table whose films have numbers and no titles: each line is a name and ratings. For the command line."""

from bot.core.errors import UserError
from bot.files import sheets
from bot.imports import limits

_FEWEST_FILMS = 2
_SAMPLE = 4000  # characters


def is_numbered(text: str) -> bool:
    """Say whether most lines are a name and numbers, with no row of titles between tabs above them."""
    lines = [line for line in text[:_SAMPLE].splitlines() if line.strip()]
    others = [line for line in lines if not _is_a_person(line.split())]
    has_titles = any(line.count("\t") >= _FEWEST_FILMS for line in others)
    return 2 * len(others) < len(lines) and not has_titles


def read(text: str) -> dict[str, list[float]]:
    """Return each person's numbers, where 0 is unrated. Lines above the first person are passed over."""
    people: dict[str, list[float]] = {}
    width = 0
    for number, line in enumerate(text.splitlines(), 1):
        words = line.split()
        if not words or not (people or _is_a_person(words)):
            continue
        name, *cells = words
        width = width or len(cells)
        if len(cells) != width:
            raise UserError(f"Line {number} has {len(cells)} ratings, not {width}. Write 0 for unrated.")
        values = [0 if cell.lower() in sheets.BLANKS else sheets.number(cell) for cell in cells]
        if name in people or not all(value == 0 or (value and 0.5 <= value <= 5) for value in values):
            raise UserError(f"Line {number} needs a name of its own, and ratings from 1 to 5. Fix it and try again.")
        people[name] = [value or 0 for value in values]
        limits.check(len(people), limits.MAX_PEOPLE, "people")
    return people


def _is_a_person(words: list[str]) -> bool:
    numbers = [sheets.number(word) for word in words[1:] if word.lower() not in sheets.BLANKS]
    return len(numbers) >= _FEWEST_FILMS and all(number is not None and number <= 5 for number in numbers)
