"""Chooses the films for a night's ballot: queued ones, shared among their suggesters, then recommended ones."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bot.core.clock import DAY
from bot.core.film import Film
from bot.filters.film_filter import NO_FILTER, FilmFilter
from bot.filters.masks import FilterMask, content_ruled_out
from bot.nights import suggestions
from bot.nights.ballot import BALLOT_SIZE
from bot.nights.night import BallotEntry
from bot.picks import reasons, seen
from bot.picks.group import (
    SEED_NEIGHBORS,
    Group,
    GroupPick,
    GroupScores,
    best_for,
    candidates_for,
    describe_films,
    worth_asking,
)
from bot.picks.methods import TasteMethod
from bot.picks.query import Query
from bot.picks.similar import like_seed_film
from bot.picks.snapshot import Member, Snapshot
from bot.storage.queue import Queued
from recommender import Shelf
from recommender.arrays import Ints, Mask, best_first, is_in, run_numbers
from recommender.taste.circle import LIKED
from recommender.taste.ranking import PER_STAR

ENTRY_COUNT = 15  # five on the ballot, and reserves for vetoes
ENTRIES_WITH_FANS = 7  # how many of the first entries may name a fan
MAX_FANS = 20
MAX_LOVED_FILMS = 20  # for each fan

# In stars. They move a queued film up among its suggester's.
BOOST_PER_SUPPORTER = 0.15
BOOST_PER_WEEK = 0.05
MAX_BOOST = 0.6


@dataclass(frozen=True)
class BallotCriteria:
    """The queue, filters and attendance that a ballot's films are chosen by."""

    queue: Mapping[int, Queued]
    now: int
    film_filter: FilmFilter = NO_FILTER
    tags: Mapping[int, FilmFilter] = field(default_factory=dict)  # what members say that queued films are, by film
    max_runtime: int | None = None  # which a film of unknown length passes
    runtimes: Mapping[int, int] = field(default_factory=dict)  # those that the catalog lacks
    ruled_out: Collection[int] = ()
    watched: Collection[int] = ()  # which only the queue can bring back
    present: Collection[int] = ()  # this and the next two are as in `suggestions.interleave_by_suggester`
    expected: Collection[int] = ()
    past: suggestions.Ballots = ()
    max_queued: int = ENTRY_COUNT

    @property
    def left_out(self) -> set[int]:
        return {*self.ruled_out, *suggestions.films_sitting_out(self.past)}

    def is_short_enough(self, shelf: Shelf) -> Mask:
        if not self.max_runtime:
            return np.ones(len(shelf), bool)
        too_long = [film_id for film_id, minutes in self.runtimes.items() if minutes > self.max_runtime]
        return (shelf.minutes <= self.max_runtime) & ((shelf.minutes > 0) | ~np.isin(shelf.films, too_long))


def ballot_entries(snapshot: Snapshot, group: Group, choosers: Group, criteria: BallotCriteria) -> list[BallotEntry]:
    """Choose a ballot's films and its reserves, in the order of their claim to a place.

    `choosers` is the group as `SnapshotCache.for_group_choice` gives it. It decides which films, and nothing else.
    """
    method = TasteMethod(snapshot)
    mask = group.mask(snapshot, Query(film_filter=criteria.film_filter))
    picks = _from_the_queue(method, choosers, criteria, mask)
    if len(picks) < ENTRY_COUNT:
        others, allowed = _unqueued_candidates(method, choosers, criteria, mask)
        picks += best_for(method, others, allowed, ENTRY_COUNT - len(picks), mask)
    if choosers is not group:
        picks = describe_films(method, group, [pick.film.id for pick in picks])

    entries = []
    for pick in picks:
        runtime = pick.film.runtime_minutes or criteria.runtimes.get(pick.film.id)
        entries.append(entry_for(pick, criteria.queue.get(pick.film.id), runtime))
    _name_fans(method, group, list(zip(entries, picks, strict=True))[:ENTRIES_WITH_FANS], criteria.queue)
    return entries


def seen_form_films(
    snapshot: Snapshot, group: Group, criteria: BallotCriteria, member: Member, listed: Sequence[int]
) -> list[Film]:
    """Choose the films for a member's "Seen any?" form: those `listed` already, the queue's, then the bot's own."""
    method = TasteMethod(snapshot)
    mask = group.mask(snapshot, Query(film_filter=criteria.film_filter))
    queued = [pick.film.id for pick in _from_the_queue(method, group, criteria, mask)]
    others, allowed = _unqueued_candidates(method, group, criteria, mask)
    own = worth_asking(method, others, member, allowed, mask) if len(allowed) else []
    return seen.unanswered(snapshot, member, [*listed, *queued, *own])


def entry_for(pick: GroupPick, queued: Queued | None, runtime: int | None) -> BallotEntry:
    entry = BallotEntry(pick.film.id, pick.stars, pick.shown_stars, runtime)
    if queued:
        entry.suggested_at = queued.suggested_at
        entry.suggester_id = queued.people[0]
    return entry


def describe_for_group(snapshot: Snapshot, group: Group, films: Collection[int]) -> list[GroupPick]:
    """Work out how these films suit the group, in the order given."""
    return describe_films(TasteMethod(snapshot), group, list(films))


