import asyncio

from bot.catalog.provider import CatalogProvider
from bot.interactions import responder
from bot.runtime.compute_pool import ComputePool


async def test_commands_are_synced_only_when_they_change(club):
    await club.restart()
    assert sum(r.method == "PUT" and r.path.endswith("/commands") for r in club.env.http_requests) == 1


async def test_no_privileged_intents(club):
    intents = club.env.bot.intents
    assert not (intents.members or intents.presences or intents.message_content)


async def test_the_welcome_and_help(club):
    bot = club.env.bot
    await bot.get_cog("HelpCommands").on_guild_join(bot.get_guild(club.guild.id))
    assert "can see your ratings" in club.latest
    assert club.latest.buttons == ["Take the quiz", "Help"]
    essentials = await club.first.press(club.latest, "Help")
    assert essentials.private and essentials.text == (await club.first.run("help")).text
    page = await club.first.press(essentials, "My data")
    assert page.message.id == essentials.message.id and "/forget" in page and "My data" not in page.buttons


async def test_slow_work_is_deferred_and_an_error_stays_private(club, monkeypatch):
    catalog = CatalogProvider.catalog

    async def slowly(self, guild_id=None):
        await asyncio.sleep(0.05)
        return await catalog(self, guild_id)

    monkeypatch.setattr(responder, "PATIENCE", 0.001)
    monkeypatch.setattr(CatalogProvider, "catalog", slowly)
    card = await club.first.run("recommend", who="group")
    assert not card.private and card.films
    error = await club.first.run("taste", member=club.second)
    assert error.private and "/quiz" in error
    assert [r.json["type"] for r in club.env.http_requests if r.path.endswith("/callback")] == [5, 5]


async def test_an_unexpected_failure_is_logged_and_apologised_for(club, monkeypatch, caplog):
    card = await club.first.run("movie", movie="Alien")
    monkeypatch.setattr(ComputePool, "run", None)
    for reply in (await club.first.run("recommend"), await club.first.press(card, "Similar")):
        assert reply.private and "Sorry" in reply
    assert len(caplog.records) == 2
    caplog.clear()
