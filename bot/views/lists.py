"""A member's lists: their ratings, their marks and their watchlist."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.core.film import Film
from bot.core.person import Person
from bot.core.rating import Mark
from bot.services.ratings.film_lists import Listed, Listing, Order, Showing, Wanted
from bot.views import film_links, text
from bot.views.actions import FilmAction, ListAction
from bot.views.controls import (
    Action,
    Button,
    FreeText,
    PendingAction,
    button,
    film_options,
    menu,
    page_buttons,
)
from bot.views.films import not_this_one
from bot.views.paging import Page
from bot.views.picks import quiz_button
from bot.views.reply import Reply, Row, card

_HEADINGS = {Showing.SEEN: "Seen it", Showing.DISMISSED: "Not interested"}
_ORDERS = {
    Order.WORST: "worst first",
    Order.LATEST: "latest first",
    Order.TITLE: "by title",
    Order.YEAR: "newest first",
}


def film_list(person: Person, own: bool, listing: Listing, page: Page[Listed], news: str | None = None) -> Reply:
    tabs = [_tab(person, showing) for showing in Showing if own and showing != listing.showing]
    if not page.total:
        return _empty(person, own, listing, news, tabs)
    lines = []
    for film, stars, _ in page.items:
        label = text.plain_label(film)
        lines.append(f"**{text.stars(stars)}** {label}" if stars else label)
    heading = _HEADINGS.get(listing.showing) or ("Your ratings" if own else f"{text.name(person.name)}'s ratings")
    notes = [
        text.count(page.total, "film"),
        listing.search and f"with “{text.plain(listing.search)}”",
        _ORDERS.get(listing.order),
    ]
    content = card(heading, text.lines(lines), text.lines([*notes, page.caption], " · "))

    def turn(label: str, number: int) -> Button:
        arguments = person.id, number, listing.showing, listing.order, FreeText(listing.search)
        return button(label, ListAction.RATINGS_PAGE, *arguments, disabled=not 0 <= number < page.count)

    rows: list[Row] = [
        [turn("Previous", page.number - 1), turn("Next", page.number + 1)] if page.count > 1 else [],
        tabs,
    ]
    if listing.showing != Showing.RATINGS:
        films = [row.film for row in page.items]
        rows.insert(0, _film_menu("Take one back…", films, ListAction.UNMARK, listing.showing, page.number))
    return Reply(news, content, rows)


def no_ratings(name: str, own: bool, tabs: Row = ()) -> Reply:
    if own:
        return Reply("You haven't rated anything yet. Try `/rate Inception 4`.", rows=[[quiz_button(), *tabs]])
    return Reply(f"{text.name(name)} has no ratings to show. They can start with `/rate`.")


def watchlist(page: Page[Wanted], news: str | None = None) -> Reply:
    shared = [button("What friends want", ListAction.SHARED_WANTS, 0)]
    if not page.total:
        empty = "Your watchlist is empty. Use `/watchlist add`, or **Want to see** under `/recommend`."
        return Reply(text.lines([news, empty]), rows=[shared])
    lines = [_wanted_line(row, "also wanted by") for row in page.items]
    content = card(
        "Your watchlist", text.lines(lines), text.lines([text.count(page.total, "film"), page.caption], " · ")
    )
    removing = _film_menu("Remove one…", [row.film for row in page.items], ListAction.UNWANT_CHOSEN, page.number)
    return Reply(
        news, content, [removing, [*page_buttons(page.number, page.count, ListAction.WATCHLIST_PAGE), *shared]]
    )


def shared_wants(page: Page[Wanted]) -> Reply:
    mine = [button("My watchlist", ListAction.WATCHLIST_PAGE, 0)]
    if not page.total:
        return Reply("No film is on two watchlists yet. Add some with `/watchlist add`.", rows=[mine])
    content = card(
        "On several watchlists", text.lines(_wanted_line(row, "wanted by") for row in page.items), page.caption
    )
    return Reply(card=content, rows=[[*page_buttons(page.number, page.count, ListAction.SHARED_WANTS), *mine]])


def wanted(film: Film, chosen_among_namesakes: bool = False, was_dismissed: bool = False) -> Reply:
    buttons = [
        button("Undo", ListAction.UNWANT, film.id, False, was_dismissed),
        button("My watchlist", ListAction.WATCHLIST_PAGE, 0),
    ]
    if chosen_among_namesakes:
        buttons.append(not_this_one(ListAction.UNWANT, film.id, True, was_dismissed))
    return Reply(f"{text.title(film)} is on your watchlist.", rows=[buttons])


def already_wanted(film: Film, chosen_among_namesakes: bool) -> Reply:
    buttons = [button("My watchlist", ListAction.WATCHLIST_PAGE, 0)]
    if chosen_among_namesakes:
        buttons.append(not_this_one(FilmAction.NAMESAKES, film.id, PendingAction(ListAction.WANT)))
    return Reply(f"{text.title(film)} is already on your watchlist.", rows=[buttons])


def mark_again(film: Film, marks: Collection[Mark]) -> Button:
    """Make the Undo for taking back Seen it or Not interested."""
    return button("Undo", ListAction.MARK_AGAIN, film.id, Mark.SEEN in marks, Mark.DISMISSED in marks)


def want_again(film: Film) -> Button:
    return button("Undo", ListAction.WANT, film.id)


def with_undo(reply: Reply, undo: Button | None) -> Reply:
    return replace(reply, rows=[*reply.rows, [undo]]) if undo else reply


def unwanted(film: Film) -> Reply:
    return Reply(f"{text.title(film)} is off your watchlist.", rows=[[want_again(film)]])


def _empty(person: Person, own: bool, listing: Listing, news: str | None, tabs: Row) -> Reply:
    if listing.search:
        return Reply(f"None of them has “{text.plain(listing.search)}”. Try fewer words.", rows=[tabs])
    if listing.showing == Showing.RATINGS:
        return no_ratings(person.name, own, tabs)
    empty = f"You have no film marked **{_HEADINGS[listing.showing]}**. The menus under `/recommend` mark them."
    return Reply(text.lines([news, empty]), rows=[tabs])


def _tab(person: Person, showing: Showing) -> Button:
    return button(_HEADINGS.get(showing, "Ratings"), ListAction.RATINGS_PAGE, person.id, 0, showing)


def _wanted_line(row: Wanted, by: str) -> str:
    line = film_links.linked_title(row.film)
    return f"{line} · {by} {text.names([friend.name for friend in row.friends], 3)}" if row.friends else line


def _film_menu(prompt: str, films: Sequence[Film], action: Action, *arguments: object) -> Row:
    return [menu(prompt, film_options(films), action, *arguments)]
