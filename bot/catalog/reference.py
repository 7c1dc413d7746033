"""The reference edition on disk: its ratings, and the models fitted to them.

    reference/VERSION/edition   the ratings and film facts, kept so that models can be rebuilt
    reference/VERSION/models-N  a cache; N changes when the fitting code does

The database names the version in use, so switching is one commit.
"""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.catalog.film import Film
from recommender import Ratings, Shelf, Svd, store, taste
from recommender.arrays import Ints
from recommender.taste import TasteModel

MODELS = "models-2"


class EditionInfo(NamedTuple):
    name: str
    version: str
    people: int
    ratings: int


@dataclass(frozen=True)
class Source:
    ratings: Ratings
    shelf: Shelf


@dataclass(frozen=True)
class Models:
    svd: Svd
    taste: TasteModel


def fit(source: Source, progress: Callable[[str, float], None]) -> Models:
    progress("Learning tastes", 0)
    model = taste.fit(source.ratings, source.shelf, progress=partial(progress, "Learning tastes"))
    progress("Fitting the SVD", 0)
    return Models(Svd.fit(source.ratings), model)


class ReferenceFolder:
    """Arrays on disk carry the edition's own film ids. Loading swaps them for ours."""

    def __init__(self, data: Path, version: str) -> None:
        self.path = data / "reference" / version

    def source(self) -> Source:
        return store.load(Source, self.path / "edition")

    def ratings(self, films: Iterable[Film]) -> Ratings:
        ratings = self.source().ratings
        return replace(ratings, films=_relabeller(films)(ratings.films))

    def models(self, films: Iterable[Film]) -> Models:
        models, ours = store.load(Models, self.path / MODELS), _relabeller(films)
        svd = replace(models.svd, ratings=replace(models.svd.ratings, films=ours(models.svd.ratings.films)))
        return Models(svd, replace(models.taste, films=ours(models.taste.films)))

    def complete(self, source: Source, progress: Callable[[str, float], None]) -> bool:
        """Write whatever is missing or damaged. False if nothing was."""
        parts: list[tuple[str, type, Callable[[], object]]] = [
            ("edition", Source, lambda: source),
            (MODELS, Models, lambda: fit(source, progress)),
        ]
        written = False
        for name, kind, make in parts:
            try:
                store.load(kind, self.path / name)
            except store.DamagedModel:
                made = make()
                shutil.rmtree(self.path / name, ignore_errors=True)
                store.save(made, self.path / name)
                written = True
        return written

    def remove_others(self) -> None:
        """On Windows a running bot holds the old files; they go at the next import instead."""
        kept = {self.path, self.path / "edition", self.path / MODELS}
        for folder in {*self.path.parent.iterdir(), *self.path.iterdir()} - kept:
            shutil.rmtree(folder, ignore_errors=True)


def _relabeller(films: Iterable[Film]) -> Callable[[Ints], Ints]:
    ours = {film.reference_id: film.id for film in films}
    return lambda ids: np.array([ours.get(reference_id, -1) for reference_id in ids.tolist()], np.int64)
