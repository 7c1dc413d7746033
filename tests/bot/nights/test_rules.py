from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.clock import DAY, HOUR
from bot.core.errors import UserError
from bot.core.person import Person
from bot.core.rating import Rating
from bot.nights import ballot, bill, deciding, gathering, suggestions, timers, turns, vetoes, voting, watching
from bot.nights.night import OPEN, BallotEntry, EntryState, Night, Outcome, Phase

PEOPLE, FILMS = st.integers(1, 4), st.integers(1, 7)


def entries():
    return [BallotEntry(film, shown_stars=5 - film / 10) for film in range(1, 8)]


def voting_night(films=None):
    night = Night(1, 1, 1, 1, starts_at=1)
    voting.open_vote(night, films or entries(), 1)
    for person in range(1, 8):
        gathering.answer(night, person, True)
    return night


def person(person_id):
    return Person(person_id, 1, person_id, "", 0, False, 0)


def step(rule, *arguments):
    return st.tuples(st.just(rule), *arguments)


STEPS = st.one_of(
    step(lambda n, now, p, going: gathering.answer(n, p, going), PEOPLE, st.booleans()),
    step(lambda n, now, people: gathering.set_in_voice(n, people), st.sets(PEOPLE)),
    step(lambda n, now: gathering.move(n, now + DAY, now)),
    step(lambda n, now: deciding.begin(n, entries(), now)),
    step(lambda n, now, p, films: voting.vote(n, p, films), PEOPLE, st.sets(FILMS)),
    step(lambda n, now, p, film: vetoes.veto(n, p, film, now), PEOPLE, FILMS),
    step(lambda n, now: voting.close_vote(n, now)),
    step(lambda n, now: deciding.just_pick(n, entries(), now)),
    step(lambda n, now: deciding.cannot_get(n, n.film_id, now)),
    step(lambda n, now: watching.start_film(n, now)),
    step(lambda n, now: watching.end_film(n, now)),
    step(lambda n, now, p: watching.did_not_watch(n, p), PEOPLE),
    step(
        lambda n, now, p: (
            watching.is_sealing(n.phase, n.starts_at, now) and watching.seal(n, person(p), Rating(n.film_id, 4, now))
        ),
        PEOPLE,
    ),
    step(lambda n, now, p: turns.pass_turn(n, p, now), PEOPLE),
    step(lambda n, now, p: turns.choose(n, p, BallotEntry(8), now), PEOPLE),
    step(lambda n, now, film: ballot.remove(n, film, now), FILMS),
    step(lambda n, now, p: gathering.answer_maybe(n, p, now), PEOPLE),
    step(lambda n, now, count: bill.set_film_count(n, count, now), st.integers(1, 4)),
)


@settings(max_examples=300)
@given(st.booleans(), st.booleans(), st.lists(st.tuples(STEPS, st.sampled_from([0, 0, 0, 60, HOUR, DAY])), max_size=30))
def test_whatever_happens_the_night_stays_sound_and_ends(scheduled, by_turns, steps):
    now, night = 1, Night(1, 1, 1, 1, starts_at=1 + 2 * DAY * scheduled, scheduled=scheduled, by_turns=by_turns)
    gathering.set_timers(night, now)
    for (rule, *arguments), pause in steps:
        film_id = night.film_id
        with suppress(UserError):
            rule(changed := deepcopy(night), now, *arguments)
            night = changed
        now += pause
        timers.advance(night, now, entries())
        watching.release_sealed(night, film_id, now)
        assert len(night.ballot) <= 5 and len({entry.film_id for entry in night.entries}) == len(night.entries)
        assert night.phase != Phase.VOTING or night.ballot
        assert night.winner is None or night.winner.state in (EntryState.ON, EntryState.RESERVE)
        assert sum(seat.vetoed for seat in night.seats.values()) == sum(
            e.state == EntryState.VETOED for e in night.entries
        )
        assert watching.is_sealing(night.phase, night.starts_at, now) or not night.sealed
        assert night.phase == Phase.REVEALED or not any(seat.stars for seat in night.seats.values())
        assert (night.due_at is not None and night.due_at > now) == (night.phase in OPEN)
    for _ in range(16):
        timers.advance(night, now := night.due_at or now, entries())
    assert night.phase not in OPEN


