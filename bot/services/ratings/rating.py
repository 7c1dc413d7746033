"""Giving, removing and taking back ratings."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.core import stars as scale
from bot.core.errors import UserError
from bot.core.person import Person
from bot.core.rating import Mark, Rating, RatingSource, checked_review
from bot.nights import gathering, watching
from bot.nights.night import Night, Phase, SealedRating
from bot.services.context import Services
from bot.services.nights import changes
from bot.storage import diary, feeds, marks, merged_ratings, nights, ratings
from bot.storage.database import Sql

_CHANGED_SINCE = "That rating has changed since, so I left it. Use `/rate` or `/unrate`."
_MERGED_SINCE = "That film was merged with another that you rated, so I left it. Use `/rate` or `/unrate`."
_REVIEWED_SINCE = "That rating has your review now, so I left it. `/unrate` removes both."


class OwnRating(NamedTuple):
    stars: float
    review: str | None
    is_sealed: bool


class RatingChange(NamedTuple):
    """What giving or removing a rating did."""

    old: Rating | None
    night: Night | None = None  # that sealed it, or whose score it is
    first: bool = False  # whether it is the person's first rating
    was_the_last_one: bool = False  # that a night was waiting for
    unmarked: Sequence[Mark] = ()  # what was removed, where there was no rating
    old_sealed_stars: float | None = None  # of the sealed rating that it replaced

    @property
    def is_sealed(self) -> bool:
        return self.night is not None and self.night.phase != Phase.REVEALED


async def record(
    sql: Sql, person: Person, given: Sequence[Rating], now: int, on_card_of: Night | None = None
) -> dict[int, Night]:
    """Store ratings, however they were given. Returns, by film, each night that one was sealed in or is a score on.

    The film of a night that has started and is not yet revealed is sealed. Any other rating is public at once. It is
    also a score on the night whose button gave it, or else on one that was revealed within the week.
    """
    sealing = await nights.sealing(sql, person.guild_id, now)
    scoring = await nights.revealed_since(sql, person.guild_id, now - watching.SCORES_OPEN_FOR)
    if on_card_of and on_card_of.film_id:
        if on_card_of.phase == Phase.REVEALED:
            scoring[on_card_of.film_id] = on_card_of.id
        else:
            sealing[on_card_of.film_id] = on_card_of.id

    public = []
    touched = {}
    for rating in given:
        night = await _night_of(sql, person, sealing.get(rating.film_id))
        if night and watching.must_be_sealed(night, rating):
            async with changes.changing(sql, night, now):
                watching.seal(
                    night, person, rating, is_for_another_night=bool(on_card_of and on_card_of.id != night.id)
                )
            touched[rating.film_id] = night
            continue
        public.append(rating)
        night = await _night_of(sql, person, scoring.get(rating.film_id))
        if night and watching.is_score(night, person, rating):
            async with changes.changing(sql, night, now):
                watching.set_score(night, person.id, rating.stars)
                watching.note_replaced(night, person.id, await ratings.get(sql, person.id, rating.film_id))
            touched[rating.film_id] = night
    await ratings.put(sql, person.id, public)
    await diary.mark_verdicts_stale(sql, person.id, [rating.film_id for rating in public if rating.review])
    return touched


async def give(
    services: Services,
    person: Person,
    film_id: int,
    stars: float,
    source: RatingSource = RatingSource.COMMAND,
    review: str | None = None,
) -> RatingChange:
    """Rate one film now. Without a review, any earlier one stays."""
    now = services.clock()
    rating = Rating(film_id, scale.checked(stars), now, source, review=checked_review(review))
    async with services.db.write() as sql:
        old = await ratings.get(sql, person.id, film_id)
        first = not old and not await ratings.count(sql, person.id)
        was_sealing = film_id in await nights.sealing(sql, person.guild_id, now)
        old_sealed_stars = await _sealed_stars(sql, person, film_id)
        night = (await record(sql, person, [rating], now)).get(film_id)
    was_the_last_one = was_sealing and bool(night and night.phase == Phase.REVEALED)
    return RatingChange(old, night, first, was_the_last_one, old_sealed_stars=old_sealed_stars)


async def reseal(services: Services, person: Person, film_id: int, undone: float, before: float) -> None:
    """Go back from `undone` stars to the sealed stars `before` them, unless the rating has changed again since."""
    now = services.clock()
    async with services.db.write() as sql:
        given = await own(sql, person, film_id)
        if given is None or given.stars not in (undone, before):
            raise UserError(_CHANGED_SINCE)
        await record(sql, person, [Rating(film_id, scale.checked(before), now, RatingSource.COMMAND)], now)


async def give_on_card(services: Services, person: Person, night_id: int, stars: float) -> Night:
    """Rate a night's film from its own buttons. Returns the night that took the rating."""
    now = services.clock()
    async with services.db.write() as sql:
        night = await changes.find(sql, person.guild_id, night_id)
        gathering.require_phase(night, Phase.WATCHING, Phase.RATING, Phase.REVEALED)
        if night.film_id is None:
            raise UserError("That film is no longer in this server's catalog. Look it up again with `/movie`.")
        rating = Rating(night.film_id, scale.checked(stars), now, RatingSource.NIGHT)
        touched = await record(sql, person, [rating], now, on_card_of=night)
    return touched.get(night.film_id, night)


