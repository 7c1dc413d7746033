"""Films like a given film."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bot.catalog.film import Film
from bot.picks.methods import SvdMethod
from bot.picks.server import Server
from recommender.arrays import Floats, Ints, best_first

SimilarMethod = Literal["svd"]


@dataclass(frozen=True)
class Similar:
    film: Film
    films: list[tuple[Film, float]]
    basis: str


def similar_films(server: Server, film: Film, method: SimilarMethod, count: int, rank: int | None = None) -> Similar:
    if not server.catalog.shared.models:
        why = "No MovieLens ratings are loaded"
    else:
        films, scores = server.svd.similar_films(film.id, rank)
        if scores.any():
            basis = f"SVD cosine at rank {server.svd.rank(rank)}, on {SvdMethod(server).source}"
            return _similar(server, film, films[:count], scores[:count], basis)
        why = "The SVD has too few ratings of it"
    films, scores = _by_facts(server, film)
    return _similar(server, film, films[:count], scores[:count], f"{why}, so this goes by genres, director and year")


def _by_facts(server: Server, film: Film) -> tuple[Ints, Floats]:
    """Among the well-known films, since facts alone cannot tell a good match from an obscure one."""
    catalog = server.catalog
    shelf = catalog.shelf.only(catalog.well_known[catalog.well_known != film.id])
    genres, own = shelf.genre_matrix(), catalog.shelf.only([film.id]).genre_matrix()[0]
    overlap = genres @ own / np.sqrt(genres.sum(axis=1) * own.sum()).clip(1)
    director = np.array([bool(film.director) and catalog[other].director == film.director for other in shelf.films])
    era = np.exp(-abs(shelf.years - (film.year or 0)) / 15) * (shelf.years > 0)
    scores = np.where((overlap > 0) | director, 0.65 * overlap + 0.2 * director + 0.15 * era, np.nan)
    order = best_first(scores)
    return shelf.films[order], scores[order]


def _similar(server: Server, film: Film, films: Ints, scores: Floats, basis: str) -> Similar:
    return Similar(film, [(server.catalog[f], float(score)) for f, score in zip(films, scores, strict=True)], basis)
