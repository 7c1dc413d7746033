"""Runs a command that the visitor typed out in full, which the demo's page posts as chat."""

import re
import time
from collections.abc import Mapping
from typing import Any

import simcord
from discord import app_commands

from bot.app import MovieNight

_USAGE_HINT = "To use a command here, type / and choose it from the list."
_PAUSE_SECONDS = 0.7  # the page resizes itself after sending, and jams if it finds a command running
_NAMED_OPTION = re.compile(r"(?:^| )(\w+): ?")


class TypedCommands:
    def __init__(self, env: simcord.Env, bot: MovieNight, channel: simcord.ChannelHandle) -> None:
        self._env = env
        self._bot = bot
        self._channel = channel
        self._waiting: list[tuple[int, str]] = []  # who typed it, and the text
        self._last_typed_at = 0.0
        env.backend.subscribers.append(self._on_event)

    async def run(self, viewers: list[simcord.MemberActor]) -> bool:
        """Run those that are waiting, and say whether there were any."""
        if not self._waiting or time.time() - self._last_typed_at < _PAUSE_SECONDS:
            return False
        while self._waiting:
            user_id, text = self._waiting[0]
            member = next(viewer for viewer in viewers if viewer.id == user_id)
            await self._env.settle()  # raises while the page is busy, and then it is tried again
            del self._waiting[0]
            try:
                name, options = self._read(text)
                await member.slash(self._channel, name, **options)
            except (LookupError, ValueError, simcord.SetupError):
                with self._env.time_context():
                    await self._bot.get_partial_messageable(self._channel.id).send(_USAGE_HINT)
        return True

    def _on_event(self, event: str, payload: Mapping[str, Any]) -> None:
        if event == "MESSAGE_CREATE" and payload["content"].startswith("/") and not payload["author"].get("bot"):
            self._waiting.append((int(payload["author"]["id"]), " ".join(payload["content"][1:].split())))
            self._last_typed_at = time.time()

    def _read(self, text: str) -> tuple[str, dict[str, Any]]:
        """Split `rate Inception 4` or `recommend theme:christmas` as Discord's own box would."""
        commands = [each for each in self._bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
        (command,) = [each for each in commands if f"{text.lower()} ".startswith(f"{each.qualified_name} ")]
        names = [parameter.name for parameter in command.parameters]
        rest = text[len(command.qualified_name) :].strip()
        labels = [found for found in _NAMED_OPTION.finditer(rest) if found[1] in names]
        ends = [*(label.start() for label in labels), len(rest)]
        options = {label[1]: rest[label.end() : end] for label, end in zip(labels, ends[1:], strict=True)}
        if unnamed := rest[: ends[0]]:
            options[names[0]] = unnamed
        return command.qualified_name, options
