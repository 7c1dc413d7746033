"""Adapts the prior to one group of friends' ratings: the same update as the fit, on a small scale.

1. Each member is placed: their factors are inferred from the prior's films.
2. The films that they rated move towards what they said. That is how friends change each other's
   estimates and how a new release gets any.

Both are done only for the films that are asked about and the members who rated those, and are cached.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from recommender.arrays import F32, Floats, Ids, Ints, gather
from recommender.ratings import History, Ratings
from recommender.shelf import Shelf, StackedShelf
from recommender.taste import placement
from recommender.taste.beliefs import Beliefs, Evidence
from recommender.taste.model import Prior
from recommender.taste.placement import Placer

LIKED = 4.0  # stars
SETTLED_RATIO = 50  # a film with this many reference ratings for each of the circle's would hardly move, so is left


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
        self._members = dict(members)
        self._histories = list(members.values())  # one for each row of the ratings
        self._is_moving = self.ratings.film_counts * SETTLED_RATIO >= prior.film_counts(self.ratings.films)

        self.placer = Placer(prior, shelf, self.centre)
        self._moved_means: dict[int, Floats] = {}  # by film
        if before and before.placer.basis == self.placer.basis:
            self._reuse_unchanged(before)

    def is_of(self, prior: Prior, shelf: Shelf | StackedShelf, members: Mapping[int, History]) -> bool:
        """Say whether a circle made from these would be this one again."""
        return (prior, shelf, members) == (self.prior, self.shelf, self._members)

    @cached_property
    def liked_shares(self) -> Floats:
        """The share of the members who liked each of `ratings.films`. A small circle counts as a little larger."""
        matrix = self.ratings.matrix
        return np.bincount(matrix.indices, matrix.data >= LIKED, matrix.shape[1]) / (matrix.shape[0] + 3)

    def film_means(self, films: Shelf) -> Floats:
        """Look up the films' means after the circle has moved them. Shape (films, size)."""
        means = films.derived(self.prior.film_means).copy()
        moving = self._moving_among(films.films)
        if len(moving):
            film_ids = films.films[moving].tolist()
            if new := sorted(set(film_ids).difference(self._moved_means)):
                self._moved_means.update(zip(new, map(np.copy, self._moved(new).means), strict=True))
            means[moving] = [self._moved_means[film] for film in film_ids]
        return means

    def film_covariances(self, films: Shelf) -> Floats:
        """Work out the films' covariances after the circle has moved them. Shape (films, packed)."""
        covariances = self.prior.film_covariances(films)
        moving = self._moving_among(films.films)
        if len(moving):
            distinct, rows = np.unique(films.films[moving], return_inverse=True)
            covariances[moving] = self._moved(distinct).covariances[rows]
        return covariances

    def _moved(self, film_ids: Ids) -> Beliefs:
        """Move some distinct films towards their ratings. The result has a row for each."""
        films = self.shelf.only(film_ids)
        raters, stars = self.ratings.table(films.films)  # (films, raters), with 0 for no rating
        people, noise = placement.stacked(self.placer.placements([self._histories[row] for row in raters]))
        is_rated = (stars > 0).astype(F32)
        residuals = (stars - F32(self.centre)) * is_rated
        evidence = Evidence.of_table(is_rated, residuals, people.message().divided_by(noise))
        unmoved = Beliefs(films.derived(self.prior.film_means), self.prior.film_covariances(films))
        return evidence.posterior(unmoved.as_prior())

    def _moving_among(self, films: Ints) -> Ints:
        """Return the positions of the films that the circle's ratings could noticeably move."""
        return np.flatnonzero(gather(self._is_moving, self.ratings.columns(films), False))

    def _reuse_unchanged(self, before: "Circle") -> None:
        """Take over an earlier circle's results, but for the films of a changed history."""
        self.placer = before.placer
        changed = set(self._histories).symmetric_difference(before._histories)
        self._moved_means = before._moved_means.copy()
        for history in changed:
            for film in history.films.tolist():
                self._moved_means.pop(film, None)
