"""Compares two members, by the ratings that the asker may see."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.core.film import Film
from bot.filters.limits import Limits
from bot.picks import taste_matches
from bot.picks.group import Group, group_picks
from bot.picks.query import Query
from bot.picks.snapshot import Member, Snapshot

_MIN_DISAGREEMENT = 1  # stars; anything closer is agreement
_NEUTRAL_STARS = 3


class RatedByBoth(NamedTuple):
    film: Film
    mine: float
    theirs: float


@dataclass(frozen=True)
class Comparison:
    """How two tastes compare, with a film for both. With too little in common there is only the count and the film."""

    in_common: int
    film: Film | None
    gap: float | None = None  # the mean difference in stars
    agreement: RatedByBoth | None = None
    disagreement: RatedByBoth | None = None


def compare(snapshot: Snapshot, me: Member, other: Member, excluded: Sequence[int], limits: Limits) -> Comparison:
    """Compare two members' ratings. The film for both is none of `excluded`."""
    picks = group_picks(snapshot, Group([me, other], excluded=excluded, limits=limits), Query(), count=1).picks
    film_for_both = picks[0].film if picks else None

    in_common, mine, theirs = taste_matches.in_common(me, other)
    if len(in_common) < taste_matches.MIN_IN_COMMON:
        return Comparison(len(in_common), film_for_both)

    def pair_at(place: np.intp) -> RatedByBoth:
        return RatedByBoth(snapshot.catalog[in_common[place]], float(mine[place]), float(theirs[place]))

    gaps = abs(mine - theirs)
    strength = abs(mine + theirs - 2 * _NEUTRAL_STARS)
    # The smallest gap and, of films they agree on equally, the one that they feel most strongly about.
    closest = np.lexsort((-strength, gaps))[0]
    furthest = gaps.argmax()
    return Comparison(
        in_common=len(in_common),
        film=film_for_both,
        gap=float(gaps.mean()),
        agreement=pair_at(closest) if gaps[closest] < _MIN_DISAGREEMENT else None,
        disagreement=pair_at(furthest) if gaps[furthest] >= _MIN_DISAGREEMENT else None,
    )
