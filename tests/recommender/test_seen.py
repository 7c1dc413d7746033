"""The chance of having seen a film, and what it does to a list."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender import History, Shelf
from recommender.shelf import FilmFacts
from recommender.taste import Circle, Taste, WithoutReference, ranking
from recommender.taste.habits import Habits
from recommender.taste.likes import ImplicitFeedback
from recommender.taste.seen import WHOLE_HISTORY, SeenModel
from recommender.taste.signals import signals

SHELF = Shelf.of({film: FilmFacts(2000, ["Drama"], 9.5 - film / 200, 3.8) for film in range(1000)})  # most famous first
CIRCLE = Circle(WithoutReference(), SHELF, {})
FEW = History.of(dict.fromkeys(range(500, 510), 4))
ASKED = list(range(40))


def answers(ticked):
    return ImplicitFeedback(seen=ticked, ticked=ticked, unseen=[film for film in ASKED if film not in ticked])


def chances(films, *people):
    habits = Habits(CIRCLE, people)
    shelf = SHELF.only(films)
    return SeenModel(habits).chances(shelf, signals(habits, shelf))


def top(hints):
    (person,) = Taste.of(CIRCLE, [FEW], [hints])
    films, *_ = ranking.ranked(person, SHELF.rows(~np.isin(SHELF.films, [*FEW.films, *ASKED])))
    return films.rows(slice(20))


def test_a_famous_film_is_likelier_to_have_been_seen():
    ((famous, obscure),) = chances([50, 950], (FEW, ImplicitFeedback()))
    assert famous > 0.5 and obscure < 0.05


def test_someone_who_has_seen_most_gets_deeper_films_and_someone_who_has_seen_few_the_classics():
    assert top(answers(ASKED[:35])).fame.mean() < top(answers(ASKED[:5])).fame.mean() - 0.4
    assert top(answers(ASKED[:5])).films[0] == len(ASKED)


def test_a_whole_history_leaves_little_unknown_unless_their_answers_say_otherwise():
    whole = History.of(dict.fromkeys(range(300, 300 + WHOLE_HISTORY), 4))
    few, trusted, doubted = chances(
        [50], (FEW, ImplicitFeedback()), (whole, ImplicitFeedback()), (whole, answers(ASKED[:30]))
    )[:, 0]
    assert trusted < 0.2 < 0.5 < min(few, doubted)


def test_marks_that_nobody_asked_for_are_not_taken_as_answers():
    volunteered, ticked = chances([50], (FEW, ImplicitFeedback(seen=ASKED)), (FEW, answers(ASKED)))[:, 0]
    assert volunteered < chances([50], (FEW, ImplicitFeedback()))[0, 0] + 0.1 < ticked


@given(st.sets(st.sampled_from(ASKED)), st.sampled_from(ASKED))
def test_an_answer_is_believed_and_one_more_tick_never_lowers_a_chance(ticked, another):
    before, after = chances([*ASKED, 50, 900], (FEW, answers([*ticked])), (FEW, answers([*ticked | {another}])))
    assert before[: len(ASKED)].tolist() == [film in ticked for film in ASKED]
    assert (after >= before).all()
