"""Turns the dated rows of a club's log into past nights."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.catalog.matches import OBSCURE_FAME
from bot.catalog.titles import plain_key
from bot.core.clock import DAY, date_of
from bot.core.film import Film
from bot.imports.plan import ImportPlan, to_stars
from bot.imports.upload import FilmRef

MAX_NIGHTS = 2000
_EVENING = time(20)


class LoggedNight(NamedTuple):
    film: Film
    starts_at: int
    picker: str | None
    scores: dict[str, float]  # by name; a film that was watched twice has each night's own


def nights_to_record(
    plan: ImportPlan, zone: ZoneInfo, recorded: Iterable[tuple[int, int]], now: int
) -> list[LoggedNight]:
    """List the past nights in a club's log that aren't recorded yet, at most `MAX_NIGHTS` of the latest.

    `recorded` holds the film's id and the start of each night that the server already has.
    """
    taken = {(film_id, starts_at // DAY + shift) for film_id, starts_at in recorded for shift in (-1, 0, 1)}
    found: dict[tuple[Film, int], LoggedNight] = {}
    for item in plan.upload.items:
        film = plan.matches[item.film.key].film if item.is_a_night else None
        dated = item.dated or item.shared_date
        if film is None or dated is None or not DAY < dated <= now:
            continue
        if item.value is None and not _is_plainly_named(film, item.film):
            continue
        day = next((near for near in (dated // DAY - 1, dated // DAY + 1) if (film, near) in found), dated // DAY)
        if (film, day) not in found:
            starts_at = int(datetime.combine(date_of(dated), _EVENING, zone).timestamp())
            found[film, day] = LoggedNight(film, min(starts_at, now), _picker(item.picker, plan.upload.people), {})
        if item.person and item.value:
            found[film, day].scores[item.person] = to_stars(item)[0]
    fresh = [night for (film, day), night in found.items() if (film.id, day) not in taken]
    if plan.upload.has_date_per_score:  # one person's date is only when they rated it
        fresh = [night for night in fresh if night.picker or len(night.scores) > 1]
    return sorted(fresh, key=lambda night: night.starts_at)[-MAX_NIGHTS:]


def _is_plainly_named(film: Film, ref: FilmRef) -> bool:
    """Say whether an unscored row surely names this film, and isn't a note that resembles a title."""
    if film.id and ref.year:
        return True
    return film.fame >= OBSCURE_FAME and (len(ref.title.split()) > 1 or plain_key(ref.title) == plain_key(film.title))


def _picker(written: str | None, people: Sequence[str]) -> str | None:
    """Find the picker among those who give scores. Anything else there, such as "Group vote", is nobody."""
    if not written or not people:
        return written
    key = written.casefold()
    same = [name for name in people if name.casefold() == key]
    shortened = [name for name in people if key in name.casefold().split()[:1] or name.casefold() == key.split()[0]]
    found = same or shortened
    return found[0] if len(found) == 1 else None
