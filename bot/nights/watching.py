"""The film, the sealed ratings, the reveal, and the scores that come late."""

import json
from collections.abc import Mapping

from bot.core import stars as scale
from bot.core.clock import DAY, MINUTE
from bot.core.person import Person
from bot.core.rating import Rating, RatingSource
from bot.nights import gathering
from bot.nights.gathering import require_phase
from bot.nights.night import UNDER_WAY, BallotEntry, Night, Outcome, Phase, SealedRating

USUAL_RUNTIME = 120  # minutes, for a film of unknown length
SEALED_FOR = DAY
SCORES_OPEN_FOR = 7 * DAY  # after the reveal


def seconds_long(entry: BallotEntry | None) -> int:
    if entry and entry.runtime_minutes:
        return entry.runtime_minutes * MINUTE
    return USUAL_RUNTIME * MINUTE


def note_predictions(night: Night, film_id: int | None, stars_by_person: Mapping[int, float]) -> None:
    """Keep the bot's estimates of a film for the reveal, unless the night has changed its film since."""
    if night.film_id != film_id:
        return
    for person_id, seat in night.seats.items():
        if person_id in stars_by_person:
            seat.predicted = stars_by_person[person_id]


def start_film(night: Night, now: int) -> None:
    if night.phase == Phase.WATCHING:
        return
    require_phase(night, Phase.PICKED)
    night.started_at = now
    night.starts_at = min(night.starts_at, now)
    night.remind_at = None
    night.enter(Phase.WATCHING, now + seconds_long(night.winner), new_post=False)


def was_watched_without_start(night: Night, now: int) -> bool:
    """Say whether nobody pressed Start film, but there has been time to watch it and everyone has rated it."""
    return (
        night.phase == Phase.PICKED
        and now >= night.starts_at + seconds_long(night.winner)
        and everyone_has_rated(night)
    )


def end_film(night: Night, now: int) -> None:
    """Ask for ratings, also where nobody pressed Start, since they may have watched all the same."""
    require_phase(night, Phase.PICKED, Phase.WATCHING)
    night.remind_at = None
    night.enter(Phase.RATING, now + SEALED_FOR)


def is_sealing(phase: Phase, starts_at: int, now: int) -> bool:
    """Say whether ratings of a night's film wait for the reveal, as they do from its start time."""
    return phase in UNDER_WAY or (phase == Phase.PICKED and now >= starts_at)


def must_be_sealed(night: Night, rating: Rating) -> bool:
    """Say whether a rating of the night's film must wait for the reveal. One from days before needn't."""
    return rating.rated_at is None or rating.rated_at >= night.starts_at - DAY or not rating.is_imported


def seal(night: Night, person: Person, rating: Rating, is_for_another_night: bool = False) -> None:
    """Hold a rating until the reveal.

    It is their answer if it could be a score on this night. Anything else is only held, and replaces no answer.
    """
    is_theirs_to_give = came(night, person.id) or not is_for_another_night
    is_an_answer = is_theirs_to_give and is_score(night, person, rating)
    earlier = night.sealed.get(person.id)
    if earlier and rating.is_imported and not earlier.is_imported:
        return
    if earlier and _has_answered(night, person.id) and not is_an_answer:
        return
    review = rating.review or (earlier.review if earlier else None)
    night.sealed[person.id] = SealedRating(scale.checked(rating.stars), review, rating.is_imported)
    if is_an_answer:
        seat = night.seat(person.id)
        if seat.going is False:
            seat.going = True  # whatever they said before, they have now rated it on its card
        seat.answered = True


def has_scored(night: Night, person_id: int) -> bool:
    """Say whether the night holds someone's stars, sealed or revealed."""
    return person_id in night.sealed or (person_id in night.seats and night.seats[person_id].stars is not None)


def did_not_watch(night: Night, person_id: int) -> None:
    require_phase(night, *UNDER_WAY, Phase.REVEALED)
    night.sealed.pop(person_id, None)
    seat = night.seat(person_id)
    seat.answered = True
    seat.going = False
    seat.stars = None


