"""Reads years as people type it: `1994`, `90s`, `80s-90s`, `1990-99`, `2010-present`, `before 1980`."""

import re

from bot.core.film import YEARS
from bot.filters.film_filter import Span

_DECADE = re.compile(r"['’‘]?(\d\d)?(\d0)['’]?s")
_SPELLED = ("twenties", "thirties", "forties", "fifties", "sixties", "seventies", "eighties", "nineties")
_PARTS_OF_A_DECADE = {"early": (0, 4), "mid": (3, 7), "late": (5, 9)}
_OPEN_ENDS = (
    "present",
    "now",
    "today",
    "date",
    "current",
    "on",
    "onward",
    "onwards",
    "later",
    "newer",
    "up",
    "after",
    "",
)
_RANGE = re.compile(r"(?:from )?(.+?)\s*(?:-|–|—|\.\.|/(?=\d\d$)|\+$| to | through | until | (?=\d{4}$|on))\s*(.*)")
_BETWEEN = re.compile(r"between (.+?) ?(?:and|-|–|to) ?(.+)")
_AND_BEYOND = re.compile(r"(.+) (?:and|or) (on|onwards?|later|newer|up|after|earlier|older|before)")
_LIST_JOINT = re.compile(r"\s*(?:,? (?:or|and) |[,;/&]| (?=\S+s$))\s*")
_BOUND = re.compile(r"(since|from|after|newer than|older than|post|until|up to|to|before|pre|[<>]=?|-)[\s-]*(.+)")


def spans_of(typed: str) -> list[Span]:
    """Read one span, or a list of alternatives such as `80s or 2000s`. Returns none unless all can be read."""
    if span := span_of(typed):
        return [span]
    parts = _LIST_JOINT.split(" ".join(typed.lower().split()))
    spans = [span for part in parts if (span := span_of(part))]
    return list(dict.fromkeys(spans)) if len(spans) == len(parts) else []


def span_of(typed: str) -> Span | None:
    text = " ".join(typed.lower().split())
    span = _period(text) or _bounded(text) or _range(text)
    return span if span and all(year in YEARS for year in span) else None


def _period(text: str) -> Span | None:
    """Read one year, one decade or a part of one."""
    if re.fullmatch(r"\d{4}", text):
        return int(text), int(text)
    name = text.removeprefix("the ")
    first, last = 0, 9
    if part := re.fullmatch(r"(early|mid|late)[ -](.+)", name):
        first, last = _PARTS_OF_A_DECADE[part[1]]
        name = part[2]
    if name in _SPELLED:
        start = 1920 + 10 * _SPELLED.index(name)
    elif decade := _DECADE.fullmatch(name):
        century = decade[1] or ("20" if decade[2] <= "20" else "19")
        start = int(century + decade[2])
    else:
        return None
    return start + first, start + last


def _bounded(text: str) -> Span | None:
    """Read a period with a word before it, such as `after 2015`."""
    found = _BOUND.fullmatch(text)
    period = _period(found[2]) if found else None
    if not (found and period):
        return None
    first, last = period
    match found[1]:
        case "since" | "from" | ">=":
            return first, YEARS[-1]
        case "after" | "newer than" | "post" | ">":
            return last + 1, YEARS[-1]
        case "before" | "older than" | "pre" | "<":
            return YEARS[0], first - 1
    return YEARS[0], last


def _range(text: str) -> Span | None:
    found = _BETWEEN.fullmatch(text) or _AND_BEYOND.fullmatch(text) or _RANGE.fullmatch(text)
    start = _period(found[1]) if found else None
    if not (found and start):
        return None
    if found[2].removeprefix("the ") in _OPEN_ENDS:
        return start[0], YEARS[-1]
    if found[2] in ("earlier", "older", "before"):
        return YEARS[0], start[1]
    if re.fullmatch(r"\d\d", found[2]):  # the next year that ends so
        return start[0], start[0] + (int(found[2]) - start[0]) % 100
    end = _period(found[2])
    return (min(start[0], end[0]), max(start[1], end[1])) if end else None
