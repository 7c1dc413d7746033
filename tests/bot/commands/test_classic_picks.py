import csv

import pytest

from testkit.club import SAMPLES

STAND_INS = ["Iron Man", "Deadpool", "Frozen", "The Jungle Book 1967", "Grease", "Star Wars"]


async def test_predict_shows_the_class_tables_worked_answer(club):
    _, *rows = csv.reader((SAMPLES / "class-table.csv").read_text().splitlines())
    members = {row[0]: club.join(row[0]) for row in rows}
    for name, *cells in rows:
        await members[name].rate({film: int(stars) for film, stars in zip(STAND_INS, cells, strict=True) if stars})
    reply = await members["member09"].run("predict", movie="Grease", k=3, weighted=True)
    assert "baseline: 2.28★\nOverall 3.93, you -0.43, the film -1.22" in reply
    assert "neighbors: 2.50★" in reply and "member05 gave 2, distance 2" in reply and "Rank 3" in reply
    assert "You rated it **1★**" in await members["member09"].run("predict", movie="Frozen")
    assert "no estimate" in await members["member09"].run("predict", movie="Jaws", k=1)
    assert (await members["member09"].run("recommend", method="baseline")).films == [
        "The Jungle Book (1967)",
        "Grease (1978)",
    ]
    assert "You've rated everything" in await members["member02"].run("recommend", method="baseline")


@pytest.mark.edition("sample")
@pytest.mark.parametrize("method", ["baseline", "neighbors", "svd"])
async def test_a_rating_shows_in_the_next_answer(club, method):
    await club.second.rate({"Alien": 5, "Moon": 5, "Tron": 4, "Titanic": 1})
    await club.first.rate({"Alien": 5, "Titanic": 1})
    top = (await club.first.run("recommend", method=method)).films[0]
    await club.first.rate({top: 5})
    reply = await club.first.run("recommend", method=method)
    assert reply.private and top not in reply.films and f"By {method}" in reply
    assert not (await club.first.press(reply, "Share")).private


async def test_no_ratings_still_gives_a_list_and_says_so(club):
    reply = await club.first.run("recommend", genre="Horror", years="1970s")
    assert "haven't rated anything yet" in reply
    assert {"Alien (1979)", "Jaws (1975)", "The Exorcist (1973)"} < set(reply.films)
    assert "wider" in await club.first.run("recommend", genre="Western", years="1900s")
    assert "1990s" in await club.first.run("recommend", years="lately")


async def test_each_and_group(club):
    assert "first: " in await club.first.run("recommend", who="each")
    await club.first.rate({"Alien": 5, "Heat": 4})
    await club.second.rate({"Heat": 4, "Up": 2})
    each = await club.third.run("recommend", who="each", method="baseline")
    assert not each.private and "first: **Up (2009)**" in each and "second: **Alien (1979)**" in each
    group = await club.third.run("recommend", who="group", method="baseline")
    assert group.films[0] == "Alien (1979)" and "first rated it 5★" in group and "second: about 4.3★" in group
    assert "for second and third" in await club.third.choose(group, "Who's watching", club.second, club.third)


async def test_the_group_is_my_voice_channel_also_after_a_restart(club):
    await club.first.rate({"Alien": 5})
    room = club.guild.create_voice_channel("couch")
    await club.second.member.join_voice(room)
    await club.third.member.join_voice(room)
    assert "for second and third" in await club.second.run("recommend", who="group")
    await club.restart()
    assert "for second and third" in await club.second.run("recommend", who="group")


async def test_a_group_of_forty_fits(club):
    for number in range(40):
        await club.join(f"{'_' * 28}{number}").rate({"Alien" if number else "Heat": 4})
    assert "35 more" in await club.first.run("recommend", who="group")
    assert "Page 1 of 9" in await club.first.run("recommend", who="each")


async def test_similar_without_movielens_goes_by_facts(club):
    reply = await club.first.run("similar", movie='"Batman Returns"', method="svd")
    assert (
        not reply.private
        and any("Batman" in film for film in reply.films)
        and "themes, keywords, genres and people" in reply
    )


@pytest.mark.edition("sample")
async def test_similar_by_svd(club):
    reply = await club.first.press(await club.first.run("similar", movie="ghostbusters", method="svd"), "1984")
    assert len(reply.films) == 5 and "Ghostbusters (1984)" not in reply.films and "SVD cosine at rank 16" in reply
