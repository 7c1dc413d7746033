"""One film for several people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.catalog.film import Film
from bot.picks.methods import BY_NAME, FALLBACK, Method
from bot.picks.query import Query
from bot.picks.server import Member, Server
from recommender.arrays import Ints, best_first
from recommender.group import group_stars

# Stars taken off a film that anyone has seen, and off one that nearly everyone has.
SEEN_BY_ANY, SEEN_BY_ALL = 0.3, 1.5


@dataclass(frozen=True)
class GroupPick:
    """`estimates` and `seen_by` leave out those who hide their ratings."""

    film: Film
    estimates: list[tuple[Member, float]]
    seen_by: list[Member]


@dataclass(frozen=True)
class GroupPicks:
    members: Sequence[Member]
    picks: list[GroupPick]
    method: Method
    note: str | None = None


def group_picks(server: Server, members: Sequence[Member], query: Query, count: int) -> GroupPicks:
    shelf = server.catalog.shelf
    allowed = shelf.films[query.allows(shelf)]
    method, note = BY_NAME[query.method](server), None
    if not (picks := _best(method, members, allowed, count)):
        note = (
            f"`{method.name}` has nothing new for this group in {method.source}, so this goes by what most people like."
        )
        method = FALLBACK(server)
        picks = _best(method, members, allowed, count)
    return GroupPicks(
        members, picks, method, note if picks else "I have nothing left for this group. Try wider filters."
    )


def _best(method: Method, members: Sequence[Member], allowed: Ints, count: int) -> list[GroupPick]:
    films = method.candidates(allowed)
    given = np.array([member.history.stars_for(films) for member in members])
    seen = ~np.isnan(given)
    stars = np.where(seen, given, method.estimates(members, films))
    scores = group_stars(stars) - SEEN_BY_ANY * seen.any(axis=0) - SEEN_BY_ALL * seen.mean(axis=0)
    scores[seen.all(axis=0)] = np.nan
    shown = [(row, member) for row, member in enumerate(members) if not member.person.hidden]
    return [
        GroupPick(
            method.server.catalog[films[column]],
            [(member, float(stars[row, column])) for row, member in shown],
            [member for row, member in shown if seen[row, column]],
        )
        for column in best_first(scores)[:count]
    ]
