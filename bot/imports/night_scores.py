"""Updates the scores of nights that are already recorded, when a club's log is imported again."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.core.clock import DAY
from bot.core.imported import ImportedNight
from bot.core.rating import Rating, RatingSource
from bot.imports.plan import NOT_SHOWN_NEWER, RATING_EFFECTS, Effect, ExistingRatings, ImportPlan, to_stars


class NightScore(NamedTuple):
    night_id: int
    name: str
    stars: float


class KnownNights(NamedTuple):
    """The log's nights that are in the diary already, and the scores that they are to have."""

    ids: list[int]
    scores: list[NightScore]


def rescore(
    plan: ImportPlan, nights: Iterable[ImportedNight], existing: Mapping[str | None, ExistingRatings], replaces: bool
) -> KnownNights:
    """Find the log's scores on known nights, and amend the plan's steps to say where they differ.

    A missing score is filled in. A different one changes along with its rating, or if the admin chose the file's.
    """
    by_day = {(night.film_id, night.starts_at // DAY): night for night in nights}
    known = set()
    nearest_rows: dict[tuple[int, str], tuple[int, int, ImportedNight]] = {}
    for position, step in enumerate(plan.steps):
        item = step.item
        dated = item.dated or item.shared_date
        if not (item.is_a_night and dated and step.film):
            continue
        days = [(step.film.id, dated // DAY + shift) for shift in (0, 1, -1)]  # a start is in the server's zone
        night = next((by_day[day] for day in days if day in by_day), None)
        if night is None:
            continue
        known.add(night.id)
        if item.person and item.value:
            distance = abs(night.starts_at - dated - DAY // 2)
            rival = nearest_rows.get((night.id, item.person))
            if rival is None or distance <= rival[0]:
                nearest_rows[night.id, item.person] = (distance, position, night)

    scores = []
    for (_, name), (_, position, night) in nearest_rows.items():
        step = plan.steps[position]
        theirs = existing.get(name, ExistingRatings())
        stars = to_stars(step.item)[0]
        old = night.scores.get(name.casefold())
        if (
            theirs.is_hidden
            or name.casefold() in night.absent
            or _is_their_own(old, theirs.ratings.get(night.film_id), night)
        ):
            continue
        if old != stars and step.effect not in RATING_EFFECTS:
            if old and not replaces:
                plan.steps[position] = step._replace(effect=Effect.KEPT, why=NOT_SHOWN_NEWER)
                continue
            plan.steps[position] = step._replace(effect=Effect.RESCORED, stars=stars, why=f"was {old:g}" if old else "")
        scores.append(NightScore(night.id, name, stars))
    return KnownNights(sorted(known), scores)


def _is_their_own(score: float | None, rating: Rating | None, night: ImportedNight) -> bool:
    """Say whether a night's score is one that the member gave here, which no table changes."""
    if rating is None or rating.source == RatingSource.CLUB_TABLE:
        return False
    return rating.stars == score and (rating.rated_at or 0) >= night.starts_at - DAY
