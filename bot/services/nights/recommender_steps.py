"""The changes to a night that need the recommender. It is slow, so it is asked before the transaction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.core.errors import UserError
from bot.core.person import Person
from bot.filters.limits import MOST_BOUND
from bot.nights import ballot, bill, deciding, hosting, timers, turns, watching
from bot.nights.ballot import BALLOT_SIZE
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


async def name_films(services: Services, night: Night, person: Person, film_ids: Sequence[int], count: int) -> Night:
    entries = [await ballots.entry_for_named(services, night, film_id) for film_id in film_ids]
    now = services.clock()
    return await changes.change(services, night, lambda night: bill.name_films(night, entries, count, person.id, now))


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
    needs_remaking = _may_remake(night) and (after_undo or await _has_unwanted_film(services, night))
    entries = await ballots.make(services, night) if needs_remaking else []
    return await _refresh_ballot(services, night, entries)


async def refresh_for_guests(services: Services, night: Night) -> Night:
    """Bring a night's films within the limits of those who are in now, as far as that upsets no vote.

    A ballot is also made again for a film that a guest has seen, or for more that they can play, so a change doesn't
    say that someone has limits.
    """
    return await _refresh(services, night) if len(night.attendees) <= MOST_BOUND else night


async def apply_ceiling(services: Services, guild_id: int) -> list[Night]:
    """Take the films above a server's new ceiling off its open nights. Returns those that have already chosen one."""
    too_late = []
    for night in await nights.open_in(services.db.read, guild_id):
        night = await _refresh(services, night)
        if above := await ballots.above_ceiling(services, night):
            await changes.change(services, night, partial(ballot.strike, film_ids=above, now=services.clock()))
        if night.film_id in above:
            too_late.append(night)
    return too_late


async def _refresh(services: Services, night: Night) -> Night:
    entries = None
    if _may_remake(night):
        is_unwanted = await _has_unwanted_film(services, night)
        unplayable = await ballots.unplayable(services, night, [entry for entry in night.ballot if not entry.added])
        if is_unwanted or unplayable:
            entries = await ballots.make(services, night)
            if is_unwanted or await ballots.unplayable(services, night, entries[:BALLOT_SIZE]) < unplayable:
                night = await _refresh_ballot(services, night, entries)
    if night.phase == Phase.RATING:
        return night
    unfit = await ballots.past_limits(services, night, ballot.standing_by(night))
    if not unfit:
        return night
    reserves = await ballots.make(services, night) if entries is None else entries
    return await changes.change(services, night, lambda night: ballot.replace_standing_by(night, unfit, reserves))


async def _refresh_ballot(services: Services, night: Night, entries: Sequence[BallotEntry]) -> Night:
    return await changes.change(services, night, lambda night: ballot.refresh(night, entries, services.clock()))


def _may_remake(night: Night) -> bool:
    return night.phase == Phase.VOTING and not night.anyone_has_voted


async def _has_unwanted_film(services: Services, night: Night) -> bool:
    own = [entry for entry in night.ballot if not entry.added]
    return bool(await ballots.past_limits(services, night, own)) or await ballots.has_seen_film(services, night)


async def advance(services: Services, night: Night, now: int) -> Night:
    """Do whatever the night has due by `now`."""
    entries = await ballots.make(services, night) if timers.needs_ballot(night, now) else None
    return await changes.change(services, night, lambda night: timers.advance(night, now, entries))


async def record_predictions(services: Services, night: Night) -> None:
    """Put the bot's estimates on record: any that the ballot lacks, and each person's until the film is over."""
    if night.phase == Phase.VOTING and any(entry.shown_stars is None for entry in night.ballot):
        shown = await ballots.shown_estimates(services, night)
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
