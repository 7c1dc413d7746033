"""Undoes an import, leaving what the other imports and members' own changes would have given without it."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.imported import ImportedRating
from bot.core.person import Person
from bot.core.rating import Rating, RatingSource
from bot.imports.draft import LIST_SOURCES, Destination
from bot.imports.replay import replay
from bot.services.context import Services
from bot.services.imports import sealed
from bot.services.ratings import rating
from bot.storage import feeds, imported_nights, imports, library, merges, people, queue, ratings, table_names
from bot.storage.database import Sql
from bot.storage.imports import KEPT_FOR, Import
from bot.storage.nights import show_upcoming_again
from bot.storage.table_names import Claim

_THE_CLUBS = (RatingSource.CLUB_TABLE, LIST_SOURCES[Destination.LIBRARY])


class UndoCounts(NamedTuple):
    ratings: int
    marks: int
    nights: int
    scores: int  # on nights that stay
    changed_since: int  # ratings that stay because the member has changed them
    in_other_imports: int  # ratings that stay because another import has them
    was_a_list: bool  # for the queue or the library
    has_unlinked: bool  # whether it had linked a feed


@dataclass
class _Rewound:
    """One person's ratings without one import."""

    ratings: dict[int, Rating | None] = field(default_factory=dict)  # those that differ, by film
    later_rows: list[ImportedRating] = field(default_factory=list)  # later imports' history, as replayed
    written: set[int] = field(default_factory=set)  # the films that the import changed, including the next two
    changed_since: set[int] = field(default_factory=set)
    in_other_imports: set[int] = field(default_factory=set)


async def undoable(services: Services, person: Person, is_admin: bool) -> list[Import]:
    return await _undoable(services.db.read, person, is_admin, services.clock())


async def undo(services: Services, person: Person, import_id: int, is_admin: bool) -> UndoCounts:
    now = services.clock()
    async with services.db.write() as sql:
        done = next((each for each in await _undoable(sql, person, is_admin, now) if each.id == import_id), None)
        if done is None:
            raise UserError("That import is undone already, or is over a week old. `/unrate` removes one rating.")
        scores = await imported_nights.take_back_scores(sql, import_id)
        nights = await imported_nights.take_back(sql, import_id, person.guild_id)
        raters = await imports.raters(sql, import_id)
        async with merges.temporarily_split(sql, [person.id, *raters], only_overlaps=True):
            marks = await imports.remove_marks(sql, import_id)
            written = changed_since = in_other_imports = 0
            for person_id in raters:
                owner = await people.get(sql, person_id)
                assert owner
                await _undo_claimed_ratings(sql, done, owner)
                rewound = await _undo_ratings(sql, done, owner, now)
                written += len(rewound.written)
                changed_since += len(rewound.changed_since)
                in_other_imports += len(rewound.in_other_imports)
        await queue.take_back_list(sql, import_id)
        if await library.take_back_list(sql, person.guild_id, import_id):
            await show_upcoming_again(sql, person.guild_id)
        has_unlinked = await feeds.unlink_by_import(sql, import_id)
        await imports.remove(sql, done, person.guild_id)
    taken_back = written - changed_since - in_other_imports
    was_a_list = done.source in LIST_SOURCES.values()
    return UndoCounts(taken_back, marks, nights, scores, changed_since, in_other_imports, was_a_list, has_unlinked)


async def release_name(sql: Sql, undone: Claim, now: int) -> None:
    """Undo a claim, and restore the member's own imported scores that the name's had overruled."""
    member = undone.member
    current = await _own_ratings(sql, member)
    await table_names.release(sql, undone, now)
    history = await imports.history(sql, member.id)
    restored = {}
    replayed = []
    for film_id, rows in history.items():
        met = next(
            (at for at, row in enumerate(rows) if row.earlier and row.earlier.source == RatingSource.CLUB_TABLE), None
        )
        if met is not None:
            restored[film_id], later_rows, _ = replay(None, rows[met].earlier, rows[met:], current.get(film_id))
            replayed += later_rows
    await imports.record_ratings(sql, member.id, replayed)
    own = {film_id: new for film_id, new in restored.items() if new and new.source != RatingSource.CLUB_TABLE}
    await ratings.put(sql, member.id, [new for film_id, new in own.items() if new != current.get(film_id)])


