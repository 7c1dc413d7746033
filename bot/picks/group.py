"""Picks films for a group of members."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.core.availability import Wheres
from bot.core.film import Film
from bot.core.rating import Mark
from bot.core.stars import clamped
from bot.filters.availability import NOTHING_SET_UP, Availability
from bot.filters.limits import NO_LIMITS, Limits
from bot.filters.masks import FilterMask
from bot.picks import variety
from bot.picks.methods import METHODS_BY_NAME, Method, SvdMethod, TasteMethod
from bot.picks.query import Query
from bot.picks.request_mask import request_mask, wanted_by_several
from bot.picks.similar import like_seed_film
from bot.picks.snapshot import Member, Snapshot
from recommender import Shelf
from recommender.arrays import F32, Floats, IdIndex, Ints, Mask, best_first, is_in, run_numbers
from recommender.shelf import FilmPredicate
from recommender.taste import ranking
from recommender.taste.habits import Habits
from recommender.taste.person import group_stars

MAX_GROUP = 100
MIN_GROUP_FOR_HIDDEN = 3  # members of a group, before hidden tastes count in its choice
SHORTLIST = 200
SEED_NEIGHBORS = 8  # with `like`, the closest films that the group's taste chooses among
SAME_KIND_PENALTY = 2.0  # off a film's score for being like an earlier one, so that they have real choices
MAX_ASKED = 40
HATE_BELOW = 2.5  # stars

# What moves a film up or down, in stars. Those "by all" or "to all" apply in proportion to the share of the group.
SEEN_BY_ANY = -0.7
SEEN_BY_ALL = -1.5
HATED = -1.0
DISMISSED_BY_ALL = -6.0  # where Not interested doesn't rule a film out
OFFERED_TO_ALL = -2.0
WANTED_BY_ALL = 0.8


@dataclass(frozen=True)
class Group:
    """The people to pick for.

    `offered` is the share of the members who were lately offered each film.
    """

    members: Sequence[Member]
    offered: Mapping[int, float] = field(default_factory=dict)
    excluded: Sequence[int] = ()  # films that the server has watched together, and the like
    others: Sequence[Member] = ()  # those past `MAX_GROUP`, of whom only Not interested counts
    rewatches: bool = False  # whether they want a film that some of them have seen
    rewatchable: Sequence[int] = ()  # the films that it may then be, from `worth_rewatching`
    limits: Limits = NO_LIMITS  # which choose films, and of which nothing may be said
    availability: Availability = NOTHING_SET_UP
    is_a_crowd: bool = False  # so that Not interested only lowers a film

    @property
    def has_hidden_members(self) -> bool:
        return any(member.person.hidden for member in (*self.members, *self.others))

    def ruled_out(self) -> Ints:
        deciding = () if self.is_a_crowd else (*self.members, *self.others)
        dismissed = [member.marked(Mark.DISMISSED) for member in deciding]
        return np.concatenate([np.array(self.excluded, np.int64), *dismissed])

    def wanted_by_several(self) -> list[int]:
        return wanted_by_several(self.members)[:SHORTLIST]

    def for_a_rewatch(self) -> "Group":
        return replace(self, rewatches=True, rewatchable=worth_rewatching(self.members))

    def mask(self, snapshot: Snapshot, query: Query) -> FilterMask:
        return request_mask(snapshot, self.members, query, self.limits, self.availability)


@dataclass(frozen=True)
class GroupPick:
    """A film for a group. `shown_stars`, `estimates` and `seen_by` leave out those who hide their ratings."""

    film: Film
    stars: float  # the group's estimate
    shown_stars: float | None
    estimates: list[tuple[Member, float]]
    seen_by: list[Member]


@dataclass(frozen=True)
class GroupPicks:
    members: Sequence[Member]
    picks: list[GroupPick]
    method: Method
    note: str | None = None
    wheres: Wheres = field(default_factory=dict)

    @property
    def film_ids(self) -> list[int]:
        return [pick.film.id for pick in self.picks]


class GroupScores:
    """The scores of some films for a group.

    `estimates`, `seen` and `wanted` are members × films. `stars` and `scores` have one value a film.
    `scores` is NaN for a film that the group has ruled out, or that all have seen and don't want to rewatch.

    Films from the queue come with `backers`, by film. That a backer has seen one doesn't count, and one that has more
    backers than people who are not interested stays in.
    """

    def __init__(
        self, method: Method, group: Group, films: Ints, backers: Mapping[int, Sequence[int]] | None = None
    ) -> None:
        self.method = method
        self.members = group.members
        self.films = films
        self._columns = IdIndex(films)

        given = self._given_stars()
        is_rated = ~np.isnan(given)
        self.estimates = np.where(is_rated, given, method.estimates(self.members, films))
        self.stars = group_stars(self.estimates)
        self.seen = is_rated | self._marked(Mark.SEEN)
        self.wanted = self._marked(Mark.WATCHLIST) & ~self.seen

        backing = self._backing(backers or {})
        dismissed = self._marked(Mark.DISMISSED)
        minds_a_rewatch = self.seen & ~backing & (not group.rewatches)
        self.scores = self._adjusted_stars(group.offered, minds_a_rewatch) + DISMISSED_BY_ALL * dismissed.mean(axis=0)
        self.scores[is_in(films, group.ruled_out()) & (backing.sum(axis=0) <= dismissed.sum(axis=0))] = np.nan
        if backers is None:
            self.scores[minds_a_rewatch.all(axis=0)] = np.nan

    @property
    def wanted_by_several(self) -> Mask:
        """Whether each film is on the watchlists of at least two who haven't seen it."""
        return self.wanted.sum(axis=0) > 1

    def pick(self, column: int) -> GroupPick:
        """Return the film in one column as a pick, without the estimates of those who hide their ratings."""
        everyones = zip(self.members, self.estimates[:, column].tolist(), strict=True)
        shown = [(member, stars) for member, stars in everyones if not (member.person.hidden or math.isnan(stars))]
        seen_by = set(compress(self.members, self.seen[:, column].tolist()))
        return GroupPick(
            film=self.method.snapshot.catalog[self.films[column]],
            stars=float(self.stars[column]),
            shown_stars=fmean(clamped(stars) for _, stars in shown) if shown else None,
            estimates=shown,
            seen_by=[member for member, _ in shown if member in seen_by],
        )

    def _adjusted_stars(self, offered: Mapping[int, float], seen: Mask) -> Floats:
        is_hated = (self.estimates < HATE_BELOW).any(axis=0)
        share_offered = np.array([offered.get(film_id, 0.0) for film_id in self.films.tolist()])
        share_wanting = np.where(self.wanted_by_several, self.wanted.mean(axis=0), 0)
        return (
            self.stars
            + SEEN_BY_ANY * seen.any(axis=0)
            + SEEN_BY_ALL * seen.mean(axis=0)
            + HATED * is_hated
            + OFFERED_TO_ALL * share_offered
            + WANTED_BY_ALL * share_wanting
        )

    def _backing(self, backers: Mapping[int, Sequence[int]]) -> Mask:
        """Return who backs which film, members × films."""
        rows = {member.id: row for row, member in enumerate(self.members)}
        table = np.zeros(self.seen.shape, bool)
        for column, people in zip(self._columns(list(backers)), backers.values(), strict=True):
            table[[rows[person_id] for person_id in people if person_id in rows], column] = True
        return table

    def _given_stars(self) -> Floats:
        """Return the members' own ratings, members × films, with NaN for none."""
        histories = [member.history for member in self.members]
        stars = np.concatenate([history.stars for history in histories])
        return self._table([history.films for history in histories], stars, F32(np.nan))

    def _marked(self, mark: Mark) -> Mask:
        """Return who has given which film this mark, members × films."""
        return self._table([member.marked(mark) for member in self.members], True, False)

    def _table(self, films_by_member: Sequence[Ints], values: Floats | bool, blank: F32 | bool) -> NDArray[Any]:
        """Make a table of members × films, with `values` at each member's films in turn."""
        table = np.full((len(self.members), len(self.films) + 1), blank)
        # Any other film is looked up as -1, so it lands in the spare last column.
        table[run_numbers(films_by_member), self._columns(np.concatenate(films_by_member))] = values
        return table[:, :-1]


