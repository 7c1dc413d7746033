"""Finds the members who rate most alike, by the same figure as `/taste`."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from bot.picks import agreement
from bot.picks.snapshot import Member


class Alike(NamedTuple):
    one: Member
    other: Member
    in_common: int
    gap: float  # the mean difference in stars

    @property
    def are_twins(self) -> bool:
        return self.gap <= agreement.TWIN_GAP


def closest_pair(members: Sequence[Member]) -> Alike | None:
    """Find the two whose tastes are closest, if any are alike. Every pair is compared, so pass dozens at most."""
    return _closest(combinations(members, 2))


def closest_to(member: Member, members: Sequence[Member]) -> Alike | None:
    """Find whose taste is closest to a member's, if anyone's is alike."""
    return _closest((member, other) for other in members if other.id != member.id)


def _closest(pairs: Iterable[tuple[Member, Member]]) -> Alike | None:
    found = []
    for one, other in pairs:
        if agreement.agree(one, other):
            films, mine, theirs = agreement.in_common(one, other)
            found.append(Alike(one, other, len(films), float(abs(mine - theirs).mean())))
    return min(found, key=lambda pair: (pair.gap, -pair.in_common), default=None)
