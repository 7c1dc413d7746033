"""The reveal, for a few raters and for a crowd."""

import re

from bot.core.clock import DAY
from tests.support.nights import rating_card, verdict


async def test_a_late_rating_is_one_tap_and_a_second_makes_it_a_half(club):
    shown = await verdict(club)
    answer = await club.third.press(shown, "4★")
    assert "**4★** first and third\n**3★** second" in club.again(shown)
    assert "It was 4★" in await club.third.press(answer, "4.5★")
    assert "Average **3.8★**\nFrom 3 ratings" in club.again(shown) and len(shown.controls) == 8


async def test_a_crowd_is_drawn_as_bars_without_hidden_ratings(club):
    card = await rating_card(club)
    await club.second.press(await club.second.run("privacy"), "Hide")
    await club.second.fill(await club.second.press(card, "1★"), "review", review="Secret")
    for number, stars in enumerate([5, 4.5, 4.5, 4, 4, 4, 3, 3, 2]):
        guest = club.join(f"guest{number}")
        await guest.fill(await guest.press(card, f"{stars}★"), "review", review=f"Review {number} " + "and on " * 25)
    await club.first.press(card, "4★")
    shown = club.latest
    assert re.findall(r"` (\d+)$", shown.text, re.MULTILINE) == ["1", "6", "2", "1", "0"]
    assert "From 10 ratings" in shown and "5★ from guest0\n2★ from guest8" in shown and "8 more reviews" in shown
    assert "second" not in shown and "Secret" not in shown and len(shown.text) < 520


async def test_a_stray_tap_on_a_verdict_says_what_it_replaced_and_can_be_undone(club):
    await club.third.run("rate", movie="Alien", stars=4.5, review="Still holds up")
    await club.env.advance_time(3 * DAY)
    shown = await verdict(club)
    before = await club.stored("SELECT * FROM ratings ORDER BY person_id")
    answer = await club.third.press(shown, "1★")
    assert "It was 4.5★" in answer and "third" in club.again(shown)
    assert "back at 4.5★" in await club.third.press(answer, "Undo")
    assert await club.stored("SELECT * FROM ratings ORDER BY person_id") == before
    assert club.again(shown).text == shown.text


async def test_undo_on_an_old_verdict_restores_the_score_and_the_later_rating_apart(club):
    shown = await verdict(club)
    await club.env.advance_time(8 * DAY)
    await club.second.rate({"Alien": 5})
    await club.second.press(await club.second.press(shown, "1★"), "Undo")
    await club.third.press(await club.third.press(shown, "1★"), "Undo")
    assert await club.stored("SELECT stars FROM ratings ORDER BY stars") == [(4,), (5,)]
    assert club.again(shown).text == shown.text


async def test_undo_on_a_verdict_leaves_a_rating_that_has_changed_since(club):
    shown = await verdict(club)
    answer = await club.third.press(shown, "1★")
    await club.third.rate({"Alien": 5})
    assert "changed since" in await club.third.press(answer, "Undo")
    assert "**5★** third" in club.again(shown)
