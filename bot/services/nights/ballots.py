"""Gets ballots, shortlists and predictions from the recommender. It is slow, so it runs before any transaction."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.core.film import Film
from bot.core.person import Person
from bot.core.stars import clamped
from bot.filters.availability import Availability
from bot.filters.film_filter import PLAYABLE, Aspect
from bot.filters.limits import NO_LIMITS
from bot.nights import bill, suggestions
from bot.nights.night import SMALL_ROOM, UNDECIDED, BallotEntry, EntryState, Night
from bot.picks import ballot
from bot.picks.ballot import BallotCriteria, ballot_entries, describe_for_group, entry_for
from bot.picks.group import MAX_GROUP, Group
from bot.picks.methods import TasteMethod
from bot.picks.snapshot import Member, Snapshot
from bot.services.availability import audiences
from bot.services.availability.viewers import Viewers
from bot.services.catalog import fact_lookups
from bot.services.context import Services
from bot.services.nights import suggesting
from bot.services.picks import limits, stored_filters
from bot.storage import diary, lookups, nights, offers, queue

MOST_OWN_ON_SHORTLIST = 4
SHORTLIST = 5


async def make(services: Services, night: Night) -> list[BallotEntry]:
    """Choose the films for a night's vote, and its reserves."""
    return await _entries(services, night, await _criteria(services, night))


async def shortlist(services: Services, night: Night, person_id: int) -> list[BallotEntry]:
    """Choose films for whoever has the turn: their own suggestions, then the bot's picks for the group."""
    criteria = await _criteria(services, night)
    theirs = {film_id: item for film_id, item in criteria.queue.items() if person_id in item.people}
    criteria = replace(criteria, queue=theirs, past=(), max_queued=MOST_OWN_ON_SHORTLIST)
    entries = (await _entries(services, night, criteria))[:SHORTLIST]
    return sorted(entries, key=lambda entry: (entry.suggested_at is None, entry.merit, entry.film_id))


async def entry_for_named(services: Services, night: Night, film_id: int) -> BallotEntry:
    """Make the entry for a film that someone named."""
    snapshot = await services.snapshots.get(night.guild_id)
    await limits.require_within_ceiling(services, night.guild_id, snapshot.catalog[film_id])
    group = await _group(services, snapshot, night)
    (entry,) = await entries_for(services, night.guild_id, snapshot, group, [film_id])
    return entry


async def entries_for(
    services: Services, guild_id: int, snapshot: Snapshot, group: Group, film_ids: Sequence[int]
) -> list[BallotEntry]:
    """Make the entries for films that are already chosen, in the order given."""
    queued = await queue.of_guild(services.db.read, guild_id)
    picks = await asyncio.to_thread(describe_for_group, snapshot, group, film_ids)
    of_unknown_length = [pick.film for pick in picks if not pick.film.runtime_minutes]
    found = await fact_lookups.find_runtimes(services, of_unknown_length) if of_unknown_length else {}
    return [
        entry_for(pick, queued.get(pick.film.id), pick.film.runtime_minutes or found.get(pick.film.id))
        for pick in picks
    ]


async def seen_form_films(services: Services, night: Night, person: Person) -> list[Film]:
    """Choose the films for someone's "Seen any?" form, from those that the night's ballot holds or may hold."""
    criteria = await _criteria(services, night)
    snapshot = await services.snapshots.get(night.guild_id)
    availability = await (await viewers_of(services, night)).availability()
    group = replace(await _group(services, snapshot, night), availability=availability)
    listed = [entry.film_id for entry in night.ballot]
    _, member = await services.snapshots.with_private_member(person)
    return await services.compute_pool.run(ballot.seen_form_films, snapshot, group, criteria, member, listed)


async def has_seen_film(services: Services, night: Night) -> bool:
    """Say whether someone who is going has seen one of the bot's own films on the ballot, unless that was the idea."""
    snapshot = await services.snapshots.get(night.guild_id)
    choosers = await services.snapshots.for_group_choice(night.guild_id, await _group(services, snapshot, night))
    guests = [member for member in (*choosers.members, *choosers.others) if member.id in night.attendees]
    own = [entry.film_id for entry in night.ballot if entry.suggested_at is None and not entry.added]
    return not choosers.rewatches and any(film_id in guest.seen for guest in guests for film_id in own)


async def past_limits(services: Services, night: Night, entries: Sequence[BallotEntry]) -> set[int]:
    """Find which of a night's films are past the limits that bind it now."""
    if not entries:
        return set()
    binding = await limits.of_room(services, night.guild_id, night.attendees)
    if binding == NO_LIMITS:
        return set()
    films = (await services.catalogs.catalog(night.guild_id)).shelf.only([entry.film_id for entry in entries])
    return set(films.films[~binding.passes(films)].tolist())


async def above_ceiling(services: Services, night: Night) -> set[int]:
    ceiling = await limits.of_server(services, night.guild_id)
    catalog = await services.catalogs.catalog(night.guild_id)
    films = filter(None, (catalog.get(entry.film_id) for entry in night.entries))
    return {film.id for film in films if ceiling.is_above_ceiling(film)}


async def predictions(services: Services, night: Night) -> dict[int, float]:
    """Predict the stars for the night's film, by person, for those who are in and have no prediction yet.

    Whoever is hidden or has rated no other film gets none, since it would be the same for anyone.
    """
    snapshot = await services.snapshots.get(night.guild_id)
    waiting = [member for member in _members(snapshot, night.attendees) if night.seats[member.id].predicted is None]
    members = [member for member in waiting if (member.history.films != night.film_id).any()]
    if not members or not night.film_id:
        return {}
    stars = await asyncio.to_thread(TasteMethod(snapshot).estimates, members, [night.film_id])
    return {member.id: clamped(row[0]) for member, row in zip(members, stars, strict=True)}


