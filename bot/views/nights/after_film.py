"""A night's public message once the film has started: now showing, the rating card and the reveal."""

from statistics import fmean
from typing import NamedTuple

from bot.core.stars import in_tenths
from bot.nights.night import Outcome
from bot.views import text
from bot.views.actions import NightAction
from bot.views.controls import PRIMARY, star_rows
from bot.views.nights.presenter import NightPresenter
from bot.views.ratings import review_button
from bot.views.reply import Reply, Row, card

_MOST_SCORES_SHOWN = 40
_LONGEST_LISTING = 3500  # characters
_NO_STARS = 0  # what "Didn't watch" sends


class _RevealedScore(NamedTuple):
    name: str
    stars: float
    predicted: float | None
    review: str | None


def now_showing(presenter: NightPresenter) -> Reply:
    body = f"Enjoy! I'll ask for your ratings {text.moment(presenter.deadline, 'R')}."
    buttons = [presenter.button("Film's over", NightAction.END_FILM, style=PRIMARY), presenter.tools_button()]
    return Reply(card=card(f"Now showing: {presenter.title}", body, presenter.footer()), rows=[buttons])


def rating_card(presenter: NightPresenter) -> Reply:
    """Ask for sealed ratings."""
    night = presenter.night
    answered = sum(seat.answered for seat in night.seats.values())
    waiting = [person_id for person_id in night.attendees if not night.seats[person_id].answered]
    lines = [
        f"Ratings stay sealed until all are in, or {text.moment(presenter.deadline, 'R')}.",
        presenter.progress(f"{answered} in.", waiting),
    ]
    last_row = [
        presenter.button("Didn't watch", NightAction.RATE, _NO_STARS),
        *_review_buttons(presenter),
        presenter.button("Reveal now", NightAction.REVEAL),
    ]
    content = card(f"How was {presenter.title}?", text.lines(lines))
    return Reply(card=content, rows=[*star_rows(NightAction.RATE, night.id), last_row])


def reveal(presenter: NightPresenter) -> Reply:
    """Show the scores beside their predictions."""
    scores = _scores(presenter)
    is_logged = presenter.night.outcome == Outcome.LOGGED
    watched = (
        f"Watched on {text.moment(presenter.night.starts_at, 'D')}. Were you there? Rate it." if is_logged else None
    )
    body = text.lines([watched, _averages(scores), _listing(scores)], "\n\n")
    footer = (
        "Hidden ratings aren't shown" if presenter.snapshot.hidden_ids.intersection(presenter.night.attendees) else ""
    )
    content = card(f"The verdict on {presenter.title}", body, footer)
    if is_logged:
        return Reply(card=content, rows=[*star_rows(NightAction.RATE, presenter.night.id), _review_buttons(presenter)])
    return Reply(
        card=content, rows=[[presenter.button("Add my rating", NightAction.RATE_LATE), *_review_buttons(presenter)]]
    )


def _review_buttons(presenter: NightPresenter) -> Row:
    return [review_button(presenter.night.film_id)] if presenter.night.film_id else []


def _listing(scores: list[_RevealedScore]) -> str:
    """List the scores, with as many of their reviews as fit."""
    lines = [_score_line(score._replace(review=None)) for score in scores]
    room = _LONGEST_LISTING - sum(map(len, lines[:_MOST_SCORES_SHOWN]))
    for place, score in enumerate(scores):
        extra = len(_score_line(score)) - len(lines[place])
        if extra <= room:
            lines[place] = _score_line(score)
            room -= extra
    return text.first_lines(lines, _MOST_SCORES_SHOWN)


def _scores(presenter: NightPresenter) -> list[_RevealedScore]:
    """Collect the scores of those who are still known, highest first."""
    scores = []
    for member in presenter.members(presenter.night.seats):
        seat = presenter.night.seats[member.id]
        if seat.stars:
            scores.append(_RevealedScore(member.name, seat.stars, seat.predicted, presenter.reviews.get(member.id)))
    return sorted(scores, key=lambda score: -score.stars)


def _score_line(score: _RevealedScore) -> str:
    line = f"**{text.stars(score.stars)}** {text.name(score.name)}"
    if score.predicted:
        line += f" · I predicted {in_tenths(score.predicted):.1f}"
    return text.lines([line, score.review and text.review(score.review)])


def _averages(scores: list[_RevealedScore]) -> str:
    if not scores:
        return "No ratings to show yet."
    summary = f"Average **{text.decimal_stars(fmean(score.stars for score in scores))}**."
    predictions = [score.predicted for score in scores if score.predicted]
    if len(predictions) == len(scores):  # or the two averages would be of different people
        summary += f" Before the film I predicted {text.decimal_stars(fmean(predictions))}."
    return summary
