"""Stores text that is too long for a button's id, which carries its number instead. 0 stands for no text."""

from bot.core.clock import DAY
from bot.core.errors import OutOfDate
from bot.core.person import Person
from bot.services.context import Services
from bot.storage import button_texts

KEPT_FOR = DAY


async def save(services: Services, person: Person, text: str | None, synced: bool = True) -> int:
    if not text:
        return 0
    async with services.db.write(synced) as sql:
        return await button_texts.add(sql, person.id, text, services.clock())


async def load(services: Services, person: Person, number: int) -> str | None:
    if not number:
        return None
    text = await button_texts.get(services.db.read, person.id, number)
    if text is None:
        raise OutOfDate
    return text
