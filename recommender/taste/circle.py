"""A circle of friends on top of a prior: the same update as the fit, on a small scale.

1. Each member is placed against the prior's films.
2. The films that they rated move towards what they said. That is how friends change each other's
   estimates and how a new release gets any.
3. Whoever asks is placed against the moved films.

Steps 1 and 2 are done only for the films that are asked about and the members who rated those, and are then kept.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np

from recommender.arrays import F32, Floats, Ids, Ints, best_first, gather
from recommender.ratings import History, Ratings
from recommender.shelf import Shelf, StackedShelf
from recommender.taste.beliefs import Beliefs, Evidence, Message
from recommender.taste.model import Prior, own_noise

# A member's rating has already moved the film towards them, so the film is trusted less when placing them.
OWN_ECHO = 1.5
LIKED = 4.0  # stars
NEGLIGIBLE = 200  # a film with this many reference ratings for each of the circle's would hardly move, so is left
MOST_TELLING = 1000  # ratings that place a person; more would hardly change where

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
        self._is_moving = self.ratings.film_counts * NEGLIGIBLE >= prior.film_counts(self.ratings.films)

        self._placed: dict[History, Row] = {}  # each one's message, already divided by their noise
        self._moved: dict[int, Row] = {}  # beliefs, by film
        if before and (before.prior, before.shelf, before.centre) == (prior, shelf, self.centre):
            self._keep_what_holds(before)

    @cached_property
    def liked_shares(self) -> Floats:
        """The share of the members who liked each of `ratings.films`. A small circle counts as a little larger."""
        matrix = self.ratings.matrix
        return np.bincount(matrix.indices, matrix.data >= LIKED, matrix.shape[1]) / (matrix.shape[0] + 3)

    def telling(self, history: History) -> History:
        """Keep as much of a history as is worth learning from: all of it, or its best-known films."""
        if len(history) <= MOST_TELLING:
            return history
        how_known = self.prior.film_counts(history.films) + self.shelf.only(history.films).fame
        kept = best_first(how_known)[:MOST_TELLING]
        return History(history.films[kept], history.stars[kept], history.prompted)

    def _place_members(self, histories: Sequence[History]) -> Message:
        """Step 1: place these members against the prior's films. The result has a row for each."""
        new = [history for history in histories if history not in self._placed]
        if new:
            beliefs, noise = self._place_against(self._certain_films, new)
            self._placed.update(zip(new, _rows(*beliefs.message().over(noise)), strict=True))
        return Message(*_stacked([self._placed[history] for history in histories]))

    def _move_films(self, films: Ints) -> Beliefs:
        """Step 2: move these films towards their ratings. The result has a row for each."""
        new = np.array(sorted({film for film in films.tolist() if film not in self._moved}), np.int64)
        if len(new):
            raters, stars = self.ratings.table(new)  # (films, raters), with 0 for no rating
            people = self._place_members([self._histories[row] for row in raters])
            is_rated = (stars > 0).astype(F32)
            evidence = Evidence.of_table(is_rated, (stars - F32(self.centre)) * is_rated, people)
            moved = evidence.posterior(self._prior_films(new).as_prior())
            self._moved.update(zip(new.tolist(), _rows(moved.means, moved.covariances), strict=True))
        return Beliefs(*_stacked([self._moved[film] for film in films.tolist()]))

    def place(self, histories: Sequence[History]) -> tuple[Beliefs, Floats]:
        """Step 3: place people with these ratings against the moved films. They need not be members.

        Returns a row of beliefs for each, and their noise, (histories,).
        """
        return self._place_against(self._doubted_films, histories)

    def _place_against(
        self, film_beliefs: Callable[[Ids], Beliefs], histories: Sequence[History]
    ) -> tuple[Beliefs, Floats]:
        """Infer a row of beliefs for each history, and their noise, (histories,), given a view of the films."""
        prior = self.prior.people([history.chosen() for history in histories])
        histories = list(map(self.telling, histories))
        counts = np.array([len(history) for history in histories])
        films = film_beliefs(np.concatenate([history.films for history in histories]))
        residuals = np.concatenate([history.stars for history in histories]) - F32(self.centre)
        evidence = Evidence.of_runs(residuals, films, counts)

        # A first pass at the population's noise shows how predictable each person is.
        first_pass = evidence.posterior(prior, np.full(len(histories), self.prior.noise))
        noise = own_noise(evidence.squared_errors(first_pass), counts, self.prior.noise)
        return evidence.posterior(prior, noise), noise

    def _keep_what_holds(self, before: "Circle") -> None:
        """Copy from an earlier circle whatever no change touches.

        A member's place depends on no other member's ratings, and a film's move only on those who rated it.
        """
        ours = set(self._histories)
        changed = ours.symmetric_difference(before._histories)
        touched = {film for history in changed for film in history.films.tolist()}
        self._placed = {history: row for history, row in before._placed.copy().items() if history in ours}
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

    def _doubted_films(self, films: Ids) -> Beliefs:
        """Look up the moved films, with their doubt widened by `OWN_ECHO`."""
        beliefs = self.films(films)
        return Beliefs(beliefs.means, beliefs.covariances * F32(OWN_ECHO))

    def _prior_films(self, films: Ids) -> Beliefs:
        """Look up the films as they were before the circle moved them."""
        shelf = self.shelf.only(films)
        return Beliefs(self._prior_means(shelf), self.prior.film_covariances(shelf))

    def _certain_films(self, films: Ids) -> Beliefs:
        """Look up the prior's films without their doubt.

        The doubt would shrink a member for rating films that only this circle can place.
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
