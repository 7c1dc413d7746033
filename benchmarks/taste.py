"""What the exam doesn't measure, on its newcomers: how many hidden ratings fall within the 80% range."""

import argparse
import sys
from pathlib import Path

import numpy as np
from harness import report

sys.path.append(str(Path(__file__).parent.parent))
from testkit import exam, exam_adapter


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", default="ml-1m")
    rng = np.random.default_rng(0)
    ratings, facts = exam.load(parser.parse_args().data)
    reference, people = exam.hold_out_people(ratings, rng)
    split = {person: exam.reveal(history, exam.KNOWN, rng) for person, history in people.items()}
    server = exam_adapter.fit(reference, facts).server({person: known for person, (known, _) in split.items()})
    held = []
    for person, (_, hidden) in split.items():
        misses = abs(server.predict(person, list(hidden)) - list(hidden.values()))
        held.append(misses <= server.tastes[person].margin(list(hidden)))
    report({"80% range holds": round(np.concatenate(held).mean(), 3)})


if __name__ == "__main__":
    main()
