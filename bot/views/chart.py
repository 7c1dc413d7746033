"""The stats chart. It has its own background, so it reads the same in Discord's light and dark themes."""

import io
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bot.picks.stats import RatedFilm
from bot.views import fonts, text

PAPER = "#1f2328"
INK = "#f2f3f5"
FAINT = "#596069"
ACCENT = "#e8a33d"
FONT_SIZE = 13
_TITLE_ROOM = 245  # points


def rating_spread(heading: str, films: Sequence[RatedFilm]) -> bytes:
    """Draw a PNG of how members rated these films, one to a row."""
    height_inches = 0.7 + 0.56 * len(films)
    image = io.BytesIO()
    with fonts.DRAWING:
        figure = Figure(figsize=(4.4, height_inches), dpi=180, facecolor=PAPER, layout="constrained")
        axes = figure.subplots()
        for row, rated in enumerate(films):
            _draw_film(axes, row, rated)
        _style_axes(axes, heading, rows=len(films))
        figure.savefig(image, format="png")
    return image.getvalue()


def _draw_film(axes: Axes, row: int, rated: RatedFilm) -> None:
    """Draw a dot for each score, larger the more members gave it, with a bar at the mean and words above."""
    stars = rated.stars
    axes.plot([min(stars), max(stars)], [row, row], color=FAINT, linewidth=3, zorder=1)

    times_given = Counter(stars)
    dot_sizes = [60 + 200 * times / max(len(stars), 4) for times in times_given.values()]
    axes.scatter(list(times_given), [row] * len(times_given), s=dot_sizes, color=ACCENT)
    axes.scatter(fmean(stars), row, s=170, color=INK, marker="|", linewidths=2.5)

    face = fonts.font(FONT_SIZE)
    title = fonts.cut(fonts.title(rated.film), face, _TITLE_ROOM)
    axes.text(0.85, row - 0.27, title, color=INK, font=face, parse_math=False, clip_on=True)
    axes.text(5.15, row - 0.27, text.decimal_stars(fmean(stars)), color=INK, size=FONT_SIZE, weight="bold", ha="right")


def _style_axes(axes: Axes, heading: str, rows: int) -> None:
    whole_stars = range(1, 6)
    axes.set_xlim(0.8, 5.2)
    axes.set_ylim(bottom=rows - 0.6, top=-0.75)  # the first row is at the top
    axes.set_xticks(whole_stars, [f"{stars}★" for stars in whole_stars], size=FONT_SIZE)
    axes.set_yticks([])
    axes.set_facecolor(PAPER)
    axes.set_title(heading, color=INK, size=FONT_SIZE, loc="left", weight="bold")
    axes.tick_params(colors=INK, length=0)
    axes.grid(axis="x", color=FAINT, alpha=0.3)
    axes.set_axisbelow(True)
    axes.set_frame_on(False)
