"""Undoes imported scores that are still sealed, because their film's night hasn't been revealed."""

from typing import NamedTuple

from bot.core.imported import ImportedRating
from bot.core.person import Person
from bot.nights import watching
from bot.nights.night import Night
from bot.services.nights import changes
from bot.storage import imports, nights, ratings
from bot.storage.database import Sql


class SealedScores(NamedTuple):
    """One person's imported scores of a night's film that came while it was sealed, oldest first."""

    film_id: int
    night: Night
    rows: list[ImportedRating]


async def sealed_scores(sql: Sql, owner: Person, now: int) -> list[SealedScores]:
    found = []
    for film_id, night_id in (await nights.sealing(sql, owner.guild_id, now)).items():
        night = await changes.find(sql, owner.guild_id, night_id)
        sealed_at = min(night.starts_at, night.started_at or night.starts_at)
        rows = await imports.scores_since(sql, owner.id, film_id, sealed_at)
        found.append(SealedScores(film_id, night, [row for row in rows if watching.must_be_sealed(night, row.offered)]))
    return found


async def seal_again(sql: Sql, owner: Person, scores: SealedScores, undone_id: int, now: int) -> None:
    """Rebuild a sealed rating from the remaining imports. One that the member gave themselves stays."""
    night = scores.night
    held = night.sealed.get(owner.id)
    if held and not held.is_imported:
        return
    public = await ratings.get(sql, owner.id, scores.film_id)
    kept = [row._replace(earlier=public) for row in scores.rows if row.import_id != undone_id]
    if held is None:  # what was sealed before, they have removed
        was_refused = {row.import_id for row in scores.rows if row.result == row.earlier}
        kept = [row for row in kept if row.import_id in was_refused]
    await imports.record_ratings(sql, owner.id, kept)
    async with changes.changing(sql, night, now):
        if held:
            watching.take_back(night, owner.id)
        for row in kept:
            if row.result != public:
                watching.seal(night, owner, row.result)