def worth_rewatching(members: Sequence[Member]) -> list[int]:
    """List the films that someone has seen and didn't hate."""
    films: list[int] = []
    for member in members:
        hated = member.history.films[member.history.stars < HATE_BELOW]
        films += np.setdiff1d(member.seen, hated).tolist()
    return films


def describe_films(method: Method, group: Group, film_ids: Sequence[int]) -> list[GroupPick]:
    """Work out how films that are already chosen suit a group, in the order given."""
    if not film_ids:
        return []
    table = GroupScores(method, group, np.array(film_ids, np.int64), backers={})
    return [table.pick(column) for column in range(len(film_ids))]


def group_picks(snapshot: Snapshot, group: Group, query: Query, count: int) -> GroupPicks:
    """Pick films for a group by the query's method, or by taste if that method finds none."""
    mask = group.mask(snapshot, query)

    def picks_by(method: Method) -> list[GroupPick]:
        picks: list[GroupPick] = []
        for test in mask.tests:
            allowed, _ = like_seed_film(snapshot, mask, candidates_for(group, method, test, mask), SEED_NEIGHBORS)
            picks += best_for(method, group, allowed, count - len(picks), mask)
            if len(picks) == count:
                break
        return picks

    method = METHODS_BY_NAME[query.method](snapshot)
    picks = picks_by(method)
    note = None
    if isinstance(method, SvdMethod):
        note = f"Among films with at least {method.min_ratings} ratings."
    if not picks and query.method != "taste":
        note = f"`{method.name}` has nothing new for this group in {method.source}, so this is by `taste`."
        method = TasteMethod(snapshot)
        picks = picks_by(method)
    return GroupPicks(group.members, picks, method, note if picks else _why_empty(method, group, query))


