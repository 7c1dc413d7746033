"""Takes every interaction to its handler, through one gate and with one way of failing."""

import functools
import inspect
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.call import Call
from bot.errors import UserError
from bot.services import Services
from bot.views.controls import Action

if TYPE_CHECKING:
    from bot.app import MovieNight

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
_STALE = "That button no longer works. Run the command again."


def on(action: Action) -> Callable[[Handler], Handler]:
    """Mark a cog's method as the handler of a button, menu or form.

    It is passed the `Call`, then the control's arguments, converted by their annotations. Anyone can
    forge those, so a handler acts only for whoever pressed, and checks their rights itself.
    """

    def mark(handler: Handler) -> Handler:
        handler.action = action  # type: ignore[attr-defined]
        return handler

    return mark


def slash(
    name: str = "", group: app_commands.Group | None = None, public: bool = False
) -> Callable[[Callable[..., Awaitable[None]]], app_commands.Command[Any, ..., None]]:
    """Make a cog's method a slash command that is passed a `Call`. `public` is whether its answer usually is."""

    def declare(handler: Callable[..., Awaitable[None]]) -> app_commands.Command[Any, ..., None]:
        @functools.wraps(handler)
        async def callback(cog: "Feature", interaction: discord.Interaction, /, **options: Any) -> None:
            await cog.bot.router.serve(
                Call(interaction, cog.services, public), lambda call: handler(cog, call, **options)
            )

        return (group.command if group else app_commands.command)(name=name or handler.__name__)(callback)

    return declare


class Feature(commands.Cog):
    """A cog whose `@on` methods are routed to."""

    def __init__(self, bot: "MovieNight") -> None:
        self.bot = bot
        self.services: Services = bot.services
        for _, method in inspect.getmembers(type(self), lambda member: hasattr(member, "action")):
            bot.router.handlers[method.action] = method.__get__(self)


class Router(app_commands.CommandTree["MovieNight"]):
    def __init__(self, client: "MovieNight", **options: Any) -> None:
        super().__init__(client, **options)
        self.handlers: dict[str, Callable[..., Awaitable[None]]] = {}

    async def serve(self, call: Call, work: Callable[[Call], Awaitable[None]]) -> None:
        with ExitStack() as admitted:  # the answer to a failure is part of the work that a shutdown waits for
            try:
                if not call.guild_id:
                    raise UserError("Ratings belong to a server, so use this in one of its channels, not in a DM.")
                admitted.enter_context(call.services.gate.admit(call.user.id))
                await work(call)
                await call.finish()
            except Exception as error:
                await call.fail(error)

    async def on_error(
        self, interaction: discord.Interaction["MovieNight"], error: app_commands.AppCommandError
    ) -> None:
        """Only failures before a handler runs get here: an outdated command, or an option of the wrong kind."""
        if interaction.type is discord.InteractionType.application_command:
            problem = UserError("I couldn't read that command. Restart Discord and try again, or see `/help`.")
            await Call(interaction, self.client.services).fail(problem)

    async def on_control(self, interaction: discord.Interaction["MovieNight"]) -> None:
        if isinstance(custom_id := dict(interaction.data or {}).get("custom_id"), str):
            await self.serve(Call(interaction, self.client.services), lambda call: self.dispatch(call, custom_id))

    async def dispatch(self, call: Call, custom_id: str) -> None:
        try:
            handler = self.handlers[custom_id.partition(":")[0]]
            kinds = [parameter.annotation for parameter in inspect.signature(handler).parameters.values()][1:]
            parts = custom_id.split(":", len(kinds))[1:]
            arguments = [_convert(kind, part) for kind, part in zip(kinds, parts, strict=True)]
        except (KeyError, ValueError):
            raise UserError(_STALE) from None
        await handler(call, *arguments)


def _convert(kind: Any, text: str) -> object:
    if kind is bool:
        return text == "1"
    value = getattr(kind, "parse", kind)(text)
    if kind in (int, float) and not -1 <= value < 2**63:
        raise ValueError(text)
    return value
