"""Past nights: listing them, recording one that was held without the bot, and correcting one's film."""

import asyncio
import json
from collections.abc import Collection
from contextlib import suppress
from zoneinfo import ZoneInfo

from bot.core.clock import DAY, HOUR
from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.core.preferences import TURNS
from bot.core.rating import Rating, RatingSource
from bot.nights import corrections, turns, watching
from bot.nights.diary import PastNight
from bot.nights.night import BallotEntry, Night, Outcome, Phase
from bot.nights.when import times
from bot.picks.snapshot import Member
from bot.services.context import Services
from bot.services.nights import changes
from bot.services.ratings import rating
from bot.storage import diary, guilds, nights, people, queue, ratings
from bot.storage.database import Sql

SAME_NIGHT = 20 * HOUR
THAT_EVENING = range(-4 * HOUR, 14 * HOUR)  # from its time, which may be when it was logged
RECENT_NIGHTS = 8  # whoever came to one of these is a regular


async def past_nights(services: Services, guild_id: int) -> list[PastNight]:
    return await diary.past_nights(services.db.read, guild_id)


async def watched_film_ids(services: Services, guild_id: int) -> list[int]:
    return list(await nights.watched(services.db.read, guild_id))


async def parse_past_time(services: Services, guild_id: int, typed: str) -> int:
    """Read a typed time such as `last friday` in the server's time zone, if it has one."""
    zone = (await guilds.preferences(services.db.read, guild_id)).timezone
    if zone is None:
        return await asyncio.to_thread(times.parse_past_anywhere, typed, services.clock())
    return await asyncio.to_thread(times.parse_past, typed, ZoneInfo(zone), services.clock())


async def settle_dates(sql: Sql, guild_id: int, zone: str) -> None:
    """Read again, in a server's first time zone, the dates that were typed before it had one."""
    for night_id, typed_when in await nights.with_typed_dates(sql, guild_id):
        typed, typed_at = json.loads(typed_when)
        starts_at = None
        with suppress(UserError):  # such as a day that hadn't yet begun there
            starts_at = times.parse_past(typed, ZoneInfo(zone), typed_at)
        await nights.settle_date(sql, night_id, starts_at)


async def correct_date(services: Services, night: Night, typed: str) -> Night:
    starts_at = await parse_past_time(services, night.guild_id, typed)
    typed_when = await _to_read_again(services.db.read, night.guild_id, typed, services.clock())
    async with services.db.write() as sql:
        night = await changes.find(sql, night.guild_id, night.id)
        shift = starts_at - night.starts_at
        others = [part for part in await nights.same_evening(sql, night) if part.phase == Phase.REVEALED]
        for part in (night, *others):
            async with changes.changing(sql, part, services.clock()):
                corrections.set_time(part, part.starts_at + shift, typed_when if part is night else None)
    return night


async def correct_company(services: Services, night: Night, rule: changes.Rule) -> Night:
    """Add to a past night's company by a rule. The newcomers' ratings from that week become their scores."""
    async with services.db.write() as sql:
        night = await changes.find(sql, night.guild_id, night.id)
        before = set(night.attendees)
        async with changes.changing(sql, night, services.clock()):
            rule(night)
            await _adopt_ratings(sql, night, set(night.attendees) - before)
    return night


async def log(
    services: Services, host: Person, channel_id: int, film: Film, when: str, chooser_id: int | None
) -> Night:
    """Put a night in the diary, with the ratings that members gave the film then as its first scores."""
    starts_at = await parse_past_time(services, host.guild_id, when)
    async with services.db.write() as sql:
        for past in await diary.past_nights(sql, host.guild_id):
            if past.film_id == film.id and abs(past.starts_at - starts_at) < SAME_NIGHT:
                raise UserError("That night is in the diary already. See `/night history`.")
        for other in await nights.open_in(sql, host.guild_id):
            if other.film_id == film.id and abs(other.starts_at - starts_at) < SAME_NIGHT:
                raise UserError(
                    "That night is still open, and goes into the diary by itself. Rate the film with `/rate`."
                )
        entry = BallotEntry(film.id, runtime_minutes=film.runtime_minutes)
        night = corrections.new_past_night(host, channel_id, entry, starts_at, services.clock())
        night.typed_when = await _to_read_again(sql, host.guild_id, when, services.clock())
        if chooser_id:
            corrections.set_chooser(night, chooser_id)

        queued = (await queue.of_guild(sql, host.guild_id)).get(film.id)
        if queued and queued.suggested_at <= starts_at + SAME_NIGHT:
            entry.suggester_id = queued.people[0]
        await _adopt_ratings(sql, night, night.attendees, from_that_evening=True)
        await nights.save(sql, night)
        if entry.suggester_id:
            await queue.mark_watched(sql, host.guild_id, film.id, night.id)
    return night


