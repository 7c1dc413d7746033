"""Taking turns to choose the film, in place of a vote."""

from collections.abc import Iterable, Mapping, Sequence

from bot.core.clock import HOUR
from bot.core.errors import UserError
from bot.nights import ballot, gathering
from bot.nights.gathering import require_phase
from bot.nights.night import BallotEntry, Night, Outcome, Phase

LAST_CALL = 2 * HOUR  # before the start, when everyone who passed earlier is asked again


def sorted_by_wait(people: Iterable[int], last_turns: Mapping[int, int]) -> list[int]:
    """Put people in order of how long ago they chose. Those who never have come first, as the bot met them."""
    return sorted(people, key=lambda person_id: (last_turns.get(person_id, 0), person_id))


def waiting_order(night: Night, now: int) -> list[int]:
    """List who is still to be asked, next first.

    Until the night is near and two are in, those who were invited count too.
    """
    present = night.attendees
    if len(present) < 2 or not gathering.starts_soon(night, now):
        present += night.awaited
    waiting = [person for person in present if person != night.chooser_id and not night.seats[person].passed]
    return sorted_by_wait(waiting, night.last_turns)


def begin(night: Night, entries: Sequence[BallotEntry], now: int) -> None:
    """Ask the first in line. `entries` are what the bot falls back on if everyone passes."""
    require_phase(night, Phase.GATHERING)
    ballot.set_reserves(night, entries)
    night.outcome = None
    night.is_last_call = gathering.starts_soon(night, now)
    _forget_passes(night)
    next_turn(night, now)


def require_turn(night: Night, person_id: int) -> None:
    require_phase(night, Phase.CHOOSING)
    if night.chooser_id != person_id:
        raise UserError("It isn't your turn. You can `/suggest` a film for when it is.")


def pass_turn(night: Night, person_id: int, now: int) -> None:
    require_turn(night, person_id)
    next_turn(night, now)


def choose(night: Night, person_id: int, entry: BallotEntry, now: int) -> None:
    require_turn(night, person_id)
    night.seat(person_id).going = True
    night.entries = [entry, *(other for other in night.entries if other.film_id != entry.film_id)]
    gathering.pick_film(night, entry.film_id, Outcome.TURN, now, chooser_id=person_id)


def chooser_is_gone(night: Night) -> bool:
    return night.chooser_id is None or night.chooser_id in night.declined


def next_turn(night: Night, now: int) -> None:
    """Give the turn to the next in line. Whoever had it keeps their place for the next night."""
    if night.chooser_id:
        night.seat(night.chooser_id).passed = True
    waiting = waiting_order(night, now)
    films = night.ballot + night.reserves
    if waiting:
        start_turn(night, waiting[0], now)
    elif not night.is_last_call and now < night.starts_at:
        night.chooser_id = None
        night.enter(Phase.GATHERING, max(night.starts_at - LAST_CALL, now), new_post=False)
        _forget_passes(night)
    elif films:
        gathering.pick_film(night, films[0].film_id, Outcome.ALL_PASSED, now)
    else:
        gathering.back_to_lobby(night, now)


def start_turn(night: Night, person_id: int, now: int) -> None:
    """Start someone's turn. The last of the first round ends in time for the second asking."""
    night.film_id = None
    night.outcome = None
    night.chooser_id = person_id
    ends_at = now + gathering.turn_seconds(night, now)
    if not night.is_last_call and not waiting_order(night, now):
        ends_at = min(ends_at, max(night.starts_at - LAST_CALL, now + night.vote_seconds))
    night.enter(Phase.CHOOSING, ends_at)


def _forget_passes(night: Night) -> None:
    for seat in night.seats.values():
        seat.passed = False
