"""A member's lists: their ratings, their marks and their watchlist."""

from dataclasses import replace

from bot.core.film import Film
from bot.core.person import Person
from bot.services.ratings.film_lists import Listed, Listing, Order, Showing, Wanted
from bot.services.ratings.rating import RatingChange
from bot.views import reasons, text
from bot.views.actions import FilmAction, ListAction
from bot.views.card_controls import undo_stars
from bot.views.controls import (
    Button,
    FreeText,
    PendingAction,
    button,
    control_id,
    film_options,
    menu,
    page_buttons,
    whole_stars,
)
from bot.views.film_list import entry, length, open_menu
from bot.views.films import not_this_one
from bot.views.paging import Page
from bot.views.picks import quiz_button
from bot.views.reply import Block, Card, FilmBlock, Reply, Row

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
    films = [row.film for row in page.items]
    blocks: list[Block] = [text.lines(lines)]

    def page_id(number: int) -> str:
        arguments = person.id, number, listing.showing, listing.order, FreeText(listing.search)
        return control_id(ListAction.RATINGS_PAGE, *arguments)

    def turn(label: str, number: int) -> Button:
        return button(label, page_id(number), disabled=not 0 <= number < page.count)

    rows: list[Row] = [
        open_menu(films, FilmAction.OPEN, FreeText(page_id(page.number))),
        [turn("Previous", page.number - 1), turn("Next", page.number + 1)] if page.count > 1 else [],
        tabs,
    ]
    if listing.showing == Showing.SEEN:
        blocks.append(FilmBlock(films[0], f"How many stars for {text.plain_label(films[0])}?"))
        rows.insert(0, whole_stars(ListAction.RATE_SEEN, films[0].id, page.number, listing.order))
    return Reply(news, Card(heading, blocks, text.lines([*notes, page.caption], " · ")), rows)


def undo_seen_rating(film: Film, page: int, order: Order, stars: float, change: RatingChange) -> Row:
    return undo_stars(film, stars, change, removal=button("Undo", ListAction.UNRATE_SEEN, film.id, page, order, stars))


def no_ratings(name: str, own: bool, tabs: Row = ()) -> Reply:
    if own:
        return Reply("You haven't rated anything yet. Try `/rate Inception 4`.", rows=[[quiz_button(), *tabs]])
    return Reply(f"{text.name(name)} has no ratings to show. They can start with `/rate`.")


def watchlist(page: Page[Wanted], news: str | None = None) -> Reply:
    shared = [button("What friends want", ListAction.SHARED_WANTS, 0)]
    if not page.total:
        empty = "Your watchlist is empty. Use `/watchlist add`, or **Want** on a film's card."
        return Reply(text.lines([news, empty]), rows=[shared])
    entries = [_wanted_entry(row, "Also wanted by") for row in page.items]
    footer = text.lines([text.count(page.total, "film"), page.caption], " · ")
    films = [row.film for row in page.items]
    rows = [
        open_menu(films, FilmAction.OPEN, control_id(ListAction.WATCHLIST_PAGE, page.number)),
        [menu("Remove one…", film_options(films), ListAction.UNWANT_CHOSEN, page.number)],
        [*page_buttons(page.number, page.count, ListAction.WATCHLIST_PAGE), *shared],
    ]
    return Reply(news, Card("Your watchlist", entries, footer, framed=False), rows)


def shared_wants(page: Page[Wanted]) -> Reply:
    mine = [button("My watchlist", ListAction.WATCHLIST_PAGE, 0)]
    if not page.total:
        return Reply("No film is on two watchlists yet. Add some with `/watchlist add`.", rows=[mine])
    entries = [_wanted_entry(row, "Wanted by") for row in page.items]
    way_back = control_id(ListAction.SHARED_WANTS, page.number)
    rows = [
        open_menu([row.film for row in page.items], FilmAction.OPEN, way_back),
        [*page_buttons(page.number, page.count, ListAction.SHARED_WANTS), *mine],
    ]
    return Reply(card=Card("On several watchlists", entries, page.caption, framed=False), rows=rows)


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


def want_again(film: Film) -> Button:
    return button("Undo", ListAction.WANT, film.id)


def with_undo(reply: Reply, undo: Row) -> Reply:
    return replace(reply, rows=[*reply.rows, undo])


def unwanted(film: Film) -> Reply:
    return Reply(f"{text.title(film)} is off your watchlist.", rows=[[want_again(film)]])


def _empty(person: Person, own: bool, listing: Listing, news: str | None, tabs: Row) -> Reply:
    if listing.search:
        return Reply(f"None of them has “{text.plain(listing.search)}”. Try fewer words.", rows=[tabs])
    if listing.showing == Showing.RATINGS:
        return no_ratings(person.name, own, tabs)
    empty = f"You have no film marked **{_HEADINGS[listing.showing]}**. That button is on each film's card."
    return Reply(text.lines([news, empty]), rows=[tabs])


def _tab(person: Person, showing: Showing) -> Button:
    return button(_HEADINGS.get(showing, "Ratings"), ListAction.RATINGS_PAGE, person.id, 0, showing)


def _wanted_entry(row: Wanted, wanted_by: str) -> FilmBlock:
    friends = text.names([friend.name for friend in row.friends], 3)
    line = f"{wanted_by} {friends}" if friends else reasons.described(row.film)
    return entry(row.film, [length(row.film)], line)
