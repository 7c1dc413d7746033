"""Changes a stored night. The rule and all that follows from it are one transaction."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

from bot.core.clock import DAY, Clock
from bot.core.errors import UserError
from bot.core.rating import Rating, RatingSource
from bot.nights import bill, hosting, series, timers, watching
from bot.nights.night import UNDECIDED, EntryState, Night, Phase, SealedRating
from bot.nights.repeats import NO_REPEAT
from bot.services.context import Services
from bot.storage import guilds, nights, offers, queue, ratings, replaced_messages
from bot.storage.database import Database, Sql, is_storage_trouble
from bot.storage.nights import Shown, ShownEvent

Rule = Callable[[Night], object]


async def find(sql: Sql, guild_id: int, night_id: int) -> Night:
    """Load a night, if it is this server's."""
    night = await nights.get(sql, night_id)
    if night is None or night.guild_id != guild_id:
        raise UserError("That night is no longer here. Use `/night start` for a new one.")
    return night


async def change(services: Services, night: Night, rule: Rule) -> Night:
    """Apply a rule to the night as it now stands in the database, and return the result.

    Changes to one night that wait for the database together are applied in turn in one transaction, so that
    hundreds of votes at once load and sync the night once. Each gets the night as its own rule left it.
    """
    return await services.night_changes.submit((night.guild_id, night.id), rule)


async def apply_batch(
    db: Database, clock: Clock, key: tuple[int, int], rules: Sequence[Rule]
) -> list[Night | Exception]:
    """Apply rules to the night with this server and id. One that fails is undone alone, and gets its error."""
    results: list[Night | Exception] = []
    async with db.write() as sql:
        night = await find(sql, *key)
        for rule in rules:
            try:
                night = await _apply(sql, night, rule, clock())
            except Exception as error:
                if is_storage_trouble(error):  # SQLite may have undone the whole transaction
                    raise
                results.append(error)
            else:
                results.append(night)
    return results


async def _apply(sql: Sql, before: Night, rule: Rule, now: int) -> Night:
    """Save and return the night after a rule."""
    night = before.copy()
    rule(night)
    async with sql.savepoint():
        await _save_with_effects(sql, before, night, now)
    return night


@asynccontextmanager
async def changing(sql: Sql, night: Night, now: int) -> AsyncIterator[None]:
    """Save whatever the block does to the night, with all that follows, within the caller's transaction."""
    before = night.copy()
    yield
    await _save_with_effects(sql, before, night, now)


async def _save_with_effects(sql: Sql, before: Night, night: Night, now: int) -> None:
    timers.advance(night, now)
    released = watching.release_sealed(night, before.film_id, now)
    if before.film_id:
        for person_id, sealed in released.items():
            watching.note_replaced(night, person_id, await ratings.get(sql, person_id, before.film_id))
            await ratings.put(
                sql, person_id, [Rating(before.film_id, sealed.stars, now, RatingSource.NIGHT, review=sealed.review)]
            )
    if night != before:
        night.revision += 1
        await _follow_up(sql, before, night, now)
        await nights.save(sql, night, before)


async def add_another_film(services: Services, night: Night) -> Night:
    """Store and return the night for one more film after this one."""
    now = services.clock()
    async with services.db.write() as sql:
        night = await find(sql, night.guild_id, night.id)
        async with changing(sql, night, now):
            following = bill.another_film(night, now)
        hosting.require_no_clash(following, await nights.open_in(sql, night.guild_id), now)
        await nights.save(sql, following)
    return following


async def advance_open_nights(sql: Sql, guild_id: int, now: int) -> None:
    """Advance a server's open nights after an outside change, such as a member's deletion.

    A vote waits until it is next shown, since the estimates that break its ties must be worked out again first.
    """
    for night in await nights.open_in(sql, guild_id):
        if night.phase != Phase.VOTING:
            async with changing(sql, night, now):
                pass


async def restore_skipped_dates(sql: Sql, now: int) -> None:
    """Give every repeating night back the dates that it skipped while the clock was ahead."""
    for night in await nights.repeating_after(sql, now + 7 * DAY):
        earlier = await nights.earlier_in_series(sql, night)
        zone = await guilds.zone(sql, night.guild_id)
        async with changing(sql, night, now):
            series.restore_skipped_date(night, earlier, zone, now)


async def note_shown(services: Services, night: Night, shown: Shown) -> None:
    """Record what Discord now shows of a night."""
    async with services.db.write() as sql:
        await replaced_messages.add_current(sql, night.id, unless_message_id=shown.message_id)
        await nights.save_shown(sql, night.id, shown)


async def note_retired(services: Services, message_id: int) -> None:
    """Record that a replaced message has been dealt with."""
    async with services.db.write() as sql:
        await replaced_messages.remove(sql, message_id)


async def note_event(services: Services, night: Night, event: ShownEvent) -> None:
    """Record what Discord was last told of a night's event."""
    async with services.db.write() as sql:
        await nights.save_event(sql, night.id, event)


async def _follow_up(sql: Sql, before: Night, night: Night, now: int) -> None:
    """Apply a change's side effects: offer history, the queue, a bill's next film and a series' next night."""
    if night.phase == Phase.PICKED and before.phase in UNDECIDED:
        offered = [entry.film_id for entry in night.entries if entry.state != EntryState.RESERVE]
        await offers.record(sql, night.attendees, offered, now)

    if _watched_film(night) != _watched_film(before):
        await queue.unmark_watched(sql, night.id)
        if film_id := _watched_film(night):
            await queue.mark_watched(sql, night.guild_id, film_id, night.id)

    if bill.needs_next_film(night, before.phase):
        following = bill.next_film(night, now)
        await _take_early_ratings(sql, following, since=night.starts_at)
        await nights.save(sql, following)

    if night.repeat:
        await _continue_series(sql, night, now)


async def _take_early_ratings(sql: Sql, night: Night, since: int) -> None:
    """Count what its guests gave a bill's next film that evening, before any button had said that it was on."""
    if night.film_id is None:
        return
    for person_id, given in (await ratings.of_film(sql, night.guild_id, night.film_id)).items():
        if person_id in night.attendees and given.source == RatingSource.COMMAND and (given.rated_at or 0) > since:
            night.sealed[person_id] = SealedRating(given.stars, given.review)
            night.seats[person_id].answered = True


async def _continue_series(sql: Sql, night: Night, now: int) -> None:
    chosen = await guilds.preferences(sql, night.guild_id)
    if not series.needs_successor(night, series.successor(night, chosen.zone, now)):
        return
    others = await nights.others_open(sql, night)
    following = series.successor(night, chosen.zone, now, others)
    following.channel_id = chosen.channel_id or night.channel_id
    await nights.save(sql, following)
    night.repeat = NO_REPEAT  # the series has moved on, so this can never happen twice


def _watched_film(night: Night) -> int | None:
    return night.film_id if night.phase == Phase.REVEALED else None
