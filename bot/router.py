"""Takes every interaction to its handler, through one gate and with one way of failing."""

import inspect
from collections.abc import Awaitable, Callable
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


def call_of(interaction: discord.Interaction) -> Call:
    return interaction.extras["call"]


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

    async def interaction_check(self, interaction: discord.Interaction["MovieNight"]) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            return True
        call = interaction.extras["call"] = Call(interaction, self.client.services)
        if interaction.guild_id is None:
            await call.fail(UserError("Ratings belong to a server, so use this in one of its channels, not in a DM."))
            return False
        return True

    async def on_error(
        self, interaction: discord.Interaction["MovieNight"], error: app_commands.AppCommandError
    ) -> None:
        cause: BaseException = getattr(error, "original", error)
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            cause = UserError("That command has changed. Restart Discord and try again, or see `/help`.")
        if "call" in interaction.extras:
            await call_of(interaction).fail(cause)

    async def on_control(self, interaction: discord.Interaction["MovieNight"]) -> None:
        custom_id = dict(interaction.data or {}).get("custom_id")
        if not isinstance(custom_id, str) or not await self.interaction_check(interaction):
            return
        call = call_of(interaction)
        try:
            handler, arguments = self._parse(custom_id)
            await handler(call, *arguments)
        except Exception as error:
            await call.fail(error)

    def _parse(self, custom_id: str) -> tuple[Callable[..., Awaitable[None]], list[object]]:
        try:
            handler = self.handlers[custom_id.partition(":")[0]]
            kinds = [parameter.annotation for parameter in inspect.signature(handler).parameters.values()][1:]
            parts = custom_id.split(":", len(kinds))[1:]
            return handler, [_convert(kind, part) for kind, part in zip(kinds, parts, strict=True)]
        except (KeyError, ValueError):
            raise UserError(_STALE) from None


def _convert(kind: Any, text: str) -> object:
    if kind is bool:
        return text == "1"
    value = getattr(kind, "parse", kind)(text)
    if kind in (int, float) and not -1 <= value < 2**63:
        raise ValueError(text)
    return value