def take_back(night: Night, person_id: int) -> None:
    night.sealed.pop(person_id, None)
    if _has_answered(night, person_id):
        night.seats[person_id].answered = False


def everyone_has_rated(night: Night) -> bool:
    anyone_has = any(seat.answered for seat in night.seats.values())
    return anyone_has and all(night.seats[person_id].answered for person_id in night.attendees)


def was_watched(night: Night) -> bool:
    """Say whether anyone scored the film, or it was started and not everyone says that they didn't watch."""
    return bool(_scores(night) or (night.started_at and night.attendees))


def reveal(night: Night, now: int) -> None:
    """Turn the sealed ratings into the night's scores, or let the night lapse if nobody watched."""
    require_phase(night, Phase.RATING)
    if not was_watched(night):
        gathering.cancel(night, Outcome.LAPSED)  # so that the film can be offered again
        return
    for person_id, stars in _scores(night).items():
        night.seat(person_id).stars = stars
    night.revealed_at = now
    night.enter(Phase.REVEALED, None)


def release_sealed(night: Night, sealed_film: int | None, now: int) -> dict[int, SealedRating]:
    """Take out the sealed ratings if nothing seals them any more: it is over, or has another film or a later time."""
    if not night.sealed or (night.film_id == sealed_film and is_sealing(night.phase, night.starts_at, now)):
        return {}
    released = night.sealed
    night.sealed = {}
    if night.phase != Phase.REVEALED:
        for seat in night.seats.values():
            seat.answered = False
    return released


def is_score(night: Night, person: Person, rating: Rating) -> bool:
    """Say whether a rating of a night's film is that person's score on it.

    It must be from the night or later. Its own buttons are how anyone joins a night. Any other rating counts only for
    someone who came.
    """
    time_is_rough = rating.is_imported or night.outcome == Outcome.LOGGED
    earliest = night.starts_at - DAY if time_is_rough else night.starts_at
    if rating.rated_at is None or rating.rated_at < earliest or rating.source == RatingSource.CLUB_TABLE:
        return False
    return rating.source == RatingSource.NIGHT or came(night, person.id)


def came(night: Night, person_id: int) -> bool:
    """Say whether someone was at a night: they are in, or have answered for it with stars."""
    seat = night.seats.get(person_id)
    if seat is None:
        return False
    return seat.is_in or bool(seat.stars) or (seat.answered and seat.going is not False and person_id in night.sealed)


def review_window(night: Night) -> range:
    """Return the span of time in which a review of a revealed night's film is a review of that night."""
    return range(night.starts_at - DAY, (night.revealed_at or night.starts_at) + SCORES_OPEN_FOR)


def note_replaced(night: Night, person_id: int, earlier: Rating | None) -> None:
    """Remember the rating that someone's score has replaced."""
    seat = night.seats.get(person_id)
    if seat and seat.stars and earlier and (earlier.rated_at or 0) < night.starts_at:
        seat.replaced = json.dumps(earlier)


def replaced_rating(night: Night, person_id: int) -> Rating | None:
    packed = night.seats[person_id].replaced
    return Rating(*json.loads(packed)) if packed else None


def set_score(night: Night, person_id: int, stars: float | None) -> None:
    """Add, correct or with None remove someone's score on a revealed night."""
    require_phase(night, Phase.REVEALED)
    if stars or person_id in night.seats:
        night.seat(person_id).stars = stars
    if stars and night.seats[person_id].going is False:
        night.seats[person_id].going = None  # so that their score counts them in
    if not stars and person_id in night.seats:
        night.seats[person_id].replaced = None


def _scores(night: Night) -> dict[int, float]:
    return {person_id: sealed.stars for person_id, sealed in night.sealed.items() if _has_answered(night, person_id)}


def _has_answered(night: Night, person_id: int) -> bool:
    """Say whether someone has answered with stars."""
    seat = night.seats.get(person_id)
    return bool(seat and seat.answered and seat.going is not False)
