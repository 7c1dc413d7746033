"""Draws a recap as a cinema's poster: a marquee, the totals, a ticket, a strip of film and the credits.

Lengths are points, from the top left. The sheet is as wide as a phone, so a size here is about its size there.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.font_manager import FontProperties

from bot.core.film import Film
from bot.core.stars import SCALE
from bot.views import fonts
from bot.views.fonts import font
from bot.views.recap_content import Bar, Highlight, RecapContent, Total, day_and_month
from bot.views.sheet import Sheet

_WIDTH = 360
_LEFT = 18
_RIGHT = _WIDTH - _LEFT
_MIDDLE = _WIDTH / 2
_INNER = _RIGHT - _LEFT
_PIXELS_PER_POINT = 3

# The height of each part, with the gap below it.
_MARQUEE = 132
_TOTALS = 64
_TICKET = 104
_STRIP = 100
_CREDIT = 54
_SEATS = 66
_NOTE = 36
_FOOT = 30

_STUB = 88  # the width of the ticket's end, which has the figure
_NAME_ROOM = 200  # for each of two names, at the smallest size, so that neither crowds out the other

_CLUB_GLOW = "#7a1730"
_MEMBER_GLOW = "#14587a"
_NIGHT = "#14101f"
_BLACK = "#08060d"
_CREAM = "#fff4dc"
_GOLD = "#f5b841"
_MUTED = "#b9b0c9"
_BAR = "#8d80b3"
_CORAL = "#ff8672"
_CREDIT_COLOURS = (_CORAL, "#d3a2ff", "#6fdcb0", "#7cc4ff")


def draw(content: RecapContent) -> bytes:
    """Draw the recap as a PNG. Its height depends on the content."""
    headline, *credits = content.highlights
    strip_top = _MARQUEE + _TOTALS + _TICKET
    credits_top = strip_top + (_STRIP if content.bars else 0)
    note_top = credits_top + _CREDIT * len(credits)
    seats_top = note_top + (_NOTE if content.note else 0)
    has_seats = not content.bars  # they keep a short poster upright
    height = seats_top + (_SEATS if has_seats else 0) + _FOOT

    with fonts.DRAWING:
        sheet = Sheet(_WIDTH, height, _NIGHT, _PIXELS_PER_POINT)
        sheet.fade(_MARQUEE + _TOTALS, _glow(content), _NIGHT)
        _marquee(sheet, content)
        _totals(sheet, _MARQUEE, content.totals)
        _ticket(sheet, _MARQUEE + _TOTALS, headline)
        if content.bars:
            _strip(sheet, strip_top, content.bars)
        for place, credit in enumerate(credits):
            _credit(sheet, credits_top + _CREDIT * place, credit, _CREDIT_COLOURS[place % len(_CREDIT_COLOURS)])
        if content.note:
            _note(sheet, note_top, content.note)
        if has_seats:
            _seats(sheet, seats_top)
        sheet.write(_MIDDLE, height - 13, "★  M O V I E   N I G H T  ★", font(9, bold=True), _GOLD, "center")
        return sheet.png()


def _marquee(sheet: Sheet, content: RecapContent) -> None:
    """Put the name and the year on a lit sign, framed in bulbs."""
    top = 18
    height = 104
    frame = 14
    sheet.box(_LEFT, top, _INNER, height, _BLACK, radius=10)
    sheet.box(_LEFT + frame, top + frame, _INNER - 2 * frame, height - 2 * frame, _CREAM, radius=3)

    across = np.linspace(_LEFT + frame / 2, _RIGHT - frame / 2, 22).tolist()
    down = np.linspace(top + frame / 2, top + height - frame / 2, 7).tolist()
    bulbs = [(x, y) for x in across for y in (down[0], down[-1])]
    bulbs += [(x, y) for x in (across[0], across[-1]) for y in down[1:-1]]
    for x, y in bulbs:
        sheet.dot(x, y, 5, _GOLD, alpha=0.2)
        sheet.dot(x, y, 2.9, _GOLD)
        sheet.dot(x, y, 1.5, _CREAM)

    name = fonts.drawable(content.name) or ("My year" if content.is_personal else "Our club")
    face, (line,) = _fitted(name, _INNER - 2 * frame - 20, [(18, 1), (15, 1), (13, 1)])
    sheet.write(_MIDDLE, top + 39, line, face, _glow(content), "center")
    heading = f"{content.year.number} {content.period}"
    sheet.write(_MIDDLE, top + 77, heading, font(36, bold=True, serif=True), _NIGHT, "center")


def _glow(content: RecapContent) -> str:
    return _MEMBER_GLOW if content.is_personal else _CLUB_GLOW


def _totals(sheet: Sheet, top: float, totals: Sequence[Total]) -> None:
    column = _INNER / len(totals)
    for place, total in enumerate(totals):
        x = _LEFT + column * (place + 0.5)
        sheet.write(x, top + 30, total.figure, font(29, bold=True), _CREAM, "center")
        sheet.write(x, top + 48, total.caption, font(13), _MUTED, "center")


def _ticket(sheet: Sheet, top: float, highlight: Highlight) -> None:
    """Print the main finding on a ticket, with its figure on the stub."""
    height = 90
    tear = _RIGHT - _STUB
    sheet.box(_LEFT, top, _INNER, height, _GOLD, radius=7)
    for y in (top, top + height):
        sheet.dot(tear, y, 6, _NIGHT)
    for y in np.linspace(top + 13, top + height - 13, 10).tolist():
        sheet.dot(tear, y, 1.3, _NIGHT)
    for x in (_LEFT, _RIGHT):
        sheet.dot(x, top + height / 2, 6, _NIGHT)

    left = _LEFT + 17
    sheet.write(left, top + 22, highlight.label.upper(), font(11, bold=True), _CLUB_GLOW)
    face, lines = _fitted(_subject(highlight), tear - left - 10, [(26, 1), (21, 2), (17, 2), (14, 3)], serif=True)
    _write_lines(sheet, left, top + 54, lines, face, _NIGHT)

    stub_middle = tear + _STUB / 2 - 2
    baseline = top + (49 if highlight.caption else 53)
    sheet.write(stub_middle, baseline, highlight.figure or "▶", font(23, bold=True), _NIGHT, "center")
    sheet.write(stub_middle, baseline + 17, highlight.caption, font(11), _NIGHT, "center")


def _strip(sheet: Sheet, top: float, bars: Sequence[Bar]) -> None:
    """Run a strip of film across the sheet, with a bar for each night that is as tall as its score."""
    height = 76
    tallest = 48
    floor = top + height - 14
    sheet.box(0, top, _WIDTH, height, _BLACK)
    for hole in range(3, _WIDTH, 12):
        for y in (top + 4, top + height - 9):
            sheet.box(hole, y, 6, 5, "#3a3350", radius=1.2)

    step = _INNER / len(bars)
    width = min(step * 0.72, 30)
    for place, bar in enumerate(bars):
        length = tallest * bar.stars / SCALE[-1] if bar.stars else 2
        x = _LEFT + step * (place + 0.5) - width / 2
        sheet.box(x, floor - length, width, length, _bar_colour(bar), radius=min(width / 2, length / 2, 2))

    baseline = top + height + 15
    sheet.write(_LEFT, baseline, day_and_month(bars[0].day), font(11), _MUTED)
    sheet.write(_MIDDLE, baseline, "each night's score", font(11), _MUTED, "center")
    sheet.write(_RIGHT, baseline, day_and_month(bars[-1].day), font(11), _MUTED, "right")


def _bar_colour(bar: Bar) -> str:
    if bar.is_best:
        return _GOLD
    return _CORAL if bar.is_worst else _BAR


def _credit(sheet: Sheet, top: float, highlight: Highlight, colour: str) -> None:
    left = _LEFT + 13
    right = _RIGHT - 11
    figure_face = font(17, bold=True)
    caption_face = font(11)
    figure_width = max(fonts.width(highlight.figure, figure_face), fonts.width(highlight.caption, caption_face))

    sheet.box(_LEFT, top, _INNER, _CREDIT - 5, "#221c33", radius=7)
    sheet.write(left, top + 16, highlight.label.upper(), font(10.5, bold=True), colour)
    face, lines = _fitted(_subject(highlight), right - figure_width - 10 - left, [(17, 1), (15, 1), (13, 1), (11, 2)])
    _write_lines(sheet, left, top + 32.5, lines, face, _CREAM)

    baseline = top + (24 if highlight.caption else 31)
    sheet.write(right, baseline, highlight.figure, figure_face, colour, "right")
    sheet.write(right, top + 39, highlight.caption, caption_face, _MUTED, "right")


def _seats(sheet: Sheet, top: float) -> None:
    """Draw three rows of a cinema's seats from behind, the nearest last, with a dark aisle for the foot."""
    rows = [(10, 24, "#3d1226"), (22, 30, "#5c152c"), (38, 40, "#821a34")]
    for drop, pitch, colour in rows:
        for x in range(0, _WIDTH, pitch):
            sheet.box(x, top + drop - 1.5, pitch, pitch, _NIGHT, radius=pitch / 4)
            sheet.box(x + 1.5, top + drop, pitch - 3, pitch, colour, radius=pitch / 4)
    sheet.box(0, top + _SEATS - 2, _WIDTH, _FOOT + 2, _BLACK)


