"""The "Seen any?" form on a member's own list."""

import pytest

from bot.core.errors import UserError
from bot.services.ratings import seen_forms
from bot.storage import button_texts, member_data, people
from bot.views import seen_form
from tests.support import fans, nights
from tests.support.fans import loving


@pytest.fixture
async def reply(club):
    await club.first.rate(loving(*fans.HORROR[:3], *fans.ROM_COMS[:2]))
    return await club.first.run("recommend")


async def marks(club):
    return dict(await club.stored("SELECT kind, count(*) FROM marks GROUP BY 1"))


async def member(club):
    return (await club.services.snapshots.get(club.guild.id)).members[1]


async def test_it_leads_until_answered_and_redoes_the_list_after_a_restart(club, reply):
    assert reply.buttons[0] == "Seen any?" and "Seen some?" in reply
    form = await club.first.open_seen_form(reply)
    assert [len(group["options"]) for group in form.groups] == [10] * 4
    assert len(set(form.films)) == 40 and set(reply.films) <= set(form.films)
    ticked = reply.films[:3]
    await club.restart()
    redone = await form.submit(*ticked)
    assert redone.message.id == reply.message.id and "seen 3 of 40" in redone
    assert len(redone.films) == 5 and not set(redone.films) & set(ticked)
    assert "Seen any?" in redone.buttons[1:] and "Seen some?" not in redone
    assert await marks(club) == {"seen": 3, "unseen": 37}
    assert not set((await club.first.open_seen_form(redone)).films) & set(form.films)


@pytest.mark.parametrize("options", [{"genre": "Western", "years": "1950-1979"}, {"like": "Unforgiven 1992"}])
async def test_it_follows_the_lists_filters(club, options):
    form = await club.first.open_seen_form(await club.first.run("recommend", **options))
    catalog = await club.services.catalogs.catalog()
    asked = [catalog.resolve(label).likely for label in form.films]
    westerns = [film for film in asked if "Western" in film.genres]
    if "like" in options:
        assert len(westerns) > len(asked) / 2
    else:
        assert westerns == asked and all(1950 <= film.year <= 1979 for film in asked)


async def test_with_nothing_left_to_ask_it_says_so(club):
    reply = await club.first.tick(await club.first.run("recommend", theme="Jordan Peele"))
    assert "nothing to ask" in await club.first.press(reply, "Seen any?")


async def test_undo_takes_back_one_form_and_restores_the_list(club, reply):
    reply = await club.first.tick(reply, reply.films[0])
    listed = reply.films
    form = await club.first.open_seen_form(reply)
    reply = await club.first.press(await form.submit(*form.films[:30]), "Undo")
    assert reply.films == listed and await marks(club) == {"seen": 1, "unseen": 39}


async def test_a_blank_gives_way_to_what_is_said_before_or_after_it(club, reply):
    rated, marked, rated_later, ticked, _ = reply.films
    form = await club.first.open_seen_form(reply)
    await club.first.rate({rated: 4})
    await club.first.mark(reply, "Seen it", marked)
    redone = await form.submit(ticked)
    await club.first.rate({rated_later: 4})
    known = await member(club)
    assert (len(known.ticked), len(known.left_blank), len(known.seen)) == (1, 36, 9)
    assert "recommended to you again" in await club.first.run("unrate", movie=ticked)
    await club.first.press(redone, "Undo")
    assert await marks(club) == {"seen": 1}


async def test_a_few_ticks_can_be_rated_skipped_and_put_right(club, reply):
    form = await club.first.open_seen_form(reply)
    reply = await club.first.press(await form.submit(*form.films[:8]), "Rate 5")
    first = reply.heading
    reply = await club.first.press(await club.first.press(reply, "1★"), "Undo")
    assert reply.heading == first and "1 of 5" in reply
    for label in ("5★", "Skip", "4★", "Skip", "3★"):
        reply = await club.first.press(reply, label)
    assert "Your top picks" in reply and len(reply.films) == 5
    assert await club.stored("SELECT stars FROM ratings WHERE source = 'quiz' ORDER BY 1") == [(3,), (4,), (5,)]


