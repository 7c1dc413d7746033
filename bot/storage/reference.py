"""The reference edition on disk: its ratings, and the models fitted to them.

    reference/VERSION/edition   the ratings and film facts, kept so that models can be rebuilt
    reference/VERSION/models-N  a cache; N changes when the fitting code does

The database names the version in use, so switching is one commit.
"""

import shutil
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from bot.core.film import Film
from recommender import Ratings, Shelf, Svd, store
from recommender.arrays import Ints
from recommender.taste import TasteModel

EDITION = "edition"
MODELS = "models-2"


@dataclass(frozen=True)
class EditionFilms:
    """The years and genres in the edition's own movies file, in the arrays that a `Shelf` uses."""

    films: Ints
    years: Ints
    genres: Ints

    def to_shelf(self) -> Shelf:
        blank = Shelf.of({}).only(self.films)
        return blank.replace(years=self.years, genres=self.genres)


@dataclass(frozen=True)
class TrainingData:
    ratings: Ratings
    shelf: EditionFilms

    @classmethod
    def of(cls, ratings: Ratings, films: Iterable[Film]) -> Self:
        shelf = Shelf.of({film.reference_id or 0: (film.year, film.genres) for film in films})
        return cls(ratings, EditionFilms(shelf.films, shelf.years, shelf.genres))


@dataclass(frozen=True)
class Models:
    svd: Svd
    taste: TasteModel


class ReferenceFolder:
    """One edition's folder. Its arrays carry the edition's film ids, which loading maps to ours.

    Loading raises `DamagedModel` if a part is missing or damaged.
    """

    def __init__(self, data: Path, version: str) -> None:
        self.path = data / "reference" / version

    def training_data(self) -> TrainingData:
        return store.load(TrainingData, self.path / EDITION)

    def ratings(self, our_ids: Mapping[int, int]) -> Ratings:
        ratings = self.training_data().ratings
        return replace(ratings, films=_relabelled(ratings.films, our_ids))

    def models(self, our_ids: Mapping[int, int]) -> Models:
        models = store.load(Models, self.path / MODELS)
        svd_ratings = replace(models.svd.ratings, films=_relabelled(models.svd.ratings.films, our_ids))
        return Models(
            svd=replace(models.svd, ratings=svd_ratings),
            taste=replace(models.taste, films=_relabelled(models.taste.films, our_ids)),
        )

    def has_training_data(self) -> bool:
        return _is_intact(TrainingData, self.path / EDITION)

    def has_models(self) -> bool:
        return _is_intact(Models, self.path / MODELS)

    def save_training_data(self, data: TrainingData) -> None:
        _overwrite(data, self.path / EDITION)

    def save_models(self, models: Models) -> None:
        _overwrite(models, self.path / MODELS)

    def remove_others(self, backed_up: Container[str]) -> None:
        """Delete stale models and other versions, but keep the ratings of those that a backup uses.

        On Windows a running bot holds them, so they go the next time.
        """
        for version in self.path.parent.glob("*"):
            if version != self.path and version.name not in backed_up:
                shutil.rmtree(version, ignore_errors=True)
        for part in self.path.parent.glob("*/*"):
            if part.name != EDITION and part != self.path / MODELS:
                shutil.rmtree(part, ignore_errors=True)


def _is_intact(kind: type, folder: Path) -> bool:
    try:
        store.load(kind, folder)
    except store.DamagedModel:
        return False
    return True


def _overwrite(part: object, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    store.save(part, folder)


def _relabelled(reference_ids: Ints, our_ids: Mapping[int, int]) -> Ints:
    return np.array([our_ids.get(reference_id, -1) for reference_id in reference_ids.tolist()], np.int64)
