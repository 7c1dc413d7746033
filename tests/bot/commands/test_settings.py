"""The settings panel."""

import discord

from bot.core.preferences import Preferences
from bot.services.servers import preferences
from testkit.club import shown
from tests.support.nights import scheduled


async def stored(club):
    return await preferences.get(club.services, club.guild.id)


async def choose(actor, panel, prompt, channel_or_role):
    return shown(await actor.member.select(panel.message, [channel_or_role], custom_id=panel.menu(prompt)["custom_id"]))


async def test_every_setting_is_changed_in_place_and_put_back(club):
    cinema = club.guild.create_text_channel("cinema")
    fans, hosts = (club.guild.create_role(name, mentionable=True) for name in ("Fans", "Hosts"))
    first = panel = await club.admin.run("settings")
    for prompt, choice in (("Post nights", cinema), ("Ping", fans), ("host", hosts)):
        panel = await choose(club.admin, panel, prompt, choice)
    panel = await club.admin.press(panel, "Take turns")
    panel = await club.admin.fill(
        panel, "Zone and more", timezone="paris", vote_minutes="5", country="uk", suggestions="3"
    )
    assert await stored(club) == Preferences(
        "Europe/Paris", cinema.id, fans.id, hosts.id, 5, "GB", "turns", suggestions=3
    )
    assert panel.message.id == first.message.id and len(panel.controls) == 8
    assert all(value in panel for value in ("Europe/Paris", f"<#{cinema.id}>", "5 minutes", "take turns", "Saved"))

    for setting in panel.menu("default")["options"]:
        panel = await club.admin.choose(panel, "default", setting["label"])
    assert await stored(club) == Preferences() and len(panel.controls) == 7


async def test_the_options_end_on_the_same_panel(club):
    panel = await club.admin.run("settings", timezone="London", choosing="turns")
    assert "Europe/London" in panel and "Use votes" in panel.buttons
    await club.admin.run("settings", reset="timezone")
    await club.admin.press(panel, "Use votes")
    assert await stored(club) == Preferences()


async def test_a_mistake_in_the_form_changes_only_the_other_boxes(club):
    panel = await club.admin.run("settings", timezone="London", vote_minutes=3)
    panel = await club.admin.fill(panel, "Zone and more", timezone="", vote_minutes="0", country="de")
    assert "Vote length wasn't changed" in panel and "Saved" not in panel
    assert await stored(club) == Preferences(vote_minutes=3, country="DE")


async def test_a_repeating_night_keeps_its_time_zone(club):
    await scheduled(club, repeat="weekly")
    assert "a repeating night needs a time zone" in await club.admin.run("settings", reset="timezone")
    assert (await stored(club)).timezone == "Europe/London"


async def test_everyone_is_never_the_role_to_ping(club):
    panel = await club.admin.run("settings")
    assert "never ping everyone" in await choose(club.admin, panel, "Ping", club.guild.default_role)
    assert await stored(club) == Preferences()


async def test_a_former_admins_panel_changes_nothing(club):
    role = club.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
    former = club.join("former", roles=[role])
    panel = await former.run("settings", country="US")
    form = await former.member.click(panel.message, label="Zone and more")
    await club.env.bot.get_guild(club.guild.id).get_role(role.id).edit(permissions=discord.Permissions.none())

    refusals = [
        await choose(former, panel, "Post nights", club.channel),
        await choose(former, panel, "Ping", role),
        await choose(former, panel, "host", role),
        await former.choose(panel, "default", "Country"),
        await former.press(panel, "Take turns"),
        await former.press(panel, "Zone and more"),
        shown(await former.member.submit_modal(form, {"country": "DE"})),
    ]
    assert all("Manage Server" in refusal for refusal in refusals)
    assert await stored(club) == Preferences(country="US")
