"""Recording a night that was held without the bot, and correcting or deleting a past one."""

from collections.abc import Collection, Mapping

from bot.core.errors import UserError
from bot.core.person import Person
from bot.nights.night import BallotEntry, Night, Outcome, Phase, Seat


def new_past_night(host: Person, channel_id: int, entry: BallotEntry, starts_at: int, now: int) -> Night:
    """Make a night that is already over, and open to scores."""
    return Night(
        id=0,
        guild_id=host.guild_id,
        host_id=host.id,
        channel_id=channel_id,
        starts_at=starts_at,
        phase=Phase.REVEALED,
        film_id=entry.film_id,
        outcome=Outcome.LOGGED,
        revealed_at=now,
        seats={host.id: Seat(going=True)},
        entries=[entry],
    )


def imported_night(
    host: Person,
    channel_id: int,
    entry: BallotEntry,
    starts_at: int,
    chooser_id: int | None,
    scores: Mapping[int, float],
) -> Night:
    """Make a night from a row of a club's own log. Whoever scored it came."""
    night = new_past_night(host, channel_id, entry, starts_at, now=starts_at)
    night.chooser_id = chooser_id
    night.seats = {person_id: Seat(going=True, stars=stars) for person_id, stars in scores.items()}
    return night


def require_past(night: Night) -> None:
    if night.phase != Phase.REVEALED:
        raise UserError("That night isn't in the diary. `/night history` lists those that are.")


def set_film(night: Night, entry: BallotEntry) -> None:
    """Record that another film was watched than the one on record. What was said of that one leaves the night."""
    require_past(night)
    if night.entry_of(entry.film_id) is None:
        night.entries.append(entry)
    night.film_id = entry.film_id
    night.outcome = Outcome.LOGGED
    for seat in night.seats.values():
        seat.predicted = None
        seat.stars = None
        seat.replaced = None


def set_time(night: Night, starts_at: int, typed_when: str | None = None) -> None:
    require_past(night)
    night.starts_at = starts_at
    night.typed_when = typed_when


def set_chooser(night: Night, person_id: int) -> None:
    require_past(night)
    night.chooser_id = person_id
    night.seat(person_id).going = True


def set_attendance(night: Night, came: Collection[int], absent: Collection[int]) -> None:
    """Record who came and who didn't, and leave the rest. The absent lose their scores, and keep their ratings."""
    require_past(night)
    for person_id in {*came, *absent}:
        seat = night.seat(person_id)
        seat.going = person_id in came
        if not seat.going:
            seat.stars = None


def delete(night: Night) -> None:
    """Take a night out of the diary. Members keep their ratings of its film."""
    require_past(night)
    night.film_id = None
    night.chooser_id = None
    night.voters = None
    night.outcome = Outcome.DELETED
    night.seats = {}
    night.entries = []
    night.votes = {}
    night.enter(Phase.CANCELLED, None, new_post=False)
