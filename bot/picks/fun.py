"""Comparisons of members, and a server's figures. All of it starts from the ratings that others may see."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.catalog.film import Film
from bot.picks.group import Group, group_picks
from bot.picks.query import Query
from bot.picks.server import Member, Server
from bot.storage.nights import Past
from recommender.arrays import best_first, column_sums, divide, row_counts, with_values

LEAST_IN_COMMON = 5
CHARTED = 5


class Pair(NamedTuple):
    film: Film
    mine: float
    theirs: float


@dataclass(frozen=True)
class Comparison:
    """With too little in common there is only the count and the film."""

    in_common: int
    film: Film | None
    gap: float | None = None  # the mean difference in stars
    agreement: Pair | None = None
    disagreement: Pair | None = None


class Rated(NamedTuple):
    film: Film
    stars: list[float]


@dataclass(frozen=True)
class Stats:
    ratings: int
    best: list[Rated]
    divisive: list[Rated]
    charted: list[Rated]
    toughest: tuple[Member, float] | None  # and how far below the others they rate the same films
    winners: list[tuple[Member, int]]
    misses: list[float]  # of the bot's predictions on past nights


def compare(server: Server, me: Member, other: Member, excluded: Sequence[int]) -> Comparison:
    films, mine, theirs = np.intersect1d(me.history.films, other.visible.films, return_indices=True)
    a, b = me.history.stars[mine], other.visible.stars[theirs]
    picks = group_picks(server, Group([me, other], excluded=excluded), Query(), 1).picks
    film = picks[0].film if picks else None
    if len(films) < LEAST_IN_COMMON:
        return Comparison(len(films), film)
    gaps = abs(a - b)
    # Of films they agree on equally, the one that they feel most strongly about.
    closest, furthest = np.lexsort((-abs(a + b - 6), gaps))[0], gaps.argmax()
    agreement, disagreement = (Pair(server.catalog[films[n]], float(a[n]), float(b[n])) for n in (closest, furthest))
    return Comparison(len(films), film, float(gaps.mean()), agreement, disagreement if gaps.max() >= 1 else None)


def stats(server: Server, past: Sequence[Past]) -> Stats:
    ratings = server.ratings
    matrix, counts, means = ratings.matrix, ratings.film_counts, ratings.film_means
    offsets = matrix.data - means[matrix.indices]
    shared = np.where(counts >= 2, 1, np.nan)
    # Damped, so that two fives don't beat ten four-and-a-halves.
    quality = (means * counts + 3.5) / (counts + 1) * shared
    spread = column_sums(with_values(matrix, offsets**2)) / (counts + 1)

    def rated(columns: Sequence[int]) -> list[Rated]:
        films = ratings.films[list(columns)].tolist()
        return [Rated(server.catalog[film], [stars for _, stars in server.raters(film)]) for film in films]

    others = counts[matrix.indices] - 1
    below = with_values(matrix, divide(-offsets * (others + 1), others)).sum(axis=1)
    compared = with_values(matrix, others > 0).sum(axis=1)
    harshness = np.where((compared >= 3) & (below > 0), divide(below, compared), np.nan)
    toughest = [(server.members[ratings.people[row]], float(harshness[row])) for row in best_first(harshness)[:1]]
    wins = Counter(night.suggester_id for night in past if night.suggester_id in server.members)
    most_rated = best_first(counts + means / 10)[:CHARTED]
    return Stats(
        ratings=int(row_counts(matrix).sum()),
        best=rated(best_first(quality)[:3].tolist()),
        divisive=rated(best_first(np.where(spread > 0.3, spread, np.nan))[:3].tolist()),
        charted=rated(most_rated[best_first(means[most_rated])].tolist()),
        toughest=toughest[0] if toughest else None,
        winners=[(server.members[person_id or 0], count) for person_id, count in wins.most_common(3)],
        misses=[abs(stars - predicted) for night in past for stars, predicted in night.scores if predicted],
    )
