"""A picture to draw on in points, from the top left. Whatever is drawn later goes on top.

It uses matplotlib's renderer directly, since a figure's axes and artists cost several times the drawing itself.
Hold `fonts.DRAWING` to use it.
"""

import io

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb, to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image

from bot.views import fonts

_POINTS_PER_INCH = 72
_SHARE_BEFORE = {"left": 0, "center": 0.5, "right": 1}  # of a line's width, to the left of its x


class Sheet:
    def __init__(self, width: float, height: float, colour: str, pixels_per_point: float) -> None:
        self._scale = pixels_per_point
        across, down = round(width * pixels_per_point), round(height * pixels_per_point)
        self._renderer = RendererAgg(across, down, _POINTS_PER_INCH * pixels_per_point)
        self._to_pixels = Affine2D().scale(pixels_per_point, -pixels_per_point).translate(0, down).frozen()
        self._no_outline = self._renderer.new_gc()
        self._no_outline.set_linewidth(0)
        self.box(-1, -1, width + 2, height + 2, colour)

    def write(self, x: float, baseline: float, words: str, face: FontProperties, colour: str, at: str = "left") -> None:
        if not words:
            return
        if at != "left":
            x -= _SHARE_BEFORE[at] * fonts.width(words, face)
        ink = self._renderer.new_gc()
        ink.set_foreground(colour)
        self._renderer.draw_text(ink, x * self._scale, baseline * self._scale, words, face, angle=0)

    def box(self, x: float, y: float, width: float, height: float, colour: str, radius: float = 0) -> None:
        shape = BoxStyle.Round(pad=0, rounding_size=radius) if radius else BoxStyle.Square(pad=0)
        self._fill(shape(x, y, width, height, 1), colour)

    def dot(self, x: float, y: float, radius: float, colour: str, alpha: float = 1) -> None:
        self._fill(Path.circle((x, y), radius), colour, alpha)

    def fade(self, depth: float, top: str, bottom: str) -> None:
        """Fill the top of the sheet with one colour that fades to another."""
        rows = round(depth * self._scale)
        share = np.sin(np.linspace(0, np.pi / 2, rows))[:, None, None] ** 2
        colours = 255 * ((1 - share) * to_rgb(top) + share * to_rgb(bottom))  # (rows, 1, 3)
        np.asarray(self._renderer.buffer_rgba())[:rows, :, :3] = colours.astype(np.uint8)

    def png(self) -> bytes:
        image = io.BytesIO()
        Image.fromarray(np.asarray(self._renderer.buffer_rgba())).convert("RGB").save(image, "png", compress_level=1)
        return image.getvalue()

    def _fill(self, shape: Path, colour: str, alpha: float = 1) -> None:
        self._renderer.draw_path(self._no_outline, shape, self._to_pixels, to_rgba(colour, alpha))
