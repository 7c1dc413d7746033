"""A night's attendance and timing: answers, voice, moving and cancelling."""

from collections.abc import Collection

from bot.core.clock import DAY, HOUR
from bot.core.errors import UserError
from bot.nights.night import OPEN, UPCOMING, Night, Outcome, Phase

VOTE_OPENS_BEFORE = DAY
REMIND_BEFORE = HOUR
NEAR = 3 * HOUR
OVER_AFTER = 6 * HOUR  # this long after its start, a night that never got going has lapsed

_WHERE_IT_STANDS = {
    Phase.GATHERING: "The night is still in its lobby. The host moves it on from there.",
    Phase.VOTING: "The vote is open now. Press **Vote** on the ballot, or see `/night show`.",
    Phase.CHOOSING: "Someone is taking their turn to choose. See `/night show`.",
    Phase.PICKED: "The film has been chosen. See `/night show`.",
    Phase.WATCHING: "The film has already started. See `/night show`.",
    Phase.RATING: "The film is over. Rate it on the card, or see `/night show`.",
    Phase.REVEALED: "That night is over. See `/night history`, or `/night start` another.",
    Phase.CANCELLED: "That night was called off. Use `/night start` for a new one.",
}


def require_phase(night: Night, *phases: Phase) -> None:
    """Raise a `UserError` that names the current phase, unless the night is in one of these."""
    if night.phase not in phases:
        raise UserError(_WHERE_IT_STANDS[night.phase])


def starts_soon(night: Night, now: int) -> bool:
    """Say whether the night's start is near, or past."""
    return night.starts_at - now <= NEAR


def move(night: Night, starts_at: int, now: int, by: int | None = None) -> None:
    """Move a night to another time, keeping its answers and votes. In a series, only this night moves."""
    require_phase(night, *UPCOMING)
    night.starts_at = starts_at
    night.scheduled = True
    if night.phase == Phase.GATHERING:
        night.outcome = None
    set_timers(night, now)
    night.post += 1
    night.moved_post = night.post
    _note_news_from(night, by)


def back_to_lobby(night: Night, now: int) -> None:
    """Return to the lobby with nothing left to vote on, so that the host names a film or widens the limits."""
    night.film_id = None
    night.chooser_id = None
    night.outcome = Outcome.NOTHING_LEFT
    left_the_lobby = night.phase != Phase.GATHERING
    night.enter(Phase.GATHERING, lapses_at(night, now), new_post=left_the_lobby)


def pick_film(night: Night, film_id: int, outcome: Outcome, now: int, chooser_id: int | None = None) -> None:
    """Make a film the night's. `chooser_id` is who chose it, if one person did."""
    night.film_id = film_id
    night.outcome = outcome
    night.chooser_id = chooser_id
    night.started_at = None
    for seat in night.seats.values():
        seat.predicted = None
        seat.answered = False
        seat.warning = None
    night.enter(Phase.PICKED, lapses_at(night, now))


def lapses_at(night: Night, now: int) -> int:
    """Return when to stop waiting for a night to get going, counting from now if its start has passed."""
    return max(night.starts_at, now) + OVER_AFTER


def answer(night: Night, person_id: int, going: bool) -> None:
    """Record whether someone is coming."""
    require_phase(night, *UPCOMING, Phase.WATCHING)
    night.seat(person_id).going = going


def set_in_voice(night: Night, in_voice: Collection[int]) -> None:
    """Record who is in the voice channel.

    Once the vote opens, whoever was there stays in, so that a dropped call closes nothing without them.
    """
    if night.phase not in (*UPCOMING, Phase.WATCHING):
        return
    for person_id in {*in_voice, *night.seats}:
        seat = night.seat(person_id)
        if person_id in in_voice:
            seat.in_voice = True
        elif night.phase == Phase.GATHERING:
            seat.in_voice = False


def cancel(night: Night, outcome: Outcome = Outcome.CALLED_OFF, by: int | None = None) -> None:
    """End a night without a film. Calling it off is news, for those who were going."""
    require_phase(night, *OPEN)
    night.outcome = outcome
    night.remind_at = None
    _note_news_from(night, by)
    night.enter(Phase.CANCELLED, None, new_post=outcome == Outcome.CALLED_OFF and bool(to_be_told(night)))


def to_be_told(night: Night) -> list[int]:
    """List who should hear of a move or a cancellation: those who are in, but not whoever made it."""
    return [person_id for person_id in night.attendees if not night.seats[person_id].knows_the_news]


def set_timers(night: Night, now: int) -> None:
    """Set the reminder and the phase's deadline from the night's start."""
    remind_at = night.starts_at - REMIND_BEFORE
    if night.scheduled and remind_at > now:
        night.remind_at = remind_at
    else:
        night.remind_at = None

    if night.scheduled and night.phase == Phase.GATHERING:
        night.deadline = night.starts_at - VOTE_OPENS_BEFORE
        if night.by_turns and night.deadline < now + HOUR:  # whose turn it is depends on who answers
            night.deadline = (now + night.starts_at) // 2
    elif night.phase == Phase.VOTING:
        night.deadline = night.starts_at
    elif night.phase != Phase.CHOOSING:  # a turn keeps the time that it was given
        night.deadline = night.starts_at + OVER_AFTER


def _note_news_from(night: Night, person_id: int | None) -> None:
    for other_id, seat in night.seats.items():
        seat.knows_the_news = other_id == person_id
