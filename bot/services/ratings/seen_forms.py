"""Storing the answers to a "Seen any?" form, and taking them back."""

from collections.abc import Mapping
from itertools import islice
from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.core.rating import Mark
from bot.picks.seen import FORM_LENGTH
from bot.services.context import Services
from bot.storage import films, marks

MOST_TO_RATE = 5


class Answered(NamedTuple):
    at: int  # which stands for the form among the member's others
    ticks: int
    blanks: int


async def store(services: Services, person: Person, is_ticked: Mapping[int, bool]) -> Answered:
    """Store a tick or a blank for each film. Ids that name no film which the member can see are left out."""
    catalog = (await services.catalogs.catalog(person.guild_id)).seen_by(person.user_id)
    answers: dict[int, Mark] = {}
    async with services.db.write() as sql:
        for asked_id, ticked in islice(is_ticked.items(), FORM_LENGTH):
            film = catalog.get(asked_id) or catalog.get(await films.redirect(sql, asked_id))
            if film and film.id not in catalog.withheld and answers.get(film.id) != Mark.SEEN:
                answers[film.id] = Mark.SEEN if ticked else Mark.UNSEEN
        answered_at = await marks.add_answers(sql, person.id, answers, services.clock())
    ticks = list(answers.values()).count(Mark.SEEN)
    return Answered(answered_at, ticks, blanks=len(answers) - ticks)


async def undo(services: Services, person: Person, answered_at: int) -> None:
    """Take back a form's ticks and blanks. Ratings given since stay."""
    async with services.db.write() as sql:
        if not await marks.remove_answers(sql, person.id, answered_at):
            raise UserError("Those answers are already gone. Press **Seen any?** to answer again.")


async def to_rate(services: Services, person: Person, answered_at: int) -> list[Film]:
    """Choose a few of a form's ticks to be rated: the best known, of which a rating says most. Always the same few."""
    catalog = await services.catalogs.catalog(person.guild_id)
    ticked = await marks.ticked(services.db.read, person.id, answered_at)
    shelf = catalog.shelf.only([film_id for film_id in ticked if catalog.get(film_id)])
    best_known = sorted(zip(shelf.fame.tolist(), shelf.films.tolist(), strict=True), reverse=True)
    return [catalog[film_id] for _, film_id in best_known[:MOST_TO_RATE]]
