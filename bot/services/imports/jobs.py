"""The slow steps of an import. They run in the worker, so each takes and returns plain data."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.catalog import merging
from bot.core.availability import IMPORTED_LIST
from bot.core.errors import OutOfDate
from bot.core.feed import ARRIVALS
from bot.core.film import Film
from bot.core.person import Person
from bot.filters.limits import Limits
from bot.imports import club_log, reading
from bot.imports.attachments import open_file
from bot.imports.club_log import LoggedNight
from bot.imports.draft import QUEUE_AS_ADMIN, SKIP, ButtonAnswer, Destination, Draft, ImportChoice, ImportChoices, Topic
from bot.imports.night_scores import KnownNights, rescore
from bot.imports.person_names import KnownNames
from bot.imports.plan import Effect, ExistingList, ExistingRatings, ImportPlan, make_plan
from bot.imports.preview import Interpretation, Preview, interpretation_of, preview_of
from bot.imports.roles import ColumnRole
from bot.imports.upload import SCALES, Upload
from bot.nights.suggestions import MOST_QUEUED
from bot.services.imports.writes import Writes, writes_of
from bot.services.nights import suggesting
from bot.services.worker import JobContext
from bot.storage import (
    diary,
    feeds,
    films,
    guilds,
    imported_nights,
    imports,
    library,
    limits,
    marks,
    nights,
    people,
    queue,
    ratings,
    table_names,
)
from bot.storage.database import Sql


class DraftStatus(NamedTuple):
    """How a draft was read, with its preview once no question is open."""

    interpretation: Interpretation
    preview: Preview | None = None


class _Planned(NamedTuple):
    plan: ImportPlan
    choices: ImportChoices
    known_nights: KnownNights
    logged_nights: list[LoggedNight]
    preview: Preview


class _Analysis(NamedTuple):
    """The result of reading and planning a draft, which is cached for the next step."""

    upload: Upload
    status: DraftStatus
    planned: _Planned | None


# The latest only, by its contents and all else that it depends on. A preview is usually confirmed as it stands.
_latest: dict[object, _Analysis] = {}


def free_memory() -> None:
    """Drop the plan that is kept, before another large job. It can be worked out again."""
    _latest.clear()


async def start(context: JobContext, person: Person, name: str, data: bytes, now: int) -> tuple[str, DraftStatus]:
    """Open a file. Returns its draft as text, and how that stands."""
    _latest.clear()
    contents = open_file(name, data).to_json()
    return contents, await status_of(context, person, contents, now)


async def status_of(context: JobContext, person: Person, contents: str, now: int) -> DraftStatus:
    return (await _analyse(context, person, contents, now)).status


async def amend(
    context: JobContext, person: Person, contents: str, answer: ButtonAnswer | None, now: int
) -> tuple[str, DraftStatus]:
    """Add an answer to a draft, or with None take back the last."""
    draft = Draft.from_json(contents)
    if answer is None:
        del draft.choices[-1:]
    else:
        subject = _subject((await _analyse(context, person, contents, now)).upload, answer)
        draft.choices.append(ImportChoice(answer.topic, subject, answer.value))
    contents = draft.to_json()
    return contents, await status_of(context, person, contents, now)


async def plan_writes(
    context: JobContext, person: Person, contents: str, with_nights: bool, now: int
) -> tuple[DraftStatus, Writes | None]:
    """Turn a draft into rows to write, unless it still has a question open."""
    _, found, planned = await _analyse(context, person, contents, now)
    if planned is None:
        return found, None
    catalog = await context.catalogs.catalog(person.guild_id)
    logged_nights = planned.logged_nights if with_nights else []
    writes = writes_of(planned.plan, planned.known_nights, logged_nights, planned.choices, catalog)
    merging.check_own_film_limit(len(catalog.own) + len(writes.new_films))
    return found, writes


async def plan_revisions(sql: Sql, member: Person) -> tuple[object, ...]:
    """Return a value that changes whenever anything that a member's plan depends on does."""
    return (
        await people.get(sql, member.id),
        *(await table_names.owners(sql, member.guild_id)).items(),
        await films.revisions(sql, member.guild_id),
        await guilds.preferences(sql, member.guild_id),
        *await diary.showings(sql, member.guild_id),
        await imported_nights.scores_revision(sql, member.guild_id),
        *(await imports.title_answers(sql, member.id)).items(),
    )


def _subject(upload: Upload, answer: ButtonAnswer) -> str:
    """Return the column, name or film that an answer is about. Refuses an answer that no button offers."""
    subjects = [""]
    is_valid = True
    match answer.topic:
        case Topic.COLUMN_ROLE:
            subjects = [column.name for column in upload.columns]
            is_valid = answer.value in list(ColumnRole)
        case Topic.COLUMN_SCALE:
            subjects = [column.name for column in upload.columns]
            is_valid = answer.value in SCALES
        case Topic.ONLY_MY_NAME | Topic.SAME_PERSON:
            subjects = upload.people
        case Topic.FILM:
            subjects = [item.film.key for item in upload.items]
        case Topic.SCALE | Topic.DEFAULT_SCALE:
            is_valid = answer.value in SCALES
        case Topic.DESTINATION:
            is_valid = answer.value in (*Destination, QUEUE_AS_ADMIN) and bool(upload.columns)
    if not is_valid or not 0 <= answer.position < len(subjects):
        raise OutOfDate
    return subjects[answer.position]


