"""A night's automatic transitions: deadlines, reminders and the reveal."""

from collections.abc import Sequence

from bot.nights import deciding, gathering, turns, voting, watching
from bot.nights.gathering import OVER_AFTER
from bot.nights.night import UPCOMING, BallotEntry, Night, Outcome, Phase


def needs_ballot(night: Night, now: int) -> bool:
    """Say whether it is time for the vote or first turn on a night that is scheduled, or has had a film already."""
    waiting = night.phase == Phase.GATHERING and (night.scheduled or night.part > 1) and night.outcome is None
    return waiting and _is_due(night, now) and not _is_over(night, now)


def advance(night: Night, now: int, entries: Sequence[BallotEntry] | None = None) -> None:
    """Do whatever is due, once. A night that `needs_ballot` waits until it is given `entries`."""
    due = _is_due(night, now)
    match night.phase:
        case Phase.GATHERING if needs_ballot(night, now):
            if entries is not None:
                deciding.begin(night, entries, now)
        case Phase.GATHERING if due:
            gathering.cancel(night, Outcome.LAPSED)
        case Phase.VOTING:
            _advance_vote(night, now)
        case Phase.CHOOSING if due and _is_over(night, now):
            gathering.cancel(night, Outcome.LAPSED)
        case Phase.CHOOSING if due or turns.chooser_is_gone(night):
            turns.next_turn(night, now)
        case Phase.PICKED | Phase.WATCHING if due or watching.was_watched_without_start(night, now):
            watching.end_film(night, now)
    _reveal_if_ready(night, now)
    _remind_if_due(night, now)


def _is_due(night: Night, now: int) -> bool:
    return night.deadline is not None and night.deadline <= now


def _is_over(night: Night, now: int) -> bool:
    return now >= night.starts_at + OVER_AFTER


def _advance_vote(night: Night, now: int) -> None:
    if not _is_due(night, now):
        if voting.may_close_early(night, now) and voting.everyone_has_voted(night):
            voting.close_vote(night, now)
        elif night.attendees and night.deadline and now >= night.starts_at:
            night.deadline = min(night.deadline, now + night.vote_seconds)  # the latecomers are here
    elif _is_over(night, now) and not voting.counts(night):
        gathering.cancel(night, Outcome.LAPSED)
    elif night.attendees:
        voting.close_vote(night, now)
    elif night.scheduled:
        night.deadline = night.starts_at + OVER_AFTER  # they may just be late
    else:
        gathering.cancel(night, Outcome.LAPSED)


def _reveal_if_ready(night: Night, now: int) -> None:
    if night.phase == Phase.RATING and (_is_due(night, now) or watching.everyone_has_rated(night)):
        watching.reveal(night, now)


def _remind_if_due(night: Night, now: int) -> None:
    if night.remind_at is None or night.remind_at > now:
        return
    gathering.set_reminder(night, now)
    if night.phase not in UPCOMING or now >= night.starts_at + gathering.REMIND_BEFORE:
        return
    if now < night.starts_at - gathering.REMIND_BEFORE:
        if night.maybes:
            night.post += 1
            night.maybe_post = night.post
    elif night.attendees or night.awaited:
        night.post += 1
        night.reminder_post = night.post
