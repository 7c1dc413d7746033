"""Picks for each of several members, and for a group."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.core.clock import HOUR
from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.filters.availability import Availability
from bot.filters.limits import Limits
from bot.picks import seen
from bot.picks.group import MAX_GROUP, Group, GroupPicks, describe_films, group_picks
from bot.picks.group_query import GroupQuery, keep_earlier_picks
from bot.picks.methods import TasteMethod
from bot.picks.personal import PersonalSearch, Picks
from bot.picks.query import Query
from bot.picks.snapshot import Member, Snapshot
from bot.services.availability import audiences
from bot.services.availability.viewers import Viewers
from bot.services.context import Services
from bot.services.picks import limits
from bot.services.servers import members
from bot.storage import nights, offers, people
from bot.storage.database import if_writable

GROUP_PICKS = 3
ONE_SITTING = 6 * HOUR
SMALLEST_CROWD = 6


class GroupPickState(NamedTuple):
    """Who a group pick is for, and what they have been shown."""

    users: Mapping[int, str | None]  # display names by Discord id; None marks an id from an old message
    again: bool = False  # whether to leave out what they have turned down in this sitting
    on_screen: Sequence[int] = ()  # the films of the message that is being redone, which they haven't turned down


async def for_each(
    services: Services, snapshot: Snapshot, listed: Sequence[Member], everyone: Sequence[Member], query: Query
) -> list[Picks]:
    """Find the one best film of each member who is listed, of `everyone`. It is for all to see."""
    taste = TasteMethod(snapshot)
    if listed and query.method == taste.name:
        await services.compute_pool.run(taste.estimates, listed, [])  # which places them all in one batch
    one_at_a_time = asyncio.Lock()  # two threads would only take the interpreter from each other

    async def top(member: Member) -> Picks:
        binding = await _limits_in_a_crowd(services, member, everyone)
        if member.person.hidden:
            watching = await audiences.of_group(services, member.person.guild_id, [member.person], query.film_filter)
        else:
            watching = await audiences.of_member(services, member.person, query.film_filter)

        async def best(availability: Availability) -> Picks:
            search = partial(PersonalSearch, limits=binding, availability=availability, taste=taste)
            async with one_at_a_time:
                return await services.compute_pool.run(lambda: search(snapshot, member, query).page(1, explained=False))

        picks = await watching.choose(best, leaders=lambda found: found.film_ids)
        return await watching.labelled(picks)

    return await asyncio.gather(*map(top, listed))


async def for_group(
    services: Services, asker: Person, state: GroupPickState, request: GroupQuery, keeping: Sequence[int] = ()
) -> GroupPicks:
    """Pick for the users who are watching, or with none for everyone, and remember what was offered.

    Those of the films in `keeping` that are still good stay.
    """
    snapshot, group = await load_group(services, asker, state, request)
    watching = await _viewers(services, asker, group, request)
    candidates = 2 * GROUP_PICKS if watching.streams else GROUP_PICKS

    def pick(choosers: Group) -> tuple[list[int], GroupPicks]:
        """Return the leading candidates, and the picks as they may be shown."""
        ranked = group_picks(snapshot, choosers, request.query, candidates)
        chosen = replace(ranked, picks=ranked.picks[:GROUP_PICKS])
        if keeping:
            chosen = keep_earlier_picks(chosen, choosers, keeping, GROUP_PICKS)
        if choosers.members is not group.members:
            method = type(chosen.method)(snapshot)  # a new one, since a method keeps the tastes that it has worked out
            chosen = GroupPicks(group.members, describe_films(method, group, chosen.film_ids), method, chosen.note)
        return ranked.film_ids, chosen

    async def pick_among(availability: Availability) -> tuple[list[int], GroupPicks]:
        choosers = await services.snapshots.for_group_choice(asker.guild_id, replace(group, availability=availability))
        return await services.compute_pool.run(pick, choosers)

    _, result = await watching.choose(pick_among, leaders=lambda found: found[0])
    result = replace(result, wheres=await watching.where(result.film_ids))
    person_ids = [member.id for member in group.members if member.id]
    with if_writable():
        async with services.db.write(synced=False) as sql:
            await offers.withdraw(sql, person_ids, state.on_screen)
            await offers.record(sql, person_ids, result.film_ids, services.clock())
    return result


async def seen_form_films(services: Services, person: Person, state: GroupPickState, request: GroupQuery) -> list[Film]:
    """Choose the films for one member's "Seen any?" form, from a group's candidates."""
    snapshot, group = await load_group(services, person, state, request)
    if all(member.id != person.id for member in (*group.members, *group.others)):
        raise UserError("This pick isn't for you yet. If you're watching too, add yourself in its menu of people.")
    _, member = await services.snapshots.with_private_member(person)
    group = replace(group, availability=await (await _viewers(services, person, group, request)).availability())
    return await services.compute_pool.run(
        seen.form_films_for_group, snapshot, group, member, request.query, state.on_screen
    )


async def load_group(
    services: Services, asker: Person, state: GroupPickState, request: GroupQuery
) -> tuple[Snapshot, Group]:
    """Find the people to pick for, with what they have watched together and were lately offered."""
    sql = services.db.read
    now = services.clock()
    persons = await _people_behind(services, asker.guild_id, state.users)
    snapshot = await services.snapshots.get(asker.guild_id)
    everyone = [snapshot.member(person) for person in persons] or everyone_with(snapshot, asker, now)

    person_ids = [member.id for member in everyone[:MAX_GROUP]]
    excluded = [] if request.rewatches else list(await nights.watched(sql, asker.guild_id))
    if state.again:
        excluded += set(await offers.to_all_since(sql, person_ids, now - ONE_SITTING)).difference(state.on_screen)
    shares = await offers.share_offered(sql, person_ids, now)
    offered = {film_id: share for film_id, share in shares.items() if film_id not in state.on_screen}
    if len(everyone) == 1 and everyone[0].id != asker.id:
        binding = await _limits_in_a_crowd(services, everyone[0], everyone_with(snapshot, asker, now))
    else:
        binding = await limits.of_room(services, asker.guild_id, [member.id for member in everyone])
    group = Group(everyone[:MAX_GROUP], offered, excluded, others=everyone[MAX_GROUP:], limits=binding)
    if request.rewatches:
        group = await asyncio.to_thread(group.for_a_rewatch)
    return snapshot, group


def everyone_with(snapshot: Snapshot, asker: Person, now: int) -> list[Member]:
    """List the server's active members, and the asker even if nothing is known of them."""
    everyone = snapshot.active_members(now)
    if any(member.id == asker.id for member in everyone):
        return everyone
    return [snapshot.member(asker), *everyone]


