"""Set an adapter the exam of `testkit/exam.py`, and print its figures."""

import argparse
import json
import runpy
import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parent.parent))
from testkit.exam import TASKS, load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", help="FILE.py, or FILE.py:FUNCTION where the function is not `fit`")
    parser.add_argument("--data", choices=["ml-1m", "ml-latest-small"], default="ml-1m")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    path, _, function = args.adapter.partition(":")
    fit = runpy.run_path(path)[function or "fit"]
    ratings, catalog = load(args.data)
    figures: dict[str, float] = {}
    for name in args.tasks:
        figures |= TASKS[name](fit, ratings, catalog, np.random.default_rng(args.seed))
    print(json.dumps({name: round(value, 4) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
