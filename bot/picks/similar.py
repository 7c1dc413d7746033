"""Films like a given film."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np

from bot.catalog.film_features import name_key
from bot.core.film import Film
from bot.filters.limits import NO_LIMITS, Limits
from bot.filters.masks import FilterMask
from bot.picks.methods import SvdMethod
from bot.picks.snapshot import Snapshot
from recommender import Shelf
from recommender.arrays import F32, Floats, Ints, best_first
from recommender.taste import ranking, similar

SimilarMethod = Literal["taste", "svd"]
MAX_PER_SERIES = 2
MAX_PER_DIRECTOR = 3
LEAST_SIMILARITY_WITH_A_TWIST = 0.28  # `like Alien but funnier` asks for a film that differs
SIMILARITY_PER_STAR = 0.15  # in picks like a film, what a star of the estimate is worth


@dataclass(frozen=True)
class SimilarFilms:
    film: Film
    films: list[tuple[Film, float]]
    method: SimilarMethod
    basis: str


def similar_films(
    snapshot: Snapshot,
    film: Film,
    method: SimilarMethod,
    count: int,
    rank: int | None = None,
    limits: Limits = NO_LIMITS,
) -> SimilarFilms:
    """Find the films most like one. By taste there may be fewer than asked for, if few are really alike."""
    basis = _basis(snapshot, film)
    if method == "svd" and not snapshot.catalog.shared.models:
        basis = f"No MovieLens ratings are loaded. {basis}"
    elif method == "svd":
        films, cosines = snapshot.svd.similar_films(film.id, rank)
        if cosines.any():
            basis = f"SVD cosine at rank {snapshot.svd.rank(rank)}, on {SvdMethod(snapshot).source}"
            shown = np.flatnonzero(limits.passes(snapshot.catalog.shelf.only(films)))[:count]
            return SimilarFilms(film, _with_scores(snapshot, films[shown], cosines[shown]), "svd", basis)
        basis = f"The SVD has too few ratings of it. {basis}"
    alike, scores = films_like(snapshot, film, snapshot.catalog.offered(limits.passes), 10 * count)
    similarity = dict(_with_scores(snapshot, alike.films, scores.clip(0, 1)))
    kept = islice(limit_repeats(similarity, MAX_PER_SERIES), count)
    return SimilarFilms(film, [(other, similarity[other]) for other in kept], "taste", basis)


def films_like(
    snapshot: Snapshot, film: Film, allowed: Shelf, count: int, least: float = similar.LEAST_SIMILARITY
) -> tuple[Shelf, Floats]:
    """Return up to `count` of the allowed films that are really like one, with their similarity, the closest first."""
    catalog = snapshot.catalog
    keywords = catalog.shared.films.keywords.likeness(film.id, allowed.films)
    scores = similar.similarity(
        catalog.shelf.only([film.id]), allowed, catalog.shared.rating_similarity, keywords, least
    )
    scores[allowed.films == film.id] = np.nan
    order = best_first(scores)[:count]
    return allowed.rows(order), scores[order]


def like_seed_film(snapshot: Snapshot, mask: FilterMask, allowed: Shelf, count: int) -> tuple[Shelf, Floats]:
    """Narrow films to the `count` most like a request's film, allowing for how well they fit the rest of it.

    With no such film, all stay. The scores are similarities.
    """
    if mask.seed_film is None or not len(allowed):
        return allowed, np.zeros(len(allowed), F32)
    least = LEAST_SIMILARITY_WITH_A_TWIST if mask.asks_for_a_twist else similar.LEAST_SIMILARITY
    alike, scores = films_like(snapshot, mask.seed_film, allowed, len(allowed), least)
    scores = scores + SIMILARITY_PER_STAR / ranking.PER_STAR * mask.relevance(alike)
    order = best_first(scores)[:count]
    return alike.rows(order), scores[order]


def _basis(snapshot: Snapshot, film: Film) -> str:
    facts = "themes, keywords, genres and people" if film.themes else "genres and year"
    if snapshot.catalog.shared.models and film.rating_count >= similar.RATINGS_FOR_HALF_TRUST:
        return f"By {facts}, and who liked both"
    return f"By {facts}"


def limit_repeats(films: Iterable[Film], max_per_series: int) -> Iterator[Film]:
    """Leave out a film once its series or its director has had a fair share."""
    series: Counter[str] = Counter()
    directors: Counter[str] = Counter()
    for film in films:
        its_series = [name_key(film.series)] if film.series else []
        if any(series[name] >= max_per_series for name in its_series):
            continue
        if any(directors[name] >= MAX_PER_DIRECTOR for name in film.directors):
            continue
        series.update(its_series)
        directors.update(film.directors)
        yield film


def _with_scores(snapshot: Snapshot, films: Ints, scores: Floats) -> list[tuple[Film, float]]:
    return [(snapshot.catalog[film], float(score)) for film, score in zip(films, scores, strict=True)]
