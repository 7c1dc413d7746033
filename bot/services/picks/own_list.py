"""A member's own list of picks: worked out once, kept for a day, and shown a page at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.filters.availability import NOTHING_SET_UP, Availability
from bot.picks import seen
from bot.picks.personal import ListPart, PersonalSearch, Picks
from bot.picks.query import Query
from bot.picks.saved_list import Cursor, SavedList
from bot.picks.snapshot import Member
from bot.services.availability import audiences
from bot.services.availability.viewers import Viewers
from bot.services.context import Services
from bot.services.picks import limits
from bot.services.servers import button_state
from bot.storage import button_texts
from bot.storage.database import if_writable

Result = TypeVar("Result")

PAGE_LENGTH = 5


class ListExpired(UserError):
    def __init__(self) -> None:
        super().__init__("That list has expired. `/recommend` makes a new one.")


class ListPage(NamedTuple):
    member: Member
    query: Query
    picks: Picks
    cursor: Cursor
    following: Cursor | None = None  # the next page, if there is one


async def start(services: Services, person: Person, query: Query, count: int = PAGE_LENGTH) -> ListPage:
    """Work out a new list, and return its first page."""
    watching = await audiences.of_member(services, person, query.film_filter)

    async def find(availability: Availability) -> tuple[Member, ListPart]:
        return await _search(services, person, query, availability, lambda search: search.first_part(count))

    looked_up = 2 * count if query.film_filter.places else count
    member, part = await watching.choose(find, leaders=lambda found: list(found[1].saved.stars)[:looked_up])
    list_id = await _keep(services, person, part.saved) if part.saved.stars and person.id else 0
    return await _page(member, part, watching, Cursor(list_id))


async def redo(services: Services, person: Person, cursor: Cursor) -> ListPage:
    """Work out a new list with a kept one's filters."""
    saved = await load(services, person, cursor)
    return await start(services, person, saved.query)


async def turn_to(services: Services, person: Person, cursor: Cursor) -> ListPage:
    """Return a page of a kept list, without what they have since seen or ruled out. More films are found as needed."""
    saved = await load(services, person, cursor)
    watching = await audiences.of_member(services, person, saved.query.film_filter)
    availability = await watching.availability()
    member, part = await _search(
        services, person, saved.query, availability, lambda search: search.part(saved, cursor.start, PAGE_LENGTH)
    )
    if not part.picks.picks and cursor.number == 1:  # a new search says why there is nothing
        return await start(services, person, saved.query)
    if part.saved is not saved:
        cursor = cursor._replace(list_id=await _keep(services, person, part.saved))
    await watching.look_up(part.picks.film_ids)
    return await _page(member, part, watching, cursor)


async def as_shown(services: Services, person: Person, cursor: Cursor, on_screen: Sequence[int]) -> ListPage:
    """Return the page that a message shows, for all to see, whatever has been said of its films since."""
    saved = await load(services, person, cursor)
    film_ids = [film_id for film_id in on_screen if film_id in saved.stars]
    member, picks = await _search(
        services, person, saved.query, NOTHING_SET_UP, lambda search: search.describe(saved, film_ids)
    )
    if not person.hidden:
        picks = await (await audiences.of_member(services, person, saved.query.film_filter)).labelled(picks)
    return ListPage(member, saved.query, picks, cursor)


async def seen_form_films(services: Services, person: Person, cursor: Cursor, on_screen: Sequence[int]) -> list[Film]:
    """Choose the films for a list's "Seen any?" form."""
    saved = await load(services, person, cursor)
    snapshot, member = await services.snapshots.with_private_member(person)
    theirs = await limits.of_person(services, person)
    availability = await (await audiences.of_member(services, person, saved.query.film_filter)).availability()
    return await services.compute_pool.run(
        seen.form_films_for_list, snapshot, member, saved.query, theirs, availability, on_screen
    )


async def load(services: Services, person: Person, cursor: Cursor) -> SavedList:
    text = await button_texts.get(services.db.read, person.id, cursor.list_id)
    try:
        return SavedList.from_json(text or "")
    except (ValueError, KeyError, TypeError):
        raise ListExpired from None


async def _search(
    services: Services,
    person: Person,
    query: Query,
    availability: Availability,
    job: Callable[[PersonalSearch], Result],
) -> tuple[Member, Result]:
    """Set up a member's search and run a job on it, both off the event loop."""
    snapshot, member = await services.snapshots.with_private_member(person)
    theirs = await limits.of_person(services, person)

    def search() -> Result:
        return job(PersonalSearch(snapshot, member, query, limits=theirs, availability=availability))

    return member, await services.compute_pool.run(search)


async def _keep(services: Services, person: Person, saved: SavedList) -> int:
    """Store a list and return its id, or 0 if the database can't be written, which needn't stop it being shown."""
    with if_writable():
        return await button_state.save(services, person, saved.to_json(), synced=False)
    return 0


async def _page(member: Member, part: ListPart, watching: Viewers, cursor: Cursor) -> ListPage:
    following = None
    if part.next_start is not None:
        following = Cursor(cursor.list_id, part.next_start, cursor.number + len(part.picks.picks))
    return ListPage(member, part.saved.query, await watching.labelled(part.picks), cursor, following)
