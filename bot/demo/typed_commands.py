"""Runs a command that the visitor typed out in full, which the demo's page posts as chat."""

import re
from collections.abc import Mapping
from typing import Any

import simcord
from discord import AppCommandOptionType, app_commands

from bot.app import MovieNight
from bot.views import layout
from bot.views.reply import Reply

_USAGE_HINT = Reply("To use a command here, type / and choose it from the list.")
_NAMED_OPTION = re.compile(r"(?:^| )(\w+): ?")
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


class TypedCommands:
    def __init__(
        self, env: simcord.Env, bot: MovieNight, channel: simcord.ChannelHandle, members: list[simcord.MemberActor]
    ) -> None:
        self._env = env
        self._bot = bot
        self._channel = channel
        self._members = members
        self._waiting: list[tuple[int, str]] = []  # who typed it, and the text
        env.backend.subscribers.append(self._on_event)

    async def run(self) -> None:
        """Run those that are waiting."""
        while self._waiting:
            user_id, text = self._waiting.pop(0)
            member = next(member for member in self._members if member.id == user_id)
            try:
                name, options = self._read(text)
                await member.slash(self._channel, name, **options)
            except (LookupError, ValueError, simcord.SetupError):
                with self._env.time_context():
                    await self._bot.get_partial_messageable(self._channel.id).send(**layout.for_sending(_USAGE_HINT))

    def _on_event(self, event: str, payload: Mapping[str, Any]) -> None:
        if event == "MESSAGE_CREATE" and payload["content"].startswith("/") and not payload["author"].get("bot"):
            self._waiting.append((int(payload["author"]["id"]), " ".join(payload["content"][1:].split())))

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
        parameters = {parameter.name: parameter for parameter in command.parameters}
        return command.qualified_name, {name: self._value(parameters[name], typed) for name, typed in options.items()}

    def _value(self, parameter: app_commands.Parameter, typed: str) -> Any:
        """Convert an option's text to the type that the command declares."""
        for choice in parameter.choices:
            if choice.name.lower() == typed.lower():
                return choice.value
        match parameter.type:
            case AppCommandOptionType.integer:
                return int(typed)
            case AppCommandOptionType.number:
                return float(typed)
            case AppCommandOptionType.boolean:
                return _BOOLEANS[typed.lower()]
            case AppCommandOptionType.user:
                by_name = {member.name.lower(): member for member in self._members}
                return by_name[typed.lower().removeprefix("@")]
            case AppCommandOptionType.string:
                return typed
            case _:
                raise ValueError(f"{parameter.name} can't be typed")