async def night_that_seals(sql: Sql, person: Person, film_id: int) -> Night | None:
    """Find the night in which someone's rating of a film is sealed."""
    return await _night_of(sql, person, await nights.with_sealed_rating(sql, person.id, film_id))


async def own(sql: Sql, person: Person, film_id: int) -> OwnRating | None:
    """Return someone's rating of a film: the sealed one, if there is one."""
    if night := await night_that_seals(sql, person, film_id):
        sealed = night.sealed[person.id]
        return OwnRating(sealed.stars, sealed.review, is_sealed=True)
    given = await ratings.get(sql, person.id, film_id)
    return OwnRating(given.stars, given.review, is_sealed=False) if given else None


async def unseal(services: Services, person: Person, film_id: int) -> SealedRating | None:
    """Take back a sealed rating, and return it if there was one."""
    async with services.db.write() as sql:
        night = await night_that_seals(sql, person, film_id)
        if night is None:
            return None
        await take_out_of_night(sql, person, film_id, services.clock())
        await feeds.note_removed_rating(sql, person.id, film_id, services.clock())
    return night.sealed[person.id]


async def take_out_of_night(sql: Sql, person: Person, film_id: int, now: int) -> Night | None:
    night = await night_that_seals(sql, person, film_id)
    if night:
        async with changes.changing(sql, night, now):
            watching.take_back(night, person.id)
    return night


async def remove(services: Services, person: Person, film_id: int) -> RatingChange:
    """Remove a rating, or failing that remove Seen it or Not interested."""
    async with services.db.write() as sql:
        old = await ratings.get(sql, person.id, film_id)
        if old:
            await feeds.note_removed_rating(sql, person.id, film_id, services.clock())
            return RatingChange(old, await _restore(sql, person, film_id, None, services.clock()))
        unmarked = [kind for kind in (Mark.SEEN, Mark.DISMISSED) if await marks.remove(sql, person.id, film_id, kind)]
        if not unmarked:
            raise UserError("You haven't rated that film. `/ratings` lists the ones you have.")
    return RatingChange(None, unmarked=unmarked)


async def undo(
    services: Services,
    person: Person,
    film_id: int,
    undone: float | None,
    before: Rating | None,
    undone_review: str | None = None,
) -> Night | None:
    """Go back from `undone` stars to the rating `before`, unless it has changed again since. None is no rating.

    Only the review that came with those stars goes with them. Returns a night whose score this may have changed.
    """
    async with services.db.write() as sql:
        before = await _rating_to_restore(sql, person, film_id, undone, before, undone_review)
        return await _restore(sql, person, film_id, before, services.clock())


