"""Score a recommender on MovieLens the way a server would use it. docs/figures.md explains the figures."""

from __future__ import annotations

import csv
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

DATA = Path(os.environ.get("MOVIELENS_DATA", "."))  # holds the unzipped editions
KNOWN = 10  # ratings a newcomer has given
GROUP_SIZE = 4
CLUBS, CLUB_SIZE = 60, 12

Ratings = tuple[np.ndarray, np.ndarray, np.ndarray]  # users, movies, stars
Catalog = dict[int, tuple[int | None, tuple[str, ...]]]  # movie -> year, genres
People = dict[int, dict[int, float]]  # person -> movie -> stars


def load(name: str) -> tuple[Ratings, Catalog]:
    folder = DATA / name
    if name == "ml-1m":
        text = (folder / "ratings.dat").read_text().replace("::", " ")
        table = np.array(text.split(), dtype=np.int64).reshape(-1, 4)
        films = [row.split("::") for row in (folder / "movies.dat").read_text("latin-1").splitlines()]
    else:
        table = np.loadtxt(folder / "ratings.csv", delimiter=",", skiprows=1)
        films = list(csv.reader((folder / "movies.csv").read_text("utf-8").splitlines()))[1:]
    catalog: Catalog = {}
    for movie, title, genres in films:
        year = re.search(r"\((\d{4})\)\s*$", title)
        catalog[int(movie)] = (int(year[1]) if year else None, tuple(genres.split("|")))
    return (table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2].astype(float)), catalog


def where(ratings: Ratings, keep: np.ndarray) -> Ratings:
    return ratings[0][keep], ratings[1][keep], ratings[2][keep]


def by_person(ratings: Ratings) -> People:
    people: People = {}
    for user, movie, stars in zip(*(column.tolist() for column in ratings), strict=True):
        people.setdefault(user, {})[movie] = stars
    return people


def errors(server: Any, hidden: People) -> Iterator[float]:
    for person, truth in hidden.items():
        if truth:
            yield from np.asarray(server.predict(person, list(truth))) - list(truth.values())


def rmse(misses: Any) -> float:
    return float(np.sqrt(np.mean(np.square(list(misses)))))


def hold_out_people(ratings: Ratings, rng: np.random.Generator) -> tuple[Ratings, People]:
    everyone = np.unique(ratings[0])
    held = np.isin(ratings[0], rng.choice(everyone, len(everyone) // 5, replace=False))
    return where(ratings, ~held), by_person(where(ratings, held))


def reveal(history: dict[int, float], count: int, rng: np.random.Generator) -> tuple[dict, dict]:
    order = rng.permutation(list(history)).tolist()
    return {m: history[m] for m in order[:count]}, {m: history[m] for m in order[count:]}


def warm(fit: Any, ratings: Ratings, catalog: Catalog, rng: np.random.Generator) -> dict[str, float]:
    test = rng.random(len(ratings[0])) < 0.1
    train = where(ratings, ~test)
    started = time.perf_counter()
    model = fit(train, catalog)
    seconds = time.perf_counter() - started
    server = model.insiders(by_person(train))
    return {"warm_rmse": rmse(errors(server, by_person(where(ratings, test)))), "fit_seconds": seconds}


def newcomer(fit: Any, ratings: Ratings, catalog: Catalog, rng: np.random.Generator) -> dict[str, float]:
    reference, people = hold_out_people(ratings, rng)
    known: People = {}
    hidden: People = {}
    for person, history in people.items():
        known[person], hidden[person] = reveal(history, KNOWN, rng)
    server = fit(reference, catalog).server(known)

    canon = set(most_rated(reference, 50))
    watched, finds = [], 0
    for person in people:
        top = list(server.top(person, 10))
        if len(set(top)) != 10 or set(top) & set(known[person]):
            raise SystemExit(f"top({person}) must be ten different unrated movies, got {top}")
        watched += [hidden[person][movie] for movie in top if movie in hidden[person]]
        finds += sum(hidden[person].get(movie, 0) >= 4 for movie in set(top) - canon)

    outcomes = []
    while len(outcomes) < 2000:
        group = rng.choice(list(people), GROUP_SIZE, replace=False).tolist()
        candidates = sorted(set.intersection(*(set(hidden[person]) for person in group)))
        if len(candidates) >= 5:
            choice = server.pick(group, candidates)
            outcomes.append([hidden[person][choice] for person in group])

    return {
        "newcomer_rmse": rmse(errors(server, hidden)),
        "top10_liked": float(np.sum(np.array(watched) >= 4) / len(people)),
        "top10_finds": finds / len(people),
        "top10_stars": float(np.mean(watched)) if watched else 0.0,
        "group_mean": float(np.mean(outcomes)),
        "group_worst": float(np.mean(np.min(outcomes, axis=1))),
    }


def clubs(people: People, films: set[int], rng: np.random.Generator) -> Iterator[tuple[People, People]]:
    """Small servers whose members have revealed two thirds of their ratings of `films`."""
    regulars = [person for person, history in people.items() if len(films & set(history)) >= 6]
    for _ in range(CLUBS):
        known: People = {}
        hidden: People = {}
        for person in rng.choice(regulars, CLUB_SIZE, replace=False).tolist():
            history = {m: stars for m, stars in people[person].items() if m in films}
            known[person], hidden[person] = reveal(history, len(history) * 2 // 3, rng)
        yield known, hidden


def most_rated(ratings: Ratings, count: int) -> list[int]:
    movies, counts = np.unique(ratings[1], return_counts=True)
    return movies[np.argsort(-counts, kind="stable")[:count]].tolist()


def alone(fit: Any, ratings: Ratings, catalog: Catalog, rng: np.random.Generator) -> dict[str, float]:
    model = fit(where(ratings, np.zeros(len(ratings[0]), bool)), catalog)
    servers = clubs(by_person(ratings), set(most_rated(ratings, 60)), rng)
    return {"alone_rmse": rmse(e for known, hidden in servers for e in errors(model.server(known), hidden))}


def fresh(fit: Any, ratings: Ratings, catalog: Catalog, rng: np.random.Generator) -> dict[str, float]:
    releases = set(rng.choice(most_rated(ratings, 400), 60, replace=False).tolist())
    reference, people = hold_out_people(ratings, rng)
    model = fit(where(reference, ~np.isin(reference[1], list(releases))), catalog)
    misses: list[float] = []
    for known, hidden in clubs(people, releases, rng):
        for person, given in known.items():
            older = {m: stars for m, stars in people[person].items() if m not in releases}
            given.update(reveal(older, 20, rng)[0])
        misses += errors(model.server(known), hidden)
    return {"fresh_rmse": rmse(misses)}


TASKS = {task.__name__: task for task in (warm, newcomer, alone, fresh)}
