"""The reveal, for a few raters and for a crowd."""

import re

from tests.support.nights import rating_card, verdict


async def test_a_late_rating_is_one_tap_and_a_second_makes_it_a_half(club):
    shown = await verdict(club)
    answer = await club.third.press(shown, "4★")
    assert "**4★** first and third\n**3★** second" in club.again(shown)
    assert "It was 4★" in await club.third.press(answer, "4.5★")
    assert "Average **3.8★**\nFrom 3 ratings" in club.again(shown) and len(shown.controls) == 6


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
