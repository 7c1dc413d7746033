"""What a film's card says. Its buttons are in `card_controls`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean

from bot.core.availability import Wheres
from bot.core.film import AgeGroup, Film
from bot.core.rating import Mark, Rater
from bot.services.catalog.artwork import Artwork
from bot.services.ratings.own_state import OwnState
from bot.sources.tmdb import NOTICE, TmdbDetails
from bot.sources.wikipedia import Article
from bot.views import film_links, film_list, limits, reasons, text, where
from bot.views.actions import CardAction
from bot.views.controls import page_buttons
from bot.views.paging import Page
from bot.views.reply import Block, Card, Credit, Divider, FilmBlock, Reply, card

LONGEST_PREMISE = 200
LONGEST_SUMMARY = 200
MOST_RATERS = 5
MOST_REVIEWS = 3
LONGEST_REVIEWS = 240  # characters, together
RATINGS_A_PAGE = 25
REVIEWS_A_PAGE = 8  # which fit a message even if every character needs escaping
_MARKS = {Mark.WATCHLIST: "On your watchlist", Mark.SEEN: "You've seen it", Mark.DISMISSED: "You're not interested"}
_AUDIENCES = {
    AgeGroup.FAMILY.value: "For all ages",
    AgeGroup.TEEN.value: "Teens and up",
    AgeGroup.ADULT.value: "Adults",
}
_LICENCE = "https://creativecommons.org/licenses/by-sa/4.0/"


@dataclass(frozen=True)
class FilmCard:
    """A card with `own` is for that member's eyes alone."""

    film: Film
    raters: Sequence[Rater]
    country: str | None
    tmdb_logo_url: str
    own: OwnState | None

    def content(self, artwork: Artwork, wheres: Wheres) -> Card:
        film = self.film
        synopsis = artwork.details.synopsis if artwork.details else None
        premise = text.plain(synopsis or film.premise or "", LONGEST_PREMISE)
        lead = premise or text.small(self._facts()) or "I know only its title."
        details = text.lines([self._facts() if premise else None, self._people()])
        blocks: list[Block | None] = [FilmBlock(film, lead, artwork.poster_url), text.small(details)]
        if artwork.article and not (premise and (self.own or artwork.details)):  # whose lines take its room
            blocks.append(text.small(_summary(artwork.article)))
        from_tmdb = None if where.credit(wheres) else self._streaming(artwork.details)
        blocks.append(text.lines([where.all_ways(film, wheres), text.small(text.lines([from_tmdb, self._links()]))]))
        blocks += [Divider(), self._ratings(), _own_lines(film, self.own) if self.own else None]
        if artwork.details:
            blocks.append(Credit("TMDB", NOTICE, self.tmdb_logo_url) if self.tmdb_logo_url else text.small(NOTICE))
        footer = "Added in this server" if film.guild_id else ""
        return Card(text.plain(text.label(film, 200), 200), blocks, footer, framed=False)

    def _facts(self) -> str:
        return text.lines([short_facts(self.film), _AUDIENCES.get(self.film.audience or "")], " · ")

    def _people(self) -> str:
        film = self.film
        people = [
            f"Directed by {text.names(film.directors, 3)}" if film.directors else None,
            f"With {text.names(film.leads, 3)}" if film.leads else None,
        ]
        themes = f"*{' · '.join(map(reasons.theme_name, film.themes))}*" if film.themes else None
        origins = [
            *film.countries[:1],
            *film.studios[:1],
            f"adapts {film.based_on[0]}" if film.based_on else None,
            reasons.award(film.awards[0]) if film.awards else None,
        ]
        return text.lines([text.lines(people, " · "), text.plain(text.lines(origins, " · ")), themes])

    def _ratings(self) -> str:
        details = [text.lines(map(_given, self.raters[:MOST_RATERS]), " · "), *_reviews_that_fit(self.raters)]
        if self.film.rating_mean is not None:
            ratings = text.count(self.film.rating_count, "rating")
            details.append(f"MovieLens: {self.film.rating_mean:.1f}★ from {ratings}")
        if not self.raters:
            return text.small(text.lines([None if self.own else "Nobody here has rated it yet.", *details]))
        return text.lines([f"This server: {_average(self.raters)}", text.small(text.lines(details))])

    def _streaming(self, details: TmdbDetails | None) -> str | None:
        """Say where the film streams, with the credit that JustWatch's terms require."""
        if not details:
            return None
        if not self.country:
            return "Streaming: an admin can set the country in `/settings`."
        streams = ", ".join(map(text.name, details.streams_on[:8])) or "Not on a subscription service"
        return f"Streaming in {self.country}: {streams} (from JustWatch)"

    def _links(self) -> str:
        urls = {
            "Trailer": film_links.trailer_url(self.film),
            "IMDb": film_links.imdb_url(self.film),
            "Letterboxd": film_links.letterboxd_url(self.film),
            "JustWatch": film_links.justwatch_url(self.film, self.country),
        }
        return " · ".join(f"[{name}]({url})" for name, url in urls.items())


