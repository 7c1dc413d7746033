"""The taste model as the exam sees it: the calls and settings of `bot/picks/`, and nothing else."""

import numpy as np

from bot.catalog import precedence
from bot.catalog.film_features import shelf_of
from bot.core.facts import Origin, StoredFilm
from bot.core.film import Film, genres_in
from recommender import History, Ratings, taste
from recommender.taste import Circle, Taste, WithoutReference, ranking
from recommender.taste.person import estimates, group_stars


class Model:
    def __init__(self, ratings, catalog):
        reference = Ratings.from_columns(*ratings)
        figures = dict(zip(reference.films, zip(reference.film_counts, reference.film_means, strict=True), strict=True))
        stored_films = []
        for movie, (year, genres) in catalog.items():
            count, mean = figures.get(movie, (0, None))
            film = Film(movie, year=year, genres=genres_in("|".join(genres)), rating_count=count, rating_mean=mean)
            stored_films.append(StoredFilm(film, Origin.MOVIELENS, {}))
        self.shelf = shelf_of(precedence.films_of(stored_films))
        self.prior = taste.fit(reference, self.shelf).with_facts(self.shelf) if len(reference) else WithoutReference()

    def server(self, members):
        histories = {person: History.of(given) for person, given in members.items()}
        return Server(Circle(self.prior, self.shelf, histories), histories)

    def insiders(self, people):
        """The films already hold these people's ratings, so the circle is empty."""
        return Server(
            Circle(self.prior, self.shelf, {}), {person: History.of(given) for person, given in people.items()}
        )


class Server:
    def __init__(self, circle, histories):
        self.shelf = circle.shelf
        self.tastes = dict(zip(histories, Taste.of(circle, list(histories.values())), strict=True))

    def predict(self, person, movies):
        return self.tastes[person].stars(movies).clip(0.5, 5)

    def top(self, person, n):
        member = self.tastes[person]
        films, *_ = ranking.ranked(member, self.shelf.rows(~np.isin(self.shelf.films, member.history.films)))
        return films.films[:n].tolist()

    def pick(self, group, candidates):
        return candidates[np.argmax(group_stars(estimates([self.tastes[person] for person in group], candidates)))]


fit = Model
