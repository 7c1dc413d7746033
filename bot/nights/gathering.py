"""A night's attendance and timing: answers, voice, moving and cancelling."""

from collections.abc import Collection

from bot.core.clock import DAY, HOUR
from bot.core.errors import UserError
from bot.nights.night import OPEN, UPCOMING, EntryState, Night, Outcome, Phase

VOTE_OPENS_BEFORE = DAY
REMIND_BEFORE = HOUR
ASK_MAYBES_BEFORE = 6 * HOUR
LONGEST_TURN = 12 * HOUR  # so that one which starts in the evening lasts until the morning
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
    night.is_last_call = starts_soon(night, now)
    set_timers(night, now)
    night.post += 1
    night.moved_post = night.post
    night.moved_at = now
    night.is_from_poll = False
    _note_news_from(night, by)


def announce_date(night: Night, now: int) -> None:
    """Have a night's latest post tell those who answered its date poll."""
    _note_news_from(night, None)
    night.moved_post = night.post
    night.moved_at = now
    night.is_from_poll = True


def back_to_lobby(night: Night, now: int) -> None:
    """Return to the lobby with nothing left to vote on, so that the host names a film or widens the limits."""
    night.film_id = None
    night.chooser_id = None
    night.outcome = Outcome.NOTHING_LEFT
    left_the_lobby = night.phase != Phase.GATHERING
    night.enter(Phase.GATHERING, lapses_at(night, now), new_post=left_the_lobby)


def pick_film(night: Night, film_id: int, outcome: Outcome, now: int, chooser_id: int | None = None) -> None:
    """Make a film the night's. `chooser_id` is who chose it, if one person did."""
    if (entry := night.entry_of(film_id)) and entry.state == EntryState.LINED_UP:
        entry.state = EntryState.ON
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
    seat = night.seat(person_id)
    seat.going = going
    seat.maybe = False


def takes_maybes(night: Night, now: int) -> bool:
    """Say whether someone who is unsure now could still be asked again."""
    return night.scheduled and now < night.starts_at - REMIND_BEFORE


def answer_maybe(night: Night, person_id: int, now: int) -> None:
    """Record that someone may come. They are asked again on the day, and any vote of theirs waits until then."""
    require_phase(night, *UPCOMING)
    seat = night.seat(person_id)
    seat.going = None
    seat.maybe = True
    seat.voted = False
    set_reminder(night, now)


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
    is_news = outcome == Outcome.CALLED_OFF and night.part == 1 and bool(to_be_told(night))
    night.enter(Phase.CANCELLED, None, new_post=is_news)


def to_be_told(night: Night) -> list[int]:
    """List who should hear of a move or a cancellation: those who are in or may be, but not whoever made it."""
    return [person_id for person_id in night.attendees + night.maybes if not night.seats[person_id].knows_the_news]


def set_timers(night: Night, now: int) -> None:
    """Set the reminder and the phase's deadline from the night's start."""
    set_reminder(night, now)
    if night.scheduled and night.phase == Phase.GATHERING:
        night.deadline = night.starts_at - VOTE_OPENS_BEFORE
        if night.by_turns and night.deadline < now + HOUR:  # whose turn it is depends on who answers
            night.deadline = (now + night.starts_at) // 2
    elif night.phase == Phase.VOTING:
        night.deadline = night.starts_at
    elif night.phase == Phase.CHOOSING:  # a turn keeps its time, unless the night has come too near for that
        night.deadline = min(night.deadline or now, now + turn_seconds(night, now))
    else:
        night.deadline = night.starts_at + OVER_AFTER


def set_reminder(night: Night, now: int) -> None:
    """Set the next reminder: for those who said Maybe on the day, and for everyone just before."""
    notices = [ASK_MAYBES_BEFORE, REMIND_BEFORE] if night.maybes else [REMIND_BEFORE]
    to_come = [night.starts_at - notice for notice in notices if night.starts_at - notice > now]
    night.remind_at = to_come[0] if night.scheduled and to_come else None


def turn_seconds(night: Night, now: int) -> int:
    """Return how long a turn lasts. Ahead of a scheduled night it is long, but leaves half the time for the others."""
    return max(min((night.starts_at - now) // 2, LONGEST_TURN), night.vote_seconds)


def _note_news_from(night: Night, person_id: int | None) -> None:
    for other_id, seat in night.seats.items():
        seat.knows_the_news = other_id == person_id
