"""Maintenance: recording which servers have the bot, daily backups, and deleting what has expired."""

import asyncio
import logging
from collections.abc import Collection, Iterable

from bot.core.clock import DAY, ClockGap, jump_between
from bot.core.errors import UserError
from bot.services.availability.streaming_cache import BELIEVED_FOR
from bot.services.catalog import editions, lookup_cache
from bot.services.context import Services
from bot.services.nights import changes
from bot.services.picks import stored_filters
from bot.services.servers import button_state
from bot.sources import media_servers
from bot.storage import (
    backups,
    button_texts,
    date_polls,
    drafts,
    filters,
    guilds,
    imports,
    library,
    lookups,
    merged_rows,
    meta,
    offers,
    streaming,
    table_names,
)
from bot.storage.database import Database, Sql

log = logging.getLogger(__name__)

KEPT_AFTER_LEAVING = 30 * DAY
DRAFTS_KEPT = 7 * DAY
_STRANGERS = (
    "This bot isn't in the servers that its database has. Check that DISCORD_TOKEN and MOVIENIGHT_DATA belong "
    "together. If it really has left them, run `movienight leave`, and their data is deleted after 30 days."
)


async def set_present(services: Services, guild_id: int, present: bool) -> None:
    """Note that the bot has joined or left a server."""
    async with services.db.write() as sql:
        await guilds.set_present(sql, [guild_id], present, await _departure_time(sql, services.clock()))


async def record_servers(services: Services, application_id: int, present: Collection[int]) -> None:
    """Note that the bot is in these servers and no others. Refuse if the database seems another bot's."""
    now = services.clock()
    async with services.db.write() as sql:
        stored = set(await guilds.present(sql))
        is_another_bot = await meta.get(sql, "application") not in (None, application_id)
        if is_another_bot and stored.difference(present):
            raise UserError(_STRANGERS)
        if stored and stored.isdisjoint(present):
            if present:
                raise UserError(_STRANGERS)
            log.warning("%s", _STRANGERS)
            return
        await meta.put(sql, "application", application_id)
        await guilds.set_present(sql, present, True, now)
        await guilds.set_present(sql, stored.difference(present), False, await _departure_time(sql, now))


async def leave_all(db: Database, now: int) -> int:
    """Note that the bot has left every server, and count them."""
    async with db.write() as sql:
        stored = await guilds.present(sql)
        await guilds.set_present(sql, stored, False, now)
    return len(stored)


async def tidy(services: Services, present: Collection[int]) -> None:
    """Make the day's backup, and delete what has expired. No server among `present` is deleted."""
    now = services.clock()
    await asyncio.to_thread(backups.run_daily, services.settings.database, now)
    async with services.db.write() as sql:
        await changes.restore_skipped_dates(sql, now)
        doubt = await _check_clock(sql, now)
        await meta.put(sql, "clock", doubt)
        jump = jump_between(await meta.get(sql, "tidied") or now, now)
        await guilds.move_departures(sql, jump)
        await meta.put(sql, "tidied", now)
        if jump.seconds:
            log.info("The clock has moved by %d days, so I am deleting nothing today", jump.seconds // DAY)
            return
        at_least = doubt.earliest(now)
        await drafts.remove_before(sql, at_least - DRAFTS_KEPT)
        await date_polls.remove_finished(sql, at_least - DAY)
        await imports.remove_before(sql, at_least - imports.KEPT_FOR)
        await table_names.remove_claims_before(sql, at_least - imports.KEPT_FOR)
        await button_texts.remove_before(sql, at_least - button_state.KEPT_FOR)
        await offers.remove_expired(sql, at_least)
        await merged_rows.remove_orphans(sql, doubt.latest(now), at_least - imports.KEPT_FOR)
        await filters.remove_unused(sql, doubt.latest(now), at_least - stored_filters.KEPT_FOR)
        await lookups.remove_before(sql, at_least - lookup_cache.KEPT_FOR)
        await streaming.remove_before(sql, at_least - BELIEVED_FOR)
        await library.keep_media_servers(sql, services.settings.library_servers, media_servers.names(services.settings))
    long_gone = set(await guilds.left_before(services.db.read, at_least - KEPT_AFTER_LEAVING)).difference(present)
    await delete_servers(services.db, long_gone)
    services.snapshots.drop(long_gone)
    await asyncio.to_thread(editions.remove_unused, services.settings)


async def _check_clock(sql: Sql, now: int) -> ClockGap:
    """Check the clock for a jump since the last daily run."""
    stored = ClockGap(*await meta.get(sql, "clock") or ())
    return stored.after(await meta.get(sql, "tidied") or now, now)


async def _departure_time(sql: Sql, now: int) -> int:
    """Date a server's leaving so that a clock that is behind doesn't shorten its days of grace."""
    return (await _check_clock(sql, now)).latest(now)


async def delete_servers(db: Database, guild_ids: Iterable[int]) -> None:
    """Delete servers with all that is theirs, one a transaction so that members never wait long."""
    for guild_id in guild_ids:
        async with db.write() as sql:
            await guilds.remove(sql, guild_id)


async def note_synced_commands(services: Services, version: str) -> None:
    async with services.db.write() as sql:
        await meta.put(sql, "commands", version)
