"""Whose turn it is: someone whom recent picks served badly weighs more next time."""

from collections.abc import Container, Mapping, Sequence
from statistics import fmean

REMEMBERED = 10  # nights
FADING = 0.85  # each night counts this much of the one after it
GAIN = 0.5  # extra weight for each star of shortfall
MOST_WEIGHT = 2.0
WORTH_SAYING = 1.25


def weights(people: Sequence[int], past: Sequence[Mapping[int, float]], hidden: Container[int] = ()) -> list[float]:
    """From past nights' ratings, latest first. A shortfall is how far someone's rating fell below that night's mean."""
    shortfalls = dict.fromkeys(people, 0.0)
    for age, ratings in enumerate(past[:REMEMBERED]):
        shown = [stars for person, stars in ratings.items() if person not in hidden]  # or a turn would imply the rest
        mean = fmean(shown or [0])
        for person in shortfalls.keys() & ratings.keys() if shown else ():
            shortfalls[person] += FADING**age * (mean - ratings[person])
    return [min(1 + GAIN * max(shortfalls[person], 0), MOST_WEIGHT) for person in people]


def whose_turn(weight_by_person: Mapping[int, float]) -> int | None:
    person = max(weight_by_person, key=weight_by_person.__getitem__, default=None)
    return person if person is not None and weight_by_person[person] >= WORTH_SAYING else None
