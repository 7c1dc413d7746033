"""Suggestions, and the queue."""

from collections.abc import Sequence

from bot.core.film import Film
from bot.core.person import Person
from bot.filters.film_filter import FilmFilter
from bot.picks.group import GroupPick
from bot.services.nights.suggesting import RankedQueue
from bot.views import filters, text
from bot.views.actions import FilmAction, QueueAction
from bot.views.controls import DANGER, button, film_options, menu, page_buttons
from bot.views.paging import Page
from bot.views.reply import Reply, Row, card, decline_button


def suggested(film: Film, person: Person, backers: Sequence[int], theme: FilmFilter) -> Reply:
    """Announce a suggestion, that one more member backs it, or a tag. `backers` are those from before."""
    name = text.name(person.name)
    if not backers:
        news = f"{name} suggested {text.title(film)}."
    elif person.id in backers:
        news = f"{name} tagged {text.title(film)}."
    else:
        news = f"{name} backs {text.title(film)}. That makes {len(backers) + 1}."
    if theme:
        news += f" It counts as {filters.shown(theme)} on themed nights."
    buttons = [button("Me too", QueueAction.SUGGEST, film.id, False), button("About", FilmAction.CARD, film.id)]
    return Reply(news, rows=[buttons])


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
    page = Page(ranked.picks, page_number)
    if not page.total:
        return Reply("The queue is empty. Add a film with `/suggest`, or just `/night start` and I'll find some.")
    entries = [_entry(place, pick, ranked) for place, pick in enumerate(page.items, page.start + 1)]
    footer = text.lines([text.count(page.total, "film"), "best fit for this server first", page.caption], " · ")

    films = [pick.film for pick in page.items]
    options = film_options(films)
    rows: list[Row] = [
        [menu("Remove one…", options, QueueAction.WITHDRAW, page.number)],
        page_buttons(page.number, page.count, QueueAction.PAGE),
    ]
    return Reply(card=card("The queue", text.lines(entries), footer), rows=rows)


def _entry(place: int, pick: GroupPick, ranked: RankedQueue) -> str:
    suggestion = ranked.suggestions[pick.film.id]
    heading = f"{place}. {text.title(pick.film)}"
    if pick.shown_stars:
        heading += f" · about {text.decimal_stars(pick.shown_stars)}"
    if tags := ranked.tags[pick.film.id]:
        heading += f" · {text.plain(filters.wording(tags), 60)}"
    if pick.film.id in ranked.resting:
        heading += " · resting after two lost votes"
    members = ranked.snapshot.members
    backers = [members[person_id].name for person_id in suggestion.people if person_id in members]
    return f"{heading}\nSuggested by {text.names(backers, most=1)} {text.moment(suggestion.suggested_at, 'R')}"
