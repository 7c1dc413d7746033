"""The demo's sample members. Their ratings are sample data, made up to show different tastes."""

from collections.abc import Sequence

from bot.core.person import Person
from bot.picks.group_query import GroupQuery
from bot.picks.query import Query
from bot.services.availability import libraries
from bot.services.context import Services
from bot.services.nights import changes, logbook
from bot.services.picks import recommending
from bot.services.picks.recommending import GroupPickState
from bot.services.ratings import rating, reviewing, seen_forms
from bot.services.servers import members
from bot.storage.nights import Shown
from recommender.arrays import best_first

SAMPLE_RATINGS = {
    "Sample sci-fi fan": {
        "The Matrix 1999": 5, "Inception 2010": 5, "Interstellar 2014": 4.5, "Alien 1979": 4.5, "Blade Runner 1982": 5,
        "Arrival 2016": 4.5, "Dune 2021": 5, "Memento 2000": 4, "Titanic 1997": 2, "Toy Story 1995": 3.5,
        "Notting Hill 1999": 2, "Pulp Fiction 1994": 4,
    },
    "Sample romantic": {
        "Titanic 1997": 5, "Amélie 2001": 5, "Notting Hill 1999": 4.5, "Before Sunrise 1995": 5, "Past Lives 2023": 4.5,
        "Toy Story 1995": 4, "Forrest Gump 1994": 4.5, "Alien 1979": 2, "The Matrix 1999": 3, "Inception 2010": 3.5,
        "Pulp Fiction 1994": 2.5, "Knives Out 2019": 4,
    },
    "Sample crime buff": {
        "The Godfather 1972": 5, "Pulp Fiction 1994": 5, "Goodfellas 1990": 4.5, "Heat 1995": 4.5, "Fargo 1996": 4.5,
        "Memento 2000": 4.5, "Parasite 2019": 5, "Knives Out 2019": 4, "Inception 2010": 4, "Titanic 1997": 2.5,
        "Toy Story 1995": 3, "The Matrix 1999": 4,
    },
}  # fmt: skip

# One a week, latest first, each with the members' stars in the order above. They chose in turn.
SAMPLE_NIGHTS = {
    "Everything Everywhere All at Once 2022": (5, 4.5, 4),
    "Drive 2011": (4, 2.5, 5),
    "Mamma Mia! 2008": (2, 5, 1.5),
    "Ex Machina 2014": (5, 4, 4.5),
    "The Nice Guys 2016": (4, 3.5, 4.5),
    "Moonfall 2022": (2.5, 1.5, 2),
}
SAMPLE_REVIEW = "Cried at a rock with googly eyes"  # the second member's, of the latest night
SEEN_ONE_IN = 5  # of the films that each is asked about
LIBRARY_FROM = 1200  # the best-known films, of which the sample library has every other one


async def seed(services: Services, guild_id: int, user_id: int, name: str) -> Person:
    """Store a sample member with their ratings, and return them."""
    person = await members.get_or_create(services, guild_id, user_id, name)
    catalog = await services.catalogs.catalog(guild_id)
    for title, stars in SAMPLE_RATINGS[name].items():
        await rating.give(services, person, catalog.resolve(title).films[0].id, stars)
    return person


async def seed_nights(services: Services, channel_id: int, people: Sequence[Person]) -> None:
    """Give the sample members a diary. Its nights are never posted."""
    catalog = await services.catalogs.catalog(people[0].guild_id)
    for number, (title, scores) in enumerate(SAMPLE_NIGHTS.items()):
        film = catalog.resolve(title).films[0]
        when = f"{1 + 7 * number} days ago"
        night = await logbook.log(services, people[0], channel_id, film, when, people[-number % len(people)].id)
        await changes.note_shown(services, night, Shown(None, None, night.post, night.revision, False))
        for person, stars in zip(people, scores, strict=True):
            await rating.give_on_card(services, person, night.id, stars)
        if number == 0:
            await reviewing.write(services, people[1], film.id, SAMPLE_REVIEW)


async def seed_library(services: Services, guild_id: int) -> None:
    """Give the sample club a library, so that picks can say where a film is."""
    shelf = (await services.catalogs.catalog(guild_id)).offered()
    await libraries.add_list(services, guild_id, shelf.films[best_first(shelf.fame)[:LIBRARY_FROM:2]].tolist())


async def seed_answers(services: Services, people: Sequence[Person]) -> None:
    """Have each sample member answer a group pick's "Seen any?", so that only the visitor's answer is missing."""
    for person in people:
        films = await recommending.seen_form_films(services, person, GroupPickState({}), GroupQuery(Query()))
        await seen_forms.store(services, person, {film.id: (film.id + person.id) % SEEN_ONE_IN == 0 for film in films})
