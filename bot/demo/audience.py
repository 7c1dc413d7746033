"""Makes the sample members take part in a night, so that one visitor can finish it."""

import asyncio

from bot.app import MovieNight
from bot.nights import gathering, voting, watching
from bot.nights.night import UPCOMING, Night, Phase
from bot.picks.methods import TasteMethod
from bot.stars import clamped


class Audience:
    """They answer through the night's own rules whenever it is shown, each by their own estimates."""

    def __init__(self, bot: MovieNight, person_ids: list[int]) -> None:
        self._bot, self._person_ids = bot, person_ids

    async def on_night_shown(self, night: Night) -> None:
        server = await self._bot.services.servers.get(night.guild_id)
        members = [server.members[person_id] for person_id in self._person_ids if person_id in server.members]
        films = [entry.film_id for entry in night.entries]
        if not members:
            return
        table = await asyncio.to_thread(TasteMethod(server).estimates, members, films)

        def take_part(night: Night) -> None:
            for place, (member, row) in enumerate(zip(members, table.tolist(), strict=True)):
                seat, stars = night.seat(member.id), dict(zip(films, row, strict=True))
                if night.phase in UPCOMING and seat.going is None:
                    gathering.answer(night, member.id, True)
                if night.phase == Phase.VOTING and not seat.voted and seat.going:
                    liked = sorted((entry.film_id for entry in night.ballot), key=lambda film: -stars.get(film, 0))
                    voting.vote(night, member.id, liked[:2])
                if night.phase == Phase.RATING and not seat.answered:
                    whim = (place + (night.film_id or 0)) % 3 / 2 - 0.5
                    watching.rate(night, member.id, clamped(round(2 * stars.get(night.film_id or 0, 3)) / 2 + whim))

        if (changed := await self._bot.host.change(night, take_part)).revision != night.revision:
            await self._bot.host.show(changed)
