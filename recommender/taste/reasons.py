"""Which of a person's own ratings an estimate owes most to."""

import numpy as np

from recommender.arrays import Ints, best_first
from recommender.shelf import genre_overlap
from recommender.taste.person import Taste, estimates

LIKED = 4.0
LEAST_EFFECT = 0.02  # stars
TRIED = 2


def because_of(taste: Taste, films: Ints) -> list[int | None]:
    """For each film, a liked film without whose rating the estimate would be lower, or None.

    `Taste.shares` nominates. Each nominee is then checked by placing the person again without it,
    because a rating also shapes the prior. Of good reasons, one not yet given is preferred.
    """
    history, shelf = taste.history, taste.circle.shelf
    if not len(films) or not (history.stars >= LIKED).any():
        return [None] * len(films)
    weights = taste.shares(films) * (0.3 + genre_overlap(shelf.only(films), shelf.only(history.films)))
    weights[(history.stars < LIKED) | (history.films == films[:, None]) | (weights <= 0)] = np.nan
    nominees = [history.films[best_first(row)[:TRIED]].tolist() for row in weights]
    tried = list({film for row in nominees for film in row})
    without = estimates([taste, *Taste.of(taste.circle, [history.without([film]) for film in tried])], films)
    effects = dict(zip(tried, without[0] - without[1:], strict=True))
    reasons: list[int | None] = []
    for place, row in enumerate(nominees):
        real = [film for film in row if effects[film][place] >= LEAST_EFFECT]
        reasons.append(min(real, key=reasons.count, default=None))
    return reasons


def likeness(first: Taste, second: Taste) -> float:
    """The cosine of two people's factors, from −1 to 1."""
    a, b = first.beliefs.means[0, :-1], second.beliefs.means[0, :-1]
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9))
