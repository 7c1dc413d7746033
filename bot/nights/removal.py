"""Taking a blocked member off a night, in a way that can be put back."""

from collections.abc import Collection
from typing import Any, NamedTuple

from bot.nights import ballot, gathering
from bot.nights.night import OPEN, UPCOMING, EntryState, Night, Outcome, Phase, Seat
from bot.nights.repeats import NO_REPEAT, Repeat


class Removal(NamedTuple):
    """What one night lost. It is stored as a JSON array, and holds nothing of anyone else's."""

    seat: dict[str, Any] | None
    votes: list[int]
    film_ids: list[int]  # that left the ballot
    was_host: bool
    before_ending: tuple[str, str | None, int | None, Repeat] | None  # its phase, outcome, deadline and repeat


def remove(night: Night, person_id: int, own_film_ids: Collection[int], new_host_id: int, now: int) -> Removal:
    """Take away someone's seat and vote, and the films that only they wanted. A night of theirs alone ends."""
    was_host = night.host_id == person_id
    seat = night.seats.get(person_id)
    kept_seat = dict(vars(seat)) if seat and night.phase in OPEN else None
    votes = sorted(night.votes.pop(person_id, ())) if night.phase in UPCOMING else []
    if night.phase in UPCOMING:
        night.seats.pop(person_id, None)
    elif seat and night.phase in OPEN:
        seat.going = False

    if was_host and not set(night.attendees) - {person_id}:
        before = night.phase, night.outcome, night.deadline, night.repeat
        night.repeat = NO_REPEAT
        night.outcome = Outcome.DELETED
        night.remind_at = None
        night.enter(Phase.CANCELLED, None, new_post=False)
        return Removal(kept_seat, votes, [], was_host, before)

    film_ids = []
    if night.phase in OPEN:
        unwanted = [entry for entry in night.ballot if entry.film_id in own_film_ids or (entry.added and was_host)]
        ticked = set().union(*night.votes.values())
        film_ids = [entry.film_id for entry in unwanted if entry.film_id not in {*ticked, night.film_id}]
        night.entries = [
            entry for entry in night.entries if entry not in night.reserves or entry.film_id not in own_film_ids
        ]
        ballot.strike(night, film_ids, now)
    if was_host:
        night.host_id = new_host_id
    return Removal(kept_seat, votes, film_ids, was_host, None)


def put_back(night: Night, person_id: int, removal: Removal, now: int) -> None:
    """Undo a removal, as far as the night hasn't moved on since."""
    if removal.was_host:
        night.host_id = person_id
    if removal.before_ending and night.phase == Phase.CANCELLED:
        phase, outcome, deadline, repeat = removal.before_ending
        night.outcome = Outcome(outcome) if outcome else None
        night.repeat = Repeat(*repeat)
        night.enter(Phase(phase), deadline, new_post=phase in OPEN)
        night.quiet_post = night.post
        gathering.set_reminder(night, now)
    if night.phase not in OPEN:
        return
    if night.phase in (Phase.GATHERING, Phase.VOTING):
        _put_back_films(night, removal.film_ids)
    if removal.seat:
        seat = night.seats[person_id] = Seat(**removal.seat)
        if seat.voted and night.phase == Phase.VOTING:
            night.votes[person_id] = {film_id for film_id in removal.votes if night.entry_of(film_id)}


def _put_back_films(night: Night, film_ids: Collection[int]) -> None:
    for entry in night.entries:
        if (
            entry.film_id in film_ids
            and entry.state == EntryState.REMOVED
            and len(night.ballot) < ballot.MOST_ON_BALLOT
        ):
            entry.state = EntryState.ON
