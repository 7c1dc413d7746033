"""Keeps up with the Letterboxd feeds that members have linked: one at a time, and less often while it is failing."""

import logging
from collections.abc import Mapping

from bot.core.clock import DAY, HOUR, MINUTE
from bot.core.errors import UserError
from bot.core.feed import Feed, FeedEntry
from bot.runtime.backoff import Backoff
from bot.runtime.token_bucket import TokenBucket
from bot.services.context import Services
from bot.services.imports import storing
from bot.services.nights import recommender_steps
from bot.sources.http import NotSent, Unavailable
from bot.storage import feeds, nights, people
from bot.storage.feeds import Link

log = logging.getLogger(__name__)

READ_EVERY = 6 * HOUR
BEFORE_A_NIGHT = 15 * MINUTE  # before its vote opens, and again before it starts
LEAST_GAP = 5 * MINUTE  # between two readings of one feed


class FeedReader:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._pace = TokenBucket(5, 1 / 3)
        self._backoff = Backoff(services.clock, 15 * MINUTE, DAY)

    async def step(self) -> float:
        """Read the feeds that are due, and return the seconds until the next one is."""
        links = await feeds.in_use(self._services.db.read)
        for username, due_at in await self._schedule(links):
            wait = max(due_at - self._services.clock(), self._backoff.seconds_left)
            if wait > 0:
                return wait
            if delay := self._pace.delay():
                return delay
            try:
                await self._read(username, [link for link in links if link.username == username])
            except NotSent as held_back:
                return held_back.seconds
        return LEAST_GAP if links else HOUR

    async def _schedule(self, links: list[Link]) -> list[tuple[str, int]]:
        """List each feed with when it is due, the earliest first. Several servers may have linked one."""
        now = self._services.clock()
        moments: dict[int, list[int]] = {}
        for person_id, starts_at, is_scheduled, vote_opens_at in await feeds.coming_nights(self._services.db.read):
            moment = (vote_opens_at or starts_at) - BEFORE_A_NIGHT if is_scheduled else starts_at
            moments.setdefault(person_id, []).append(moment)
        due: dict[str, int] = {}
        for link in links:
            checked_at = link.checked_at if link.checked_at <= now else 0  # the clock has been put back
            for_nights = [moment for moment in moments.get(link.person_id, ()) if moment > checked_at]
            usual = checked_at + (DAY if link.is_missing else READ_EVERY)
            due_at = max(min([usual, *for_nights]), checked_at + LEAST_GAP)
            due[link.username] = min(due_at, due.get(link.username, due_at))
        return sorted(due.items(), key=lambda each: each[1])

    async def _read(self, username: str, links: list[Link]) -> None:
        services = self._services
        if not any([await feeds.of_person(services.db.read, link.person_id) for link in links]):
            return  # it was unlinked while others were being read
        try:
            feed = await services.letterboxd.feed(username)
        except NotSent:
            raise
        except Unavailable:
            self._backoff.note_failure()
            await self._note_checked(username, is_missing=None)
            return
        self._backoff.note_success()
        await self._note_checked(username, is_missing=feed is None)
        if feed:
            for link in links:
                await self._import(link.person_id, feed)

    async def _note_checked(self, username: str, is_missing: bool | None) -> None:
        async with self._services.db.write() as sql:
            await feeds.note_checked(sql, username, self._services.clock(), is_missing)

    async def _import(self, person_id: int, feed: Feed) -> None:
        services = self._services
        person = await people.get(services.db.read, person_id)
        entries = _with_news(feed.entries, await feeds.seen_stars(services.db.read, person_id, feed.entries))
        if not (person and entries):
            return
        try:
            if await storing.store_new_entries(services, person, feed._replace(entries=entries)):
                for night in await nights.open_in(services.db.read, person.guild_id):
                    if person.id in night.attendees:
                        await recommender_steps.refresh_for_seen(services, night)
        except UserError as problem:
            log.warning("A Letterboxd feed's new entries will be tried again: %s", problem)


def _with_news(entries: list[FeedEntry], seen: Mapping[str, float | None]) -> list[FeedEntry]:
    """Keep the new and edited entries and the others of their films, so that the latest viewing still counts."""
    changed = [entry for entry in entries if entry.guid not in seen or seen[entry.guid] != entry.stars]
    films = {(entry.title, entry.year) for entry in changed}
    return [
        entry._replace(old_stars=seen.get(entry.guid)) if entry in changed else entry
        for entry in entries
        if (entry.title, entry.year) in films
    ]
