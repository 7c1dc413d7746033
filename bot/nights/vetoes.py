"""Vetoes: one a guest, which in a crowd takes a share of the room."""

from enum import Enum, auto
from math import ceil

from bot.nights import ballot
from bot.nights.gathering import require_phase
from bot.nights.night import SMALL_ROOM, EntryState, Night, Phase

CROWD_SHARE = 0.25
LEAST_IN_A_CROWD = 5


class VetoResult(Enum):
    REMOVED = auto()
    COUNTED = auto()  # towards the number that a crowd needs
    LAST_WITH_VOTES = auto()  # so it stays, and they keep their veto
    UNUSED = auto()


def may_veto(night: Night, person_id: int) -> bool:
    """Say whether someone has a veto: each who is in has one a night."""
    return person_id in night.attendees and not night.seats[person_id].vetoed


def needed(night: Night) -> int:
    """Count the vetoes that take a film off. Those who are awaited count, or the first to answer would decide."""
    room = len(night.attendees) + len(night.awaited)
    return max(ceil(CROWD_SHARE * room), LEAST_IN_A_CROWD) if room > SMALL_ROOM else 1


def veto(night: Night, person_id: int, film_id: int, now: int) -> VetoResult:
    """Use someone's veto. The next film comes in only while nobody has voted, so that all vote on the same ballot."""
    require_phase(night, Phase.VOTING)
    entry = night.entry_of(film_id)
    if entry is None or entry.state != EntryState.ON or not may_veto(night, person_id):
        return VetoResult.UNUSED
    takes_it_off = entry.vetoes + 1 >= needed(night)
    if takes_it_off and _films_with_others_votes(night, person_id) == {film_id}:
        return VetoResult.LAST_WITH_VOTES
    night.seats[person_id].vetoed = True
    entry.vetoes += 1
    if not takes_it_off:
        return VetoResult.COUNTED
    entry.state = EntryState.VETOED
    if not night.ballot or not night.anyone_has_voted:
        ballot.refill(night, now)
    _reopen_emptied_votes(night, film_id, person_id)
    return VetoResult.REMOVED


def _films_with_others_votes(night: Night, person_id: int) -> set[int]:
    ticked = {film for other in night.attendees if other != person_id for film in night.votes.get(other, ())}
    return ticked.intersection(entry.film_id for entry in night.ballot)


def _reopen_emptied_votes(night: Night, film_id: int, vetoer_id: int) -> None:
    """Wait again for whoever had ticked nothing else that is left."""
    left = {entry.film_id for entry in night.ballot}
    for person_id in night.attendees:
        ticks = night.votes.get(person_id, set())
        if film_id in ticks and left.isdisjoint(ticks):
            seat = night.seats[person_id]
            seat.going = True  # their vote may have been all that counted them in
            seat.voted = False
            seat.lost_vote = person_id != vetoer_id
