"""Suggestions in a row share one message."""

import asyncio

import pytest

from bot.commands.shared.suggestions_message import SHARED_FOR

FILMS = ["Jaws (1975)", "Elf (2003)", "Heat (1995)", "Alien (1979)", "Fargo (1996)"]


def posted(club):
    return [post.films for post in club.posts("suggested")]


async def test_four_share_a_message_across_restarts(club):
    assert not (await club.first.run("suggest", movie=FILMS[0])).private
    await club.restart()
    for film in FILMS[1:4]:
        answer = await club.second.run("suggest", movie=film)
        assert answer.private and f"You suggested **{film}**" in answer
    await club.third.run("suggest", movie=FILMS[4])
    assert posted(club) == [FILMS[:4], FILMS[4:]]


async def test_backing_and_tagging_show_in_place(club):
    before_elf = await club.first.run("suggest", movie=FILMS[0])
    await club.first.run("suggest", movie=FILMS[1])
    await club.second.member.click(before_elf.message, custom_id=before_elf.controls[0]["custom_id"])
    await club.third.run("suggest", movie=FILMS[1], theme="christmas")
    [post] = club.posts("")
    jaws, elf = post.text.split("Elf")
    assert "Backed by second" in jaws and "counts as christmas\nBacked by third" in elf


@pytest.mark.parametrize("obstacle", ["chat", "time", "no history", "no edit"])
async def test_a_suggestion_that_cannot_join_gets_its_own_message(club, obstacle):
    await club.first.run("suggest", movie=FILMS[0])
    match obstacle:
        case "chat":
            await club.second.member.send(club.channel, "Good one")
        case "time":
            await club.env.advance_time(SHARED_FOR + 60)
        case "no history":
            club.env.inject_error("GET", "/channels/*/messages", status=403, code=50001)
        case "no edit":
            club.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001)
    await club.first.run("suggest", movie=FILMS[1])
    assert posted(club) == [FILMS[:1], FILMS[1:2]]


async def test_suggestions_at_once_lose_nothing(club, monkeypatch):
    await club.first.run("suggest", movie=FILMS[0])
    request = club.env.bot.http.request

    async def answered_late(route, **options):
        answer = await request(route, **options)
        if route.method == "GET":
            await asyncio.sleep(10)
        return answer

    monkeypatch.setattr(club.env.bot.http, "request", answered_late)
    for member, film in zip((club.second, club.third), FILMS[1:3], strict=True):
        await member.run("suggest", movie=film)
    await club.env.advance_time(30)
    assert posted(club) == [FILMS[:3]]


async def test_a_withdrawn_film_leaves_the_message_and_the_last_one_takes_it_along(club):
    for film in FILMS[:3]:
        await club.first.run("suggest", movie=film)
    await club.second.member.send(club.channel, "Good ones")
    await club.first.choose(await club.first.run("queue"), "Remove one", FILMS[0])
    assert posted(club) == [FILMS[1:3]]
    await club.first.press(await club.first.open(club.posts("suggested")[0], FILMS[1]), "Suggested")
    assert posted(club) == [FILMS[2:3]]
    question = await club.admin.choose(await club.admin.run("queue"), "Remove one", FILMS[2])
    await club.admin.press(question, "Remove it for everyone")
    assert posted(club) == []


async def test_a_backers_name_goes_and_comes_back_with_their_backing(club):
    post = await club.first.run("suggest", movie=FILMS[0])
    await club.second.press(post, "Me too")
    answer = await club.second.choose(await club.second.run("queue"), "Remove one", FILMS[0])
    assert "second" not in club.again(post)
    await club.second.press(answer, "Undo")
    assert "Backed by second" in club.again(post)


async def test_me_too_follows_a_film_that_was_merged_into_another(club):
    await club.first.fill(await club.first.run("suggest", movie="Club Reel 2020"), "Add")
    [post] = club.posts("suggested")
    asked = await club.admin.fill(await club.admin.film_tools("Club Reel"), "Edit", title="Jaws", year="1975")
    await club.admin.press(asked, "Merge them")
    await club.second.press(post, "Me too")
    assert club.again(post).films == FILMS[:1] and "Backed by second" in club.again(post)
