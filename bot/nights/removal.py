"""Taking a blocked member off a night, in a way that can be put back."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from bot.nights import ballot, gathering, hosting
from bot.nights.night import OPEN, EntryState, Night, Outcome, Phase, Seat
from bot.nights.repeats import NO_REPEAT, Repeat


class Removal(NamedTuple):
    """What one night lost. It is stored as a JSON array, and holds nothing of anyone else's."""

    seat: dict[str, Any] | None
    votes: list[int]
    struck: list[int]  # the films that left the ballot
    credited: list[int]  # the films that were shown as their suggestions
    names: tuple[str | None, str | None] | None  # the night's and its series', if they were its host
    before_ending: tuple[str, str | None, int | None, Repeat] | None  # its phase, outcome, deadline and repeat


def remove(night: Night, person_id: int, backed: Mapping[int, Sequence[int]], new_host_id: int, now: int) -> Removal:
    """Take away someone's seat and vote, and the films that only they wanted. A night of theirs alone ends.

    `backed` has the queued films that they back, each with its other backers.
    """
    is_host = night.host_id == person_id
    names = (night.name, night.series_name) if is_host else None
    votes = sorted(night.votes.pop(person_id, ()))
    seat = None if person_id in night.sealed else night.seats.pop(person_id, None)
    if is_host and not _has_others(night, person_id):
        before = night.phase, night.outcome, night.deadline, night.repeat
        night.repeat = NO_REPEAT
        night.outcome = Outcome.DELETED
        night.remind_at = None
        night.enter(Phase.CANCELLED, None, new_post=False)
        return Removal(vars(seat) if seat else None, votes, [], [], names, before)

    if night.phase == Phase.CHOOSING and night.chooser_id == person_id:
        night.chooser_id = None  # so that the turn moves on
    credited = [entry for entry in night.entries if entry.suggester_id == person_id and backed.get(entry.film_id)]
    for entry in credited:
        entry.suggester_id = backed[entry.film_id][0]
    own_film_ids = {film_id for film_id, others in backed.items() if not others}
    struck = _strike(night, own_film_ids, is_host, now) if night.phase in OPEN else []
    if is_host:
        night.host_id = new_host_id
        night.name = night.series_name = None
    return Removal(vars(seat) if seat else None, votes, struck, [entry.film_id for entry in credited], names, None)


def put_back(night: Night, person_id: int, removal: Removal, others: Sequence[Night], now: int) -> None:
    """Undo a removal, as far as the night hasn't moved on since. `others` are the server's open nights."""
    if removal.names:
        give_back(night, person_id, removal.names)
    if removal.before_ending and night.phase == Phase.CANCELLED:
        with suppress(hosting.AlreadyOn):
            _reopen(night, *removal.before_ending, others, now)
    for entry in night.entries:
        if entry.film_id in removal.credited:
            entry.suggester_id = person_id
        is_struck = entry.film_id in removal.struck and entry.state == EntryState.REMOVED
        if is_struck and night.phase in (Phase.GATHERING, Phase.VOTING) and len(night.ballot) < ballot.MOST_ON_BALLOT:
            entry.state = EntryState.ON
    if removal.seat:
        night.seats.setdefault(person_id, Seat(**removal.seat))
        if removal.votes and night.phase == Phase.VOTING:
            night.votes[person_id] = {film_id for film_id in removal.votes if night.entry_of(film_id)}


def give_back(night: Night, person_id: int, names: tuple[str | None, str | None]) -> None:
    """Return a night to the host that it was taken from."""
    night.host_id = person_id
    night.name = night.name or names[0]
    night.series_name = night.series_name or names[1]


def _has_others(night: Night, person_id: int) -> bool:
    """Say whether anyone else has a stake in a night: by a score on a past one, or a place on one to come."""
    if night.phase == Phase.REVEALED:
        return any(seat.stars for seat in night.seats.values())
    return bool({*night.attendees, *night.awaited} - {person_id})


def _strike(night: Night, own_film_ids: Collection[int], is_host: bool, now: int) -> list[int]:
    """Take off the films that only they put forward, unless someone has voted for them."""
    unwanted = [entry for entry in night.ballot if entry.film_id in own_film_ids or (entry.added and is_host)]
    kept = {night.film_id}.union(*night.votes.values())
    struck = [entry.film_id for entry in unwanted if entry.film_id not in kept]
    leaving = [entry for entry in night.reserves if entry.film_id in own_film_ids and entry.film_id != night.film_id]
    night.entries = [entry for entry in night.entries if entry not in leaving]
    ballot.strike(night, struck, now)
    return struck


def _reopen(
    night: Night,
    phase: str,
    outcome: str | None,
    deadline: int | None,
    repeat: Repeat,
    others: Sequence[Night],
    now: int,
) -> None:
    if phase in OPEN:
        hosting.require_no_clash(night, others, now)
    night.outcome = Outcome(outcome) if outcome else None
    night.repeat = Repeat(*repeat)
    night.enter(Phase(phase), deadline, new_post=phase in OPEN)
    night.quiet_post = night.post
    gathering.set_reminder(night, now)
