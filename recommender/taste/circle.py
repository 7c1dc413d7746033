"""A circle of friends on top of a prior: the same update as the fit, on a small scale.

Each member is placed against the prior's films. The films that they rated then move towards what
they said, which is how friends change each other's estimates and how a new release gets any.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from recommender.arrays import F32, Floats, Ids, Ints, Lookup, Sparse, gather, with_values
from recommender.ratings import History, Ratings
from recommender.shelf import Shelf
from recommender.taste.beliefs import Beliefs, Evidence, Message
from recommender.taste.model import Prior, own_noise

# A member's rating has already moved the film towards them, so the film is trusted less when placing them.
OWN_ECHO = 1.5
NEGLIGIBLE = 200  # a film with this many reference ratings for each of the circle's would hardly move, so is left


class Circle:
    """It never changes. `before` only saves work: whatever no changed member touches is taken from it."""

    def __init__(
        self, prior: Prior, shelf: Shelf, members: Mapping[int, History], before: "Circle | None" = None
    ) -> None:
        self.prior, self.shelf, self.members = prior, shelf, members
        self.ratings = Ratings.of(members)
        self.centre = prior.centre(self.ratings)
        if before and not (before.prior is prior and before.shelf is shelf and before.centre == self.centre):
            before = None
        old = before.members if before else {}
        changed = [person for person, history in members.items() if old.get(person) is not history]
        gone = [history for person, history in old.items() if members.get(person) is not history]

        beliefs, noise = self._place([members[person] for person in changed], self._film_points)
        self.people: Message = beliefs.message().over(noise)
        if before:
            kept, rows = Lookup(before.ratings.people)(self.ratings.people), Lookup(self.ratings.people)(changed)
            self.people = Message(
                *(_patched(a, kept, b, rows) for a, b in zip(before.people, self.people, strict=True))
            )

        touched = np.concatenate(
            [history.films for history in (History.of({}), *gone, *map(members.__getitem__, changed))]
        )
        moving = self.ratings.film_counts * NEGLIGIBLE >= prior.film_counts(self.ratings.films)
        columns = np.flatnonzero(moving & np.isin(self.ratings.films, touched))
        evidence = Evidence.of(self._residuals(self.ratings)[:, columns].T.tocsr(), self.people)
        self.moved: Beliefs = evidence.posterior(self._prior_films(self.ratings.films[columns]).as_prior())
        self._moved_rows: Lookup = Lookup(self.ratings.films[moving])
        if before:
            kept, rows = before._moved_rows(self.ratings.films[moving]), self._moved_rows(self.ratings.films[columns])
            self.moved = Beliefs(
                _patched(before.moved.means, kept, self.moved.means, rows),
                _patched(before.moved.covariances, kept, self.moved.covariances, rows),
            )

    def film_means(self, films: Ids) -> Floats:
        return self._with_moved(films, self.prior.film_means(self.shelf.only(films)), self.moved.means)

    def films(self, films: Ids) -> Beliefs:
        covariances = self.prior.film_covariances(self.shelf.only(films))
        return Beliefs(self.film_means(films), self._with_moved(films, covariances, self.moved.covariances))

    def place(self, histories: Sequence[History]) -> tuple[Beliefs, Floats]:
        """Beliefs about people with these ratings, and each one's noise. They need not be members."""
        return self._place(histories, self._doubted_films)

    def _place(self, histories: Sequence[History], films: Callable[[Ids], Beliefs]) -> tuple[Beliefs, Floats]:
        ratings = Ratings.of(dict(enumerate(histories)))
        residuals, prior = (
            self._residuals(ratings),
            self.prior.people(Ratings.of(dict(enumerate(h.chosen() for h in histories)))),
        )
        evidence = Evidence.of(residuals, films(ratings.films).message())
        first = evidence.posterior(prior, np.full(len(histories), self.prior.noise))
        noise = own_noise(evidence.squared_errors(first, residuals), residuals, self.prior.noise)
        return evidence.posterior(prior, noise), noise

    def _doubted_films(self, films: Ids) -> Beliefs:
        beliefs = self.films(films)
        return Beliefs(beliefs.means, beliefs.covariances * F32(OWN_ECHO))

    def _film_points(self, films: Ids) -> Beliefs:
        """Without their doubt, which would shrink a member for rating films that only this circle can place."""
        return Beliefs(self.prior.film_means(self.shelf.only(films)), np.zeros(1, F32))

    def _prior_films(self, films: Ids) -> Beliefs:
        shelf = self.shelf.only(films)
        return Beliefs(self.prior.film_means(shelf), self.prior.film_covariances(shelf))

    def _residuals(self, ratings: Ratings) -> Sparse:
        return with_values(ratings.matrix, ratings.matrix.data - F32(self.centre))

    def _with_moved(self, films: Ids, values: Floats, moved: Floats) -> Floats:
        rows = self._moved_rows(films)
        values[rows >= 0] = moved[rows[rows >= 0]]
        return values


def _patched(old: Floats, kept: Ints, new: Floats, rows: Ints) -> Floats:
    """The old rows in their new order, with `rows` replaced."""
    values = gather(old, kept)
    values[rows] = new
    return values
