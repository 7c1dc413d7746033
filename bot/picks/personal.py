"""A member's top unseen films."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from bot.catalog.film import Film
from bot.picks.methods import BY_NAME, DEFAULTS, FALLBACK, Method, Tuning
from bot.picks.query import Query
from bot.picks.server import Member, Server
from recommender.arrays import Ids, Ints


@dataclass(frozen=True)
class Pick:
    film: Film
    stars: float  # unclamped


@dataclass(frozen=True)
class Picks:
    """`note` says why the list is empty, or is not by the method that was asked for."""

    picks: list[Pick]
    method: Method
    note: str | None = None
    more: bool = False


def top_films(
    server: Server,
    member: Member,
    query: Query,
    count: int,
    skip: int = 0,
    tuning: Tuning = DEFAULTS,
    only: Ids | None = None,
) -> Picks:
    shelf = server.catalog.shelf if only is None else server.catalog.shelf.only(only)
    matching = shelf.films[query.allows(shelf)]
    allowed = matching[~np.isin(matching, member.history.films)]
    method, note = BY_NAME[query.method](server, tuning), None
    if not len(matching):
        return Picks([], method, "No film fits those filters. Try wider ones.")
    if not len(allowed):
        return Picks(
            [], method, f"You've rated everything I have{' like that' * query.filtered}. Add a film with `/rate`."
        )
    films = list(islice(method.ranked(member, allowed), skip + count + 1)) if len(member.history) else []
    if not films:
        note, method = _why_not(method, member, matching), FALLBACK(server)
        films = list(islice(method.ranked(member, allowed), skip + count + 1))
    shown = films[skip : skip + count]
    picks = [
        Pick(server.catalog[f], float(s)) for f, s in zip(shown, method.estimates([member], shown)[0], strict=True)
    ]
    return Picks(picks, method, note, more=len(films) > skip + count)


def _why_not(method: Method, member: Member, matching: Ints) -> str:
    instead = "so these are films that most people like"
    if not len(member.history):
        return f"You haven't rated anything yet, {instead}. Use `/rate` to make it personal."
    known = method.candidates(matching)
    if not len(known):
        return f"`{method.name}` goes by {method.source}, which cover no such film, {instead}."
    if np.isin(known, member.history.films).all():
        return f"You've rated everything that `{method.name}` knows from {method.source}, {instead}."
    return f"`{method.name}` can't place your taste from your ratings so far, {instead}."