async def _viewers(services: Services, asker: Person, group: Group, request: GroupQuery) -> Viewers:
    persons = [member.person for member in (*group.members, *group.others)]
    return await audiences.of_group(services, asker.guild_id, persons, request.query.film_filter)


async def _limits_in_a_crowd(services: Services, member: Member, everyone: Sequence[Member]) -> Limits:
    """Return a member's limits mixed with others', so that a public pick for them alone can't show which are theirs.

    Everyone is dealt into crowds of at least `SMALLEST_CROWD`, the same ones at every asking.
    """
    person_ids = sorted({member.id, *(other.id for other in everyone)})
    crowd_count = max(len(person_ids) // SMALLEST_CROWD, 1)
    crowd = person_ids[person_ids.index(member.id) % crowd_count :: crowd_count]
    return await limits.of_people(services, member.person.guild_id, crowd)


async def _people_behind(services: Services, guild_id: int, users: Mapping[int, str | None]) -> list[Person]:
    found = []
    for user_id, name in users.items():
        if name is not None:
            with if_writable():  # a newcomer who can't be stored has no taste to allow for
                found.append(await members.get_or_create(services, guild_id, user_id, name))
        elif person := await people.find(services.db.read, guild_id, user_id):
            found.append(person)  # but not met again, since they may have left or asked to be forgotten
    return found
