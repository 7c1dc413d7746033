"""From estimates to a top list.

Estimates alone surface obscure films, and popularity alone the same fifty. So a film's score is

    appeal + 1.1 × estimate,   appeal = log(chance they'd watch it) − 0.74 × log(how often it is rated)

where the count is floored at the 300th film's, so that obscurity earns nothing.
"""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import Floats, Ints, best_first, gather
from recommender.shelf import Shelf, genre_overlap
from recommender.taste.circle import Circle
from recommender.taste.model import TasteModel
from recommender.taste.person import Taste

STARS_WEIGHT, POPULARITY_WEIGHT, POPULARITY_FLOOR_RANK = 1.1, 0.74, 300
LEAST_CHANCE = 1e-3
FRIENDS_WEIGHT = 0.5  # the chance that a film gains if every friend liked it
CANDIDATES = 2000
# The chance of a film that the reference lacks, against that of the best-known films of its genres. By Renown.
UNRATED_CHANCE = np.array([0.02, 0.1, 0.35, 0.8])
CHANCE_WITHOUT_REFERENCE = np.array([0.01, 0.1, 0.3, 0.4])


def candidates(circle: Circle, allowed: Ints) -> Ints:
    """The allowed films worth scoring: the most rated of them, however narrow the filter, and all that friends know."""
    wanted = (circle.shelf.only(allowed).renown > 0) | (circle.ratings.columns(allowed) >= 0)
    counts = circle.prior.film_counts(allowed)
    wanted |= counts >= max(np.partition(counts, -CANDIDATES)[-CANDIDATES] if len(counts) > CANDIDATES else 0, 1)
    return allowed[wanted] if wanted.any() else allowed[:CANDIDATES]


def ranked(taste: Taste, allowed: Ints) -> Ints:
    """The candidates among the allowed films, best first."""
    films = candidates(taste.circle, allowed)
    return films[best_first(list_scores([taste], films, taste.stars(films)))]


def list_scores(tastes: Sequence[Taste], films: Ints, stars: Floats) -> Floats:
    """For one person or a group, whose estimates of the films are `stars`."""
    return appeal(tastes, films).mean(axis=0) + STARS_WEIGHT * stars


def appeal(tastes: Sequence[Taste], films: Ints) -> Floats:
    """People × films."""
    circle = tastes[0].circle
    shelf, model, ratings = circle.shelf.only(films), circle.prior, circle.ratings
    likes = np.bincount(ratings.matrix.indices, ratings.matrix.data >= 4, len(ratings.films))
    friends = FRIENDS_WEIGHT * gather(likes, ratings.columns(films), 0) / (len(ratings.people) + 3)
    if not isinstance(model, TasteModel):
        return np.tile(np.log(CHANCE_WITHOUT_REFERENCE[shelf.renown] + friends), (len(tastes), 1))

    watch, columns = model.watch, model.columns(films)
    best_known = watch.columns[:POPULARITY_FLOOR_RANK]
    floor = model.counts[best_known[-1]]
    counts, places = gather(model.counts, columns, 0), watch.places(columns)
    known = np.array([_chances(taste, model) for taste in tastes])
    # Beyond the watch model, a film takes after the best-known films of its genres, scaled by how known it is.
    kin = _kinship(shelf.only(films[places < 0]), circle.shelf.only(model.films[best_known]))
    typical = known[:, : len(best_known)] * floor / model.counts[best_known]
    reach = np.maximum(0.5 * counts / floor, UNRATED_CHANCE[shelf.renown] * (counts < floor / 10))
    chances = known[:, places]
    chances[:, places < 0] = typical @ kin.T * reach[places < 0] * _newness(tastes, shelf.years[places < 0], model)
    return np.log(chances.clip(LEAST_CHANCE) + friends) - POPULARITY_WEIGHT * np.log(counts.clip(floor) / floor)


def _chances(taste: Taste, model: TasteModel) -> Floats:
    columns = model.columns(taste.history.films)
    return model.watch.chances(columns[columns >= 0]).clip(LEAST_CHANCE)


def _kinship(films: Shelf, others: Shelf) -> Floats:
    """Weights over `others` that sum to 1 for each film, heaviest where the genres agree."""
    weights = np.square(np.square(genre_overlap(films, others))) + 1e-4
    return weights / weights.sum(axis=1, keepdims=True)


def _newness(tastes: Sequence[Taste], years: Ints, model: TasteModel) -> Floats:
    """People × films: a lift for films too new for the reference, as far as each person watches such films."""
    shelf = tastes[0].circle.shelf
    latest = shelf.only(model.films[model.watch.columns]).years.max() - 2
    shares = [((shelf.only(t.history.films).years > latest).sum() + 0.1) / (len(t.history) + 2) for t in tastes]
    return 1 + 10 * np.outer(shares, years > latest)