async def _undoable(sql: Sql, person: Person, is_admin: bool, now: int) -> list[Import]:
    """List a member's own imports of the last week, and for an admin every club table and library."""
    recent = await imports.since(sql, person.guild_id, now - KEPT_FOR)
    return [each for each in recent if (is_admin if each.source in _THE_CLUBS else each.person_id == person.id)]


async def _undo_ratings(sql: Sql, done: Import, owner: Person, now: int) -> _Rewound:
    history = await imports.history(sql, owner.id, done.id)
    sealed_scores = await sealed.sealed_scores(sql, owner, now)
    for film_id, _, rows in sealed_scores:  # those are no part of the public rating's history
        if public_rows := [row for row in history.pop(film_id, []) if row not in rows]:
            history[film_id] = public_rows
    rewound = await asyncio.to_thread(_rewind, done, history, await _own_ratings(sql, owner))
    await imports.record_ratings(sql, owner.id, rewound.later_rows)

    unrated = [film_id for film_id, left in rewound.ratings.items() if left is None]
    from_table = {each.film_id: each for each in await table_names.clear_set_aside(sql, owner.id, unrated)}
    await table_names.adopt_history(sql, owner.id, from_table)
    await rating.put_back(
        sql, owner, rewound.ratings | from_table, now, were_scores=done.source != RatingSource.CLUB_TABLE
    )
    await imports.mark_as_seen(sql, owner.id, unrated)
    for scores in sealed_scores:
        await _undo_sealed(sql, done, owner, scores, rewound, now)
    return rewound


async def _undo_sealed(
    sql: Sql, done: Import, owner: Person, scores: sealed.SealedScores, rewound: _Rewound, now: int
) -> None:
    film_id, night, rows = scores
    was_written = any(row.import_id == done.id and row.result != row.earlier for row in rows)
    if was_written or film_id in rewound.ratings:
        await sealed.seal_again(sql, owner, scores, done.id, now)
    if was_written:
        rewound.written.add(film_id)
        if left := night.sealed.get(owner.id):
            (rewound.in_other_imports if left.is_imported else rewound.changed_since).add(film_id)


async def _undo_claimed_ratings(sql: Sql, done: Import, owner: Person) -> None:
    """Remove an import's scores from the ratings that a claimed name gets back if the claim is undone."""
    history = await imports.history(sql, owner.id, done.id, is_claimed=True)
    claimed = await table_names.claimed_ratings(sql, owner.id)
    for film_id in claimed.keys() & history.keys():  # a name's reviews aren't kept with the match
        claimed[film_id] = claimed[film_id]._replace(review=history[film_id][-1].result.review)
    rewound = await asyncio.to_thread(_rewind, done, history, claimed)
    await imports.record_ratings(sql, owner.id, rewound.later_rows, is_claimed=True)
    await table_names.set_claimed_ratings(sql, owner.id, rewound.ratings)


def _rewind(done: Import, history: Mapping[int, list[ImportedRating]], current: Mapping[int, Rating]) -> _Rewound:
    """Recompute ratings without one import, by replaying the later ones from the state before it."""
    rewound = _Rewound()
    for film_id, (undone, *later_rows) in history.items():
        if undone.import_id != done.id or undone.result == undone.earlier:
            continue
        rewound.written.add(film_id)
        here = current.get(film_id)
        left, replayed, was_changed_by_hand = replay(undone.earlier, undone.result, later_rows, here)
        rewound.later_rows += replayed
        if left != here:
            rewound.ratings[film_id] = left
        if was_changed_by_hand and left:
            rewound.changed_since.add(film_id)
        elif left and left != undone.earlier:
            rewound.in_other_imports.add(film_id)
    return rewound


async def _own_ratings(sql: Sql, person: Person) -> dict[int, Rating]:
    return {each.film_id: each for each in await ratings.own(sql, person.id)}
