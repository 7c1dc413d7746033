"""The changes to a night that need the recommender. It is slow, so it is asked before the transaction."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bot.core.errors import UserError
from bot.core.person import Person
from bot.filters.limits import MOST_BOUND
from bot.nights import ballot, deciding, hosting, timers, turns, watching
from bot.nights.hosting import NightOptions
from bot.nights.night import BallotEntry, Night, Phase
from bot.services.context import Services
from bot.services.nights import ballots, changes
from bot.storage import nights


async def begin(services: Services, night: Night) -> Night:
    return await _with_ballot(services, night, deciding.begin)


async def just_pick(services: Services, night: Night) -> Night:
    return await _with_ballot(services, night, deciding.just_pick)


async def name_film(services: Services, night: Night, person: Person, film_id: int) -> Night:
    entry = await ballots.entry_for_named(services, night, film_id)
    now = services.clock()
    return await changes.change(services, night, lambda night: deciding.name_film(night, entry, person.id, now))


async def take_turn(services: Services, night: Night, person: Person, film_id: int) -> Night:
    entry = await ballots.entry_for_named(services, night, film_id)
    now = services.clock()
    return await changes.change(services, night, lambda night: turns.choose(night, person.id, entry, now))


async def add_film(services: Services, night: Night, film_id: int) -> Night:
    entry = await ballots.entry_for_named(services, night, film_id)
    return await changes.change(services, night, lambda night: ballot.add(night, entry))


async def deal(services: Services, night: Night) -> Night:
    """Replace the ballot's films with others."""
    emptied = night.copy()
    ballot.set_aside(emptied)
    entries = await ballots.make(services, emptied)
    return await changes.change(services, night, lambda night: ballot.deal(night, entries, services.clock()))


async def set_options(services: Services, night: Night, limits: NightOptions) -> Night:
    """Change a night's name, theme and longest runtime. A ballot that is already up is made again."""
    ballot.require_open_to_change(night)
    entries = None
    changed = replace(night, filter_id=limits.filter_id, max_runtime=limits.max_runtime)
    if night.phase != Phase.GATHERING and changed != night:
        entries = await ballots.make(services, changed)
        if not entries:
            raise UserError("No film fits that, so nothing was changed. Try something wider.")
    now = services.clock()
    return await changes.change(services, night, lambda night: hosting.set_options(night, limits, entries, now))


async def refresh_for_seen(services: Services, night: Night, after_undo: bool = False) -> Night:
    """Bring a lobby or an open ballot up to date with who has seen what.

    Until someone votes a ballot is made again if a guest has seen one of the bot's own films, or has taken answers
    back. After that it only says who has seen what.
    """
    may_change = night.phase == Phase.VOTING and not night.anyone_has_voted
    needs_remaking = may_change and (after_undo or await ballots.has_unwanted_film(services, night))
    entries = await ballots.make(services, night) if needs_remaking else []
    return await changes.change(services, night, lambda night: ballot.refresh(night, entries, services.clock()))


async def refresh_for_guests(services: Services, night: Night) -> Night:
    """Make a ballot again, until someone votes, if a guest who has just come can't use one of its films.

    Having seen one does it too, so the change doesn't tell that they have limits.
    """
    may_change = night.phase == Phase.VOTING and not night.anyone_has_voted and len(night.attendees) <= MOST_BOUND
    if may_change and await ballots.has_unwanted_film(services, night):
        return await refresh_for_seen(services, night)
    return night


async def refresh_open_ballots(services: Services, guild_id: int) -> None:
    """Bring a server's ballots within limits that have just changed."""
    for night in await nights.open_in(services.db.read, guild_id):
        await refresh_for_guests(services, night)


async def advance(services: Services, night: Night, now: int) -> Night:
    """Do whatever the night has due by `now`."""
    entries = await ballots.make(services, night) if timers.needs_ballot(night, now) else None
    return await changes.change(services, night, lambda night: timers.advance(night, now, entries))


async def record_predictions(services: Services, night: Night) -> None:
    """Put the bot's estimates on record: any that the ballot lacks, and each person's until the film is over."""
    if night.phase == Phase.VOTING and (shown := await ballots.shown_estimates(services, night)):
        await changes.change(services, night, lambda night: ballot.show_estimates(night, shown))
    if night.phase not in (Phase.PICKED, Phase.WATCHING):
        return
    film_id = night.film_id
    if found := await ballots.predictions(services, night):
        await changes.change(services, night, lambda night: watching.note_predictions(night, film_id, found))


async def _with_ballot(
    services: Services, night: Night, rule: Callable[[Night, Sequence[BallotEntry], int], None]
) -> Night:
    entries = await ballots.make(services, night) if night.phase == Phase.GATHERING else []
    return await changes.change(services, night, lambda night: rule(night, entries, services.clock()))
