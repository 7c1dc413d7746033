"""A night's private replies to one member: the vote and veto menus, their shortlist and their rating."""

from bot.catalog.catalog import Catalog
from bot.core.film import Film
from bot.nights.night import BallotEntry, Night, Phase
from bot.views import film_links, text
from bot.views.actions import NightAction
from bot.views.controls import button, film_options, menu
from bot.views.nights import ballot
from bot.views.nights.presenter import NightPresenter
from bot.views.ratings import review_button
from bot.views.reply import Reply, Row, card


def vote_menu(night: Night, person_id: int, catalog: Catalog, problem: str | None = None) -> Reply:
    """Let a member tick films, starting from those that they have ticked already."""
    if night.phase != Phase.VOTING:
        return Reply("Your vote is counted, and it was the last one. The result is in the channel.")
    films = ballot_films(night, catalog)
    ticked_ids = night.votes.get(person_id, set())
    seat = night.seats.get(person_id)
    if problem:
        prompt = problem
    elif seat and seat.voted:
        titles = ", ".join(text.title(film) for film in films if film.id in ticked_ids)
        prompt = f"You voted for {titles or 'none of them'}. You can change it until the vote closes."
    else:
        prompt = "Tick every film you'd watch. Nobody sees the counts until the close."
    rows: list[Row] = [
        [
            menu(
                "Tick every film you'd watch",
                film_options(films, with_genres=True, chosen_ids=ticked_ids),
                NightAction.VOTE,
                night.id,
                many=True,
            )
        ],
        [button("None of these", NightAction.ABSTAIN, night.id)],
    ]
    return Reply(prompt, rows=rows)


def veto_menu(night: Night, catalog: Catalog) -> Reply:
    rows: list[Row] = [
        [
            menu(
                "Veto which film?",
                film_options(ballot_films(night, catalog), with_genres=True),
                NightAction.VETO,
                night.id,
            )
        ]
    ]
    return Reply("You have one veto a night. Nobody is told that it was you.", rows=rows)


def vetoed(film: Film) -> Reply:
    return Reply(f"{text.title(film)} is off the ballot.")


def shortlist(presenter: NightPresenter, entries: list[BallotEntry]) -> Reply:
    """Offer whoever has the turn their own suggestions and the bot's picks, or any film that they name."""
    others = [presenter.button("Name any film", NightAction.TURN_FORM), presenter.button("Pass", NightAction.PASS)]
    films = presenter.films(entries)
    if not films:
        return Reply("I have no film that fits this night. Name one, or pass.", rows=[others])
    content = card("Your shortlist", text.lines([presenter.theme, ballot.listed(presenter, entries)], "\n\n"))
    choosing = [
        menu("Choose the film…", film_options(films, with_genres=True), NightAction.TURN_CHOSEN, presenter.night.id)
    ]
    cards = film_links.card_buttons(films)
    return Reply(card=content, rows=[choosing, others, cards[:3], cards[3:]])


def rated(night: Night, stars: float) -> Reply:
    news = f"You gave it {text.stars(stars)}."
    if night.phase != Phase.REVEALED:
        news += " It's sealed until the reveal."
    return Reply(news, rows=[[review_button(night.film_id)] if night.film_id else []])


def ballot_films(night: Night, catalog: Catalog) -> list[Film]:
    """Look up the films on the ballot that are still in the catalog."""
    films = [catalog.get(entry.film_id) for entry in night.ballot]
    return [film for film in films if film]
