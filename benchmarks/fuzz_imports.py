"""Mangled sample files through the whole reading of an import, under a cap on memory, and its growth with size."""

import argparse
import contextlib
import random
import resource
import sys
import time
from pathlib import Path

from harness import report

from bot.core.errors import UserError

sys.path.append(str(Path(__file__).parent.parent))
from testkit.fuzzing import mangled
from testkit.uploads import guide_catalog, plan_of

MOST_BYTES = 600 << 20
SHAPES = {
    "a member's sheet": lambda rows: "Title,Year,Rating\n" + "".join(f"Reel {n},2001,7\n" for n in range(rows)),
    "a club's sheet": lambda rows: (
        "Date,Film,Kim,Lou\n" + "".join(f"2025-01-02,Reel {n},4,3\n" for n in range(rows // 2))
    ),
    "a list": lambda rows: "".join(f"Reel {n} - 4/5\n" for n in range(rows)),
}


def seconds_for(file):
    started = time.perf_counter()
    with contextlib.suppress(UserError):
        plan_of(file)
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    guide_catalog()
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    rng = random.Random(options.seed)
    slowest = max(seconds_for(mangled(rng, longest=100_000)) for _ in range(options.files))
    growth = {
        name: {rows: round(seconds_for(make(rows)), 2) for rows in (10_000, 100_000)} for name, make in SHAPES.items()
    }
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    report({"files": options.files, "slowest, s": round(slowest, 2), "seconds by ratings": growth, "peak MB": peak})
