"""Sample fans, and what the catalog knows of the films in a reply."""

HORROR = (
    "The Conjuring 2013", "Sinister 2012", "Insidious 2010", "The Descent 2005", "Smile 2022", "The Ring 2002",
    "Host 2020",
)  # fmt: skip
ROM_COMS = ("Bridget Jones's Diary 2001", "When Harry Met Sally 1989", "To All the Boys I've Loved Before 2018")
KOREAN = ("Oldboy 2003", "Memories of Murder 2003", "The Handmaiden 2016", "Burning 2018", "Decision to Leave 2022")
INDIAN = ("Dangal 2016", "Lagaan 2001", "RRR 2022", "Andhadhun 2018", "Gully Boy 2019")
ANIME = ("Weathering with You 2019", "Ghost in the Shell 1995", "Tokyo Godfathers 2003", "Belle 2021", "Ponyo 2008")
WESTERNS = ("Unforgiven 1992", "Rio Bravo 1959", "True Grit 2010", "The Searchers 1956", "Tombstone 1993")
DOCUMENTARIES = ("Free Solo 2018", "Man on Wire 2008", "Senna 2010", "My Octopus Teacher 2020", "Amy 2015")


def loving(*films):
    return dict.fromkeys(films, 5)


async def films_in(club, reply):
    catalog = await club.services.catalogs.catalog(club.guild.id)
    return [catalog.resolve(label).likely for label in reply.films]


async def top_ten(club, member, **options):
    first = await member.run("recommend", **options)
    return await films_in(club, first) + await films_in(club, await member.press(first, "More"))


def count(films, *genres):
    return sum(set(genres) <= set(film.genres) for film in films)
