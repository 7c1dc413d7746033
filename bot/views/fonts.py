"""Fonts and text layout for pictures: drops characters that no font has, and wraps or cuts lines to a width.

It imports matplotlib, which is slow to load and not thread-safe: import it late, and hold `DRAWING` to use it.
"""

import threading
import unicodedata
from bisect import bisect_right
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

from bot.core.film import Film

DRAWING = threading.Lock()

_SANS = "DejaVu Sans"  # both come with matplotlib
_SERIF = "DejaVu Serif"
_CJK_FAMILIES = ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic")  # used if the system has one
_LEAST_LETTERS_KEPT = 0.6  # with a smaller share, what is left of a name would mislead
_LONGEST = 120  # characters; more never fit
_UNDRAWN = ("C", "M")  # Unicode categories: controls, and marks that would pile up over a letter


def font(size: float, bold: bool = False, serif: bool = False) -> FontProperties:
    families = [_SERIF, *_families()] if serif else list(_families())
    return FontProperties(family=families, size=size, weight="bold" if bold else "normal")


def drawable(words: str) -> str:
    """Drop what the fonts lack, such as most emoji. The result is empty if too little is left to recognise."""
    whole = unicodedata.normalize("NFC", " ".join(words.split()))
    drawn = [_drawn_as(character) for character in whole]
    letters = [kept for character, kept in zip(whole, drawn, strict=True) if character.isalpha()]
    if sum(map(bool, letters)) < _LEAST_LETTERS_KEPT * len(letters):
        return ""
    return " ".join("".join(drawn).split())[:_LONGEST].rstrip()


def title(film: Film) -> str:
    """Give the first of a film's names that the fonts can draw, or else a placeholder."""
    for name in film.names:
        if drawn := drawable(name):
            return drawn
    return f"A film from {film.year}" if film.year else "A film"


def width(words: str, face: FontProperties) -> float:
    """Measure a line, in points."""
    return text_to_path.get_text_width_height_descent(words, face, ismath=False)[0]


def cut(words: str, face: FontProperties, room: float) -> str:
    """Shorten a line to a width in points, with an ellipsis."""
    if width(words, face) <= room:
        return words
    kept = _fitting(words, face, room - width("…", face))
    return kept.rstrip(" ,:;") + "…"


def wrap(words: str, face: FontProperties, room: float, most_lines: int) -> list[str]:
    """Break text into lines, at spaces where it has any. What doesn't fit on the last line is cut."""
    lines: list[str] = []
    while len(lines) < most_lines - 1 and width(words, face) > room:
        line = _fitting(words, face, room)
        last_space = words.rfind(" ", 0, len(line) + 1)
        if last_space > 0:
            line = words[:last_space]
        lines.append(line)
        words = words[len(line) :].lstrip()
    return [*lines, cut(words, face, room)]


def _fitting(words: str, face: FontProperties, room: float) -> str:
    """Return the longest start of a line that fits."""
    length = bisect_right(range(1, len(words) + 1), room, key=lambda end: width(words[:end], face))
    return words[:length]


def _drawn_as(character: str) -> str:
    """Return a character, or its plain form if only that can be drawn, as with 𝓯𝓪𝓷𝓬𝔂 letters. Else nothing."""
    if unicodedata.category(character).startswith(_UNDRAWN):
        return ""
    for form in (character, unicodedata.normalize("NFKC", character)):
        if _characters().issuperset(map(ord, form)):
            return form
    return ""


@cache
def _families() -> tuple[str, ...]:
    installed = set(fontManager.get_font_names())
    return _SANS, *(family for family in _CJK_FAMILIES if family in installed)


@cache
def _characters() -> frozenset[int]:
    """Collect the code points that can be drawn both plain and bold."""
    found: set[int] = set()
    for family in _families():
        plain = get_font(findfont(FontProperties(family=[family])))
        bold = get_font(findfont(FontProperties(family=[family], weight="bold")))
        found |= plain.get_charmap().keys() & bold.get_charmap().keys()
    return frozenset(found)
