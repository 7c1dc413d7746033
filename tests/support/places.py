"""Short ways to give a club a library and streaming services."""

from functools import cache

from bot.catalog import guide


@cache
def best_known():
    """The guide's films, the best known first."""
    return sorted(guide.films(), key=lambda film: -film.fame)


def film(title):
    return next(each for each in best_known() if each.title == title)


def labels(films):
    return {each.label for each in films}


async def subscribe(member, *services, country="United Kingdom"):
    countries = await member.press(await member.run("preferences"), "my ")
    preferences = await member.choose(countries, "Country", country)
    return await member.choose(preferences, "My streaming services", *services)


async def list_preview(member, films, button):
    rows = "".join(f'"{each.title}",{each.year}\n' for each in films)
    return await member.press(await member.run("import", file=("shelf.csv", f"Title,Year\n{rows}".encode())), button)


async def import_library(club, films, button="Import"):
    return await club.admin.press(await list_preview(club.admin, films, "They're our library"), button)


async def hide(member):
    await member.press(await member.run("privacy"), "Hide my ratings")
