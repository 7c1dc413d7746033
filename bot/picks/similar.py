"""Films like a given film."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from bot.catalog import series
from bot.catalog.film import Film
from bot.picks.methods import SvdMethod
from bot.picks.query import Query
from bot.picks.server import Server
from recommender.arrays import Floats, Ints, best_first
from recommender.taste import ranking, similar

SimilarMethod = Literal["taste", "svd"]
SAME_DIRECTOR, SAME_SERIES = 0.08, 0.15  # added to the similarity
RERANKED = 300
MOOD_FILMS = 20
FEW_RATINGS = 10
_BY_FACTS = "so this goes by genres, director and year"


@dataclass(frozen=True)
class Similar:
    film: Film
    films: list[tuple[Film, float]]
    method: SimilarMethod
    basis: str


def similar_films(server: Server, film: Film, method: SimilarMethod, count: int, rank: int | None = None) -> Similar:
    basis = (
        "By who liked both, genres and director"
        if film.rating_count >= FEW_RATINGS
        else f"Few have rated it, {_BY_FACTS}"
    )
    if not server.catalog.shared.models:
        basis = f"No MovieLens ratings are loaded, {_BY_FACTS}"
    elif method == "svd":
        films, scores = server.svd.similar_films(film.id, rank)
        if scores.any():
            basis = f"SVD cosine at rank {server.svd.rank(rank)}, on {SvdMethod(server).source}"
            return Similar(film, _listed(server, films[:count], scores[:count]), "svd", basis)
        basis = f"The SVD has too few ratings of it, {_BY_FACTS}"
    films, scores = _by_taste(server, film, server.catalog.shelf.films)
    known = bool(film.genres or film.rating_count)
    return Similar(film, _listed(server, films[:count], scores[:count]) if known else [], "taste", basis)


def narrowed(server: Server, query: Query, allowed: Ints) -> Ints:
    """With `like`, only the allowed films most like that one."""
    mood = server.catalog.get(query.like)
    return _by_taste(server, mood, allowed)[0][:MOOD_FILMS] if mood else allowed


def _by_taste(server: Server, film: Film, allowed: Ints) -> tuple[Ints, Floats]:
    others = ranking.candidates(server.circle, allowed[allowed != film.id])
    scores = similar.similarity(server.circle, server.catalog.shared.audiences, film.id, others)
    for place in best_first(scores)[:RERANKED]:
        other = server.catalog[others[place]]
        same_director = bool(film.director) and other.director == film.director
        scores[place] += SAME_DIRECTOR * same_director + SAME_SERIES * series.same_series(film, other)
    order = best_first(scores)
    return others[order], np.clip(scores[order], 0, 1)


def _listed(server: Server, films: Ints, scores: Floats) -> list[tuple[Film, float]]:
    return [(server.catalog[film], float(score)) for film, score in zip(films, scores, strict=True)]
