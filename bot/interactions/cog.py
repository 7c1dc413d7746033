"""What a cog is made of: the `RoutedCog` base class, `@slash` for its commands and `@on` for its controls."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.interactions.router import Handler, Router
from bot.views.controls import Action

Method = TypeVar("Method", bound=Handler)
Command = app_commands.Command[Any, ..., None]


class RoutedCog(commands.Cog):
    """A cog whose `@on` methods are routed to."""

    def __init__(self, router: Router) -> None:
        self.router = router
        self.services = router.services
        for name, method in inspect.getmembers(type(self), inspect.isfunction):
            if hasattr(method, "action"):
                router.add_handler(method.action, getattr(self, name))


def on(action: Action) -> Callable[[Method], Method]:
    """Mark a cog's method as the handler of a button, menu or form.

    It is passed the `Context`, then the control's arguments, converted by their annotations. Anyone can
    forge those, so a handler acts only for whoever pressed, and checks their rights itself.
    """

    def mark(handler: Method) -> Method:
        handler.action = action  # type: ignore[attr-defined]
        return handler

    return mark


def slash(
    name: str = "", group: app_commands.Group | None = None, public: bool = False
) -> Callable[[Handler], Command]:
    """Make a cog's method a slash command that is passed a `Context`. `public` is whether its answer usually is."""

    def declare(handler: Handler) -> Command:
        @functools.wraps(handler)
        async def callback(cog: RoutedCog, interaction: discord.Interaction, /, **options: Any) -> None:
            await cog.router.serve(interaction, lambda ctx: handler(cog, ctx, **options), public)

        command = group.command if group else app_commands.command
        return command(name=name or handler.__name__)(callback)

    return declare