async def _analyse(context: JobContext, person: Person, contents: str, now: int) -> _Analysis:
    key = (contents, await plan_revisions(context.db.read, person))
    if key not in _latest:
        _latest.clear()
        draft = Draft.from_json(contents)
        catalog = (await context.catalogs.catalog(person.guild_id)).seen_by(person.user_id)
        upload = reading.read(draft, catalog, await _known_names(context.db.read, person.guild_id))
        planned = None if upload.question else await _plan(context, person, draft, upload, now)
        found = DraftStatus(interpretation_of(upload, draft.choices), planned.preview if planned else None)
        _latest[key] = _Analysis(upload, found, planned)
    return _latest[key]


async def _known_names(sql: Sql, guild_id: int) -> KnownNames:
    return KnownNames(await table_names.spellings(sql, guild_id), await table_names.other_names(sql, guild_id))


async def _plan(context: JobContext, person: Person, draft: Draft, upload: Upload, now: int) -> _Planned:
    sql = context.db.read
    catalog = (await context.catalogs.catalog(person.guild_id)).seen_by(person.user_id)
    known = await table_names.owners(sql, person.guild_id) if upload.is_club_table else {}
    owners = {name: known[name.casefold()] for name in upload.people if name.casefold() in known}
    existing = await _existing_ratings(sql, owners.items() if upload.is_club_table else [(None, person)], person)
    if upload.feed:
        removed_at = await feeds.removed_ratings(sql, person.id)
        existing[None] = existing[None]._replace(
            removed_at=removed_at, undated_before=await _last_file_at(sql, person, now)
        )
    remembered = {key: film_id or SKIP for key, film_id in (await imports.title_answers(sql, person.id)).items()}
    target = await _existing_list(sql, person, draft.choices)
    plan = make_plan(catalog, upload, existing, draft.choices, remembered, target)

    logged_nights = []
    known_nights = KnownNights([], [])
    if upload.is_club_table:
        replaces = bool(draft.choices.value(Topic.REPLACE))
        known_nights = rescore(plan, await imported_nights.of_guild(sql, person.guild_id), existing, replaces)
        zone = await guilds.zone(sql, person.guild_id)
        logged_nights = club_log.nights_to_record(plan, zone, await diary.showings(sql, person.guild_id), now)
    members = {name: owner.name if owner.user_id else None for name, owner in owners.items()}
    preview = preview_of(plan, draft.choices, remembered, members, len(logged_nights))
    return _Planned(plan, draft.choices, known_nights, logged_nights, preview)


async def _existing_ratings(
    sql: Sql, owners: Iterable[tuple[str | None, Person]], importer: Person
) -> dict[str | None, ExistingRatings]:
    existing = {}
    for name, owner in owners:
        if owner.hidden and owner.id != importer.id:  # an admin's preview must not give away what a member hides
            existing[name] = ExistingRatings(is_hidden=True)
            continue
        given = {rating.film_id: rating for rating in await ratings.own(sql, owner.id)}
        marked = await marks.of_person(sql, owner.id) if name is None else {}
        existing[name] = ExistingRatings(given, marked)
    return existing


async def _existing_list(sql: Sql, person: Person, choices: ImportChoices) -> ExistingList | None:
    destination = choices.destination
    if destination == Destination.MEMBER:
        return None
    if destination == Destination.LIBRARY:
        return ExistingList(Effect.IN_LIBRARY, set(await library.film_ids(sql, person.guild_id, [IMPORTED_LIST])))
    queued = await queue.of_guild(sql, person.guild_id)
    watched = await nights.watched(sql, person.guild_id)
    ceiling = Limits.of(*await limits.combined(sql, person.guild_id, []))

    def why_refused(film: Film) -> str | None:
        if ceiling.is_above_ceiling(film):
            return "it is for an older audience than this server allows"
        return "this server has watched it" if film.id in watched and film.id not in queued else None

    backed = {film_id for film_id, item in queued.items() if person.id in item.people}
    room = MOST_QUEUED - len(queued)
    if choices.is_uncapped or (own_room := await suggesting.room_for(sql, person, queued)) >= room:
        return ExistingList(Effect.QUEUED, backed, room, why_refused, set(queued))
    return ExistingList(
        Effect.QUEUED, backed, own_room, why_refused, set(queued), "you have as many open suggestions as are allowed"
    )


async def _last_file_at(sql: Sql, person: Person, now: int) -> int:
    """Return when a member can last have got undated ratings: at their latest file, or before imports are on record."""
    on_record_since = now - imports.KEPT_FOR
    recent = await imports.since(sql, person.guild_id, on_record_since)
    files = [each for each in recent if each.source != ARRIVALS and each.person_id == person.id]
    return files[0].made_at if files else on_record_since
