"""How up to date the catalog is, for `/catalog status` and the doctor."""

from typing import NamedTuple

from bot.services.upkeep import outages
from bot.services.upkeep.outages import Source
from bot.storage import refresh
from bot.storage.database import Sql


class Freshness(NamedTuple):
    refreshed_at: int | None
    progress: tuple[int, int] | None  # films fetched and wanted, while a refresh is under way
    trouble: str | None  # why the last step of the refresh failed
    edition_failure: str | None  # why MovieLens last failed to load


async def of_catalog(sql: Sql) -> Freshness:
    state = await refresh.state(sql)
    progress = await refresh.progress(sql) if state.started_at else None
    failures = {source: outage.explanation for source, outage in (await outages.current(sql)).items()}
    return Freshness(state.finished_at, progress, failures.get(Source.REFRESH), failures.get(Source.MOVIELENS))
