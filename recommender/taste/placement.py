"""Infers what people's own ratings say of them. Friends' ratings play no part, so each history is worked out once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from recommender.arrays import F32, Floats, Ints, best_first
from recommender.ratings import History
from recommender.shelf import Shelf, StackedShelf
from recommender.taste.beliefs import BIAS, Beliefs, Evidence, as_z
from recommender.taste.model import Prior, personal_noise
from recommender.taste.trait_effects import TraitEffects

Result = TypeVar("Result")

MAX_HISTORY = 1000  # ratings; more would hardly change a person's factors


class Placement(NamedTuple):
    """One person's factors and bias."""

    means: Floats  # (size,)
    covariance: Floats  # (packed,)
    noise: float  # the variance of their ratings around their estimates


class _Runs(NamedTuple):
    """Several people's ratings, one person's after another's."""

    films: Shelf
    film_means: Floats  # (ratings, size), under the prior
    residuals: Floats  # (ratings,): the stars less the centre
    counts: Ints  # (people,)


class Placer:
    """Places people against a prior's films. Each answer is kept for as long as its `History` exists."""

    def __init__(self, prior: Prior, shelf: Shelf | StackedShelf, centre: float) -> None:
        self.basis = prior, shelf, centre
        self._prior, self._shelf, self._centre = self.basis
        self._placements: WeakKeyDictionary[History, Placement] = WeakKeyDictionary()
        self._trait_effects: WeakKeyDictionary[History, TraitEffects] = WeakKeyDictionary()
        self._audience_lifts: WeakKeyDictionary[History, Floats] = WeakKeyDictionary()

    def placements(self, histories: Sequence[History]) -> list[Placement]:
        return _remembered(self._placements, histories, self._place)

    def trait_effects(self, histories: Sequence[History]) -> list[TraitEffects]:
        return _remembered(self._trait_effects, histories, self._fit_trait_effects)

    def audience_lifts(self, histories: Sequence[History]) -> list[Floats]:
        """Give each person's `Prior.audience_lifts`."""

        def compute(new: Sequence[History]) -> list[Floats]:
            return [self._prior.audience_lifts(self._capped(history.unprompted()).films) for history in new]

        return _remembered(self._audience_lifts, histories, compute)

    def _place(self, histories: Sequence[History]) -> list[Placement]:
        prior = self._prior.people([history.unprompted() for history in histories])
        runs = self._runs(histories)
        covariances = self._prior.film_covariances(runs.films)
        # Doubt about a film that has no reference ratings would only shrink the factors of whoever rates it.
        covariances[self._prior.film_counts(runs.films.films) == 0] = 0
        evidence = Evidence.of_runs(runs.residuals, Beliefs(runs.film_means, covariances), runs.counts)

        # A first pass at the population's noise shows how predictable each person is.
        first_pass = evidence.posterior(prior, np.full(len(histories), self._prior.noise))
        noise = personal_noise(evidence.squared_errors(first_pass), runs.counts, self._prior.noise)
        beliefs = evidence.posterior(prior, noise)
        rows = zip(beliefs.means, beliefs.covariances, noise.tolist(), strict=True)
        # Copied, so that keeping one row doesn't keep them all.
        return [Placement(means.copy(), covariance.copy(), noise) for means, covariance, noise in rows]

    def _fit_trait_effects(self, histories: Sequence[History]) -> list[TraitEffects]:
        """Fit each person's leanings to what their factors leave unexplained of their own ratings."""
        beliefs, noise = stacked(self.placements(histories))
        runs = self._runs(histories)
        by_factors = (beliefs.means.repeat(runs.counts, axis=0) * as_z(runs.film_means)).sum(axis=1)
        unexplained = runs.residuals - by_factors - runs.film_means[:, BIAS]
        return TraitEffects.fit(runs.films, unexplained, runs.counts, noise)

    def _runs(self, histories: Sequence[History]) -> _Runs:
        histories = list(map(self._capped, histories))
        films = self._shelf.only(np.concatenate([history.films for history in histories]))
        residuals = np.concatenate([history.stars for history in histories]) - F32(self._centre)
        counts = np.array([len(history) for history in histories])
        return _Runs(films, films.derived(self._prior.film_means), residuals, counts)

    def _capped(self, history: History) -> History:
        """Cap a history at its `MAX_HISTORY` best-known films."""
        if len(history) <= MAX_HISTORY:
            return history
        popularity = self._prior.film_counts(history.films) + self._shelf.only(history.films).fame
        kept = best_first(popularity)[:MAX_HISTORY]
        return History(history.films[kept], history.stars[kept], history.prompted)


def stacked(placements: Sequence[Placement]) -> tuple[Beliefs, Floats]:
    """Gather people into a row of beliefs for each, and their noise, (placements,)."""
    means, covariances, noise = map(np.array, zip(*placements, strict=True))
    return Beliefs(means, covariances), noise


def _remembered(
    known: WeakKeyDictionary[History, Result],
    histories: Sequence[History],
    compute: Callable[[Sequence[History]], list[Result]],
) -> list[Result]:
    """Return a result for each history, computing in one batch those that aren't known."""
    new = [history for history in histories if history not in known]
    if new:
        known.update(zip(new, compute(new), strict=True))
    return [known[history] for history in histories]
