"""Sample files with long, repetitive and malformed cells put into them."""

from testkit.club import SAMPLES

FILES = [(path.name, path.read_bytes()) for path in sorted(SAMPLES.rglob("*")) if path.is_file()]
PIECES = [
    *",;\t|\"'()[]{}:/-.*★½%\n\r\0 #=\\",
    *("a", "1", "9/", "(a) ", ", The", ": ", " - 4", "tt1", "1e9", "2025-13-45", "1/2/", "Jan ", "(1999)", "\u0301"),
    *("٣", "²", "http://", "letterboxd.com/film/", "Season 1: ", "out of ", "Rating", "Film\n", "Up,4\n", "\u2028"),
]


def mangled(rng, longest):
    name, data = rng.choice(FILES)
    for _ in range(rng.randint(1, 4)):
        piece = "".join(rng.choices(PIECES, k=rng.randint(1, 3)))
        run = (piece * rng.choice([1, 2, 15, 120, longest]))[:longest]
        written = rng.choice([run, run, '"' + run.replace('"', '""') + '"']).encode()
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 0, 3, 40, len(data)])
        data = data[:start] + (rng.randbytes(3) if rng.random() < 0.05 else written) + data[end:]
    return name, data
