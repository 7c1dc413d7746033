"""Approval voting: opening it, ticking films, and the count."""

from collections import Counter
from collections.abc import Collection, Sequence

from bot.core.errors import UserError
from bot.nights import ballot, gathering
from bot.nights.gathering import require_phase
from bot.nights.night import BallotEntry, Night, Outcome, Phase

_TIE_RULES = (Outcome.MOST_VOTES, Outcome.BETTER_ESTIMATE, Outcome.LONGEST_WAIT)  # one for each part of `_rank`


class BallotChanged(UserError):
    """Someone ticked a film that has left the ballot since they opened it. Nothing of their vote is counted."""

    def __init__(self) -> None:
        super().__init__("A film that you ticked has just left the ballot, so that wasn't counted. Tick again.")


def open_vote(night: Night, entries: Sequence[BallotEntry], now: int) -> None:
    """Open the vote on `entries`. Those that find no place wait in reserve."""
    require_phase(night, Phase.GATHERING)
    ballot.set_reserves(night, entries)
    night.outcome = None
    if night.scheduled and night.starts_at > now:
        closes_at = night.starts_at
    else:
        closes_at = now + night.vote_seconds
    night.enter(Phase.VOTING, closes_at)
    ballot.refill(night, now)


def vote(night: Night, person_id: int, film_ids: Collection[int]) -> None:
    """Record a person's vote in place of their earlier one. Voting after "Not going" counts as a change of heart."""
    require_phase(night, Phase.VOTING)
    if not set(film_ids) <= {entry.film_id for entry in night.ballot}:
        raise BallotChanged
    seat = night.seat(person_id)
    seat.voted = True
    if not seat.going:
        seat.going = None
    night.votes[person_id] = set(film_ids)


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
    night.voters = sum(night.seats[person_id].voted for person_id in night.attendees)
    ranked = sorted(night.ballot, key=_rank)
    night.entries = ranked + [entry for entry in night.entries if entry.votes is None]
    gathering.pick_film(night, ranked[0].film_id, _deciding_rule(ranked), now)


def final_ranking(night: Night) -> list[BallotEntry]:
    """Return the films of a closed vote, as they finished."""
    counted = [entry for entry in night.entries if entry.votes is not None]
    return sorted(counted, key=lambda entry: entry.votes or 0, reverse=True)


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
