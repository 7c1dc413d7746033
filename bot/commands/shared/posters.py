"""Shows a reply at once, and adds its film's poster when that arrives."""

from collections.abc import Awaitable, Callable

from bot.core.film import Film
from bot.interactions.context import Context
from bot.views.film_card import with_poster
from bot.views.reply import Reply

Deliver = Callable[[Reply], Awaitable[object]]


async def show(ctx: Context, deliver: Deliver, reply: Reply, film: Film | None) -> None:
    """Deliver a reply, such as by `ctx.answer`, with the poster of its leading film."""
    if film is None:
        await deliver(reply)
        return
    wikipedia = ctx.services.wikipedia
    await deliver(await with_cached(ctx, reply, film))

    async def add_poster() -> None:
        if await wikipedia.fetch(film):
            await ctx.update_embed(await with_cached(ctx, reply, film))

    ctx.services.background_tasks.start(add_poster())


async def with_cached(ctx: Context, reply: Reply, film: Film) -> Reply:
    """Add a film's poster to a reply, if it has been fetched before."""
    return with_poster(reply, await ctx.services.wikipedia.cached(film))
