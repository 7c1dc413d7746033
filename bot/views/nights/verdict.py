"""The reveal of a night's ratings, which is all that stays in the channel. It fits a screen however many rated."""

from collections import Counter
from itertools import groupby
from math import ceil
from statistics import fmean
from typing import NamedTuple

from bot.core.stars import in_tenths
from bot.nights.night import Outcome
from bot.views import text
from bot.views.actions import NightAction
from bot.views.controls import whole_stars
from bot.views.nights.after_film import after_rating_buttons, beside_poster
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Card, Reply

_MOST_NAMED = 8  # more scores than this are drawn as bars
_LONGEST_BAR = 14  # characters
_MOST_REVIEWS = 3
_ROOM_FOR_REVIEWS = 300  # characters, less a line's worth for each line of scores
_LINE = 28  # characters on a phone
_CLOSE = 0.3  # stars between a prediction and the score
_SURPRISING = 1.0


class _Score(NamedTuple):
    name: str
    stars: float
    predicted: float | None
    review: str | None

    @property
    def miss(self) -> float:
        """How far off the prediction was, as it is shown."""
        return round(abs(self.stars - in_tenths(self.predicted or self.stars)), 1)


def verdict(presenter: NightPresenter) -> Reply:
    """Show the average, the scores, the best of the predictions and reviews, and stars for whoever has yet to rate."""
    night = presenter.night
    scores = _scores(presenter)
    listing = _by_name(scores) if len(scores) <= _MOST_NAMED else _bars(scores)
    blocks = [
        beside_poster(presenter, _summary(presenter, scores)),
        listing,
        _reviews(scores, room=_ROOM_FOR_REVIEWS - _LINE * len(listing.splitlines())),
        text.small(_predictions(scores)),
    ]
    footer = "Rate it below"
    if presenter.snapshot.hidden_ids.intersection(night.attendees):
        footer = "Hidden ratings aren't shown"
    last_row = [*after_rating_buttons(presenter.film(night.film_id)), *presenter.another_film_buttons()]
    rows = [whole_stars(NightAction.RATE, night.id), last_row]
    return Reply(card=Card(f"The verdict on {presenter.title}", blocks, footer), rows=rows)


def _scores(presenter: NightPresenter) -> list[_Score]:
    """Collect the scores of those who are still known, highest first."""
    scores = []
    for member in presenter.members(presenter.night.seats):
        seat = presenter.night.seats[member.id]
        if seat.stars:
            scores.append(_Score(member.name, seat.stars, seat.predicted, presenter.reviews.get(member.id)))
    return sorted(scores, key=lambda score: -score.stars)


def _summary(presenter: NightPresenter, scores: list[_Score]) -> list[str]:
    lines = ["No ratings to show yet."]
    if scores:
        average = text.decimal_stars(fmean(score.stars for score in scores))
        lines = [f"# Average **{average}**", text.small(f"From {text.count(len(scores), 'rating')}")]
    predictions = [score.predicted for score in scores if score.predicted]
    if predictions and len(predictions) == len(scores):  # or the two averages would be of different people
        lines.append(text.small(f"Before the film I predicted {text.decimal_stars(fmean(predictions))}"))
    if presenter.night.outcome == Outcome.LOGGED:
        lines.append(text.small(f"Watched on {text.moment(presenter.night.starts_at, 'D')}"))
    return lines


def _by_name(scores: list[_Score]) -> str:
    """List who gave each number of stars."""
    return text.lines(
        f"**{text.stars(stars)}** {text.names([score.name for score in alike], _MOST_NAMED)}"
        for stars, alike in groupby(scores, key=lambda score: score.stars)
    )


def _bars(scores: list[_Score]) -> str:
    """Draw how many gave each whole number of stars or a half more, and name those at the ends."""
    counts = Counter(int(score.stars) for score in scores)
    lines = []
    for stars in range(5, 0, -1):
        label = f"{stars}-{stars}.5★" if stars < 5 else "5★"
        bar = "█" * ceil(_LONGEST_BAR * counts[stars] / max(counts.values()))
        lines.append(f"`{label:<6} {bar:<{_LONGEST_BAR}}` {counts[stars]}")  # as code, so that they line up
    highest, lowest = scores[0].stars, scores[-1].stars
    if highest != lowest:
        for end in (highest, lowest):
            names = [score.name for score in scores if score.stars == end]
            lines.append(text.small(f"{text.stars(end)} from {text.names(names, most=1)}"))
    return text.lines(lines)


def _predictions(scores: list[_Score]) -> str:
    """Tell the closest prediction if it was close, and the furthest if it was far off."""
    predicted = sorted((score for score in scores if score.predicted), key=lambda score: score.miss)
    lines = []
    if predicted and predicted[0].miss <= _CLOSE:
        lines.append(f"Best guess: {_guess(predicted[0])}")
    if predicted and predicted[-1].miss >= _SURPRISING:
        lines.append(f"Surprise: {_guess(predicted[-1])}")
    return text.lines(lines)


def _guess(score: _Score) -> str:
    assert score.predicted
    return f"I said {text.decimal_stars(score.predicted)}, {text.name(score.name)} gave {text.stars(score.stars)}"


def _reviews(scores: list[_Score], room: int) -> str:
    """Quote a few reviews, the warmest and the coldest first, in about `room` characters."""
    reviews = [(score.name, score.review) for score in scores if score.review]
    if len(reviews) > 2:
        reviews.insert(1, reviews.pop())
    lines: list[str] = []
    for name, review in reviews:
        if not lines or (len(review) <= room and len(lines) < _MOST_REVIEWS):
            lines.append(f"> {text.review(text.shorten(review, room))} — {text.name(name)}")
            room -= len(review) + len(name)
    if left_out := len(reviews) - len(lines):
        lines.append(text.small(f"And {text.count(left_out, 'more review')} in `/movie`"))
    return text.lines(lines)
