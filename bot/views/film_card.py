"""The `/movie` card, and the poster thumbnail for other replies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, starmap
from statistics import fmean

from bot.core.film import AgeGroup, Film
from bot.core.rating import Rater
from bot.services.catalog.artwork import Artwork
from bot.sources.tmdb import NOTICE, TmdbDetails
from bot.sources.wikipedia import Article
from bot.views import film_links, reasons, text
from bot.views.actions import FilmAction, ListAction, QueueAction, RatingAction
from bot.views.controls import SUCCESS, button, link
from bot.views.reply import Card, FilmBlock, Reply, Row, labelled

LONGEST_SUMMARY = 320
MOST_RATERS = 10
LONGEST_REVIEWS = 900  # characters, together
_ROW = 5  # buttons
_AUDIENCES = {
    AgeGroup.FAMILY.value: "For all ages",
    AgeGroup.TEEN.value: "Teens and up",
    AgeGroup.ADULT.value: "Adults",
}
_LICENCE = "https://creativecommons.org/licenses/by-sa/4.0/"


@dataclass(frozen=True)
class FilmCard:
    film: Film
    raters: Sequence[Rater]
    can_edit: bool
    country: str | None
    tmdb_logo_url: str
    extra: Row = ()

    def reply(self, artwork: Artwork) -> Reply:
        film = self.film
        fields = [("This server", self._ratings_here()), ("Reviews", self._reviews()), ("MovieLens", self._movielens())]
        if artwork.article:
            fields.insert(0, ("About", _summary(artwork.article)))
        if artwork.details:
            fields.append(self._streaming(artwork.details))
        footer = text.lines(["Added in this server" if film.guild_id else None, NOTICE if artwork.details else None])
        about = FilmBlock(film, self._description(artwork) or "I know only its title.", artwork.poster_url)
        content = Card(text.plain(text.label(film, 200), 200), [about, *starmap(labelled, fields)], footer)
        tools = [*self._admin_tools(), *self.extra]
        return Reply(card=content, rows=[self._actions(), self._links(), tools[:_ROW], tools[_ROW:]])

    def _description(self, artwork: Artwork) -> str:
        film = self.film
        premise = artwork.details.synopsis if artwork.details and artwork.details.synopsis else film.premise
        facts = [
            text.lines([short_facts(film), _AUDIENCES.get(film.audience or "")], " · "),
            f"Directed by {text.names(film.directors)}" if film.directors else None,
            f"With {text.names(film.leads)}" if film.leads else None,
            f"*{' · '.join(map(reasons.theme_name, film.themes))}*" if film.themes else None,
        ]
        return text.lines([text.plain(premise or "", 350), text.lines(facts)], "\n\n")

    def _ratings_here(self) -> str:
        if not self.raters:
            return "Nobody here has rated it yet."
        average = fmean(rater.stars for rater in self.raters)
        each = [f"{text.stars(stars)} {text.name(name)}" for name, stars, _ in self.raters]
        summary = f"**{text.decimal_stars(average)}** from {text.count(len(self.raters), 'rating')}"
        return text.lines([summary, text.first_lines(each, MOST_RATERS)])

    def _reviews(self) -> str:
        lines = [f"{text.name(name)}: {text.review(review)}" for name, _, review in self.raters if review]
        lengths = accumulate(len(line) + 1 for line in lines)
        return text.first_lines(lines, sum(length <= LONGEST_REVIEWS for length in lengths))

    def _movielens(self) -> str:
        if self.film.rating_mean is None:
            return ""
        return f"{self.film.rating_mean:.1f}★ from {text.count(self.film.rating_count, 'rating')}"

    def _streaming(self, details: TmdbDetails) -> tuple[str, str]:
        """Say where the film streams, with the credit that JustWatch's terms require."""
        if not self.country:
            return "Streaming", "An admin can set the country in `/settings`."
        streams = ", ".join(map(text.name, details.streams_on[:8])) or "Not on a subscription service"
        return f"Streaming in {self.country}", f"{streams} (from JustWatch)"

    def _actions(self) -> Row:
        return [
            button("Rate", RatingAction.ASK_STARS, self.film.id, style=SUCCESS),
            button("Want to see", ListAction.WANT, self.film.id),
            button("Suggest", QueueAction.SUGGEST, self.film.id, False),
            button("Similar", FilmAction.SIMILAR, self.film.id, "taste"),
        ]

    def _links(self) -> Row:
        return [
            link("Trailer", film_links.trailer_url(self.film)),
            link("IMDb", film_links.imdb_url(self.film)),
            link("Letterboxd", film_links.letterboxd_url(self.film)),
            link("JustWatch", film_links.justwatch_url(self.film, self.country)),
        ]

    def _admin_tools(self) -> Row:
        if not self.can_edit:
            return []
        tools = [button("Edit", FilmAction.CORRECT_FORM, self.film.id)]
        if self.film.guild_id:
            tools.append(button("Remove", FilmAction.REMOVE, self.film.id, False))
        if any(rater.review for rater in self.raters):
            tools.append(button("Remove a review", RatingAction.REVIEWS_MENU, self.film.id))
        return tools


def short_facts(film: Film) -> str:
    """Give the genres, the length, and the language unless it is English."""
    length = text.runtime(film.runtime_minutes) if film.runtime_minutes else None
    language = text.name(film.language) if film.language and film.language != "English" else None
    return text.lines([", ".join(film.genres), length, language], " · ")


def _summary(article: Article) -> str:
    """Give the article's first sentences, with the credit that its licence requires."""
    summary = article.summary
    if len(summary) > LONGEST_SUMMARY:
        ends = [found.end() for found in re.finditer(r"(?<=[a-z)]{3})\.(?= [A-Z])", summary[:LONGEST_SUMMARY])]
        summary = summary[: ends[-1]] if ends else summary
    credit = f"From [Wikipedia]({article.url}), [CC BY-SA]({_LICENCE})"
    return f"{text.plain(summary, LONGEST_SUMMARY)}\n{credit}"
