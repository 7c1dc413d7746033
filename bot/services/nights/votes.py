"""Storing an answered vote form: its ticks, its veto, and what the voter has seen."""

from typing import NamedTuple

from bot.core.person import Person
from bot.nights import ballot, voting
from bot.nights.night import Night, Phase
from bot.nights.vetoes import VetoResult
from bot.nights.voting import BallotPaper
from bot.services.context import Services
from bot.services.nights import changes
from bot.services.ratings import seen_forms
from bot.services.ratings.seen_forms import Answered
from bot.storage import marks, nights, people


class Receipt(NamedTuple):
    night: Night
    seen: Answered | None  # None unless the form told of a film that they have seen
    is_late: bool = False
    veto: VetoResult | None = None
    is_finished: bool = False  # False if they are asked to look at the ballot again


async def seen_on_ballot(services: Services, night: Night, person: Person) -> set[int]:
    """Return the ballot's films that someone has rated or marked as seen. One query, so a form can wait for it."""
    return await marks.seen_among(services.db.read, person.id, [entry.film_id for entry in night.ballot])


async def hand_in(services: Services, night: Night, person: Person, paper: BallotPaper) -> Receipt:
    """Store a form. What they have seen is kept even if the vote has closed, and never changes the ballot's films."""
    seen = await _store_seen(services, person, paper)
    receipt = Receipt(night, seen, is_late=True)

    def rule(night: Night) -> None:
        nonlocal receipt
        if night.phase != Phase.VOTING:
            return
        if seen:
            ballot.refresh(night, [], services.clock())
        is_finished, veto = voting.hand_in(night, person.id, paper, services.clock())
        receipt = Receipt(night, seen, veto=veto, is_finished=is_finished)

    night = await changes.change(services, night, rule)
    return receipt._replace(night=night)


async def undo_seen(services: Services, night: Night, person: Person, answered_at: int) -> None:
    """Take back what a form said that they have seen. Their vote and the ballot's films stay."""
    await seen_forms.undo(services, person, answered_at)
    await changes.change(services, night, lambda night: ballot.refresh(night, [], services.clock()))


async def with_lost_votes(services: Services, night: Night) -> list[Person]:
    """Find who must be told that a veto has left them with no tick."""
    person_ids = [
        person_id for person_id, seat in night.seats.items() if seat.lost_vote and night.phase == Phase.VOTING
    ]
    return [person for person_id in person_ids if (person := await people.get(services.db.read, person_id))]


async def note_told(services: Services, night: Night, person: Person) -> None:
    async with services.db.write() as sql:
        await nights.note_told_of_lost_vote(sql, night.id, person.id)


async def _store_seen(services: Services, person: Person, paper: BallotPaper) -> Answered | None:
    """Store answers for the films not yet known as seen. With no new tick they may have skipped the question."""
    unknown = paper.listed - await marks.seen_among(services.db.read, person.id, paper.listed)
    if not unknown & paper.seen:
        return None
    return await seen_forms.store(services, person, {film_id: film_id in paper.seen for film_id in unknown})
