"""The queue, and the questions about adding to it and taking from it."""

from bot.core.film import Film
from bot.picks.group import GroupPick
from bot.services.nights.suggesting import RankedQueue
from bot.views import film_list, filters, text
from bot.views.actions import QueueAction
from bot.views.controls import DANGER, button, film_options, menu, page_buttons
from bot.views.paging import Page
from bot.views.reply import Card, FilmBlock, Reply, Row, decline_button

FILMS_A_PAGE = 5
_LONGEST_TAGS = 40


def watched_already(film: Film, when: int, filter_id: int) -> Reply:
    again = button("Suggest it anyway", QueueAction.SUGGEST, film.id, True, False, filter_id)
    return Reply(f"This server watched {text.title(film)} on {text.moment(when, 'D')}.", rows=[[again]])


def withdrawn(film: Film, since: int, filter_id: int, others: int, is_admin: bool) -> Reply:
    """Confirm that a member no longer backs a film, which `others` still do."""
    buttons = [button("Undo", QueueAction.BACK_AGAIN, film.id, since, filter_id)]
    if not others:
        return Reply(f"{text.title(film)} is off the queue.", rows=[buttons])
    if is_admin:
        buttons.append(button("Remove it for everyone", QueueAction.REMOVE, film.id, style=DANGER))
    news = f"You no longer back {text.title(film)}. It stays queued for {text.count(others, 'other member')}."
    return Reply(news, rows=[buttons])


def confirm_removal(film: Film, others: int, backs_it: bool) -> Reply:
    buttons = [button("Only my backing", QueueAction.WITHDRAW_MINE, film.id)] if backs_it else []
    buttons += [button("Remove it for everyone", QueueAction.REMOVE, film.id, style=DANGER), decline_button()]
    question = f"{text.title(film)} is backed by {text.count(others, 'other member')}. Take it off the queue?"
    return Reply(question, rows=[buttons])


def queue(ranked: RankedQueue, page_number: int) -> Reply:
    page = Page(ranked.picks, page_number, FILMS_A_PAGE)
    if not page.total:
        return Reply("The queue is empty. Add a film with `/suggest`, or just `/night start` and I'll find some.")
    entries = [_entry(pick, ranked) for pick in page.items]
    footer = text.lines([text.count(page.total, "film"), "best fit first", page.caption], " · ")

    films = [pick.film for pick in page.items]
    options = film_options(films)
    rows: list[Row] = [
        film_list.open_menu(films),
        [menu("Remove one…", options, QueueAction.WITHDRAW, page.number)],
        page_buttons(page.number, page.count, QueueAction.PAGE),
    ]
    return Reply(card=Card("The queue", entries, footer, framed=False), rows=rows)


def _entry(pick: GroupPick, ranked: RankedQueue) -> FilmBlock:
    film = pick.film
    suggestion = ranked.suggestions[film.id]
    tags = ranked.tags[film.id]
    figures = [
        text.decimal_stars(pick.shown_stars) if pick.shown_stars else None,
        film_list.length(film),
        text.plain(filters.wording(tags), _LONGEST_TAGS) if tags else None,
        "resting after two lost votes" if film.id in ranked.resting else None,
    ]
    members = ranked.snapshot.members
    backers = [members[person_id].name for person_id in suggestion.people if person_id in members]
    line = f"Suggested by {text.names(backers, most=1)} {text.moment(suggestion.suggested_at, 'R')}"
    return film_list.entry(film, figures, line)
