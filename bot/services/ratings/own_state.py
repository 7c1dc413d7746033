"""Where one member stands with one film. It includes what is hidden or sealed, so it is for their eyes alone."""

from typing import NamedTuple

from bot.core.film import Film
from bot.core.person import Person
from bot.core.rating import Mark
from bot.filters.limits import Breach
from bot.picks.methods import DEFAULT_TUNING
from bot.picks.predict import Prediction, predict
from bot.picks.query import DEFAULT_METHOD
from bot.services.context import Services
from bot.services.nights import suggesting
from bot.services.picks import limits
from bot.services.ratings import film_lists, rating
from bot.services.ratings.rating import OwnRating


class OwnState(NamedTuple):
    """Someone who has rated a film has no `prediction` for it."""

    rating: OwnRating | None = None
    marks: frozenset[Mark] = frozenset()
    backs_it: bool = False  # in the queue
    prediction: Prediction | None = None
    breach: Breach | None = None  # of their limits


async def of_film(services: Services, person: Person, film: Film) -> OwnState:
    backs_it = person.id in await suggesting.backers(services, person.guild_id, film.id)
    if given := await rating.own(services.db.read, person, film.id):
        return OwnState(given, backs_it=backs_it)
    snapshot, member = await services.snapshots.with_private_member(person)
    marks = {mark for mark in (Mark.SEEN, Mark.DISMISSED) if film.id in member.marked(mark)}
    if film.id in film_lists.still_wanted(member):
        marks.add(Mark.WATCHLIST)
    prediction = await services.compute_pool.run(predict, snapshot, member, film, DEFAULT_METHOD, DEFAULT_TUNING)
    return OwnState(
        None, frozenset(marks), backs_it, prediction, (await limits.of_person(services, person)).breach_by(film)
    )
