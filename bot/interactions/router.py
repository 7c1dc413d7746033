"""Routes every interaction to its handler, with one rate limit and one error handler."""

import inspect
import logging
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import discord
from discord import app_commands

from bot.core.errors import OutOfDate, UserError
from bot.interactions.context import Context
from bot.interactions.responder import Responder
from bot.runtime.rate_limiter import RateLimiter
from bot.services.context import Services

log = logging.getLogger(__name__)

_LOWEST_ARGUMENT = -2  # Previous on a first page is -1, and an import's answers go down to this

Handler = Callable[..., Awaitable[None]]


class _Route(NamedTuple):
    handler: Handler
    parameters: list[inspect.Parameter]  # those after the `Context`

    def read(self, custom_id: str) -> list[object]:
        """Read the arguments out of a control's id, which may leave out those with a default. Raises ValueError."""
        _, *parts = custom_id.split(":", len(self.parameters))
        if any(parameter.default is parameter.empty for parameter in self.parameters[len(parts) :]):
            raise ValueError(custom_id)
        return [_convert(parameter.annotation, part) for parameter, part in zip(self.parameters, parts, strict=False)]


class Router(app_commands.CommandTree[discord.Client]):
    """The bot's command tree, which also routes buttons, menus and forms."""

    services: Services  # set by the bot once its database is open

    def __init__(self, client: discord.Client, **options: Any) -> None:
        super().__init__(client, **options)
        self.rate_limiter = RateLimiter()
        self.routes: dict[str, _Route] = {}

    def add_handler(self, action: str, handler: Handler) -> None:
        if action in self.routes:
            raise ValueError(f"{action!r} has two handlers: {self.routes[action].handler} and {handler}")
        _, *parameters = inspect.signature(handler).parameters.values()
        self.routes[action] = _Route(handler, parameters)

    async def serve(
        self, interaction: discord.Interaction, work: Callable[[Context], Awaitable[None]], public: bool = False
    ) -> None:
        """Run a handler, and see that the interaction is answered whatever happens."""
        if not interaction.guild_id:
            problem = UserError("Ratings belong to a server, so use this in one of its channels, not in a DM.")
            await Responder(interaction).fail(problem)
            return
        ctx = Context(interaction, self.services, public)
        with ctx.cleanup:  # the answer to a failure is part of the work that a shutdown waits for
            try:
                ctx.cleanup.enter_context(self.rate_limiter.admit(ctx.user.id))
                await work(ctx)
                await ctx.finish()
            except Exception as error:
                await ctx.fail(error)

    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Answer a failure from before a handler ran: an outdated command, or an option of the wrong kind."""
        log.warning("A command failed before it reached its handler", exc_info=error)
        if interaction.type is discord.InteractionType.application_command:
            problem = UserError("I couldn't read that command. Restart Discord and try again, or see `/help`.")
            await Responder(interaction).fail(problem)

    async def on_control(self, interaction: discord.Interaction) -> None:
        """Serve an interaction if it came from a button, a menu or a form."""
        custom_id = dict(interaction.data or {}).get("custom_id")
        if isinstance(custom_id, str):
            await self.serve(interaction, lambda ctx: self.dispatch(ctx, custom_id))

    async def dispatch(self, ctx: Context, custom_id: str) -> None:
        """Call the handler that a control's id names, with the arguments that it holds."""
        try:
            route = self.routes[custom_id.partition(":")[0]]
            arguments = route.read(custom_id)
        except (KeyError, ValueError, TypeError):
            raise OutOfDate from None
        await route.handler(ctx, *arguments)


def router_of(interaction: discord.Interaction[Any]) -> Router:
    """Return the bot's router, for autocomplete, which discord.py calls without a `Context`."""
    return interaction.client.tree


def _convert(kind: Any, text: str) -> object:
    """Read one argument of a control's id as the type that its handler asks for."""
    if kind is bool:
        return text == "1"
    if hasattr(kind, "parse"):
        return kind.parse(text)
    value = kind(text)
    if kind in (int, float) and not _LOWEST_ARGUMENT <= value < 2**63:  # which also refuses NaN
        raise ValueError(text)
    return value