async def shown_estimates(services: Services, night: Night) -> dict[int, float]:
    """Work out again, by film, the estimates that were taken off view when someone hid their ratings or left."""
    film_ids = [entry.film_id for entry in night.entries if entry.shown_stars is None]
    if not film_ids:
        return {}
    snapshot = await services.snapshots.get(night.guild_id)
    group = await _group(services, snapshot, night)
    picks = await asyncio.to_thread(describe_for_group, snapshot, group, film_ids)
    return {pick.film.id: pick.shown_stars for pick in picks if pick.shown_stars}


async def viewers_of(services: Services, night: Night) -> Viewers:
    """Gather whose library and services count: those whom the ballot is for, and then those who are in."""
    snapshot = await services.snapshots.get(night.guild_id)
    members = _members(snapshot, night.attendees)
    if night.phase in UNDECIDED:
        members = _members_to_pick_for(snapshot, night, services.clock())
    film_filter = await stored_filters.load(services.db.read, night.filter_id)
    persons = [member.person for member in members]
    return await audiences.of_night(services, night.guild_id, persons, film_filter, night.starts_at)


async def unplayable(services: Services, night: Night, entries: Sequence[BallotEntry]) -> int:
    """Count the films that a night's people aren't known to be able to play, if they have a way to play any."""
    watching = await viewers_of(services, night)
    if not watching.is_set_up:
        return 0
    films = (await services.catalogs.catalog(night.guild_id)).shelf.only([entry.film_id for entry in entries])
    return int((~(await watching.availability()).passes(PLAYABLE, films)).sum())


async def _criteria(services: Services, night: Night) -> BallotCriteria:
    sql = services.db.read
    now = services.clock()
    others = await nights.open_in(sql, night.guild_id)
    taken = {entry.film_id for other in others if other.id != night.id for entry in bill.to_follow(other)}
    taken.update(other.film_id for other in others if other.film_id)
    struck = {entry.film_id for entry in night.entries if entry.state not in (EntryState.ON, EntryState.RESERVE)}
    queued = await queue.of_guild(sql, night.guild_id)
    expected = set(night.awaited)
    if now < night.starts_at:  # most have yet to answer
        expected = {item.people[0] for item in queued.values()} - set(night.declined)
    return BallotCriteria(
        queue=queued,
        now=now,
        film_filter=await stored_filters.load(sql, night.filter_id),
        tags=await suggesting.tags(sql, queued.values()),
        max_runtime=night.max_runtime,
        runtimes=await lookups.runtimes(sql),
        ruled_out=taken | struck,
        watched=list(await nights.watched(sql, night.guild_id)),
        present=set(night.attendees),
        expected=expected,
        past=await diary.past_ballots(sql, night.guild_id, suggestions.REMEMBERED),
    )


async def _entries(services: Services, night: Night, criteria: BallotCriteria) -> list[BallotEntry]:
    snapshot = await services.snapshots.get(night.guild_id)
    group = await _group(services, snapshot, night)
    watching = await viewers_of(services, night)

    async def choose(criteria: BallotCriteria, availability: Availability) -> list[BallotEntry]:
        equipped = replace(group, availability=availability)
        choosers = await services.snapshots.for_group_choice(night.guild_id, equipped)
        return await asyncio.to_thread(ballot_entries, snapshot, equipped, choosers, criteria)

    entries = await watching.choose(partial(choose, criteria), lambda found: [entry.film_id for entry in found])
    of_unknown_length = [snapshot.catalog[entry.film_id] for entry in entries if not entry.runtime_minutes]
    found = await fact_lookups.find_runtimes(services, of_unknown_length)
    if not found:
        return entries
    # Choose again, since a film may have turned out too long.
    return await choose(replace(criteria, runtimes={**criteria.runtimes, **found}), await watching.availability())


async def _group(services: Services, snapshot: Snapshot, night: Night) -> Group:
    """Gather the people to pick for, with what they were lately offered and what they rule out."""
    now = services.clock()
    everyone = _members_to_pick_for(snapshot, night, now)
    members = everyone[:MAX_GROUP]
    offered = await offers.share_offered(services.db.read, [member.id for member in members], now)
    binding = await limits.of_room(services, night.guild_id, night.attendees)
    group = Group(members, offered, others=everyone[MAX_GROUP:], limits=binding, is_a_crowd=len(everyone) > SMALL_ROOM)
    is_a_rewatch = (await stored_filters.load(services.db.read, night.filter_id)).asks_for(Aspect.REWATCH)
    return await asyncio.to_thread(group.for_a_rewatch) if is_a_rewatch else group


def _members_to_pick_for(snapshot: Snapshot, night: Night, now: int) -> list[Member]:
    """Return those who are in or invited or, when they are too few, everyone who hasn't said no."""
    members = _members(snapshot, night.attendees + night.awaited)
    enough = 2 if night.scheduled else 1  # a scheduled night's vote opens before most have answered
    if len(members) < enough:
        absent = set(night.declined)
        members += [
            member for member in snapshot.active_members(now) if member not in members and member.id not in absent
        ]
    if not members:
        return [snapshot.blank_member(night.guild_id)]
    return members


def _members(snapshot: Snapshot, person_ids: list[int]) -> list[Member]:
    return [snapshot.members[person_id] for person_id in person_ids if person_id in snapshot.members]
