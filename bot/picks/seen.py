"""What is known of who has seen what, and which films the "Seen any?" form asks about."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from bot.core.film import Film
from bot.core.rating import Mark
from bot.filters.availability import Availability
from bot.filters.limits import Limits
from bot.picks import group as groups
from bot.picks.group import Group
from bot.picks.methods import TasteMethod
from bot.picks.query import Query
from bot.picks.request_mask import request_mask
from bot.picks.similar import like_seed_film
from bot.picks.snapshot import Member, Snapshot
from recommender.arrays import is_in
from recommender.taste.seen import WHOLE_HISTORY

FORM_LENGTH = 40
ENOUGH_ANSWERS = 20
MAX_TICKED_SHARE = 0.25  # the share of a form's films that someone with a whole history may tick


class SeenStatus(NamedTuple):
    """Who in a group has seen a film.

    Members who hide their ratings are in none of the lists, so with any of them `is_new_to_all` is false.
    """

    seen_by: list[Member]
    new_to: list[Member]
    unknown: list[Member]
    is_new_to_all: bool


def seen_status(members: Sequence[Member], film_id: int) -> SeenStatus:
    seen_by, new_to, unknown = [], [], []
    for member in members:
        if member.person.hidden:
            continue  # or they would be waited for however often they answered
        if film_id in member.seen:
            seen_by.append(member)
        elif is_new_to(member, film_id):
            new_to.append(member)
        else:
            unknown.append(member)
    return SeenStatus(seen_by, new_to, unknown, is_new_to_all=len(new_to) == len(members))


def is_new_to(member: Member, film_id: int) -> bool:
    """Say whether a member is known not to have seen a film: they said so, or their whole history lacks it."""
    if film_id in member.marks.get(Mark.UNSEEN, ()):
        return True
    return has_whole_history(member) and film_id not in member.seen


def has_whole_history(member: Member) -> bool:
    """Say whether nearly all that a member has seen is on record: there is a lot, and no form found many gaps."""
    if len(member.ticked) > MAX_TICKED_SHARE * max(_answer_count(member), ENOUGH_ANSWERS):
        return False
    return len(member.seen) >= WHOLE_HISTORY and len(np.setdiff1d(member.seen, member.ticked)) >= WHOLE_HISTORY


def needs_seen_form(member: Member) -> bool:
    """Say whether too little is known of what a member has seen to keep such films out of their picks."""
    return _answer_count(member) < ENOUGH_ANSWERS and not has_whole_history(member)


def form_films_for_list(
    snapshot: Snapshot,
    member: Member,
    query: Query,
    limits: Limits,
    availability: Availability,
    on_screen: Sequence[int],
) -> list[Film]:
    """Choose the form's films for a member's own list."""
    method = TasteMethod(snapshot)
    mask = request_mask(snapshot, [member], query, limits, availability)
    ruled_out = np.append(member.seen, member.marked(Mark.DISMISSED))

    def candidates() -> Iterator[int]:
        for test in mask.tests:
            offered = method.offered(test, [*member.marked(Mark.WATCHLIST), *mask.listed_films])
            allowed, _ = like_seed_film(snapshot, mask, offered.rows(~is_in(offered.films, ruled_out)), FORM_LENGTH)
            if len(allowed):
                yield from method.worth_asking(member, allowed, mask)

    return unanswered(snapshot, member, chain(on_screen, candidates()))


def form_films_for_group(
    snapshot: Snapshot, group: Group, member: Member, query: Query, on_screen: Sequence[int]
) -> list[Film]:
    """Choose the form's films for one member of a group."""
    method = TasteMethod(snapshot)
    mask = group.mask(snapshot, query)

    def candidates() -> Iterator[int]:
        for test in mask.tests:
            allowed, _ = like_seed_film(snapshot, mask, groups.candidates_for(group, method, test, mask), FORM_LENGTH)
            if len(allowed):
                yield from groups.worth_asking(method, group, member, allowed, mask)

    return unanswered(snapshot, member, chain(on_screen, candidates()))


def unanswered(snapshot: Snapshot, member: Member, film_ids: Iterable[int]) -> list[Film]:
    """Fill a form with the first of these films that a member hasn't answered for."""
    passed_over = {*member.seen.tolist(), *member.marks.get(Mark.UNSEEN, ()), *snapshot.catalog.private}

    def films() -> Iterator[Film]:
        for film_id in map(int, film_ids):
            film = None if film_id in passed_over else snapshot.catalog.get(film_id)
            passed_over.add(film_id)
            if film:
                yield film

    return list(islice(films(), FORM_LENGTH))


def _answer_count(member: Member) -> int:
    return len(member.ticked) + len(member.left_blank)
