"""The demo's parts that need no browser."""

import asyncio
from contextlib import aclosing
from types import SimpleNamespace

import discord

from bot.core.settings import Settings
from bot.demo import data, posters
from bot.demo.run import open_club
from bot.demo.typed_commands import TypedCommands
from bot.views import layout
from tests.support.outside import Handler, serving


async def test_wikipedia_is_on_by_default_and_the_weekly_refresh_is_not(settings, monkeypatch):
    monkeypatch.delenv("WIKIDATA")
    prepared = await data.prepare(Settings.from_environment())
    assert prepared.wikidata and not prepared.refreshes_films


async def test_the_sample_diary_spends_none_of_wikimedias_allowance(settings, monkeypatch):
    with serving() as wikipedia:
        monkeypatch.setenv("WIKIDATA", "on")
        monkeypatch.setenv("WIKIPEDIA_URL", wikipedia.url)
        async with open_club(Settings.from_environment()):
            assert wikipedia.requests == []


async def test_a_command_typed_in_full_gets_its_options_in_their_types(settings):
    async with open_club(settings) as club:
        typed = TypedCommands(club.env, club.bot, club.channel, [club.visitor, *club.samples])

        async def reply_to(text):
            await club.visitor.send(club.channel, text)
            await typed.run()
            return "\n".join(layout.texts_of(club.channel.history(viewer=club.visitor)[-1]))

        assert "1999" in await reply_to("/recap year:1999")
        assert "Alien (1979)** 4.5★" in await reply_to("/rate Alien 1979 stars:4.5")
        assert "Before Sunrise" in await reply_to("/ratings member:@Sample romantic")
        assert "Heat (1995)" in await reply_to("/predict Heat 1995 weighted:True k:3")
        for mistake in ("/recap year:soon", "/ratings member:nobody", "/import file:a.csv", "/nothing"):
            assert "choose it from the list" in await reply_to(mistake)


class Pictures(Handler):
    def answer(self, path, query):
        answers = {"/good": (200, b"poster"), "/huge": (200, bytes(posters.LARGEST_POSTER + 1)), "/moved": (302, b"x")}
        return answers.get(path, (404, b"not here"))

    def end_headers(self):
        self.send_header("Location", "/good")
        super().end_headers()


async def test_a_poster_is_fetched_once_and_a_bad_one_is_left_out(services):
    shown = asyncio.Queue()
    page = SimpleNamespace(add_picture=lambda url, poster: shown.put_nowait((url, poster)))
    with serving(Pictures) as server:
        urls = [f"{server.url}/{name}" for name in ("good", "huge", "moved", "missing")]
        thumbnails = [discord.ThumbnailComponent({"type": 11, "media": {"url": url}}, None) for url in urls]
        async with aclosing(posters.PosterDownloads(services, page)) as downloads:
            for _ in range(2):
                downloads.start([SimpleNamespace(components=thumbnails)])
            assert await shown.get() == (urls[0], b"poster")
        assert shown.empty() and len(server.requests) == len(urls)