def _from_the_queue(method: TasteMethod, group: Group, criteria: BallotCriteria, mask: FilterMask) -> list[GroupPick]:
    snapshot = method.snapshot
    left_out = criteria.left_out
    queued = snapshot.catalog.shelf.only([film_id for film_id in criteria.queue if film_id not in left_out])
    fitting = (
        queued.offered & criteria.is_short_enough(queued) & _fit_with_tags(snapshot, group, mask, queued, criteria)
    )
    if group.rewatches:
        fitting &= is_in(queued.films, group.rewatchable)
    return _interleave_suggesters(method, group, queued.films[fitting], criteria)


def _unqueued_candidates(
    method: TasteMethod, group: Group, criteria: BallotCriteria, mask: FilterMask
) -> tuple[Group, Shelf]:
    """Return the group with queued and watched films excluded, and the films that it may be recommended."""
    watched = () if group.rewatches else criteria.watched
    others = replace(group, excluded=[*criteria.queue, *watched, *criteria.left_out])
    allowed = candidates_for(others, method, lambda shelf: mask.passes(shelf) & criteria.is_short_enough(shelf), mask)
    return others, like_seed_film(method.snapshot, mask, allowed, SEED_NEIGHBORS)[0]


def _fit_with_tags(snapshot: Snapshot, group: Group, mask: FilterMask, queued: Shelf, criteria: BallotCriteria) -> Mask:
    """Say which queued films pass the filter. A suggester's tags count as facts, but can't clear a film of content."""
    fitting = mask.passes(queued)
    for row in np.flatnonzero(~fitting):
        if tags := criteria.tags.get(int(queued.films[row])):
            believed = [term for term in tags.terms if not content_ruled_out(term)]
            rest = group.mask(snapshot, Query(film_filter=criteria.film_filter.without_clauses_met_by(believed)))
            fitting[row] = rest.passes(queued.rows(slice(row, row + 1)))[0]
    alike, _ = like_seed_film(snapshot, mask, queued, len(queued))
    return fitting & is_in(queued.films, alike.films)


def _interleave_suggesters(method: TasteMethod, group: Group, films: Ints, criteria: BallotCriteria) -> list[GroupPick]:
    """Rank each suggester's films for the group, and take them in turn. A recent offer doesn't count against one."""
    items = [criteria.queue[film_id] for film_id in films.tolist()]
    table = GroupScores(
        method, replace(group, offered={}), films, backers={item.film_id: item.people for item in items}
    )
    boosts = np.array([_boost(item, criteria.now) for item in items])
    boosts = boosts + group.availability.bonus(method.snapshot.catalog.shelf.only(films)) / PER_STAR
    by_suggester: dict[int, list[int]] = {}
    for column in best_first(table.scores + boosts):
        by_suggester.setdefault(items[column].people[0], []).append(items[column].film_id)
    columns = {item.film_id: column for column, item in enumerate(items)}
    order = suggestions.interleave_by_suggester(by_suggester, criteria.present, criteria.expected, criteria.past)
    return [table.pick(columns[film_id]) for film_id in order[: criteria.max_queued]]


def _boost(queued: Queued, now: int) -> float:
    supporters = len(queued.people) - 1
    weeks_waited = (now - queued.suggested_at) / (7 * DAY)
    return min(BOOST_PER_SUPPORTER * supporters + BOOST_PER_WEEK * weeks_waited, MAX_BOOST)


def _name_fans(
    method: TasteMethod, group: Group, listed: list[tuple[BallotEntry, GroupPick]], queue: Mapping[int, Queued]
) -> None:
    """Set each recommended entry's `fan_id` and `fan_film`: an attendee who loved a related film.

    The mentions are spread over the attendees.
    """
    catalog = method.snapshot.catalog
    films = catalog.shelf.only([entry.film_id for entry, _ in listed])
    fans = [member for member in group.members if len(member.history)][:MAX_FANS]
    loved = [_best_loved(fan) for fan in fans]
    if not loved:
        return
    all_strengths = reasons.link_strengths(catalog.shelf.only(np.concatenate(loved)), films)
    owners = run_numbers(loved)
    liked = {fan: (loved[number], all_strengths[owners == number]) for number, fan in enumerate(fans)}

    named: Counter[Member] = Counter()
    fair_share = max(BALLOT_SIZE // max(len(fans), 1), 1)
    for column, (entry, pick) in enumerate(listed):
        keen = {member for member, stars in pick.estimates if stars >= reasons.GOOD_ESTIMATE} - set(pick.seen_by)
        strongest = {fan: strengths[:, column].max(initial=0) for fan, (_, strengths) in liked.items() if fan in keen}
        linked = [fan for fan, strength in strongest.items() if strength and named[fan] < fair_share]
        if linked and entry.film_id not in queue:
            fan = min(linked, key=lambda fan: (named[fan], -strongest[fan]))
            named[fan] += 1
            film_ids, strengths = liked[fan]
            entry.fan_id = fan.id
            entry.fan_film = int(film_ids[strengths[:, column].argmax()])


def _best_loved(member: Member) -> Ints:
    history = member.history
    return history.films[best_first(np.where(history.stars >= LIKED, history.stars, np.nan))[:MAX_LOVED_FILMS]]
