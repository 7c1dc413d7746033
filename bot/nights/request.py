"""What a host asks for in a night, before there is one."""

import json
from typing import NamedTuple, Self

from bot.nights.repeats import Repeat


class NightRequest(NamedTuple):
    """A night to start or schedule, or with `night_id` to move."""

    when: str = ""
    night_id: int = 0
    weeks: int = 0  # this and `monthly` are its `repeat`
    filter_id: int = 0
    max_runtime: int | None = None
    name: str | None = None
    monthly: str | None = None
    film_count: int = 1

    @property
    def repeat(self) -> Repeat:
        return Repeat(self.weeks, self.monthly)

    def repeating(self, repeat: Repeat) -> Self:
        """Return it with this repeat, if that is one."""
        return self._replace(weeks=repeat.weeks, monthly=repeat.monthly) if repeat else self

    def to_json(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))
