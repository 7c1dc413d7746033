"""How alike films are: by who rated them and how, and by their facts as far as ratings are few."""

import numpy as np

from recommender.arrays import F32, Floats, Ints, column_sums, divide, gather, ones, with_values
from recommender.shelf import Renown, genre_overlap
from recommender.svd import Svd
from recommender.taste.circle import Circle
from recommender.taste.model import TasteModel

TRUST = 12  # with this many ratings, a film's ratings count for half
ERA_YEARS = 12


class Audiences:
    """Cosines between films' columns in the reference ratings: of who rated them, and of their z-scores."""

    def __init__(self, svd: Svd) -> None:
        self.ratings = svd.ratings
        self._matrices = ones(svd.ratings.matrix), with_values(svd.ratings.matrix, svd.z)
        self._norms = [np.sqrt(column_sums(with_values(m, m.data**2))) for m in self._matrices]

    def cosines(self, film: int, others: Ints) -> list[Floats]:
        chosen = (self.ratings.films == film).astype(F32)
        found = (
            divide(m.T @ (m @ chosen), norms * (norms @ chosen))
            for m, norms in zip(self._matrices, self._norms, strict=True)
        )
        return [gather(cosines, self.ratings.columns(others), 0) for cosines in found]


def similarity(circle: Circle, audiences: Audiences | None, film: int, others: Ints) -> Floats:
    """About 0 to 1 for each of `others`."""
    own, shelf = circle.shelf.only([film]), circle.shelf.only(others)
    genres = genre_overlap(own, shelf)[0]
    era = np.exp(-abs(shelf.years - own.years[0]) / ERA_YEARS) * (shelf.years > 0)
    means = circle.film_means(np.append(film, others))
    factors = divide(
        means[1:, :-1] @ means[0, :-1], np.linalg.norm(means[1:, :-1], axis=1) * np.linalg.norm(means[0, :-1])
    )
    known = 0.6 * (shelf.renown >= Renown.ACCLAIMED)
    if not (isinstance(circle.prior, TasteModel) and audiences):
        return 0.4 * genres + 0.15 * era + 0.15 * factors + 0.1 * known

    counts = circle.prior.film_counts(np.append(film, others))
    own_trust, trust = counts[0] / (counts[0] + TRUST), counts[1:] / (counts[1:] + TRUST)
    who, how = audiences.cosines(film, others)
    by_ratings = 0.55 * who + 0.45 * how + 0.2 * factors * trust + 0.3 * genres + 0.05 * era
    by_facts = 0.45 * genres + 0.15 * era + 0.15 * np.maximum(trust, known)
    return own_trust * by_ratings * (0.5 + 0.5 * trust) + (1 - own_trust) * by_facts
