"""Nothing public shows a tick, or a sealed or hidden rating."""

import re
from itertools import permutations

import pytest

from tests.support.nights import ballot, named, rating_card, tools, verdict


def tally(message):
    return re.findall(r"^\d+ · .*$", message.text, re.MULTILINE)


async def test_the_tally_is_fixed_at_the_close(club):
    vote = await ballot(club, club.second, club.third, club.admin)
    films = vote.films
    await club.admin.vote(vote)
    await club.first.vote(vote, films[0], films[1])
    await club.second.vote(vote, films[1], films[2])
    await club.third.vote(vote, films[1], films[2])
    closed = tally(club.latest)
    assert closed[:2] == [f"3 · {films[1]}", f"2 · {films[2]}"]
    await club.second.press(club.latest, "Not going")
    await club.third.press(await club.third.run("forget"), "this server")
    assert tally(club.latest) == closed
    await club.first.press_host_tool(club.latest, "Can't get it")
    assert f"We're watching {films[2]}" in club.latest and tally(club.latest) == closed
    for _ in range(2):
        await club.first.press_host_tool(club.latest, "Can't get it")
    assert "no other got a vote" in club.latest and "runner-up" not in club.latest


@pytest.mark.parametrize("voters", [1, 2, 3])
async def test_a_few_voters_ticks_are_not_shown_as_counts(club, voters):
    vote = await ballot(club)
    for member in (club.second, club.third, club.admin)[:voters]:
        await member.vote(vote, *vote.films[:2])
    await club.env.advance_time(600)
    assert tally(club.latest) == [] and "stay secret" in club.latest and "tied" not in club.latest


async def test_a_hidden_members_ranking_shows_in_no_order(club):
    titles = ["Heat 1995", "Jaws", "Fargo", "Up 2009", "Psycho 1960"]
    orders = []
    for stars in list(permutations([3, 3.5, 4, 4.5, 5]))[::50]:
        server = await club.another()
        await server.second.press(await server.second.run("privacy"), "Hide")
        await server.second.rate(dict(zip(titles, stars, strict=True)))
        await server.first.rate(dict.fromkeys(titles, 4))
        for title in titles:
            await server.first.run("suggest", movie=title)
        vote = await ballot(server)
        shown = [vote.films, (await server.first.open_vote_form(vote)).options]
        await server.first.press_host_tool(vote, "Close the vote")
        orders.append([*shown, server.latest.text])
    assert orders[0] == orders[1] == orders[2]


async def test_what_is_shown_breaks_a_tie(club):
    await club.second.press(await club.second.run("privacy"), "Hide")
    await club.second.rate({"Heat 1995": 2.5, "Jaws": 5})
    await club.first.rate({"Heat 1995": 4.5, "Jaws": 4})
    for title in ("Jaws", "Heat 1995"):
        await club.first.run("suggest", movie=title)
    vote = await ballot(club, club.second, club.third, club.admin)
    for member in (club.first, club.second, club.third, club.admin):
        await member.vote(vote, "Heat", "Jaws")
    assert "We're watching Heat" in club.latest and "better estimate" in club.latest


async def test_a_film_is_sealed_from_the_nights_start_without_start_film(club):
    await named(club)
    assert "sealed" in await club.second.run("rate", movie="Alien 1979 2 too slow")
    assert "Nobody here" in await club.third.run("movie", movie="Alien")
    await club.env.advance_time(2 * 3600)
    assert "the verdict is in" in await club.first.run("rate", movie="Alien 1979 5")
    assert "Average **3.5★**" in club.latest and "too slow" in club.latest


@pytest.mark.parametrize("button", ["Can't get it", "Name the film"])
async def test_sealed_ratings_become_ordinary_when_the_film_changes(club, button):
    result = await named(club)
    await club.second.run("rate", movie="Alien", stars=2)
    if button == "Can't get it":
        await club.first.press_host_tool(result, button)
    else:
        await club.first.fill(await tools(club), button, title="Jaws")
    assert "2★ second" in await club.third.run("movie", movie="Alien")


async def test_the_last_rater_is_not_told_that_it_is_sealed(club):
    card = await rating_card(club)
    assert "sealed" in await club.first.press(card, "4★")
    assert "sealed" not in await club.second.press(card, "4★")


@pytest.mark.parametrize(("command", "button"), [("privacy", "Hide"), ("forget", "this server")])
async def test_a_verdict_lets_go_of_a_score_that_is_hidden_or_forgotten(club, command, button):
    shown = await verdict(club)
    await club.second.fill(shown, "Add a review", review="Too dark")
    assert "Too dark" in club.again(shown)
    await club.second.press(await club.second.run(command), button)
    shown = club.again(shown)
    assert "second" not in shown and "Too dark" not in shown and "Average **4.0★**" in shown
    assert "4.0★ from 1" in await club.first.run("night history")


async def test_a_review_of_an_older_rating_cannot_get_round_the_seal(club):
    older = await club.second.run("rate", movie="Alien", stars=5)
    await rating_card(club)
    assert "stars first" in await club.second.press(older, "Add a review")


async def test_a_hidden_rating_is_no_attendance(club):
    await club.third.press(await club.third.run("privacy"), "Hide")
    await club.third.rate({"Jaws": 4})
    assert "hidden" not in await club.first.run("night log", movie="Jaws", when="yesterday")
    await club.third.rate({"Jaws": 5})
    assert "third" not in await club.first.run("night history")


async def test_a_bystander_who_hides_changes_no_ballot(club):
    await club.third.rate({"Jaws": 4})
    before = (await ballot(club)).text
    await club.third.press(await club.third.run("privacy"), "Hide")
    assert club.latest.text == before
