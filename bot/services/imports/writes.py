"""Converts a plan into the rows to store. Until it has an id, the nth new film (from 1) has id −n."""

from collections import defaultdict
from typing import NamedTuple

from bot.catalog.catalog import Catalog
from bot.core.feed import Feed
from bot.core.film import Film
from bot.core.imported import ImportedRating
from bot.core.rating import Mark
from bot.imports.club_log import LoggedNight
from bot.imports.draft import ASK_AGAIN, Destination, ImportChoices, Topic
from bot.imports.night_scores import KnownNights
from bot.imports.plan import LIST_EFFECTS, MARK_EFFECTS, Effect, ImportPlan


class Writes(NamedTuple):
    new_films: list[Film]
    scores: dict[str | None, list[ImportedRating]]  # by name in a club's table, or under None for the member's own
    listed: dict[Mark, list[int]]  # the films that the file has without a score
    new_marks: list[tuple[int, Mark, int | None]]  # each with when it was answered, if it was on a form
    size: int  # how many ratings and marks change
    known_nights: KnownNights
    logged_nights: list[LoggedNight]
    answers: dict[str, int | None]  # about titles, to remember
    other_names: dict[str, str]  # other spellings of people's names, to remember
    private_duplicates: list[int]  # hidden members' films, which stand in for new ones
    list_films: list[int]  # for the queue or the library, with those that it has already
    feed: Feed | None
    in_doubt: set[str]  # the guids of the feed's entries that wait for the member


def writes_of(
    plan: ImportPlan,
    known_nights: KnownNights,
    logged_nights: list[LoggedNight],
    choices: ImportChoices,
    catalog: Catalog,
) -> Writes:
    unknown = dict.fromkeys([*plan.new_films, *(night.film for night in logged_nights if not night.film.id)])
    duplicates = {film: duplicate.id for film in unknown if (duplicate := catalog.private_duplicate(film))}
    new_films = [film for film in unknown if film not in duplicates]
    film_ids = duplicates | {film: -number for number, film in enumerate(new_films, 1)}

    scores = defaultdict(list)
    listed = defaultdict(list)
    new_marks = []
    list_films = []
    for step in plan.steps:
        item, effect, film, scored = step.item, step.effect, step.film, step.scored
        if choices.destination != Destination.MEMBER:
            if film and effect in (*LIST_EFFECTS, Effect.SAME):
                list_films.append(film.id or film_ids[film])
        elif film and scored:
            offered = scored.offered._replace(film_id=film.id or film_ids[film])
            scores[item.person].append(scored._replace(offered=offered))
        elif film and item.mark and (effect in MARK_EFFECTS or effect == Effect.SAME):
            film_id = film.id or film_ids[film]
            listed[item.mark].append(film_id)
            if effect in MARK_EFFECTS:
                new_marks.append((film_id, item.mark, item.answered_at))
    for rows in scores.values():
        rows.sort(key=lambda row: row.offered.film_id)  # in the table's own order, which is the quickest to insert

    answers = {}
    for key, answer in choices.about(Topic.FILM).items():
        if key in plan.matches and answer != ASK_AGAIN:
            film = plan.matches[key].film
            answers[key] = (film.id or film_ids.get(film)) if film else None
    nights = [each._replace(film=each.film._replace(id=each.film.id or film_ids[each.film])) for each in logged_nights]
    size = len(plan.changes)
    return Writes(
        new_films,
        scores,
        listed,
        new_marks,
        size,
        known_nights,
        nights,
        answers,
        plan.upload.other_names,
        private_duplicates=list(duplicates.values()),
        list_films=list_films,
        feed=plan.upload.feed,
        in_doubt=_entries_in_doubt(plan),
    )


def _entries_in_doubt(plan: ImportPlan) -> set[str]:
    if plan.upload.feed is None:
        return set()
    steps = zip(plan.upload.feed.entries, plan.steps, strict=True)
    return {entry.guid for entry, step in steps if step.effect == Effect.UNCLEAR}
