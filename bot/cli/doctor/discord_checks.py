"""Tries the token and the commands' sync, without connecting to the gateway."""

import asyncio
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import aiohttp
import discord

from bot.app import PERMISSIONS, create_bot
from bot.cli.doctor.finding import Finding
from bot.core.settings import Settings

TIMEOUT = 15  # seconds
_PORTAL = "https://discord.com/developers/applications"
_GET_A_TOKEN = f"Get one at {_PORTAL} (Bot, Reset Token) and put it in .env."


async def check_offline(settings: Settings) -> list[Finding]:
    if not settings.token:
        return [Finding("Token", "DISCORD_TOKEN isn't set", _GET_A_TOKEN)]
    return [Finding("Token", "set, not tried")]


async def check(settings: Settings) -> list[Finding]:
    if not settings.token:
        return await check_offline(settings)
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        try:
            await asyncio.wait_for(client.login(settings.token), TIMEOUT)
        except (discord.LoginFailure, ValueError):
            return [Finding("Token", "Discord refused it", _GET_A_TOKEN)]
        except discord.HTTPException as error:
            return [Finding("Token", *explain_refusal(error))]
        except (aiohttp.ClientError, OSError):
            return [Finding("Token", "Discord couldn't be reached", "Check this machine's network.")]
        assert client.application
        return [
            Finding("Token", f"works, for {client.user}"),
            _application(client.application),
            await _commands(client, settings),
        ]


def explain_refusal(error: discord.HTTPException) -> tuple[str, str]:
    """Return Discord's own reason for failing a request, and what to do about it."""
    is_about_commands = error.response.url.path.endswith("/commands")
    subject = "the commands' sync" if is_about_commands else "a request"
    reason = f"HTTP {error.status}"
    if error.code:
        reason += f", code {error.code}"
    if error.text and not error.text.lstrip().startswith("<"):
        reason += f": {' '.join(error.text.split())[:500]}"
    state = f"Discord refused {subject} ({reason})"
    if error.status >= 500:
        return state, "Discord is having trouble. Try again later."
    if error.status == 429:
        return state, "It limits how often this may be done. Wait, and see that nothing restarts the bot in a loop."
    if error.status == 400:
        return state, "Upgrade Movie Night. If that doesn't help, report this message as a bug."
    return state, f"Check the application at {_PORTAL}, and that no proxy is in the way."


def _application(application: discord.AppInfo) -> Finding:
    if application.interactions_endpoint_url:
        advice = f"Clear it at {_PORTAL} (General Information), or no command will reach the bot."
        return Finding("Application", "it has an Interactions Endpoint URL", advice)
    if application.bot_require_code_grant:
        advice = f"Turn that off at {_PORTAL} (Bot), or the invite link won't work."
        return Finding("Application", "it requires an OAuth2 code grant", advice)
    invite = discord.utils.oauth_url(application.id, permissions=PERMISSIONS)
    return Finding("Application", f"invite it with <{invite}>")


async def _commands(client: discord.Client, settings: Settings) -> Finding:
    """Sync the commands only if Discord has none. Any that it has may be those of a bot that is running."""
    assert client.application_id
    ours = await _our_commands(settings)
    try:
        async with asyncio.timeout(TIMEOUT):
            theirs = await client.http.get_global_commands(client.application_id)
            if not theirs:
                accepted = await client.http.bulk_upsert_global_commands(client.application_id, ours)
                return Finding("Commands", f"Discord had none, and has now accepted {len(accepted)}")
    except discord.HTTPException as error:
        return Finding("Commands", *explain_refusal(error))
    except (aiohttp.ClientError, OSError):
        return Finding("Commands", "Discord didn't answer in time, or is limiting syncs", "Try again later.")
    if _names(theirs) != _names(ours):
        advice = "The bot syncs them when it starts, and stops with Discord's reason if they are refused."
        return Finding(
            "Commands", f"Discord has {len(theirs)}, which differ from this version's", advice, is_warning=True
        )
    return Finding("Commands", f"Discord has all {len(ours)}")


async def _our_commands(settings: Settings) -> list[Any]:
    """Build the real bot on a scratch folder, and return its commands as it would send them."""
    with tempfile.TemporaryDirectory() as scratch:
        bot = create_bot(replace(settings, data=Path(scratch)))
        try:
            await bot.prepare()
            return [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
        finally:
            await bot.release()


def _names(commands: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Reduce commands to the names of them and their options. Discord adds and drops other fields."""
    return {command["name"]: _names(command.get("options") or ()) for command in commands}