def _why_empty(method: Method, group: Group, query: Query) -> str:
    """Say why a group has no picks, without telling of anyone's limits."""
    unlimited = request_mask(method.snapshot, group.members, query, NO_LIMITS, group.availability)
    if not len(method.offered(unlimited.passes, unlimited.listed_films)):
        return group.availability.why_none(query.film_filter)
    if group.rewatches:
        return "I know of nothing more to rewatch. `/rate` the films that you'd see again."
    return "That's all I have for this group. Try wider filters."


def candidates_for(group: Group, method: Method, test: FilmPredicate, mask: FilterMask) -> Shelf:
    """Return the films that pass a test and that the group hasn't ruled out."""
    ruled_out = group.ruled_out()
    wanted = [*group.wanted_by_several(), *mask.listed_films]
    allowed = method.offered(lambda shelf: test(shelf) & ~is_in(shelf.films, ruled_out), wanted)
    if group.rewatches:
        allowed = allowed.rows(is_in(allowed.films, np.array(group.rewatchable, np.int64)))
    return method.well_rated(allowed) if isinstance(method, SvdMethod) else allowed


def best_for(method: Method, group: Group, allowed: Shelf, count: int, mask: FilterMask) -> list[GroupPick]:
    """Return the best `count` of the allowed films for a group, by one method."""
    if not len(allowed):
        return []
    if isinstance(method, TasteMethod):
        return _best_by_taste(method, group, allowed, count, mask)
    table = GroupScores(method, group, allowed.films)
    return [table.pick(column) for column in best_first(table.scores)[:count]]


def worth_asking(method: TasteMethod, group: Group, member: Member, allowed: Shelf, mask: FilterMask) -> list[int]:
    """List the group's best candidates that a member hasn't said whether they have seen, best first."""
    answered = np.append(member.seen, member.marked(Mark.UNSEEN))
    picks = best_for(method, group, allowed.rows(~is_in(allowed.films, answered)), MAX_ASKED, mask)
    return [pick.film.id for pick in picks]


def _best_by_taste(method: TasteMethod, group: Group, allowed: Shelf, count: int, mask: FilterMask) -> list[GroupPick]:
    """Rank by the group's viewing habits, each member counting the same, and its estimates. Then diversify."""
    tastes = method.tastes(group.members)
    habits = Habits(method.snapshot.circle, [(taste.history, taste.feedback) for taste in tastes])
    much_wanted = group.wanted_by_several()

    # Films that were lately offered would fill the shortlist, only to lose.
    stale = [film_id for film_id, share in group.offered.items() if share > 0.5]
    fresh = allowed.rows(~is_in(allowed.films, stale) | is_in(allowed.films, much_wanted))
    scorer = ranking.Scorer(habits, seen_weight=0 if group.rewatches else ranking.SEEN_WEIGHT)
    pool = fresh if len(fresh) >= SHORTLIST else allowed
    films, scores = scorer.shortlist(pool, SHORTLIST, much_wanted, mask.bonus)

    table = GroupScores(method, group, films.films)
    scores = scores + ranking.PER_STAR * table.scores
    columns = np.flatnonzero(~np.isnan(scores))
    column_by_film = dict(zip(films.films[columns].tolist(), columns.tolist(), strict=True))
    seen = np.concatenate([member.seen for member in group.members])
    film_ids = variety.diversified(
        method.snapshot.catalog, habits, films.rows(columns), scores[columns], seen, SAME_KIND_PENALTY
    )
    return [table.pick(column_by_film[film_id]) for film_id in islice(film_ids, count)]
