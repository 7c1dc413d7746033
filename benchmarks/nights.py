"""Replays 20 nights for groups of four real ml-1m people, choosing among films that all four really rated."""

import argparse
from collections import defaultdict

import exam
import exam_adapter
import numpy as np
from harness import report

from bot.nights import fairness
from recommender import History
from recommender.group import group_stars
from recommender.taste import Circle, Taste
from recommender.taste.person import estimates

GROUPS, NIGHTS, LEAST_CHOICE = 300, 20, 60


def replay(model, known, hidden, films, memory):
    """The bot's top film wins each night, and everyone then rates it."""
    given, left, past = {person: dict(ratings) for person, ratings in known.items()}, list(films), []
    circle = Circle(model.prior, model.shelf, {})
    for _ in range(NIGHTS):
        table = estimates(Taste.of(circle, [History.of(ratings) for ratings in given.values()]), left)
        film = left.pop(np.argmax(group_stars(table, fairness.weights(list(given), past) if memory else None)))
        past.insert(0, {person: hidden[person][film] for person in given})
        for person in given:
            given[person][film] = hidden[person][film]
    return [film for film in films if film not in left]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    rng = np.random.default_rng(parser.parse_args().seed)
    ratings, catalog = exam.load("ml-1m")
    reference, people = exam.hold_out_people(ratings, rng)
    model, counts = exam_adapter.fit(reference, catalog), np.bincount(reference[1], minlength=max(catalog) + 1)
    split = {
        p: exam.reveal(history, exam.KNOWN, rng) for p, history in people.items() if len(history) > 2 * LEAST_CHOICE
    }
    results = defaultdict(list)
    while len(results["random"]) < GROUPS:
        group = rng.choice(list(split), exam.GROUP_SIZE, replace=False).tolist()
        known, hidden = ({person: split[person][part] for person in group} for part in (0, 1))
        films = sorted(set.intersection(*map(set, hidden.values())))
        if len(films) >= LEAST_CHOICE:
            for name, watched in {
                "memory on": replay(model, known, hidden, films, memory=True),
                "memory off": replay(model, known, hidden, films, memory=False),
                "most watched": sorted(films, key=lambda film: -counts[film])[:NIGHTS],
                "random": rng.choice(films, NIGHTS, replace=False),
            }.items():
                means = [np.mean([hidden[person][film] for film in watched]) for person in group]
                results[name].append((np.mean(means), min(means)))
    gains = np.subtract(results["memory on"], results["memory off"])
    figures = {f"{name}: mean, worst served": np.mean(rows, axis=0).round(3).tolist() for name, rows in results.items()}
    report(
        figures
        | {
            "memory's gain": gains.mean(axis=0).round(4).tolist(),
            "its standard error": (gains.std(axis=0) / GROUPS**0.5).round(4).tolist(),
        }
    )


if __name__ == "__main__":
    main()
