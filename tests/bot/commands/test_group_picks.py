import re

import pytest

from tests.support import fans
from tests.support.fans import count, films_in, loving


def headline(reply):
    return reply.films[0]


async def for_group(club, asker, *members, **options):
    return await asker.choose(await asker.run("recommend", who="group", **options), "Who's", *members)


@pytest.mark.edition("sample")
async def test_a_group_pick_avoids_misery_and_moves_on(club):
    await club.first.rate({"The Matrix": 5, "Alien": 5, "Titanic": 1, "Notting Hill": 1.5})
    await club.second.rate({"Titanic": 5, "Ghost": 5, "Alien": 1, "Tron": 1})
    reply = await for_group(club, club.first, club.first, club.second, club.third)
    offered = []
    for _ in range(3):
        assert re.search(r"third: about \d\.\d★, a guess", reply.text) and "rated it" not in reply
        assert min(map(float, re.findall(r"(\d\.\d)★", reply.text))) >= 2.5
        offered += reply.films
        reply = await club.third.press(reply, "Something else")
    await club.env.advance_time(7 * 86400)
    offered.append(headline(await club.first.run("recommend", who="group")))
    assert len(set(offered)) == len(offered)


async def test_something_else_never_repeats_and_ends(club):
    await club.first.rate({"Jaws": 4})
    reply = await club.first.run("recommend", who="group", theme="Jordan Peele")
    offered = []
    while "That's all" not in reply:
        offered.append(headline(reply))
        reply = await club.first.press(reply, "Something else")
    assert offered and len(set(offered)) == len(offered)


@pytest.mark.parametrize("who", ["group", "each"])
async def test_an_asker_with_no_ratings_is_in(club, who):
    await club.second.rate({"Jaws": 4})
    mine = await club.first.run("recommend")
    dismissed = mine.films[0]
    await club.first.mark(mine, "Not interested", dismissed)
    reply = await club.first.run("recommend", who=who)
    assert "first" in reply and (who == "each" or dismissed not in reply)
    assert "third" in await club.third.run("recommend", who=who)


async def test_a_rating_is_told_apart_from_an_estimate(club):
    await club.first.rate({"Nope 2022": 3.5})
    await club.second.rate({"Jaws": 4})
    reply = await club.first.run("recommend", who="group", theme="Jordan Peele 2022 sci-fi")
    assert "first rated it 3.5★" in reply and "second: about" in reply


async def test_the_svd_offers_a_group_only_films_with_enough_ratings(club):
    await club.first.rate({"Jaws": 4, "Heat 1995": 5, "Up 2009": 4})
    await club.second.rate({"Jaws": 3, "Up 2009": 3.5})
    await club.third.rate({"Jaws": 2})
    reply = await club.first.run("recommend", who="group", method="svd")
    assert headline(reply) == "Up (2009)" and "Heat" not in reply and "at least 2 ratings" in reply


async def test_clubs_of_different_tastes_get_different_films(club):
    other = await club.another()
    await club.first.rate(loving(*fans.HORROR[:4]))
    await club.second.rate(loving(*fans.HORROR[3:]))
    await other.first.rate(loving(*fans.ANIME[:3]))
    await other.second.rate(loving(*fans.ANIME[2:]))
    ours, theirs = [await films_in(c, await c.first.run("recommend", who="group")) for c in (club, other)]
    assert count(ours, "Horror") and count(theirs, "Animation") and not set(ours) & set(theirs)


async def test_a_ballot_has_something_for_each_and_the_keenest_rater_counts_no_more(club):
    catalog = await club.services.catalogs.catalog()
    comedies = [film for film in catalog.shared.films if film.genres == ("Comedy",)][:150]
    await club.first.rate({"Superbad": 5})
    async with club.services.db.write() as sql:
        for film in comedies:
            await sql.run(
                "INSERT OR IGNORE INTO ratings (person_id, film_id, stars, source) VALUES (1, ?, 4.5, 'discord')",
                film.id,
            )
    await club.second.rate(loving(*fans.HORROR[:5]))
    await club.third.rate(loving(*fans.ANIME))
    lobby = await club.first.run("night start")
    for member in (club.second, club.third):
        await member.press(lobby, "Going")
    await club.first.press(club.latest, "Open the vote")
    ballot = club.latest
    films = await films_in(club, ballot)
    assert count(films, "Horror") and count(films, "Animation") and count(films, "Comedy") <= 3
    assert "second" in ballot and "third" in ballot
