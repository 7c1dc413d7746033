"""The one place that escapes and shortens text, and words numbers."""

import re
from collections.abc import Iterable, Sequence

from bot.core.film import Film
from bot.core.rating import LONGEST_REVIEW
from bot.core.stars import in_tenths

TITLE_WIDTH = 90
NAME_WIDTH = 32
_MARKUP = re.compile(r"[\\*_~`|\[\]]|^[>#+-]|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )")
# Backslashes don't stop these, so a zero-width space breaks them: mentions, timestamps, emoji codes, bare links.
_UNESCAPABLE = re.compile(r"@|<(?=\S)|:(?=//|\w+:)|(?<=discord)\.(?=gg)", re.IGNORECASE)


def length(text: str) -> int:
    """Measure text in UTF-16 units, as Discord does: an emoji is two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def shorten(text: str, limit: int) -> str:
    """Cut text to a `length`."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * limit:
        return text
    return units[: 2 * limit - 2].decode("utf-16-le", "ignore").rstrip("\\") + "…"


def plain(text: str, limit: int = TITLE_WIDTH) -> str:
    """Escape users' text, for places where Discord reads markdown. Buttons and choices don't."""
    one_line = shorten(" ".join(text.split()), limit)
    return _UNESCAPABLE.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", one_line))


def name(text: str) -> str:
    return plain(text, NAME_WIDTH)


def small(words: str) -> str:
    """Put each line in Discord's small print."""
    return "\n".join(f"-# {line}" for line in words.splitlines() if line)


def review(line: str) -> str:
    return f"“{plain(line, 2 * LONGEST_REVIEW)}”"


def names(people: Sequence[str], most: int = 6) -> str:
    """List people as `A, B and 3 more`."""
    shown = [name(person) for person in people[:most]]
    if len(people) > most:
        shown.append(f"{len(people) - most} more")
    return listed(shown)


def listed(parts: Sequence[str]) -> str:
    if len(parts) <= 1:
        return "".join(parts)
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def label(film: Film, limit: int = TITLE_WIDTH, extra: str = "") -> str:
    """Give the title and year, unescaped. The title is cut before the year or `extra` is."""
    ending = f" ({film.year}){extra}" if film.year else extra
    return shorten(film.title, limit - len(ending)) + ending


def plain_label(film: Film) -> str:
    return plain(label(film))


def title(film: Film) -> str:
    return f"**{plain_label(film)}**"


def labels(films: Sequence[Film], limit: int, extra: str = "") -> list[str]:
    """Make labels that tell apart films with one title and year."""
    namesakes: dict[str, list[Film]] = {}
    for film in films:
        namesakes.setdefault(film.label, []).append(film)
    return [label(film, limit, _disambiguation(film, namesakes[film.label]) + extra) for film in films]


def stars(value: float) -> str:
    return f"{value:g}★"


def decimal_stars(value: float) -> str:
    return f"{in_tenths(value):.1f}★"


def count(number: int, noun: str, plural: str = "") -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def runtime(minutes: int, is_brief: bool = False) -> str:
    """Give a length. A brief one leaves room on a phone's line for where the film is."""
    hours, rest = divmod(minutes, 60)
    if not hours:
        return f"{rest} min"
    return f"{hours}h{rest:02}" if is_brief else f"{hours} h {rest:02} min"


def moment(seconds: int, style: str = "F") -> str:
    """Give a time that Discord shows in each reader's own time zone."""
    return f"<t:{seconds}:{style}>"


def lines(parts: Iterable[str | None], separator: str = "\n") -> str:
    """Join the parts that aren't empty."""
    return separator.join(filter(None, parts))


def first_lines(parts: Sequence[str], most: int) -> str:
    return lines([*parts[:most], and_more(len(parts) - most)])


def and_more(left_out: int) -> str:
    return f"…and {left_out:,} more" if left_out > 0 else ""


def _disambiguation(film: Film, namesakes: Sequence[Film]) -> str:
    """Name something that a film doesn't share with the others of its title and year."""
    others = [other for other in namesakes if other.id != film.id]
    if not others:
        return ""
    for own, *theirs in zip(_traits(film), *map(_traits, others), strict=True):
        if own and own not in theirs:
            return f" · {shorten(own, 24)}"
    return " · the other one" if any(other.id < film.id for other in others) else ""


def _traits(film: Film) -> list[str | None]:
    ratings = count(film.rating_count, "rating") if film.rating_count else None
    return [next(iter(film.directors), None), film.language, ", ".join(film.genres[:2]), ratings]
