"""Any reply is laid out within Discord's limits."""

import random

import discord
import pytest

from bot.core.film import Film
from bot.views import layout
from bot.views.actions import ImportAction
from bot.views.controls import button, member_menu, menu, option
from bot.views.reply import Attachment, ButtonBlock, Card, Credit, Divider, FilmBlock, Reply, card
from testkit.club import walk
from tests.support.discord_rules import check_layout


def components(reply):
    return list(walk(layout.for_sending(reply)["view"].to_components()))


def any_words(rng):
    length = rng.choice([0, 1, 2, 30, 300, 3000])
    return "".join(rng.choices(["film", " ", "\n", "🎬", "\\*"], k=length))


def any_block(rng):
    film = Film(title=any_words(rng), year=1999)
    poster = rng.choice([None, "https://upload.wikimedia.org/poster.png"])
    credit = Credit(source="TMDB", text=any_words(rng), logo_url="https://example.org/logo.png")
    return rng.choice([None, any_words(rng), FilmBlock(film, any_words(rng), poster), credit, Divider()])


def any_reply(rng):
    blocks = [any_block(rng) for _ in range(rng.choice([0, 1, 5, 12, 50]))]
    if rng.random() < 0.3:
        blocks.insert(rng.randint(0, len(blocks)), Attachment("chart.png", b"", f"A chart {any_words(rng)}"))
    blocks.insert(rng.randint(0, len(blocks)), ButtonBlock(text="Beside", button=button("Go", "go")))
    content = Card(any_words(rng), blocks, any_words(rng), framed=rng.random() < 0.5)
    rows = [[button("Go", "go", row, place) for place in range(rng.randint(0, 5))] for row in range(rng.randint(0, 4))]
    files = [Attachment(f"{number}.csv", b"") for number in range(rng.randint(0, 3))]
    return Reply(any_words(rng), content, rows, files)


@pytest.mark.parametrize("seed", range(4))
async def test_any_reply_fits_and_keeps_its_controls(seed):
    rng = random.Random(seed)
    for _ in range(40):
        reply = any_reply(rng)
        parts = components(reply)
        check_layout(parts)
        assert sum("custom_id" in part for part in parts) == 1 + sum(map(len, reply.rows))


@pytest.mark.parametrize(("fields", "separators"), [(3, 2), (30, 0), (60, 0)])
async def test_a_crowded_card_gives_up_its_spacing_and_none_of_its_words(fields, separators):
    parts = components(Reply(card=card("Heading", fields=[("Label", f"<{number}>") for number in range(fields)])))
    words = "".join(part.get("content", "") for part in parts)
    assert sum(part["type"] == discord.ComponentType.separator.value for part in parts) == separators
    assert all(f"<{number}>" in words for number in range(fields))


async def test_a_menu_is_numbered_apart_from_the_one_that_it_replaces():
    def number(control):
        return components(Reply("Who?", rows=[[control]]))[-1]["id"]

    names = menu("Choose a name", [option("Ann", 7)], ImportAction.CHOOSE_NAME)
    assert number(names) != number(member_menu("Choose the member", [], ImportAction.CLAIM_NAME, 7))


async def test_what_a_member_typed_stays_text_in_a_footer(club):
    await club.first.rate({"Heat": 4})
    assert "with “\\*heat\\*”" in await club.first.run("ratings", search="*heat*")
