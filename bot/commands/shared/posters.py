"""Shows a reply at once, and adds its film's poster when that arrives."""

from collections.abc import Awaitable, Callable

from bot.core.film import Film
from bot.interactions.call import Call
from bot.views.film_card import with_poster
from bot.views.reply import Reply

Deliver = Callable[[Reply], Awaitable[object]]


async def show(call: Call, deliver: Deliver, reply: Reply, film: Film | None) -> None:
    """Deliver a reply, such as by `call.answer`, with the poster of its leading film."""
    if film is None:
        await deliver(reply)
        return
    wikipedia = call.services.wikipedia
    await deliver(await with_cached(call, reply, film))

    async def add_poster() -> None:
        if await wikipedia.fetch(film):
            await call.touch_up(await with_cached(call, reply, film))

    call.services.background_tasks.start(add_poster())


async def with_cached(call: Call, reply: Reply, film: Film) -> Reply:
    """Add a film's poster to a reply, if it has been fetched before."""
    return with_poster(reply, await call.services.wikipedia.cached(film))
