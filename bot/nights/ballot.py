"""Which films are on the ballot: filling it, and the host's changes."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from bot.core.errors import UserError
from bot.nights import gathering
from bot.nights.gathering import require_phase
from bot.nights.night import UNDECIDED, BallotEntry, EntryState, Night, Phase

BALLOT_SIZE = 5
MOST_ON_BALLOT = 7  # with the host's additions
_IN_VIEW = (EntryState.ON, EntryState.LINED_UP)


def set_reserves(night: Night, entries: Sequence[BallotEntry]) -> None:
    """Replace the bot's films with these, as reserves. Those that were struck off or that the host added stay."""
    kept = [entry for entry in night.entries if entry.added or entry.state not in (EntryState.ON, EntryState.RESERVE)]
    taken = {entry.film_id for entry in kept}
    night.entries = kept + [entry for entry in entries if entry.film_id not in taken]


def refill(night: Night, now: int) -> None:
    """Fill the ballot from the reserves. An emptied one starts over with new films, so everyone votes again."""
    if not night.ballot:
        clear_votes(night)
    while night.reserves and len(night.ballot) < max(BALLOT_SIZE, night.film_count + 1):
        _next_reserve(night).state = EntryState.ON
    if not night.ballot:
        gathering.back_to_lobby(night, now)


def refresh(night: Night, entries: Sequence[BallotEntry], now: int) -> None:
    """Have a lobby or a ballot shown again. While nobody has voted, any `entries` replace a ballot's own films."""
    if night.phase not in (Phase.GATHERING, Phase.VOTING):
        return
    night.revision += 1
    if night.phase == Phase.VOTING and entries and not night.anyone_has_voted:
        set_reserves(night, entries)
        refill(night, now)


def standing_by(night: Night) -> list[BallotEntry]:
    """List the films that only the bot may yet bring forward, which nobody sees and nobody has voted for."""
    unseen = (EntryState.RESERVE,) if night.phase == Phase.VOTING else (EntryState.RESERVE, EntryState.ON)
    own = [entry for entry in night.entries if entry.state in unseen and not entry.added and not entry.votes]
    return [entry for entry in own if entry.film_id != night.film_id]


def replace_standing_by(night: Night, unfit: Collection[int], entries: Sequence[BallotEntry]) -> None:
    """Take these films off standby, and put `entries` in reserve in their place."""
    leaving = [entry for entry in standing_by(night) if entry.film_id in unfit]
    for entry in leaving:
        entry.state = EntryState.REMOVED
    night.entries = [entry for entry in night.entries if entry not in leaving or entry.votes is not None]
    night.entries += [entry for entry in entries if night.entry_of(entry.film_id) is None][: len(leaving)]


def strike(night: Night, film_ids: Collection[int], now: int) -> None:
    """Take off films that the server no longer allows, whoever added them or voted for them. A chosen one stays."""
    for entry in night.entries:
        if entry.film_id in film_ids and entry.film_id != night.film_id and entry.state in _IN_VIEW:
            entry.state = EntryState.REMOVED
    if night.phase == Phase.VOTING and not (night.ballot and night.anyone_has_voted):
        refill(night, now)


def clear_votes(night: Night) -> None:
    night.votes = {}
    for seat in night.seats.values():
        if seat.voted and seat.is_in:
            seat.going = True  # their vote may have been all that counted them in
        seat.voted = False


def show_estimates(night: Night, stars_by_film: Mapping[int, float]) -> None:
    for entry in night.entries:
        entry.shown_stars = entry.shown_stars or stars_by_film.get(entry.film_id)


def is_open_to_change(night: Night) -> bool:
    return night.phase in UNDECIDED and not night.anyone_has_voted


def require_open_to_change(night: Night) -> None:
    require_phase(night, *UNDECIDED)
    if night.anyone_has_voted:
        raise UserError("Someone has voted, so the ballot stays as it is. You can still name the film.")


def add(night: Night, entry: BallotEntry) -> None:
    """Put the host's film on the ballot, or before the vote keep a place for it."""
    require_phase(night, Phase.GATHERING, Phase.VOTING)
    require_open_to_change(night)
    known = night.entry_of(entry.film_id)
    if known and known.state == EntryState.VETOED:
        raise UserError("That film was vetoed, so it stays off this ballot. Choose another.")
    if known and known.state == EntryState.ON:
        raise UserError("That film is on the ballot already.")
    if len(night.ballot) >= MOST_ON_BALLOT:
        raise UserError(f"A ballot holds {MOST_ON_BALLOT} films at most. Remove one first.")
    entry.state = EntryState.ON
    entry.added = True
    night.entries = [entry, *(other for other in night.entries if other is not known)]


def remove(night: Night, film_id: int, now: int) -> None:
    require_open_to_change(night)
    entry = night.entry_of(film_id)
    if entry is None or entry.state != EntryState.ON:
        raise UserError("That film is already off the ballot.")
    entry.state = EntryState.REMOVED
    if night.phase == Phase.VOTING:
        refill(night, now)


def set_aside(night: Night) -> None:
    """Take off the ballot all but the host's own films. They have lost no vote, so it doesn't count against them."""
    require_phase(night, Phase.VOTING)
    require_open_to_change(night)
    for entry in night.ballot:
        if not entry.added:
            entry.state = EntryState.REMOVED


def deal(night: Night, entries: Sequence[BallotEntry], now: int) -> None:
    """Put other films, from `entries`, in place of those on the ballot. The host's own stay."""
    set_aside(night)
    set_reserves(night, entries)
    if not night.reserves:
        raise UserError("I have no other film that fits, so these stay. Try a wider theme.")
    refill(night, now)


def _next_reserve(night: Night) -> BallotEntry:
    """Take the first reserve, unless that would give one suggester a second place while another who is in has none."""
    places = Counter(entry.suggester_id for entry in night.ballot)
    first = night.reserves[0]
    if first.suggester_id is None or not places[first.suggester_id]:
        return first
    unplaced = set(night.attendees) - set(places)
    return next((entry for entry in night.reserves if entry.suggester_id in unplaced), first)
