"""The public record of a past night, without hidden ratings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from bot.nights.night import Outcome


class Score(NamedTuple):
    stars: float
    predicted: float | None = None


@dataclass(frozen=True)
class PastNight:
    id: int
    starts_at: int
    film_id: int
    outcome: Outcome | None
    picker_id: int | None  # who chose or suggested the film; None if the bot did, or they are forgotten
    minutes: int | None  # the runtime that the night went by
    came: Sequence[int]
    scores: Mapping[int, Score]  # by person, without those who hide their ratings
    part_of: int | None = None  # the id of its evening's first film, unless this is it

    @property
    def average(self) -> float | None:
        return fmean(score.stars for score in self.scores.values()) if self.scores else None


def count_evenings(past: Iterable[PastNight]) -> int:
    """Count nights as people do, with a double bill as one."""
    return len({night.part_of or night.id for night in past})
