"""Orders suggested films fairly for a ballot, and has those that keep losing sit one out."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

LOSSES = 2  # in a row, after which a film rests
REST = 3  # ballots
MOST_QUEUED = 1000  # films
REMEMBERED = 30  # ballots


class PastEntry(NamedTuple):
    """One film on a past ballot."""

    film_id: int
    suggester_id: int | None
    won: bool


Ballots = Sequence[Sequence[PastEntry]]
"""Past ballots, earliest first."""


def films_sitting_out(ballots: Ballots) -> set[int]:
    """Return the films that sit out the next ballot."""
    losses: Counter[int] = Counter()
    back_at: dict[int, int] = {}  # the number of the first ballot that each may be on again
    for number, places in enumerate(ballots):
        for place in places:
            losses[place.film_id] = 0 if place.won else losses[place.film_id] + 1
            if losses[place.film_id] == LOSSES:
                losses[place.film_id] = 0
                back_at[place.film_id] = number + 1 + REST
    return {film_id for film_id, number in back_at.items() if number > len(ballots)}


def interleave_by_suggester(
    films_by_suggester: Mapping[int, Sequence[int]], present: Collection[int], expected: Collection[int], past: Ballots
) -> list[int]:
    """Order suggested films so that each suggester gets a fair share. Each suggester's are given best first.

    They go round by round, a film each. In a round those who are `present` come before those who are only `expected`,
    and then whoever has gone longest without a place. Anyone else joins a round late.
    """
    last_placed = {place.suggester_id: number for number, places in enumerate(past) for place in places}
    places_had = Counter(place.suggester_id for places in past for place in places)
    claims = []
    for person_id, film_ids in films_by_suggester.items():
        is_absent = person_id not in present and person_id not in expected
        standing = (is_absent, person_id not in present, last_placed.get(person_id, -1), places_had[person_id])
        for round_number, film_id in enumerate(film_ids, start=int(is_absent)):
            claims.append((round_number, standing, person_id, film_id))
    return [film_id for *_, film_id in sorted(claims)]
