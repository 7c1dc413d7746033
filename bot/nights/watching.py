"""The film, the sealed ratings and the reveal."""

from bot import stars as scale
from bot.nights import gathering
from bot.nights.gathering import require
from bot.nights.night import DAY, MINUTE, SEALED, Night, Outcome, Phase

USUAL_RUNTIME = 120  # minutes, for a film of unknown length
SEALED_FOR = DAY


def start_film(night: Night, now: int) -> None:
    if night.phase == Phase.WATCHING:
        return
    require(night, Phase.PICKED)
    runtime = (night.winner and night.winner.runtime_minutes) or USUAL_RUNTIME
    night.started_at, night.remind_at = now, None
    night.enter(Phase.WATCHING, now + runtime * MINUTE, new_post=False)


def end_film(night: Night, now: int) -> None:
    """Also for a night where nobody pressed Start, since they may have watched all the same."""
    require(night, Phase.PICKED, Phase.WATCHING)
    night.remind_at = None
    night.enter(Phase.RATING, now + SEALED_FOR)


def rate(night: Night, person_id: int, stars: float | None) -> None:
    """None is "didn't watch". Before the reveal the rating is sealed; after it, it joins the scores."""
    require(night, *SEALED, Phase.REVEALED)
    if stars is not None:
        scale.checked(stars)
    seat = night.seat(person_id)
    seat.answered = True
    if night.phase == Phase.REVEALED:
        seat.stars = seat.stars if stars is None else stars
    elif stars is None:
        night.sealed.pop(person_id, None)
    else:
        night.sealed[person_id] = stars


def take_back(night: Night, person_id: int) -> None:
    require(night, *SEALED)
    night.sealed.pop(person_id, None)
    night.seat(person_id).answered = False


def everyone_has_rated(night: Night) -> bool:
    return bool(night.attendees) and all(night.seats[person_id].answered for person_id in night.attendees)


def reveal(night: Night) -> None:
    require(night, Phase.RATING)
    if not night.sealed and (night.started_at is None or everyone_has_rated(night)):
        gathering.cancel(night, Outcome.LAPSED)  # nobody watched it, so it can be offered again
        return
    for person_id, stars in night.sealed.items():
        night.seat(person_id).stars = stars
    night.sealed = {}
    night.enter(Phase.REVEALED, None)
