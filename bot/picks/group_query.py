"""What a group asked for, and how its pick changes as people say what they have seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bot.filters.film_filter import Aspect, Term
from bot.picks import seen
from bot.picks.group import Group, GroupPicks, GroupScores
from bot.picks.query import Query


@dataclass(frozen=True)
class GroupQuery:
    query: Query
    chosen: bool = False  # whether the people were chosen by hand, rather than found in a voice channel
    rewatches: bool = False

    @classmethod
    def of(cls, query: Query) -> Self:
        """Make the request for a query. A typed `rewatch` works the pick's own switch, so that it can be undone."""
        others = query.film_filter.without_clauses_met_by([Term(Aspect.REWATCH)])
        return cls(replace(query, film_filter=others), rewatches=others != query.film_filter)


def keep_earlier_picks(fresh: GroupPicks, group: Group, earlier: Sequence[int], count: int) -> GroupPicks:
    """Put first those of a message's earlier films that are still good, and fill the other places from fresh picks.

    A film is still good if nobody has seen it or ruled it out, and no fewer have said that it is new to them than
    have of the pick that it would keep out.
    """

    def new_to(film_id: int) -> int:
        return sum(seen.is_new_to(member, film_id) for member in group.members)

    catalog = fresh.method.snapshot.catalog
    spoilt = set(np.concatenate([group.ruled_out(), *(member.seen for member in group.members)]).tolist())
    least = min((new_to(pick.film.id) for pick in fresh.picks), default=0)
    offered = catalog.shelf.only(catalog.public_ids(earlier)).where(group.limits.passes).films.tolist()
    staying = [film_id for film_id in offered if film_id not in spoilt and new_to(film_id) >= least]
    if not staying or not fresh.picks:
        return fresh
    table = GroupScores(fresh.method, group, np.array(staying, np.int64))
    picks = [table.pick(column) for column in range(len(staying)) if not np.isnan(table.stars[column])]
    picks += [pick for pick in fresh.picks if pick.film.id not in staying]
    return replace(fresh, picks=picks[:count])