@given(st.dictionaries(PEOPLE, st.sets(st.integers(1, 5), min_size=1), min_size=1))
def test_no_film_has_more_votes_than_the_winner(votes):
    night = voting_night()
    for person, films in votes.items():
        voting.vote(night, person, {1, 2})
        voting.vote(night, person, films)
    voting.close_vote(night, 2)
    assert night.film_id == max(range(1, 6), key=lambda film: sum(film in films for films in votes.values()))


@given(
    st.integers(2, 40),
    st.lists(st.tuples(st.integers(1, 40), st.sets(st.integers(1, 5)), st.none() | st.integers(1, 5)), max_size=50),
)
def test_a_film_without_votes_never_beats_one_with_votes(guests, papers):
    night = Night(1, 1, 1, 1, starts_at=1)
    voting.open_vote(night, entries(), 1)
    for guest in range(1, guests + 1):
        gathering.answer(night, guest, True)
    for number, ticks, veto in papers:
        voter = number % guests + 1
        listed = frozenset(entry.film_id for entry in night.ballot)
        others = [film for other, films in night.votes.items() if other != voter for film in films if film in listed]
        voting.hand_in(night, voter, voting.BallotPaper(listed, listed & ticks, veto=veto), 1)
        if night.phase != Phase.VOTING:
            return
        assert not others or any(entry.film_id in others for entry in night.ballot)
    for entry in night.entries:
        assert entry.state != EntryState.VETOED or entry.vetoes >= (1 if guests <= 12 else max(5, guests / 4))
    counts = voting.counts(night)
    voting.close_vote(night, 2)
    assert not counts or night.winner.votes == max(entry.votes or 0 for entry in night.ballot) > 0


@pytest.mark.parametrize(
    ("second", "winner", "rule"),
    [
        (BallotEntry(2, 1, 4.05), 2, Outcome.BETTER_ESTIMATE),
        (BallotEntry(2, 1, 4, suggested_at=5), 2, Outcome.LONGEST_WAIT),
        (BallotEntry(2, 5, 4.04), 1, Outcome.LONGEST_WAIT),
        (BallotEntry(2, 5, 4, suggested_at=9), 1, Outcome.BALLOT_ORDER),
    ],
)
def test_ties(second, winner, rule):
    night = voting_night([BallotEntry(1, 4, 4, suggested_at=9), second])
    voting.vote(night, 1, {1, 2})
    voting.close_vote(night, 2)
    assert (night.film_id, night.outcome) == (winner, rule)


def test_a_veto_brings_in_a_film_only_before_any_vote():
    night = voting_night()
    vetoes.veto(night, 1, 1, 1)
    voting.vote(night, 1, {2, 3})
    vetoes.veto(night, 2, 2, 1)
    assert [entry.film_id for entry in night.ballot] == [3, 4, 5, 6]
    assert vetoes.veto(night, 1, 4, 1) == vetoes.VetoResult.UNUSED


def test_everything_vetoed():
    night = voting_night()
    voting.vote(night, 9, ())
    for film in range(1, 6):
        vetoes.veto(night, film, film, 1)
    assert ([entry.film_id for entry in night.ballot], night.votes, night.attendees[-1]) == ([6, 7], {}, 9)
    for film in (6, 7):
        vetoes.veto(night, film, film, 1)
    assert (night.phase, night.outcome) == (Phase.GATHERING, Outcome.NOTHING_LEFT)


def test_not_going_outweighs_voice_and_a_vote():
    night = voting_night()
    gathering.set_in_voice(night, {1, 2})
    voting.vote(night, 1, {3})
    gathering.answer(night, 1, False)
    assert 1 not in night.attendees and voting.counts(night) == {}


@given(st.dictionaries(PEOPLE, st.integers(1, 6), min_size=1), st.sets(PEOPLE), st.sets(PEOPLE))
def test_nobody_gets_two_places_before_everyone_present_has_one(counts, present, expected):
    films = {person: [10 * person + number for number in range(count)] for person, count in counts.items()}
    owners = [film // 10 for film in suggestions.interleave_by_suggester(films, present, expected, [])]
    assert sorted(owners) == sorted(person for person in counts for _ in films[person])
    first_repeat = next((place for place, owner in enumerate(owners) if owner in owners[:place]), len(owners))
    assert present & set(counts) <= set(owners[:first_repeat])
