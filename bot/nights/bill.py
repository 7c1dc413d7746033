"""Several films in one evening. Each is a night of its own, which the one before it brings about."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.clock import MINUTE
from bot.core.errors import UserError
from bot.nights import ballot, gathering, voting, watching
from bot.nights.gathering import OVER_AFTER, require_phase
from bot.nights.night import UPCOMING, BallotEntry, EntryState, Night, Outcome, Phase, Seat

MOST_FILMS = 6
INTERVAL = 10 * MINUTE


def runners_up(night: Night) -> list[BallotEntry]:
    """List the films that are next in line: those that the host lined up, then by votes, then the bot's."""
    lined_up = [entry for entry in night.entries if entry.state == EntryState.LINED_UP]
    ranked = [entry for entry in voting.final_ranking(night) if entry.state == EntryState.ON]
    by_film = {entry.film_id: entry for entry in (*lined_up, *ranked, *night.ballot, *night.reserves)}
    return [entry for film_id, entry in by_film.items() if film_id != night.film_id]


def to_follow(night: Night) -> list[BallotEntry]:
    """List the films that are to come after a night's own, in order."""
    if night.phase not in (Phase.PICKED, Phase.WATCHING):
        return []
    return _candidates(night)[: night.film_count - 1]


def ends_at(night: Night, now: int) -> int:
    """Estimate when the evening's last film ends."""
    start = night.started_at or max(night.starts_at, now)
    later = to_follow(night)
    unchosen = [None] * (night.film_count - 1 - len(later))
    rest = sum(INTERVAL + watching.seconds_long(entry) for entry in (*later, *unchosen))
    return start + watching.seconds_long(night.winner) + rest


def set_film_count(night: Night, count: int, now: int) -> None:
    """Say how many films there are, from this one on."""
    require_phase(night, *UPCOMING, Phase.WATCHING)
    _require_room(night, count)
    night.film_count = count
    if night.phase == Phase.VOTING and not night.anyone_has_voted:
        ballot.refill(night, now)


def name_films(night: Night, named: Sequence[BallotEntry], count: int, person_id: int, now: int) -> None:
    """Make the host's films the bill, in order.

    They follow the night's own film if that has started, or if `count` leaves room for it.
    """
    require_phase(night, *UPCOMING, Phase.WATCHING)
    is_left_out = night.phase == Phase.PICKED and all(entry.film_id != night.film_id for entry in named)
    keeps_film = night.phase == Phase.WATCHING or (is_left_out and count > len(named))
    named = [entry for entry in named if not (keeps_film and entry.film_id == night.film_id)]
    count = max(count, len(named) + keeps_film)
    _require_room(night, count)
    chosen = [night.entry_of(entry.film_id) or entry for entry in named]
    others = [entry for entry in night.entries if entry not in chosen]
    for entry in others:
        if entry.state == EntryState.LINED_UP:
            entry.state = EntryState.REMOVED
    for entry in chosen:
        entry.state = EntryState.LINED_UP
    night.entries = [*chosen, *others]
    night.film_count = count
    if not keeps_film:
        gathering.pick_film(night, chosen[0].film_id, Outcome.NAMED, now, chooser_id=person_id)


def needs_next_film(night: Night, phase_before: Phase) -> bool:
    """Say whether a film has just ended that has another planned after it."""
    has_just_ended = phase_before in (Phase.PICKED, Phase.WATCHING) and night.phase in (Phase.RATING, Phase.REVEALED)
    return has_just_ended and night.film_count > 1 and not night.is_followed


def may_go_on(night: Night, now: int) -> bool:
    """Say whether a film has lately ended that nothing follows, so that another could."""
    if night.phase not in (Phase.RATING, Phase.REVEALED) or night.outcome == Outcome.LOGGED:
        return False
    return not night.is_followed and night.part < MOST_FILMS and not _is_long_over(night, now)


def another_film(night: Night, now: int) -> Night:
    """Go on to a film that wasn't planned. It is chosen as the first was, with no lobby."""
    if not may_go_on(night, now):
        raise UserError("That evening has moved on. See `/night show`, or `/night start` a new one.")
    return _next_part(night, now)


def next_film(night: Night, now: int) -> Night:
    """Make the night for the next film on the bill. If none is lined up, it is chosen as the first was."""
    following = _next_part(night, now)
    following.film_count = night.film_count - 1
    candidates = _candidates(night)
    for place, entry in enumerate(candidates):
        state = EntryState.LINED_UP if place < following.film_count else EntryState.RESERVE
        following.entries.append(replace(entry, state=state, votes=None, vetoes=0))
    if following.entries:
        first = following.entries[0]
        was_named = night.outcome == Outcome.NAMED and candidates[0].state == EntryState.LINED_UP
        pick_next(following, first.film_id, night.chooser_id if was_named else None, now)
    went_by = now >= night.starts_at + OVER_AFTER if night.started_at is None else _is_long_over(night, now)
    if went_by:  # with no button pressed, or with the bot down
        following.starts_at = (night.started_at or night.starts_at) + watching.seconds_long(night.winner)
        if following.film_id:
            following.deadline = now
        else:
            gathering.cancel(following, Outcome.LAPSED)
    return following


def pick_next(night: Night, film_id: int, chooser_id: int | None, now: int) -> None:
    """Make a film on the bill the night's. `chooser_id` is whoever named the bill, if one person did."""
    gathering.pick_film(night, film_id, Outcome.NAMED if chooser_id else Outcome.NEXT_ON_BILL, now, chooser_id)


def _candidates(night: Night) -> list[BallotEntry]:
    """List what may follow a night's film. After one member's turn comes the next member's, and not the bot's."""
    entries = runners_up(night)
    return (
        [entry for entry in entries if entry.state == EntryState.LINED_UP] if night.outcome == Outcome.TURN else entries
    )


def _next_part(night: Night, now: int) -> Night:
    night.is_followed = True
    company = [person_id for person_id in night.seats if watching.came(night, person_id)]
    following = Night(
        id=0,
        guild_id=night.guild_id,
        host_id=night.host_id,
        channel_id=night.channel_id,
        starts_at=now,
        vote_seconds=night.vote_seconds,
        name=night.name,
        filter_id=night.filter_id,
        max_runtime=night.max_runtime,
        part=night.part + 1,
        part_of=night.part_of or night.id,
        deadline=now,
        seats={person_id: Seat(going=True, vetoed=night.seats[person_id].vetoed) for person_id in company},
        by_turns=night.by_turns,
    )
    if night.host_id and night.host_id in night.declined:
        following.seat(night.host_id).going = False  # so that a stand-in can carry on
    return following


def _is_long_over(night: Night, now: int) -> bool:
    return now >= (night.started_at or night.starts_at) + watching.seconds_long(night.winner) + OVER_AFTER


def _require_room(night: Night, count: int) -> None:
    if not 1 <= count <= MOST_FILMS - night.part + 1:
        raise UserError(f"A night has from 1 to {MOST_FILMS} films in all. Try again.")
