"""Retakes the manual's screenshots from the demo. From the project's folder: python -m docs.screenshots

Real posters aren't ours to ship, so each film gets a sample poster: an abstract landscape, drawn here.
"""

import itertools
import math
import random
from functools import cache
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw

from tests.support.browser import demo_page
from tests.support.wikimedia import serving_wikimedia

IMAGES = Path(__file__).parent / "images"
VIEWPORT = {"width": 390, "height": 1700}  # a phone's width, and tall enough for any message
RATINGS = (
    "The Matrix 1999 5", "Arrival 5", "Memento 4.5", "Titanic 1997 2", "Knives Out 4.5", "Fargo 1996 4.5",
    "Back to the Future 1985 4.5", "The Truman Show 5", "Jaws 1975 4", "Everything Everywhere All at Once 4",
)  # fmt: skip
WIDTH, HEIGHT = 480, 712  # of a poster
HILLS = 4
PALETTES = [  # the sky's top, the horizon, the sun, the nearest hill
    ("#2b1055", "#ff8c69", "#ffe8b0", "#1d0b33"),
    ("#06283d", "#47b5c9", "#f1fbff", "#04192a"),
    ("#d9480f", "#ffd166", "#fff8e1", "#5a1f0a"),
    ("#12372a", "#adcf8f", "#fbfada", "#0b2119"),
    ("#590d22", "#ff758f", "#fff0f3", "#2d0611"),
    ("#10143c", "#7c83fd", "#ffd369", "#090b24"),
    ("#5fa8d3", "#fde2c4", "#ef6f4c", "#1b3a4b"),
    ("#1b1b1e", "#c9a66b", "#d62839", "#121212"),
    ("#00616b", "#f6c28b", "#fffaf0", "#00292e"),
]
_palettes = itertools.cycle(PALETTES)


@cache
def sample_poster(title):
    """Draw a sky, a sun and some hills. Palettes are taken in turn, so that a list's posters differ."""
    chance = random.Random(title)
    sky, horizon, sun, ground = next(_palettes)
    poster = Image.new("RGB", (WIDTH, HEIGHT))
    draw = ImageDraw.Draw(poster)
    for y in range(HEIGHT):
        draw.line([(0, y), (WIDTH, y)], _blend(sky, horizon, min(y / (0.6 * HEIGHT), 1)))
    draw.circle((WIDTH * chance.uniform(0.25, 0.75), HEIGHT * chance.uniform(0.35, 0.48)), chance.uniform(50, 110), sun)

    wave = chance.choice([math.sin, _zigzag])
    for hill in range(HILLS):
        level = HEIGHT * (0.54 + 0.075 * hill)
        rise, length, phase = chance.uniform(15, 40), chance.uniform(40, 100), chance.uniform(0, math.tau)
        ridge = [(x, level + rise * wave(x / length + phase)) for x in range(WIDTH + 1)]
        draw.polygon([*ridge, (WIDTH, HEIGHT), (0, HEIGHT)], _blend(horizon, ground, (hill + 2) / (HILLS + 1)))
    return poster.reduce(2)


def _zigzag(angle):
    return math.asin(math.sin(angle))


def _blend(start, end, share):
    channels = zip(ImageColor.getrgb(start), ImageColor.getrgb(end), strict=True)
    return tuple(round(first + (second - first) * share) for first, second in channels)


def main():
    with serving_wikimedia(sample_poster) as wikimedia, demo_page(wikimedia, VIEWPORT, scale=2) as demo:
        for title in RATINGS:
            demo.command("rate", movie=title)
        demo.command("recommend")
        demo.photograph(demo.see("Your top picks", posters=5), IMAGES / "picks.png")
        demo.command("night start")
        demo.see("Going (4)")
        demo.press("Open the vote")
        demo.photograph(demo.see("0 of 4 have voted", posters=5), IMAGES / "ballot.png")
        demo.press("Vote")
        demo.submit_form(0)
        demo.press("Start film")
        demo.press("Film's over")
        demo.see("3 in")
        demo.press("4★")
        demo.photograph(demo.see("The verdict on"), IMAGES / "reveal.png")
        demo.command("stats")
        demo.photograph(demo.see("This server's stats"), IMAGES / "stats.png")


if __name__ == "__main__":
    main()
