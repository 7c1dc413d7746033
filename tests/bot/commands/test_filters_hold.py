"""Every pick satisfies the filter as the reply words it, judged from the films' own facts."""

import random
import re

import pytest

from bot.core.film import AgeGroup
from recommender import GENRES
from tests.support.fans import films_in

PHRASES = [
    "horror", "comedy", "drama", "war", "animated", "live action", "heist", "feel-good", "halloween", "gore", "korean",
    "french", "subtitled", "80s", "2000s", "classic", "after 2010", "under 100 minutes", "long", "for kids",
    "for adults", "Tom Hanks", "spielberg", "wibbly", "scary", "sex scenes", "suicide", "A24", "submarine",
]  # fmt: skip
JOINTS = [" ", " ", ", ", " or ", " and ", " no ", ", not ", " but no "]
FREE_OF = {"not gory": "gore", "not scary": "frightening", "no sex scenes": "sex", "no suicide": "suicide"}
YEARS = [None, None, None, "1990s", "2015+", "70s or 2000s", "1994, 1999"]


def is_true(words, film):
    if words.startswith("ideally "):
        return True
    if words in FREE_OF:
        return FREE_OF[words] in film.free_of
    if words.startswith("not "):
        return not is_true(words.removeprefix("not ").removeprefix("about "), film)
    figures = [int(figure) for figure in re.findall(r"\d+", words)]
    meanings = {
        "#": lambda year: film.year == year,
        "#s": lambda first: first <= film.year <= first + 9,
        "#–#": lambda first, last: first <= film.year <= last,
        "from #": lambda first: film.year >= first,
        "up to #": lambda last: film.year <= last,
        "under # min": lambda most: film.runtime_minutes <= most,
        "over # min": lambda least: film.runtime_minutes >= least,
        "subtitled": lambda: film.language != "English",
        "for kids": lambda: film.audience == AgeGroup.FAMILY and bool({"Children", "Animation"} & set(film.genres)),
        "for adults": lambda: film.audience == AgeGroup.ADULT,
        "sex scenes": lambda: "sex" in film.contains,
        "suicide": lambda: "suicide" in film.contains,
        "submarine": lambda: bool(re.search("submarine|u-boat", " ".join([*film.keywords, film.premise]), re.I)),
        "heist": lambda: not {"heist", "caper", "robbery"}.isdisjoint([*film.themes, *film.keywords]),
        "halloween": lambda: "halloween" in map(str.lower, (*film.themes, *film.keywords)),
    }
    if meaning := meanings.get(re.sub(r"\d+", "#", words)):
        return meaning(*figures)
    return words in (*film.genres, *film.themes, film.language, *film.directors, *film.leads, *film.studios)


@pytest.mark.parametrize("seed", range(3))
async def test_every_pick_satisfies_the_filter_as_it_was_shown(club, seed):
    rng = random.Random(seed)
    judged = 0
    for _ in range(25):
        theme = "".join(rng.choice(JOINTS) + phrase for phrase in rng.sample(PHRASES, rng.randint(1, 3))).strip(", ")
        options = {"theme": theme, "years": rng.choice(YEARS), "genre": rng.choice([None] * 40 + list(GENRES))}
        options = {name: value for name, value in options.items() if value}
        reply = await club.first.run("recommend", who=rng.choice(["me", "group", "each"]), **options)
        films = await films_in(club, reply)
        for film in films:
            shown = re.search("Looking for: (.*)", reply.text.replace("\\", ""))[1]
            for clause in re.split("[,;] ", shown):
                alternatives = [clause] if clause.startswith("ideally") else clause.split(" or ")
                assert any(is_true(words, film) for words in alternatives), (options, shown, film.label)
            assert options.get("genre", "Children") in (*film.genres, "Children")
        judged += len(films)
    assert judged >= 25