async def correct_film(services: Services, night: Night, film: Film) -> Night:
    """Change a past night's film. The ratings that were given on its buttons move with it, and the new film's count."""
    now = services.clock()
    async with services.db.write() as sql:
        night = await changes.find(sql, night.guild_id, night.id)
        wrong_id = night.film_id
        if wrong_id == film.id:
            return night
        wrong = night.winner
        moving = await _take_back_ratings(sql, night, wrong_id) if wrong_id else {}
        company = [person_id for person_id in night.seats if watching.came(night, person_id)]
        was_logged = night.outcome == Outcome.LOGGED and night.started_at is None
        async with changes.changing(sql, night, now):
            corrections.set_film(night, BallotEntry(film.id, runtime_minutes=film.runtime_minutes))
            await _adopt_ratings(sql, night, company, from_that_evening=was_logged)
        if wrong and wrong.suggester_id and wrong.suggested_at:  # all that a night from before the upgrade has kept
            tags_id = await queue.own_filter_id(sql, wrong.suggester_id, wrong.film_id)
            await queue.add(sql, wrong.suggester_id, wrong.film_id, wrong.suggested_at, tags_id)
        for person, given in moving.items():
            await rating.record(sql, person, [given._replace(film_id=film.id)], now, on_card_of=night)
        return await changes.find(sql, night.guild_id, night.id)


async def scores_left_behind(services: Services, guild_id: int, night: PastNight) -> int:
    """Count the shown scores that a night would lose with its film: those that weren't given on its buttons."""
    given = await ratings.of_film(services.db.read, guild_id, night.film_id)
    on_buttons = {person_id for person_id, each in given.items() if each.source == RatingSource.NIGHT}
    return len(night.scores.keys() - on_buttons)


async def order_of_turns(services: Services, guild_id: int) -> tuple[list[Member], dict[int, int], bool]:
    """Return the regulars, longest waiting first, with when each last chose and whether the server takes turns."""
    sql = services.db.read
    snapshot = await services.snapshots.get(guild_id)
    regulars = {
        person_id for past in (await diary.past_nights(sql, guild_id))[:RECENT_NIGHTS] for person_id in past.came
    }
    regulars.update(person_id for night in await nights.open_in(sql, guild_id) for person_id in night.attendees)
    last_turns = await diary.last_turns(sql, guild_id)
    members = {member.id for member in snapshot.members.values() if member.person.user_id}  # not a table's names
    in_line = turns.sorted_by_wait(regulars & members, last_turns)
    by_turns = (await guilds.preferences(sql, guild_id)).choosing == TURNS
    return [snapshot.members[person_id] for person_id in in_line], last_turns, by_turns


async def _to_read_again(sql: Sql, guild_id: int, typed: str, now: int) -> str | None:
    return None if (await guilds.preferences(sql, guild_id)).timezone else json.dumps([typed, now])


async def _adopt_ratings(sql: Sql, night: Night, company: Collection[int], from_that_evening: bool = False) -> None:
    """Make scores of the ratings that these people gave a past night's film in its week.

    With `from_that_evening`, anyone's open `/rate` of that very evening is taken to say that they were there.
    """
    for person_id, given in (await ratings.of_film(sql, night.guild_id, night.film_id or 0)).items():
        after = (given.rated_at or 0) - night.starts_at
        if given.source == RatingSource.CLUB_TABLE or not -DAY <= after <= watching.SCORES_OPEN_FOR:
            continue
        was_there = person_id in company
        if not was_there and from_that_evening and given.source == RatingSource.COMMAND and after in THAT_EVENING:
            person = await people.get(sql, person_id)
            was_there = bool(person and not person.hidden and person_id not in night.declined)
        if was_there and not watching.has_scored(night, person_id):
            watching.set_score(night, person_id, given.stars)


async def _take_back_ratings(sql: Sql, night: Night, wrong_id: int) -> dict[Person, Rating]:
    """Undo what a night's buttons did to members' ratings of a film, and return their scores as ratings.

    Someone who rated the film by its name meant that film, so they keep the rating, and have no score to move.
    """
    current = await ratings.of_film(sql, night.guild_id, wrong_id)
    scores = {}
    for person_id, seat in night.seats.items():
        person = await people.get(sql, person_id)
        given = current.get(person_id)
        if not (person and seat.stars and given and given.source == RatingSource.NIGHT):
            continue
        earlier = watching.replaced_rating(night, person_id)
        is_an_old_review = earlier is not None and earlier.review == given.review
        scores[person] = given._replace(stars=seat.stars, review=None if is_an_old_review else given.review)
        if (given.rated_at or 0) in watching.review_window(night):  # or else it is from a later night
            await ratings.remove(sql, person_id, [wrong_id])
            await ratings.put(sql, person_id, [earlier._replace(film_id=wrong_id)] if earlier else [])
    return scores
