"""Which film to ask about next: one that they have likely seen, and whose answer says most about them."""

import numpy as np

from recommender.arrays import Floats, Ids, Ints
from recommender.shelf import Renown
from recommender.taste.model import TasteModel
from recommender.taste.person import Taste

CHANCE_BY_RENOWN = np.array([0, 0, 0.15, 0.5])  # for films that the reference has few ratings of
UNSEEN_LIKE = 0.7  # each "haven't seen" among those scales the chance of others from the same years
SMOOTHING = 0.05


def next_question(taste: Taste, seen: Ids, unseen: Ids) -> int | None:
    """The film with the highest chance × ½ log(1 + own variance / noise). None when all have been asked."""
    shelf, model = taste.circle.shelf, taste.circle.prior
    acclaimed = shelf.only(shelf.films[shelf.renown >= Renown.ACCLAIMED])
    if isinstance(model, TasteModel):
        acclaimed = acclaimed.only(acclaimed.films[model.columns(acclaimed.films) < 0])
    missed = acclaimed.years[np.isin(acclaimed.films, unseen)]
    chances = CHANCE_BY_RENOWN[acclaimed.renown] * UNSEEN_LIKE ** (abs(acclaimed.years[:, None] - missed) <= 8).sum(
        axis=1
    )
    films = acclaimed.films
    if isinstance(model, TasteModel):
        most_rated, learned = _seen_chances(model, np.append(taste.history.films, seen), unseen)
        # An answer about a film that the model has never met says less about the person.
        films, chances = np.append(most_rated, films), np.append(learned, chances / 2)
    fresh = ~np.isin(films, np.concatenate([taste.history.films, seen, unseen]))
    if not fresh.any():
        return None
    films = films[fresh]
    return int(films[np.argmax(chances[fresh] * np.log1p(taste.own_variance(films) / taste.noise))])


def _seen_chances(model: TasteModel, seen: Ids, unseen: Ids) -> tuple[Ints, Floats]:
    """μ + K[:, A] (K[A, A] + 0.05 I)⁻¹ (answers − μ[A]) over the most-rated films, with A those answered."""
    k = model.watch.covariance
    films, mu = model.films[model.watch.columns[: len(k)]], model.watch.shares[: len(k)]
    asked = np.flatnonzero(np.isin(films, seen) | np.isin(films, unseen))
    weights = np.linalg.solve(
        k[np.ix_(asked, asked)] + SMOOTHING * np.eye(len(asked)), np.isin(films[asked], seen) - mu[asked]
    )
    return films, (mu + weights @ k[asked]).clip(0.01, 1)
