"""How closely members' ratings agree. `/taste`, `/recap` and the reasons for picks all use this measure."""

from collections.abc import Iterable, Sequence
from itertools import combinations, starmap
from typing import NamedTuple

import numpy as np

from bot.picks.snapshot import Member
from recommender.arrays import Floats, Ints

MIN_IN_COMMON = 5
CLOSE_GAP = 0.85  # the mean difference in stars, up to which two tastes are alike
VERY_CLOSE_GAP = 0.5


class InCommon(NamedTuple):
    films: Ints
    mine: Floats
    theirs: Floats


def in_common(me: Member, other: Member) -> InCommon:
    """Line up two members' ratings of the films that both have rated."""
    films, my_places, their_places = np.intersect1d(
        me.history.films, other.history.films, assume_unique=True, return_indices=True
    )
    return InCommon(films, me.history.stars[my_places], other.history.stars[their_places])


def agree(me: Member, other: Member) -> bool:
    """Say whether two members have enough films in common, and rate them closely enough, to count as alike."""
    return _match(me, other) is not None


class TasteMatch(NamedTuple):
    one: Member
    other: Member
    in_common: int
    gap: float  # the mean difference in stars

    @property
    def is_very_close(self) -> bool:
        return self.gap <= VERY_CLOSE_GAP


def closest_pair(members: Sequence[Member]) -> TasteMatch | None:
    """Find the two whose tastes are closest, if any are alike. Every pair is compared, so pass dozens at most."""
    return _closest(combinations(members, 2))


def closest_to(member: Member, members: Sequence[Member]) -> TasteMatch | None:
    """Find whose taste is closest to a member's, if anyone's is alike."""
    return _closest((member, other) for other in members if other.id != member.id)


def _closest(pairs: Iterable[tuple[Member, Member]]) -> TasteMatch | None:
    found = filter(None, starmap(_match, pairs))
    return min(found, key=lambda pair: (pair.gap, -pair.in_common), default=None)


def _match(one: Member, other: Member) -> TasteMatch | None:
    """Measure two members' tastes against each other, unless they aren't alike."""
    films, mine, theirs = in_common(one, other)
    if len(films) < MIN_IN_COMMON:
        return None
    gap = float(abs(mine - theirs).mean())
    return TasteMatch(one, other, len(films), gap) if gap <= CLOSE_GAP else None
