"""Approval voting: opening it, ticking films, and the count."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.core.clock import MINUTE
from bot.nights import ballot, gathering, vetoes
from bot.nights.gathering import require_phase
from bot.nights.night import BallotEntry, Night, Outcome, Phase
from bot.nights.vetoes import VetoResult

SECRET_UP_TO = 3  # voters, whose ticks the counts would give away
_JUST_NOW = 5 * MINUTE
_TIE_RULES = (Outcome.MOST_VOTES, Outcome.BETTER_ESTIMATE, Outcome.LONGEST_WAIT)  # one for each part of `_rank`


class BallotPaper(NamedTuple):
    """One person's answers to the vote form, as film ids."""

    listed: frozenset[int]  # the ballot when they opened it
    would_watch: frozenset[int]
    seen: frozenset[int] = frozenset()
    veto: int | None = None


class HandedIn(NamedTuple):
    is_finished: bool
    veto: VetoResult | None = None


def open_vote(night: Night, entries: Sequence[BallotEntry], now: int) -> None:
    """Open the vote on `entries`. Those that find no place wait in reserve."""
    require_phase(night, Phase.GATHERING)
    ballot.set_reserves(night, entries)
    night.outcome = None
    if night.scheduled and night.starts_at > now:
        closes_at = night.starts_at
    else:
        closes_at = now + night.vote_seconds
    was_just_moved = night.moved_post == night.post and now - (night.moved_at or 0) < _JUST_NOW
    was_just_moved &= night.starts_at - now <= gathering.VOTE_OPENS_BEFORE
    night.enter(Phase.VOTING, closes_at, new_post=not was_just_moved)  # so that the ping about the move stays
    ballot.refill(night, now)


def vote(night: Night, person_id: int, film_ids: Collection[int]) -> None:
    """Record a person's vote in place of their earlier one. Voting after "Not going" counts as a change of heart."""
    require_phase(night, Phase.VOTING)
    seat = night.seat(person_id)
    seat.voted = True
    seat.lost_vote = False
    seat.maybe = False
    if not seat.going:
        seat.going = None
    night.votes[person_id] = _on_ballot(night).intersection(film_ids)


def hand_in(night: Night, person_id: int, paper: BallotPaper, now: int) -> HandedIn:
    """Record a person's veto and ticks, and say whether their vote is finished.

    It isn't if their veto took a film off, or the ballot has changed in a way that matters to them. Their ticks then
    count at the close, but the vote still waits for them. So they can vote on a replacement, and a veto never comes
    into view together with the name of who has just voted.
    """
    require_phase(night, Phase.VOTING)
    is_finished = paper.would_watch <= _on_ballot(night) <= paper.listed
    veto = vetoes.veto(night, person_id, paper.veto, now) if paper.veto else None
    if veto == VetoResult.REMOVED:
        is_finished = False

    if is_finished:
        vote(night, person_id, paper.would_watch)
    elif night.phase == Phase.VOTING:
        seat = night.seat(person_id)
        if not seat.is_in:
            seat.going = True
        night.votes[person_id] = _on_ballot(night) & paper.would_watch
    return HandedIn(is_finished, veto)


def may_close_early(night: Night, now: int) -> bool:
    """Say whether the last vote closes it. Before a night's start, more people may yet say that they are coming."""
    return now >= night.starts_at


def everyone_has_voted(night: Night) -> bool:
    return len(night.attendees) >= 2 and all(night.seats[person_id].voted for person_id in night.attendees)


def counts(night: Night) -> Counter[int]:
    """Count each film's votes so far, from only those who are in."""
    tally: Counter[int] = Counter()
    for person_id in night.attendees:
        tally.update(night.votes.get(person_id, ()))
    return tally


def close_vote(night: Night, now: int) -> None:
    """Fix the tally for good and choose the winner, or start over if the ballot is empty."""
    require_phase(night, Phase.VOTING)
    if not night.ballot:
        ballot.refill(night, now)
        return
    tally = counts(night)
    for entry in night.ballot:
        entry.votes = tally[entry.film_id]
    night.voters = sum(_is_counted(night, person_id) for person_id in night.attendees)
    ranked = sorted(night.ballot, key=_rank)
    night.entries = ranked + [entry for entry in night.entries if entry.votes is None]
    gathering.pick_film(night, ranked[0].film_id, _deciding_rule(ranked), now)


def final_ranking(night: Night) -> list[BallotEntry]:
    """Return the films of a closed vote, as they finished."""
    counted = [entry for entry in night.entries if entry.votes is not None]
    return sorted(counted, key=lambda entry: entry.votes or 0, reverse=True)


def _on_ballot(night: Night) -> set[int]:
    return {entry.film_id for entry in night.ballot}


def _is_counted(night: Night, person_id: int) -> bool:
    """Say whether someone is in the tally, by a finished vote or by the ticks of an unfinished one."""
    return night.seats[person_id].voted or not _on_ballot(night).isdisjoint(night.votes.get(person_id, ()))


def _rank(entry: BallotEntry) -> tuple[float, float, float]:
    """Return a sort key that puts the better film first."""
    return -(entry.votes or 0), *entry.merit


def _deciding_rule(ranked: Sequence[BallotEntry]) -> Outcome:
    """Return what put the winner ahead of the runner-up."""
    if not ranked[0].votes:
        return Outcome.NO_VOTES
    if len(ranked) == 1:
        return Outcome.MOST_VOTES
    for rule, winners, runner_ups in zip(_TIE_RULES, _rank(ranked[0]), _rank(ranked[1]), strict=True):
        if winners != runner_ups:
            return rule
    return Outcome.BALLOT_ORDER
