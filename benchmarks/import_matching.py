"""One MovieLens edition's titles, as a Letterboxd export, against another edition: how many land on another film."""

import asyncio
from collections import Counter

from harness import edition_path, imported, report

from bot.catalog.provider import CatalogProvider
from bot.catalog.titles import plain_key
from bot.imports.matcher import Matcher
from bot.imports.upload import FilmRef
from bot.sources.movielens.edition import read_edition
from bot.storage.database import open_database


async def catalog_in(folder):
    async with open_database(folder / "movienight.db") as db:
        return await CatalogProvider(db, folder).catalog()


def measure(source, target):
    """The editions share their ids, which the matcher isn't given, so those say whether it was right."""
    listed = [film for film in read_edition(edition_path(source), with_ratings=False).films if film.year]
    with imported(target) as folder:
        catalog = asyncio.run(catalog_in(folder))
        rows = {named.key: named for named in (FilmRef(film.title, film.year) for film in listed)}
        matches = Matcher(catalog, is_hand_typed=False).match_all(rows, {})
    ids_by_key = {}
    for film in listed:
        ids_by_key.setdefault(FilmRef(film.title, film.year).key, set()).add(film.movielens_id)
    counts, wrong = Counter(), []
    for key, match in matches.items():
        if match.film is None or not match.film.id:
            counts["new" if match.film else "asked"] += 1
        elif match.film.movielens_id is None:
            counts["a film of the guide's" + ", guessed" * match.is_guess] += 1
        elif match.film.movielens_id in ids_by_key[key]:
            counts["right" + ", guessed" * match.is_guess] += 1
        elif plain_key(match.film.label) == plain_key(rows[key].label) and not match.is_guess:
            counts["the same title and year, under another id"] += 1
        else:
            counts["another film, " + ("announced" if match.is_guess else "unannounced")] += 1
            wrong += [f"{rows[key].label} as {match.film.label}"] * (not match.is_guess)
    return {**counts, "unannounced": wrong}


if __name__ == "__main__":
    editions = ("ml-32m", "ml-latest-small")
    report({f"{source} against {target}": measure(source, target) for source, target in (editions, editions[::-1])})