def _note(sheet: Sheet, top: float, note: str) -> None:
    face = font(11.5)
    _write_lines(sheet, _MIDDLE, top + 14, fonts.wrap(note, face, _INNER, 2), face, _MUTED, "center")


def _subject(highlight: Highlight) -> str:
    if isinstance(highlight.subject, Film):
        return fonts.title(highlight.subject)
    if isinstance(highlight.subject, str):
        return highlight.subject
    names = [fonts.drawable(name) for name in highlight.subject]
    if len(names) > 1 and not any(names):
        return "Two members"
    if len(names) > 1:
        names = [fonts.cut(name, font(11, bold=True), _NAME_ROOM) for name in names]
    return " & ".join(name or "A member" for name in names)


def _fitted(
    words: str, room: float, choices: Sequence[tuple[float, int]], serif: bool = False
) -> tuple[FontProperties, list[str]]:
    """Set words in bold, in the first size and number of lines that holds them whole. The last choice may not."""
    for size, most_lines in choices:
        face = font(size, bold=True, serif=serif)
        lines = fonts.wrap(words, face, room, most_lines)
        if "".join(lines).replace(" ", "") == words.replace(" ", ""):  # a line may end inside a word
            break
    return face, lines


def _write_lines(
    sheet: Sheet, x: float, middle: float, lines: Sequence[str], face: FontProperties, colour: str, at: str = "left"
) -> None:
    """Write lines as a block whose middle is at a given height."""
    size = face.get_size_in_points()
    leading = 1.14 * size
    first_baseline = middle + 0.35 * size - leading * (len(lines) - 1) / 2
    for number, line in enumerate(lines):
        sheet.write(x, first_baseline + leading * number, line, face, colour, at)
