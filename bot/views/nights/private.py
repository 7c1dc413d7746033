"""A night's private reply to one member: their shortlist."""

from bot.catalog.catalog import Catalog
from bot.core.film import Film
from bot.nights.night import BallotEntry, Night
from bot.views import film_list, where
from bot.views.actions import NightAction
from bot.views.controls import menu
from bot.views.nights import ballot
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Card, Reply


def shortlist(presenter: NightPresenter, entries: list[BallotEntry]) -> Reply:
    """Offer whoever has the turn their own suggestions and the bot's picks, or any film that they name."""
    others = [presenter.button("Name any film", NightAction.TURN_FORM), presenter.button("Pass", NightAction.PASS)]
    films = presenter.films(entries)
    if not films:
        return Reply("I have no film that fits this night. Name one, or pass.", rows=[others])
    blocks = [presenter.theme, *ballot.listed(presenter, entries)]
    content = Card("Your shortlist", blocks, where.credit(presenter.wheres) or "", framed=False)
    options = film_list.options_with_premises(films)
    choosing = menu("Choose the film…", options, NightAction.TURN_CHOSEN, presenter.night.id)
    return Reply(card=content, rows=[film_list.open_menu(films), [choosing], others])


def ballot_films(night: Night, catalog: Catalog) -> list[Film]:
    """Look up the films on the ballot that are still in the catalog."""
    films = [catalog.get(entry.film_id) for entry in night.ballot]
    return [film for film in films if film]
