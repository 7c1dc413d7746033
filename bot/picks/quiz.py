"""The quiz: the kinds of film that it opens with, and its next question."""

from functools import partial
from typing import NamedTuple

import numpy as np

from bot.core.film import Film
from bot.core.rating import Mark
from bot.filters.film_filter import Aspect, FilmFilter, TargetAudience, Term
from bot.filters.limits import Limits
from bot.filters.masks import FilterMask
from bot.filters.phrases import CLASSIC
from bot.picks.methods import TasteMethod
from bot.picks.snapshot import Member, Snapshot
from recommender.taste import quiz

RATINGS_WANTED = 10
MAX_QUESTIONS = 20
MOST_TYPED_KINDS = 5

_genre = partial(FilmFilter.any_of, Aspect.GENRE)
_theme = partial(FilmFilter.any_of, Aspect.THEME)
_language = partial(FilmFilter.any_of, Aspect.LANGUAGE)
_WAR_OR_HISTORY = (Term(Aspect.GENRE, "War"), Term(Aspect.THEME, "history"))
_EAST_ASIAN = (Term(Aspect.LANGUAGE, "Japanese"), Term(Aspect.CINEMA, "Chinese"))
_NOT_ANIMATED = (Term(Aspect.GENRE, "Animation", negated=True),)
_EUROPEAN = (*_language("French", "Italian", "German").terms, Term(Aspect.CINEMA, "Nordic"))

# What a member can say that they like, with its label.
KINDS = {
    _genre("Action"): "Action",
    _genre("Comedy"): "Comedy",
    _genre("Horror"): "Horror",
    _genre("Sci-Fi"): "Science fiction",
    _genre("Fantasy"): "Fantasy",
    _genre("Thriller"): "Thrillers",
    _genre("Crime"): "Crime",
    _genre("Mystery"): "Mysteries",
    _genre("Drama"): "Drama",
    _genre("Romance"): "Romance",
    _theme("rom-com"): "Rom-coms",
    _theme("superhero"): "Superheroes",
    FilmFilter.any_of(Aspect.AUDIENCE, TargetAudience.KIDS): "Family films",
    _genre("Animation"): "Animation",
    _theme("anime"): "Anime",
    _genre("Musical"): "Musicals",
    _genre("Documentary"): "Documentaries",
    FilmFilter((_WAR_OR_HISTORY,)): "War and history",
    _theme("indie", "arthouse"): "Indie and arthouse",
    FilmFilter.of(CLASSIC): "Classics",
    _language("Korean"): "Korean cinema",
    FilmFilter.any_of(Aspect.CINEMA, "Indian"): "Indian cinema",
    FilmFilter((_EAST_ASIAN, _NOT_ANIMATED)): "Japanese and Chinese cinema",
    FilmFilter((_EUROPEAN,)): "European cinema",
    _language("Spanish", "Portuguese"): "Spanish and Latin American cinema",
}


class QuizProgress(NamedTuple):
    asked: int
    rated: int

    @property
    def finished(self) -> bool:
        return self.rated >= RATINGS_WANTED or self.asked >= MAX_QUESTIONS


def next_question(snapshot: Snapshot, member: Member, limits: Limits) -> Film | None:
    unseen = np.setdiff1d(np.append(member.marked(Mark.UNSEEN), member.marked(Mark.DISMISSED)), member.seen)
    taste = TasteMethod(snapshot).taste(member)
    film_id = quiz.next_question(taste, snapshot.catalog.offered(limits.passes), member.seen, unseen)
    return None if film_id is None else snapshot.catalog[film_id]


def has_films(snapshot: Snapshot, kind: FilmFilter) -> bool:
    return len(snapshot.catalog.offered(FilterMask(kind, snapshot.catalog).passes)) > 0
