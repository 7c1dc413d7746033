"""The quiz. It keeps no state of its own: how far it has got follows from the member's ratings and marks."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.core.rating import Mark, Rating, RatingSource
from bot.core.stars import SCALE
from bot.filters.film_filter import FilmFilter
from bot.nights.night import Night, Phase
from bot.picks import quiz
from bot.picks.quiz import QuizProgress
from bot.services.context import Services
from bot.services.picks import limits, stored_filters
from bot.services.ratings import marking, rating
from bot.services.ratings.rating import RatingChange
from bot.storage import ratings, tastes

CANDIDATES_A_TITLE = 4


class Favourites(NamedTuple):
    rated: list[Film]
    kept: list[Film]  # they had rated these already
    unclear: list[str]
    candidates: list[Film]  # what the unclear titles may mean


async def progress(services: Services, person: Person) -> QuizProgress:
    """Count the answers of a first quiz that was left unfinished. Any later one starts from nothing."""
    _, member = await services.snapshots.with_private_member(person)
    rated = len(set(map(int, member.history.prompted)).difference(member.ticked))
    not_seen = len(member.marked(Mark.UNSEEN)) - len(member.left_blank)
    answered = QuizProgress(asked=rated + not_seen, rated=rated)
    return QuizProgress(0, 0) if answered.finished else answered


async def choose_kinds(services: Services, person: Person, numbers: Iterable[int]) -> None:
    """Store the listed kinds of film that someone likes, given their places in `quiz.KINDS`. Typed ones stay."""
    chosen = [kind for number, kind in enumerate(quiz.KINDS) if number in numbers]
    await _change_kinds(services, person, added=chosen, removed=[kind.id for kind in quiz.KINDS])


async def add_typed_kind(services: Services, person: Person, kind: FilmFilter) -> None:
    snapshot, member = await services.snapshots.with_private_member(person)
    if not await asyncio.to_thread(quiz.has_films, snapshot, kind):
        raise UserError("I know no film that is all of that. Add one kind at a time.")
    if len({kind, *member.kinds} - quiz.KINDS.keys()) > quiz.MOST_TYPED_KINDS:
        raise UserError(f"You can type {quiz.MOST_TYPED_KINDS} kinds at most. Drop one first.")
    await _change_kinds(services, person, added=[kind], removed=[])


async def drop_kind(services: Services, person: Person, filter_id: int) -> None:
    await _change_kinds(services, person, added=[], removed=[filter_id])


async def _change_kinds(services: Services, person: Person, added: list[FilmFilter], removed: list[int]) -> None:
    async with services.db.write() as sql:
        for kind in added:
            await stored_filters.add(sql, kind)
        await tastes.change_liked_kinds(sql, person.id, [kind.id for kind in added], removed)


async def take_favourites(services: Services, person: Person, typed: Iterable[str]) -> Favourites:
    """Give top marks to each typed film that is clear and not yet rated."""
    catalog = (await services.catalogs.catalog(person.guild_id)).seen_by(person.user_id)
    clear = []
    unclear = []
    candidates: list[Film] = []
    for title in filter(str.strip, typed):
        found = await asyncio.to_thread(catalog.resolve, title)
        if found.likely:
            clear.append(found.likely)
        else:
            unclear.append(title)
            candidates += found.films[:CANDIDATES_A_TITLE]
    favourites = await rate_favourites(services, person, clear)
    return favourites._replace(unclear=unclear, candidates=_distinct(candidates))


async def rate_favourites(services: Services, person: Person, films: Iterable[Film]) -> Favourites:
    """Give top marks to each film that is not yet rated."""
    favourites = Favourites([], [], [], [])
    for film in _distinct(films):
        if await ratings.get(services.db.read, person.id, film.id):
            favourites.kept.append(film)
        else:
            await rating.give(services, person, film.id, SCALE[-1])
            favourites.rated.append(film)
    return favourites


async def next_question(services: Services, person: Person) -> Film | None:
    snapshot, member = await services.snapshots.with_private_member(person)
    ceiling = await limits.of_server(services, person.guild_id)  # a question offers nothing, so theirs don't bind
    return await asyncio.to_thread(quiz.next_question, snapshot, member, ceiling)


async def answer(services: Services, person: Person, film_id: int, stars: float | None) -> RatingChange | None:
    """Store an answer, where None is "haven't seen"."""
    if stars is None:
        await marking.mark(services, person, film_id, Mark.UNSEEN)
        return None
    given = await rating.give(services, person, film_id, stars, RatingSource.QUIZ)
    if given.is_sealed:
        await marking.mark(services, person, film_id, Mark.SEEN)  # or it would be asked again
    return given


async def take_back(
    services: Services, person: Person, film_id: int, stars: float | None, before: Rating | None
) -> Night | None:
    """Undo an answer, back to the rating `before` it. Returns a night that this may have changed."""
    if stars is None:
        await marking.unmark(services, person, film_id, Mark.UNSEEN)
        return None
    night = await rating.take_back(services, person, film_id, stars, before)
    if night and night.phase != Phase.REVEALED:
        await marking.unmark(services, person, film_id, Mark.SEEN)
    return night


def _distinct(films: Iterable[Film]) -> list[Film]:
    return list({film.id: film for film in films}.values())
