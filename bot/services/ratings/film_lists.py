"""Listing the films that a member has rated, marked or wants to see."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from bot.catalog import titles
from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.rating import Mark
from bot.picks.snapshot import Member, Snapshot
from bot.services.context import Services
from bot.storage import ratings


class Showing(StrEnum):
    RATINGS = "ratings"
    SEEN = "seen it"
    DISMISSED = "not interested"


class Order(StrEnum):
    BEST = "best"
    WORST = "worst"
    LATEST = "latest"
    TITLE = "title"
    YEAR = "year"


MARKS = {Showing.SEEN: Mark.SEEN, Showing.DISMISSED: Mark.DISMISSED}


@dataclass(frozen=True)
class Listing:
    """Which of a member's films to list, and how."""

    showing: Showing = Showing.RATINGS
    order: Order = Order.BEST
    search: str = ""


class Listed(NamedTuple):
    film: Film
    stars: float = 0  # 0 for a mark
    rated_at: int = 0


class Wanted(NamedTuple):
    film: Film
    friends: list[Member]  # who want to see it too


async def listed(services: Services, snapshot: Snapshot, member: Member, own: bool, listing: Listing) -> list[Listed]:
    """List a member's films. Their marks, and ratings that they hide, are listed only for themselves."""
    if listing.showing in MARKS:
        marked = set(member.marks.get(MARKS[listing.showing], ())) - set(member.history.films.tolist())
        rows = [(film_id, 0.0, 0) for film_id in marked] if own else []
    else:
        read = ratings.own if own else ratings.visible
        given = await read(services.db.read, member.id)
        rows = [(rating.film_id, rating.stars, rating.rated_at or 0) for rating in given]

    def arranged() -> list[Listed]:
        found = [Listed(film, stars, when) for film_id, stars, when in rows if (film := snapshot.catalog.get(film_id))]
        words = titles.plain_words(listing.search)
        return sorted((row for row in found if _has_words(row.film, words)), key=lambda row: _key(row, listing.order))

    return await asyncio.to_thread(arranged)


def watchlist(snapshot: Snapshot, member: Member) -> list[Wanted]:
    """List what a member still wants to see, those that most friends share first."""
    wanting = _wanting(snapshot)
    wanted = [
        Wanted(snapshot.catalog[film_id], [friend for friend in wanting.get(film_id, ()) if friend.id != member.id])
        for film_id in still_wanted(member)
    ]
    return sorted(wanted, key=lambda row: (-len(row.friends), row.film.title.casefold()))


def most_wanted(snapshot: Snapshot) -> list[Wanted]:
    """List the films that two or more members want to see."""
    wanting = _wanting(snapshot)
    counts = Counter({film_id: len(friends) for film_id, friends in wanting.items() if len(friends) > 1})
    return [Wanted(snapshot.catalog[film_id], wanting[film_id]) for film_id, _ in counts.most_common()]


def wanted_with(snapshot: Snapshot, member: Member, typed: str) -> list[Film]:
    """Find the films on a member's watchlist that half-typed text fits."""
    films = sorted(map(snapshot.catalog.__getitem__, still_wanted(member)), key=lambda film: film.title.casefold())
    words = titles.plain_words(typed)
    return [film for film in films if _starts_some(words, [*film.typed_names, str(film.year or "")])]


def still_wanted(member: Member) -> set[int]:
    """Return the watchlist without what they have since seen or ruled out."""
    wanted = set(member.marks.get(Mark.WATCHLIST, ()))
    if wanted:
        wanted.difference_update(member.seen.tolist(), member.marks.get(Mark.DISMISSED, ()))
    return wanted


def require_unseen(member: Member, film_id: int) -> None:
    """Refuse a film for the watchlist if the member has seen it."""
    if film_id in member.seen:
        raise UserError("You've seen that one. To watch it again with friends, use `/suggest`.")


def _wanting(snapshot: Snapshot) -> dict[int, list[Member]]:
    """Say who wants each film."""
    wanting: dict[int, list[Member]] = {}
    for member in snapshot.members.values():
        for film_id in still_wanted(member):
            wanting.setdefault(film_id, []).append(member)
    return wanting


def _has_words(film: Film, words: list[str]) -> bool:
    facts = [*film.typed_names, str(film.year or ""), *film.genres, *film.directors, *film.leads, *film.themes]
    return _starts_some(words, [*facts, film.language or ""])


def _starts_some(words: list[str], texts: list[str]) -> bool:
    """Say whether each word starts a word of the texts."""
    known = titles.plain_words(" ".join(texts)) if words else []
    return all(any(other.startswith(word) for other in known) for word in words)


def _key(row: Listed, order: Order) -> tuple[float, str]:
    first = {
        Order.BEST: -row.stars,
        Order.WORST: row.stars,
        Order.LATEST: -row.rated_at,
        Order.YEAR: -(row.film.year or 0),
        Order.TITLE: 0,
    }[order]
    return first, titles.loose_key(row.film.title)
