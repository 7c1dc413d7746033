"""The stats chart. It has its own background, so it reads the same in Discord's light and dark themes.

Lengths are points, from the top left.
"""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import fmean

from bot.picks.stats import RatedFilm
from bot.views import fonts, text
from bot.views.sheet import Sheet

_PAPER = "#1f2328"
_INK = "#f2f3f5"
_FAINT = "#596069"
_GRID = "#30353c"
_ACCENT = "#e8a33d"
_FONT_SIZE = 13

_WIDTH = 316
_MARGIN = 6
_STAR_STEP = 70
_HEAD = 24
_ROW = 40
_FOOT = 22
_TITLE_ROOM = 245
_PIXELS_PER_POINT = 2.5


def rating_spread(heading: str, films: Sequence[RatedFilm]) -> bytes:
    """Draw a PNG of how members rated these films, one to a row."""
    floor = _HEAD + _ROW * len(films) + 4
    with fonts.DRAWING:
        sheet = Sheet(_WIDTH, floor + _FOOT, _PAPER, _PIXELS_PER_POINT)
        sheet.write(_MARGIN, 16, heading, fonts.font(_FONT_SIZE, bold=True), _INK)
        for stars in range(1, 6):
            sheet.box(_x(stars) - 0.4, _HEAD, 0.8, floor - _HEAD, _GRID)
            sheet.write(_x(stars), floor + 15, f"{stars}★", fonts.font(_FONT_SIZE), _INK, "center")
        for row, rated in enumerate(films):
            _draw_film(sheet, _HEAD + _ROW * row, rated)
        return sheet.png()


def _draw_film(sheet: Sheet, top: float, rated: RatedFilm) -> None:
    """Draw a dot for each score, larger the more members gave it, with a bar at the mean and words above."""
    stars = rated.stars
    mean = fmean(stars)
    middle = top + 30
    sheet.box(_x(min(stars)), middle - 1.5, _x(max(stars)) - _x(min(stars)), 3, _FAINT)
    for score, times in Counter(stars).items():
        sheet.dot(_x(score), middle, sqrt(18 + 55 * times / max(len(stars), 4)), _ACCENT)
    sheet.box(_x(mean) - 1.25, middle - 6.5, 2.5, 13, _INK)

    face = fonts.font(_FONT_SIZE)
    sheet.write(_MARGIN, top + 18, fonts.cut(fonts.title(rated.film), face, _TITLE_ROOM), face, _INK)
    sheet.write(_WIDTH - _MARGIN, top + 18, text.decimal_stars(mean), fonts.font(_FONT_SIZE, bold=True), _INK, "right")


def _x(stars: float) -> float:
    return _WIDTH / 2 + _STAR_STEP * (stars - 3)
