"""An immutable view of a server's members and ratings, holding only what everyone in it may see."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from bot.catalog.catalog import Catalog
from bot.core.clock import DAY
from bot.core.person import Person
from bot.core.rating import Mark
from bot.filters.film_filter import FilmFilter
from bot.runtime.locks import locked_cached_property
from recommender import History, Ratings, Svd
from recommender.arrays import Ints
from recommender.taste import Circle

ACTIVE_SECONDS = 90 * DAY
MAX_FRIENDS = 200
EMPTY_HISTORY = History.of({})


@dataclass(frozen=True, eq=False)
class Member:
    """A person with their ratings and marks.

    No film that they have rated or marked as seen is also marked UNSEEN.
    """

    person: Person
    history: History = EMPTY_HISTORY
    marks: Mapping[Mark, Sequence[int]] = field(default_factory=dict)
    kinds: Sequence[FilmFilter] = ()  # of film that they said they like
    ticked: Sequence[int] = ()  # those of their SEEN marks that are answers to the "Seen any?" form
    left_blank: Sequence[int] = ()  # their UNSEEN marks from that form; the rest are from the quiz

    def marked(self, mark: Mark) -> Ints:
        return np.array(self.marks.get(mark, ()), np.int64)

    @cached_property
    def seen(self) -> Ints:
        """The films that they have rated or marked as seen."""
        return np.append(self.history.films, self.marked(Mark.SEEN))

    @property
    def has_said_anything(self) -> bool:
        """Whether there is anything to tell their taste by."""
        return bool(len(self.history) or self.kinds or self.marks.keys() - {Mark.UNSEEN})

    @property
    def id(self) -> int:
        return self.person.id

    @property
    def name(self) -> str:
        return self.person.name


class Snapshot:
    """A server's catalog and members, with models that are built when first needed.

    A member who hides their ratings is blank here, so nothing made from a snapshot can give them away.
    It never changes, so it is safe to work on in a thread.
    """

    def __init__(self, catalog: Catalog, members: Iterable[Member], before: "Snapshot | None" = None) -> None:
        self.catalog = catalog
        self._last_circle: Circle | None = before._last_circle if before else None
        self.members = {member.id: _as_others_see(member) for member in members}
        self.hidden_ids = {member.id for member in self.members.values() if member.person.hidden}

    def member(self, person: Person) -> Member:
        """Return a person's member, who is blank if they hide their ratings or are newer than the snapshot."""
        return self.members.get(person.id) or Member(person)

    @staticmethod
    def blank_member(guild_id: int) -> Member:
        """Make a member with no ratings, to pick for when there is nobody else."""
        return Member(Person(0, guild_id, None, "", 0, False, 0))

    def active_members(self, now: int) -> list[Member]:
        """Return those whose taste is known and who were active in the last 90 days, most recently active first.

        Hidden members come last, and count whether or not they have rated anything.
        """
        users = [member for member in self.members.values() if member.person.user_id]
        active = [member for member in users if now - member.person.active_at <= ACTIVE_SECONDS]
        known = [member for member in active if member.has_said_anything]
        hidden = [member for member in active if member.person.hidden]
        return sorted(known, key=lambda member: member.person.active_at, reverse=True) + hidden

    def raters(self, film_id: int) -> list[tuple[Member, float]]:
        """Return the film's ratings, highest first."""
        return self._raters(self.ratings, film_id)

    def friends_who_rated(self, film_id: int) -> list[tuple[Member, float]]:
        """Return those of its `raters` who are in the circle."""
        return self._raters(self.circle.ratings, film_id)

    def _raters(self, ratings: Ratings, film_id: int) -> list[tuple[Member, float]]:
        if ratings.columns.one(film_id) < 0:
            return []
        rows, (stars,) = ratings.table(np.array([film_id]))
        given = zip(map(self.members.__getitem__, ratings.people[rows].tolist()), stars.tolist(), strict=True)
        return sorted(given, key=lambda pair: pair[1], reverse=True)

    @property
    def members_are_in_svd(self) -> bool:
        """Whether members are rows of the SVD's fit, as they are when there is no MovieLens to fit it on."""
        return self.catalog.shared.models is None

    @locked_cached_property
    def ratings(self) -> Ratings:
        return Ratings.of(self._histories())

    @locked_cached_property
    def circle(self) -> Circle:
        """The taste model of the server, or in a large one of its most recently active members."""
        histories = self._histories()
        if len(histories) > MAX_FRIENDS:
            latest = sorted(histories, key=lambda person_id: self.members[person_id].person.active_at)[-MAX_FRIENDS:]
            histories = {person_id: histories[person_id] for person_id in sorted(latest)}
        basis = self.catalog.shared.prior, self.catalog.shelf, histories
        if not (self._last_circle and self._last_circle.is_of(*basis)):
            self._last_circle = Circle(*basis, before=self._last_circle)
        return self._last_circle

    @locked_cached_property
    def svd(self) -> Svd:
        models = self.catalog.shared.models
        return models.svd if models else Svd.fit(self.ratings)

    def _histories(self) -> dict[int, History]:
        return {member.id: member.history for member in self.members.values() if len(member.history)}


def _as_others_see(member: Member) -> Member:
    return Member(member.person) if member.person.hidden else member
