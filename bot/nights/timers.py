"""What a night does by itself."""

from collections.abc import Sequence

from bot.nights import gathering, voting, watching
from bot.nights.gathering import OVER_AFTER
from bot.nights.night import UPCOMING, Entry, Night, Outcome, Phase


def needs_ballot(night: Night, now: int) -> bool:
    waiting = night.phase == Phase.GATHERING and night.scheduled and night.outcome is None
    return waiting and (night.deadline or 0) <= now < night.starts_at + OVER_AFTER


def advance(night: Night, now: int, entries: Sequence[Entry] | None = None) -> None:
    """Do whatever is due, once. A night that `needs_ballot` waits until it is given `entries`."""
    due, over = night.deadline is not None and night.deadline <= now, now >= night.starts_at + OVER_AFTER
    match night.phase:
        case Phase.GATHERING if needs_ballot(night, now):
            if entries is not None:
                voting.open_vote(night, entries, now)
        case Phase.GATHERING if due:
            gathering.cancel(night, Outcome.LAPSED)
        case Phase.VOTING if due and (not night.attendees or (over and not voting.counts(night))):
            gathering.cancel(night, Outcome.LAPSED)
        case Phase.VOTING if due or voting.everyone_has_voted(night):
            voting.close_vote(night, now)
        case Phase.PICKED | Phase.WATCHING if due:
            watching.end_film(night, now)
    if night.phase == Phase.RATING and ((night.deadline or 0) <= now or watching.everyone_has_rated(night)):
        watching.reveal(night)
    if night.remind_at is not None and night.remind_at <= now:
        night.remind_at = None
        if night.phase in UPCOMING and night.attendees and now < night.starts_at + gathering.REMIND_BEFORE:
            night.reminder_post = night.post = night.post + 1
