"""A night from the film's start to its reveal: now showing, the rating card, and the answer to a rating."""

from bot.core.film import Film
from bot.core.rating import Rating
from bot.nights.night import Night, Phase
from bot.views import film_links, film_list, text, where
from bot.views.actions import NightAction
from bot.views.controls import PRIMARY, Button, button, star_rows
from bot.views.nights.presenter import NightPresenter
from bot.views.ratings import rating_to_arguments, review_button
from bot.views.reply import Block, Card, FilmBlock, Reply

_NO_STARS = 0  # what "Didn't watch" sends


def now_showing(presenter: NightPresenter) -> Reply:
    film = presenter.film(presenter.night.film_id)
    facts = text.lines([film_list.length(film), text.names(film.directors, most=2)], " · ") if film else ""
    lines = [f"Enjoy! I'll ask for your ratings {text.moment(presenter.deadline, 'R')}.", text.small(facts)]
    blocks = [
        beside_poster(presenter, lines),
        where.who_can_play(film, presenter.wheres) if film else None,
        presenter.still_to_come,
    ]
    content = Card(
        f"Now showing: {presenter.title}", blocks, text.lines([presenter.footer(), where.credit(presenter.wheres)])
    )
    buttons = [presenter.button("Film's over", NightAction.END_FILM, style=PRIMARY), presenter.tools_button()]
    return Reply(card=content, rows=[buttons])


def rating_card(presenter: NightPresenter) -> Reply:
    """Ask for sealed ratings."""
    night = presenter.night
    answered = sum(seat.answered for seat in night.seats.values())
    waiting = [person_id for person_id in night.attendees if not night.seats[person_id].answered]
    prompt = f"Tap your stars. They stay sealed until all are in, or {text.moment(presenter.deadline, 'R')}."
    progress = text.small(presenter.progress(f"{answered} in.", waiting))
    content = Card(f"How was {presenter.title}?", [beside_poster(presenter, [prompt]), progress])
    last_row = [presenter.button("Didn't watch", NightAction.RATE, _NO_STARS), presenter.tools_button()]
    return Reply(
        card=content, rows=[*star_rows(NightAction.RATE, night.id), last_row, presenter.another_film_buttons()]
    )


def rated(night: Night, film: Film | None, stars: float) -> Reply:
    """Confirm in private a rating that is sealed, or was the last that the reveal waited for."""
    state = "The verdict is in." if night.phase == Phase.REVEALED else "It's sealed until the reveal."
    return Reply(f"You gave it {text.stars(stars)}. {state}", rows=[after_rating_buttons(film)])


def rated_late(night: Night, film: Film | None, stars: float, old_score: float | None, old: Rating | None) -> Reply:
    """Confirm in private a rating given after the reveal. A verdict has only whole stars, so this offers them all."""
    assert night.film_id
    news = f"You gave it {text.stars(stars)}."
    if old and old.stars != stars:
        news += f" It was {text.stars(old.stars)}."
    arguments = (night.film_id, stars, old_score or 0, *rating_to_arguments(old))
    last_row = [button("Undo", NightAction.UNDO_RATE, night.id, *arguments), *after_rating_buttons(film)]
    removal = [remove_score_button(night.id)] if old_score else []  # for a first score, Undo does that
    return Reply(f"{news} Tap another to change it.", rows=[*star_rows(NightAction.RATE, night.id), last_row, removal])


def remove_score_button(night_id: int) -> Button:
    return button("I wasn't there", NightAction.RATE, night_id, _NO_STARS)


def after_rating_buttons(film: Film | None) -> list[Button]:
    return [review_button(film.id), film_links.letterboxd_button(film)] if film else []


def beside_poster(presenter: NightPresenter, lines: list[str]) -> Block:
    """Put lines beside the poster of the night's film, unless that has been removed."""
    film = presenter.film(presenter.night.film_id)
    return FilmBlock(film, text.lines(lines)) if film else text.lines(lines)
