"""A member's list is worked out once, and its buttons act on what is on screen."""

import sqlite3

import pytest

from bot.picks.methods import TasteMethod
from bot.picks.saved_list import Cursor
from bot.storage import button_texts, merges
from tests.support import fans
from tests.support.fans import films_in, loving


@pytest.fixture
async def reply(club):
    await club.first.rate(loving(*fans.HORROR[:3], *fans.ROM_COMS[:2]))
    return await club.first.run("recommend")


async def second_page(club):
    return (await club.first.press(await club.first.run("recommend"), "More")).films


async def test_want_to_see_changes_neither_share_nor_more_even_after_a_restart(club, reply):
    listed, following = reply.films, await second_page(club)
    reply = await club.first.mark(reply, "Want", listed[3])
    assert reply.films == listed and "on the watchlist" in reply
    await club.restart()
    assert (await club.first.press(reply, "Share")).films == listed
    assert (await club.first.press(reply, "More")).films == following


@pytest.mark.parametrize("mark", ["Seen it", "Not interested"])
async def test_a_mark_pulls_the_next_film_up_and_undo_puts_it_back(club, reply, mark):
    listed, following = reply.films, await second_page(club)
    reply = await club.first.mark(reply, mark, listed[1])
    assert reply.films == [listed[0], *listed[2:], following[0]]
    card = await club.first.press(await club.first.open(reply, listed[0]), mark)
    assert ("I won't suggest" in card) == (mark == "Not interested")  # a group may be offered what one has seen
    assert (await club.first.press(await club.first.press(card, "Undo"), "Back")).films[0] == listed[0]
    reply = await club.first.press(reply, "More")
    assert reply.films[:4] == following[1:] and "Picks 6–10" in reply


async def test_more_ranks_nothing_again_and_goes_past_what_was_first_worked_out(club, reply, monkeypatch):
    rankings = []
    ranked = TasteMethod.ranked
    monkeypatch.setattr(TasteMethod, "ranked", lambda *arguments: rankings.append(1) or ranked(*arguments))
    listed = []
    for _ in range(12):
        listed += reply.films
        assert len(listed) > 25 or not rankings
        reply = await club.first.press(reply, "More")
    assert len(set(listed)) == 60 and "Picks 61–65" in reply and len(rankings) == 2


async def test_a_short_list_ends(club):
    reply = await club.first.run("recommend", theme="Jordan Peele")
    assert reply.films and "More" not in reply.buttons


async def test_a_card_opens_in_place_and_leads_back_to_its_page_after_a_restart(club, reply):
    reply = await club.first.press(reply, "More")
    listed = reply.films
    card = await club.first.press(await club.first.open(reply, listed[0]), "4★")
    assert card.message.id == reply.message.id and card.heading == listed[0]
    await club.restart()
    assert (await club.first.press(await club.first.press(card, "Undo"), "Back")).films == listed
    assert await club.stored("SELECT count(*) FROM ratings") == [(5,)]


async def test_films_that_are_rated_elsewhere_or_merged_break_nothing(club, reply):
    listed, following = reply.films, await second_page(club)
    await club.first.rate({listed[0]: 3, following[0]: 3})
    assert (await club.first.press(reply, "Share")).films == listed
    assert (await club.first.press(reply, "More")).films[:4] == following[1:]

    await club.second.fill(await club.second.run("rate", movie="Brand New Film 2026 5"), "Add")
    for friend in (club.second, club.third, club.admin):
        await friend.rate({"Brand New Film": 5, "Heat": 3})
    reply = await club.first.run("recommend", method="baseline")
    own, shared = await films_in(club, reply)
    async with club.services.db.write() as sql:
        await merges.merge(sql, [(own.id, shared.id)])
    assert (await club.first.press(reply, "Share")).films == [shared.label]
    assert (await club.first.mark(reply, "Want", shared.label)).films == [shared.label]


async def test_a_list_is_shown_when_it_cannot_be_kept(club, reply, monkeypatch):
    async def full(*_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorname = "SQLITE_FULL"
        raise error

    monkeypatch.setattr(button_texts, "add", full)
    unkept = await club.first.run("recommend")
    assert unkept.films == reply.films and "can't save" in unkept and "More" not in unkept.buttons


async def test_an_expired_list_says_so(club, reply):
    async with club.services.db.write() as sql:
        await button_texts.remove_before(sql, 2**40)
    assert "expired" in await club.first.press(reply, "More")
    assert "expired" in await club.first.mark(reply, "Want", reply.films[0])


@pytest.mark.parametrize("packed", ["", "1", "1.2.3.4", "1.-2.3", f"1.2.{'9' * 30}"])
def test_a_forged_cursor_is_refused(packed):
    with pytest.raises(ValueError, match="^" + packed):
        Cursor.parse(packed)
