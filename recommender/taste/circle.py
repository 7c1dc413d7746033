"""Adapts the prior to one group of friends' ratings: the same update as the fit, on a small scale.

1. Each member is folded in: their factors are inferred from the prior's films.
2. The films that they rated move towards what they said. That is how friends change each other's
   estimates and how a new release gets any.
3. Whoever asks is folded in against the moved films.

Steps 1 and 2 are done only for the films that are asked about and the members who rated those, and are cached.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from recommender.arrays import F32, Floats, Ids, Ints, best_first, gather
from recommender.ratings import History, Ratings
from recommender.shelf import Shelf, StackedShelf
from recommender.taste.beliefs import Beliefs, Evidence, Message
from recommender.taste.model import Prior, personal_noise

# A member's rating has already moved the film towards them, so the film is trusted less when folding them in.
SELF_INFLUENCE_INFLATION = 1.5
LIKED = 4.0  # stars
SETTLED_RATIO = 50  # a film with this many reference ratings for each of the circle's would hardly move, so is left
MAX_HISTORY = 1000  # ratings; more would hardly change a person's factors

Row = tuple[Floats, Floats]  # one row of a `Message`, or of `Beliefs`


class Circle:
    """What is believed about films once a group of friends has rated some. Its answers never change."""

    def __init__(
        self, prior: Prior, shelf: Shelf | StackedShelf, members: Mapping[int, History], before: "Circle | None" = None
    ) -> None:
        """Set up the circle. Passing an earlier one as `before` gives the same answers sooner."""
        self.prior = prior
        self.shelf = shelf
        self.ratings = Ratings.of(members)
        self.centre = prior.centre(self.ratings, shelf)
        self._histories = list(members.values())  # one for each row of the ratings
        self._is_moving = self.ratings.film_counts * SETTLED_RATIO >= prior.film_counts(self.ratings.films)

        self._folded_in: dict[History, Row] = {}  # each one's message, already divided by their noise
        self._moved: dict[int, Row] = {}  # beliefs, by film
        if before and (before.prior, before.shelf, before.centre) == (prior, shelf, self.centre):
            self._reuse_unchanged(before)

    @cached_property
    def liked_shares(self) -> Floats:
        """The share of the members who liked each of `ratings.films`. A small circle counts as a little larger."""
        matrix = self.ratings.matrix
        return np.bincount(matrix.indices, matrix.data >= LIKED, matrix.shape[1]) / (matrix.shape[0] + 3)

    def capped(self, history: History) -> History:
        """Cap a history at its `MAX_HISTORY` best-known films."""
        if len(history) <= MAX_HISTORY:
            return history
        popularity = self.prior.film_counts(history.films) + self.shelf.only(history.films).fame
        kept = best_first(popularity)[:MAX_HISTORY]
        return History(history.films[kept], history.stars[kept], history.prompted)

    def _fold_in_members(self, histories: Sequence[History]) -> Message:
        """Step 1: fold in these members against the prior's films. The result has a row for each."""
        new = [history for history in histories if history not in self._folded_in]
        if new:
            beliefs, noise = self._fold_in_against(self._certain_films, new)
            self._folded_in.update(zip(new, _rows(*beliefs.message().divided_by(noise)), strict=True))
        return Message(*_stacked([self._folded_in[history] for history in histories]))

    def _move_films(self, films: Ints) -> Beliefs:
        """Step 2: move these films towards their ratings. The result has a row for each."""
        new = np.array(sorted({film for film in films.tolist() if film not in self._moved}), np.int64)
        if len(new):
            raters, stars = self.ratings.table(new)  # (films, raters), with 0 for no rating
            people = self._fold_in_members([self._histories[row] for row in raters])
            is_rated = (stars > 0).astype(F32)
            evidence = Evidence.of_table(is_rated, (stars - F32(self.centre)) * is_rated, people)
            moved = evidence.posterior(self._prior_films(new).as_prior())
            self._moved.update(zip(new.tolist(), _rows(moved.means, moved.covariances), strict=True))
        return Beliefs(*_stacked([self._moved[film] for film in films.tolist()]))

    def fold_in(self, histories: Sequence[History]) -> tuple[Beliefs, Floats]:
        """Step 3: fold in people with these ratings against the moved films. They need not be members.

        Returns a row of beliefs for each, and their noise, (histories,).
        """
        return self._fold_in_against(self._widened_films, histories)

    def _fold_in_against(
        self, film_beliefs: Callable[[Ids], Beliefs], histories: Sequence[History]
    ) -> tuple[Beliefs, Floats]:
        """Infer a row of beliefs for each history, and their noise, (histories,), given a view of the films."""
        prior = self.prior.people([history.unprompted() for history in histories])
        histories = list(map(self.capped, histories))
        counts = np.array([len(history) for history in histories])
        films = film_beliefs(np.concatenate([history.films for history in histories]))
        residuals = np.concatenate([history.stars for history in histories]) - F32(self.centre)
        evidence = Evidence.of_runs(residuals, films, counts)

        # A first pass at the population's noise shows how predictable each person is.
        first_pass = evidence.posterior(prior, np.full(len(histories), self.prior.noise))
        noise = personal_noise(evidence.squared_errors(first_pass), counts, self.prior.noise)
        return evidence.posterior(prior, noise), noise

    def _reuse_unchanged(self, before: "Circle") -> None:
        """Copy an earlier circle's cached results, but for those that a changed history affects.

        A member's factors depend on no other member's ratings, and a film's move only on those who rated it.
        """
        ours = set(self._histories)
        changed = ours.symmetric_difference(before._histories)
        touched = {film for history in changed for film in history.films.tolist()}
        self._folded_in = {history: row for history, row in before._folded_in.copy().items() if history in ours}
        self._moved = {film: row for film, row in before._moved.copy().items() if film not in touched}

    # Views of the films. Each has a row for each film asked about.

    def film_means(self, films: Ids) -> Floats:
        """Look up the films' means after the circle has moved them. Shape (films, size)."""
        shelf = self.shelf.only(films)
        means = self._prior_means(shelf)
        moving = self._moving_among(shelf.films)
        if len(moving):
            means[moving] = self._move_films(shelf.films[moving]).means
        return means

    def films(self, films: Ids) -> Beliefs:
        """Look up the beliefs about films after the circle has moved them."""
        films = np.asarray(films, np.int64)
        beliefs = self._prior_films(films)
        moving = self._moving_among(films)
        if len(moving):
            moved = self._move_films(films[moving])
            beliefs.means[moving] = moved.means
            beliefs.covariances[moving] = moved.covariances
        return beliefs

    def _widened_films(self, films: Ids) -> Beliefs:
        """Look up the moved films, with their covariances widened by `SELF_INFLUENCE_INFLATION`."""
        beliefs = self.films(films)
        return Beliefs(beliefs.means, beliefs.covariances * F32(SELF_INFLUENCE_INFLATION))

    def _prior_films(self, films: Ids) -> Beliefs:
        """Look up the films as they were before the circle moved them."""
        shelf = self.shelf.only(films)
        return Beliefs(self._prior_means(shelf), self.prior.film_covariances(shelf))

    def _certain_films(self, films: Ids) -> Beliefs:
        """Look up the prior's films with zero covariance.

        Their uncertainty would shrink a member's factors for rating films that only this circle knows.
        """
        return Beliefs.certain(self._prior_means(self.shelf.only(films)))

    def _prior_means(self, shelf: Shelf) -> Floats:
        return shelf.derived(self.prior.film_means).copy()

    def _moving_among(self, films: Ints) -> Ints:
        """Return the positions of the films that the circle's ratings could noticeably move."""
        return np.flatnonzero(gather(self._is_moving, self.ratings.columns(films), False))


def _rows(first: Floats, second: Floats) -> list[Row]:
    """Split two arrays into rows that are copies, so that keeping one doesn't keep them all."""
    return [(one.copy(), other.copy()) for one, other in zip(first, second, strict=True)]


def _stacked(rows: Sequence[Row]) -> Row:
    first, second = zip(*rows, strict=True)
    return np.array(first), np.array(second)