async def test_leaving_the_ratings_goes_back_to_the_same_list(club, reply):
    reply = await club.first.tick(reply, *reply.films[:2])
    listed = reply.films
    assert (await club.first.press(await club.first.press(reply, "Rate 2"), "My list")).films == listed


async def test_a_tick_of_tonights_film_is_rated_under_seal(club, reply):
    film = reply.films[0]
    await nights.named(club, film)
    reply = await club.first.press(await club.first.press(await club.first.tick(reply, film), "Rate 1"), "2★")
    assert "sealed" in reply and await club.stored("SELECT count(*) FROM ratings") == [(5,)]


async def test_answers_are_not_the_start_of_a_quiz(club):
    reply = await club.first.run("recommend", theme="Jordan Peele")
    reply = await club.first.press(await club.first.tick(reply, reply.films[0]), "Rate 1")
    await club.first.press(reply, "4★")
    assert "What do you like?" in await club.first.run("quiz")


async def test_a_quiz_that_ends_with_nine_rated_leads_with_the_form_and_not_itself(club):
    reply = await club.first.press(await club.first.run("quiz"), "Start")
    for label in ["4★"] * 9 + ["Haven't seen"] * 11:
        reply = await club.first.press(reply, label)
    assert "The quiz is done" in reply and reply.buttons[0] == "Seen any?" and "Take the quiz" not in reply.buttons


async def test_answers_and_lists_are_exported_and_forgotten(club, reply):
    await club.first.tick(reply, reply.films[0])
    held = {name: list(rows) async for name, rows in member_data.everything(club.services.db.read, 1)}
    assert len(held["marks"]) == 40 and all(mark["answered_at"] for mark in held["marks"]) and held["held_texts"]
    async with club.services.db.write() as sql:
        await member_data.forget(sql, 1)
    assert await club.stored("SELECT 1 FROM marks UNION SELECT 1 FROM held_texts") == []
    assert "expired" in await club.first.press(reply, "More")


async def test_ids_of_no_film_or_of_another_servers_are_left_out(club, reply):
    other = await club.another()
    await other.first.fill(await other.first.run("rate", movie="Brand New Film 2026 5"), "Add")
    ((theirs,),) = await club.stored("SELECT id FROM films WHERE guild_id NOT NULL")
    person = await people.get(club.services.db.read, 1)
    answers = seen_form.read({f"1,{theirs},{10**17}": [str(theirs), "2", "junk"]})
    assert (await seen_forms.store(club.services, person, answers))[1:] == (0, 1)
    for junk in ("title", "1,,2", "-1", "9" * 30):
        with pytest.raises(UserError):
            seen_form.read({junk: []})


async def test_a_form_that_was_opened_twice_can_be_rated_and_undone_from_its_last_answer(club, reply):
    ticked = reply.films[:2]
    forms = [await club.first.open_seen_form(reply) for _ in range(2)]
    for form in forms:
        redone = await form.submit(*ticked)
    ((answered_at,),) = await club.stored("SELECT DISTINCT answered_at FROM marks")
    person = await people.get(club.services.db.read, 1)
    assert {film.label for film in await seen_forms.to_rate(club.services, person, answered_at)} == set(ticked)
    assert "Undone" in await club.first.press(redone, "Undo") and await marks(club) == {}


async def test_answers_are_kept_and_undone_though_the_list_has_expired(club, reply):
    form = await club.first.open_seen_form(reply)
    async with club.services.db.write() as sql:
        await button_texts.remove_before(sql, 2**40)
    said = await form.submit(reply.films[0])
    assert "seen 1 of 40" in said and "expired" in said and await marks(club) == {"seen": 1, "unseen": 39}
    assert "Undone" in await club.first.press(said, "Undo") and await marks(club) == {}