def shows_all(raters: Sequence[Rater]) -> bool:
    """Say whether a card has room for every rating and review."""
    reviews = sum(bool(rater.review) for rater in raters)
    return len(raters) <= MOST_RATERS and len(_reviews_that_fit(raters)) == reviews


def all_ratings(film: Film, raters: Sequence[Rater], page_number: int) -> Reply:
    """List a film's ratings, those with a review first."""
    reviews = [f"{_given(rater)}: {text.review(rater.review)}" for rater in raters if rater.review]
    lines = [*reviews, *(_given(rater) for rater in raters if not rater.review)]
    page = Page(lines, page_number, REVIEWS_A_PAGE if reviews else RATINGS_A_PAGE)
    body = text.lines([_average(raters), *page.items]) if raters else "Nobody here has rated it yet."
    turning = page_buttons(page.number, page.count, CardAction.RATINGS_PAGE, film.id)
    return Reply(card=card(text.plain_label(film), body, page.caption), rows=[turning])


def short_facts(film: Film) -> str:
    """Give the genres, the length, and the language unless it is English."""
    language = text.name(film.language) if film.language and film.language != "English" else None
    return text.lines([", ".join(film.genres), film_list.length(film), language], " · ")


def _own_lines(film: Film, own: OwnState) -> str:
    """Say where the member stands: their rating, or else their estimate and its reason, and their marks."""
    lines = [limits.warning_line(own.breach)] if own.breach else []
    if own.rating:
        sealed = ", sealed until the reveal" if own.rating.is_sealed else ""
        lines.append(f"Your rating: **{text.stars(own.rating.stars)}**{sealed}")
        lines.append(text.small(text.review(own.rating.review)) if own.rating.review else "")
    if own.prediction and own.prediction.stars is not None and own.prediction.reason:
        label = "Your estimate" if own.prediction.is_personal else "General estimate"
        lines.append(f"{label}: **{text.decimal_stars(own.prediction.stars)}**")
        lines.append(text.small(reasons.because(own.prediction.reason, film, room=reasons.IN_FULL)))
    states = [words for mark, words in _MARKS.items() if mark in own.marks]
    if own.backs_it:
        states.append("You back it in the queue")
    return text.lines([*lines, " · ".join(states)])


def _average(raters: Sequence[Rater]) -> str:
    average = fmean(rater.stars for rater in raters)
    return f"**{text.decimal_stars(average)}** from {text.count(len(raters), 'rating')}"


def _given(rater: Rater) -> str:
    return f"{text.stars(rater.stars)} {text.name(rater.name)}"


def _reviews_that_fit(raters: Sequence[Rater]) -> list[str]:
    lines = [f"{text.name(name)}: {text.review(review)}" for name, _, review in raters if review][:MOST_REVIEWS]
    lengths = accumulate(map(len, lines))
    return lines[: sum(length <= LONGEST_REVIEWS for length in lengths)]


def _summary(article: Article) -> str:
    """Give the article's first sentences, with the credit that its licence requires."""
    summary = article.summary
    if len(summary) > LONGEST_SUMMARY:
        ends = [found.end() for found in re.finditer(r"(?<=[a-z)]{3})\.(?= [A-Z])", summary[:LONGEST_SUMMARY])]
        summary = summary[: ends[-1]] if ends else summary
    credit = f"From [Wikipedia]({article.url}), [CC BY-SA]({_LICENCE})"
    return f"{text.plain(summary, LONGEST_SUMMARY)} {credit}"
