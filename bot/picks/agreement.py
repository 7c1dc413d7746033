"""How closely two members rate. `/taste` and the reasons for picks both go by this, so they never disagree."""

from typing import NamedTuple

import numpy as np

from bot.picks.snapshot import Member
from recommender.arrays import Floats, Ints

LEAST_IN_COMMON = 5
CLOSE_GAP = 0.85  # the mean difference in stars, up to which two tastes are alike
TWIN_GAP = 0.5


class InCommon(NamedTuple):
    films: Ints
    mine: Floats
    theirs: Floats


def in_common(me: Member, other: Member) -> InCommon:
    """Line up two members' ratings of the films that both have rated."""
    films, my_places, their_places = np.intersect1d(me.history.films, other.history.films, return_indices=True)
    return InCommon(films, me.history.stars[my_places], other.history.stars[their_places])


def agree(me: Member, other: Member) -> bool:
    films, mine, theirs = in_common(me, other)
    return len(films) >= LEAST_IN_COMMON and float(abs(mine - theirs).mean()) <= CLOSE_GAP
