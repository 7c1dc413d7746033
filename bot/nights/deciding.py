"""Choosing a night's film by vote, turn or host, and replacing one that is unavailable."""

from collections.abc import Sequence

from bot.nights import ballot, bill, gathering, turns, voting
from bot.nights.gathering import require_phase
from bot.nights.night import UNDECIDED, UPCOMING, BallotEntry, EntryState, Night, Outcome, Phase


def begin(night: Night, entries: Sequence[BallotEntry], now: int) -> None:
    """Leave the lobby, for a vote or for someone's turn."""
    if night.by_turns:
        turns.begin(night, entries, now)
    else:
        voting.open_vote(night, entries, now)


def just_pick(night: Night, entries: Sequence[BallotEntry], now: int) -> None:
    """Choose the first-ranked film, without a vote. `entries` are used if there are none yet."""
    require_phase(night, *UNDECIDED)
    if night.phase == Phase.GATHERING:
        ballot.set_reserves(night, entries)
    ballot.clear_votes(night)
    ballot.refill(night, now)
    if night.ballot:
        first = next(entry for entry in night.entries if entry.state == EntryState.ON)
        gathering.pick_film(night, first.film_id, Outcome.JUST_PICKED, now)


def name_film(night: Night, named: BallotEntry, person_id: int, now: int) -> None:
    """Choose the film that the host named, whether or not it is on the ballot."""
    require_phase(night, *UPCOMING)
    if night.entry_of(named.film_id) is None:
        night.entries.append(named)
    gathering.pick_film(night, named.film_id, Outcome.NAMED, now, chooser_id=person_id)


def cannot_get(night: Night, film_id: int, now: int) -> None:
    """Replace the film as unavailable. `film_id` makes a double press harmless.

    Whoever had the turn chooses again. A film that was named with no vote held leads back to the lobby.
    """
    require_phase(night, Phase.PICKED, Phase.WATCHING)
    if night.film_id != film_id:
        return
    if night.winner:
        night.winner.state = EntryState.UNAVAILABLE
    others = bill.runners_up(night)
    was_named_outright = night.outcome == Outcome.NAMED and night.voters is None

    if night.outcome == Outcome.TURN and night.chooser_id:
        turns.start_turn(night, night.chooser_id, now)
    elif others and others[0].state == EntryState.LINED_UP:
        night.film_count = max(night.film_count - 1, 1)
        bill.pick_next(night, others[0].film_id, night.chooser_id, now)
    elif others and not was_named_outright:
        outcome = Outcome.RUNNER_UP if others[0].votes else Outcome.NEXT_BEST
        gathering.pick_film(night, others[0].film_id, outcome, now)
    else:
        _start_over(night, now)


def _start_over(night: Night, now: int) -> None:
    """Return to a lobby like a new one's, remembering only the films that are struck off or added."""
    ballot.clear_votes(night)
    ballot.set_reserves(night, [])
    for entry in night.entries:
        entry.votes = None
    night.voters = None
    gathering.back_to_lobby(night, now)
    if not night.scheduled:
        night.outcome = None
        if night.part > 1:
            night.deadline = now  # a later film has no lobby
    elif now < night.starts_at + gathering.OVER_AFTER:
        night.outcome = None
        gathering.set_timers(night, now)