async def undo_late_score(
    services: Services, person: Person, night_id: int, undone: float, score_before: float | None, before: Rating | None
) -> Night:
    """Take back stars given on a revealed night's buttons. Its score and their rating of the film both go back."""
    now = services.clock()
    async with services.db.write() as sql:
        night = await changes.find(sql, person.guild_id, night_id)
        if night.film_id is None or (before and before.film_id != night.film_id):
            raise UserError(_CHANGED_SINCE)
        before = await _rating_to_restore(sql, person, night.film_id, undone, before, undone_review=None)
        await put_back(sql, person, {night.film_id: before}, now, were_scores=False)
        night = await changes.find(sql, person.guild_id, night_id)  # its revision may have moved
        async with changes.changing(sql, night, now):
            watching.set_score(night, person.id, scale.checked(score_before) if score_before else None)
    return night


async def take_back(
    services: Services,
    person: Person,
    film_id: int,
    stars: float,
    before: Rating | None,
    undone_review: str | None = None,
) -> Night | None:
    """Undo a rating, sealed or not. Returns a night that this may have changed."""
    async with services.db.write() as sql:
        night = await night_that_seals(sql, person, film_id)
        if night:
            sealed = night.sealed[person.id]
            if sealed.review not in (None, undone_review):
                raise UserError(_REVIEWED_SINCE)
            if sealed.stars != stars:
                raise UserError(_CHANGED_SINCE)
            return await take_out_of_night(sql, person, film_id, services.clock())
    return await undo(services, person, film_id, stars, before, undone_review)


async def put_back(
    sql: Sql, person: Person, earlier: Mapping[int, Rating | None], now: int, were_scores: bool = True
) -> dict[int, Night]:
    """Put back ratings that were public before, by film, or with None leave none.

    The week's scores follow them, unless what they replace can't have been any. Returns those nights, by film.
    """
    await ratings.remove(sql, person.id, earlier)
    await ratings.put(sql, person.id, filter(None, earlier.values()))
    await diary.mark_verdicts_stale(sql, person.id, list(earlier))  # their reviews may have changed

    touched = {}
    scoring = await nights.revealed_since(sql, person.guild_id, now - watching.SCORES_OPEN_FOR) if were_scores else {}
    for film_id in scoring.keys() & earlier.keys():
        night = await changes.find(sql, person.guild_id, scoring[film_id])
        rating = earlier[film_id]
        score = rating if rating and watching.is_score(night, person, rating) else None
        async with changes.changing(sql, night, now):
            watching.set_score(night, person.id, _stars(score))
        touched[film_id] = night
    return touched


async def _rating_to_restore(
    sql: Sql, person: Person, film_id: int, undone: float | None, before: Rating | None, undone_review: str | None
) -> Rating | None:
    """Return `before` with any review written since, or refuse an Undo that would lose a later change."""
    current = await ratings.get(sql, person.id, film_id)
    if _stars(current) not in (undone, _stars(before)):
        raise UserError(_CHANGED_SINCE)
    if await merged_ratings.is_combined(sql, person.id, film_id):
        raise UserError(_MERGED_SINCE)
    if before:
        scale.checked(before.stars)
    if current and current.review != undone_review:
        if before:
            before = before._replace(review=current.review)
        elif current.review:
            raise UserError(_REVIEWED_SINCE)
    return before


async def _restore(sql: Sql, person: Person, film_id: int, rating: Rating | None, now: int) -> Night | None:
    return (await put_back(sql, person, {film_id: rating}, now)).get(film_id)


async def _sealed_stars(sql: Sql, person: Person, film_id: int) -> float | None:
    night = await night_that_seals(sql, person, film_id)
    return night.sealed[person.id].stars if night else None


async def _night_of(sql: Sql, person: Person, night_id: int | None) -> Night | None:
    return await changes.find(sql, person.guild_id, night_id) if night_id else None


def _stars(rating: Rating | None) -> float | None:
    return rating.stars if rating else None
