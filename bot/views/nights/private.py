"""A night's private replies to one member: their shortlist and their rating."""

from bot.catalog.catalog import Catalog
from bot.core.film import Film
from bot.nights.night import BallotEntry, Night
from bot.views import film_list, text
from bot.views.actions import NightAction
from bot.views.controls import LONGEST_OPTION, menu, option
from bot.views.nights import ballot
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Card, Reply


def shortlist(presenter: NightPresenter, entries: list[BallotEntry]) -> Reply:
    """Offer whoever has the turn their own suggestions and the bot's picks, or any film that they name."""
    others = [presenter.button("Name any film", NightAction.TURN_FORM), presenter.button("Pass", NightAction.PASS)]
    films = presenter.films(entries)
    if not films:
        return Reply("I have no film that fits this night. Name one, or pass.", rows=[others])
    content = Card("Your shortlist", [presenter.theme, *ballot.listed(presenter, entries)], framed=False)
    labels = text.labels(films, LONGEST_OPTION)
    options = [option(label, film.id, film_list.premise(film)) for label, film in zip(labels, films, strict=True)]
    choosing = menu("Choose the film…", options, NightAction.TURN_CHOSEN, presenter.night.id)
    return Reply(card=content, rows=[film_list.open_menu(films), [choosing], others])


def ballot_films(night: Night, catalog: Catalog) -> list[Film]:
    """Look up the films on the ballot that are still in the catalog."""
    films = [catalog.get(entry.film_id) for entry in night.ballot]
    return [film for film in films if film]
