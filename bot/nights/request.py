"""What a member asked of `/night`."""

import json
from typing import NamedTuple, Self


class NightRequest(NamedTuple):
    """A night to start or schedule, or with `night_id` to move."""

    when: str = ""
    night_id: int = 0
    weeks: int = 0  # between repeats
    filter_id: int = 0
    max_runtime: int | None = None
    name: str | None = None

    def to_json(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))
