"""Makes the sample members take part in a night, so that one visitor can finish it."""

import asyncio

from bot.app import MovieNight
from bot.core.stars import clamped
from bot.nights import date_poll, gathering, voting
from bot.nights.date_poll import DatePoll, PollState
from bot.nights.night import UPCOMING, Night, Phase
from bot.picks.methods import TasteMethod
from bot.picks.snapshot import Member
from bot.services.nights import ballots, changes, polling, recommender_steps
from bot.services.ratings import rating

FILMS_TICKED = 2
RATING_NOISE = (-0.5, 0, 0.5)  # stars, so that the reveal doesn't just repeat the predictions
BUSY_ONE_IN = 3  # of a date poll's times
STARS_WITHOUT_ESTIMATE = 3


class SampleGuests:
    """Joins, votes and rates for the sample members whenever a night is shown, by each one's estimates."""

    def __init__(self, bot: MovieNight, person_ids: list[int]) -> None:
        self._bot = bot
        self._person_ids = person_ids

    async def on_night_shown(self, shown: Night) -> None:
        snapshot = await self._bot.services.snapshots.get(shown.guild_id)
        members = [member for member in snapshot.members.values() if member.id in self._person_ids]
        if not members:
            return
        film_ids = [entry.film_id for entry in shown.entries]
        table = await asyncio.to_thread(TasteMethod(snapshot).estimates, members, film_ids)  # (members, films)

        night = shown
        for member, row in zip(members, table.tolist(), strict=True):
            estimates = dict(zip(film_ids, row, strict=True))
            night = await self._take_part(night, member, estimates)

    async def on_poll_shown(self, shown: DatePoll) -> None:
        """Have each sample member tick most of a date poll's times."""

        def answer_all(poll: DatePoll, now: int) -> None:
            for person_id in self._person_ids:
                if poll.state == PollState.OPEN and person_id not in poll.answers:
                    can = [time for place, time in enumerate(poll.times) if (place + person_id) % BUSY_ONE_IN]
                    date_poll.answer(poll, person_id, can, (), now)

        snapshot = await self._bot.services.snapshots.get(shown.guild_id)
        if all(person_id in snapshot.members for person_id in self._person_ids):
            await polling.change(self._bot.services, shown, answer_all)

    async def _take_part(self, night: Night, member: Member, estimates: dict[int, float]) -> Night:
        """Give whatever answer the night is waiting for from this member. Returns the night as it then is."""
        services = self._bot.services
        night = await changes.change(services, night, lambda latest: _join_and_vote(latest, member.id, estimates))
        if night.phase == Phase.CHOOSING and night.chooser_id == member.id:
            for entry in (await ballots.shortlist(services, night, member.id))[:1]:
                night = await recommender_steps.take_turn(services, night, member.person, entry.film_id)
        if night.phase == Phase.RATING and night.film_id and not night.seat(member.id).answered:
            stars = _stars_given(member.id, night.film_id, estimates)
            night = await rating.give_on_card(services, member.person, night.id, stars)
        return night


def _join_and_vote(night: Night, person_id: int, estimates: dict[int, float]) -> None:
    seat = night.seat(person_id)
    if night.phase in UPCOMING and seat.going is None and not seat.maybe:
        gathering.answer(night, person_id, going=True)
    is_their_turn = night.anyone_has_voted  # the visitor goes first, since a vote ends the host's changes to the ballot
    if night.phase == Phase.VOTING and is_their_turn and seat.going and not seat.voted:
        film_ids = [entry.film_id for entry in night.ballot]
        best_first = sorted(film_ids, key=lambda film_id: -estimates.get(film_id, 0))
        voting.vote(night, person_id, best_first[:FILMS_TICKED])


def _stars_given(person_id: int, film_id: int, estimates: dict[int, float]) -> float:
    """Choose a rating near the estimate, always the same for one person and film."""
    estimate = estimates.get(film_id, STARS_WITHOUT_ESTIMATE)
    nearest_half = round(2 * estimate) / 2
    noise = RATING_NOISE[(person_id + film_id) % len(RATING_NOISE)]
    return clamped(nearest_half + noise)
