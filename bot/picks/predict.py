"""Predicts one member's rating of one film, and explains how."""

import math
from dataclasses import dataclass, field

from bot.core.film import Film
from bot.core.stars import clamped
from bot.picks import reasons
from bot.picks.methods import METHODS_BY_NAME, Method, NeighborsMethod, TasteMethod, Tuning
from bot.picks.query import MethodName
from bot.picks.reasons import Reason
from bot.picks.snapshot import Member, Snapshot
from recommender import Baseline


@dataclass(frozen=True)
class Prediction:
    """One method's estimate, unclamped. If it has none, `stars` is None and `explanation` says why."""

    method: MethodName
    stars: float | None
    explanation: list[str] = field(default_factory=list)
    reason: Reason | None = None
    is_personal: bool = True  # false if the member has no ratings to go by


def predict(snapshot: Snapshot, member: Member, film: Film, name: MethodName, tuning: Tuning) -> Prediction:
    method = METHODS_BY_NAME[name](snapshot, tuning)
    stars = float(method.estimates([member], [film.id])[0, 0])
    if math.isnan(stars):
        return Prediction(name, None, [f"It goes by {method.source}, where nobody else has rated this film."])
    if not isinstance(method, TasteMethod):
        return Prediction(name, stars, _explanation(method, member, film))

    taste = method.taste(member)
    (margin,) = taste.margin([film.id])
    (reason,) = reasons.reasons_for(snapshot, member, method.likes(member), {film.id: stars})
    explanation = [f"Likely {clamped(stars - margin):.1f} to {clamped(stars + margin):.1f}, four times in five"]
    if reasons.is_a_guess(snapshot, film):
        explanation.append("It's a guess: I know little about this film")
    return Prediction(name, stars, explanation, reason, is_personal=len(member.history) > 0)


def _explanation(method: Method, member: Member, film: Film) -> list[str]:
    snapshot = method.snapshot
    tuning = method.tuning
    if isinstance(method, NeighborsMethod):
        lines = [f"k = {tuning.k}, {tuning.distance}, {'weighted' if tuning.weighted else 'plain'} mean"]
        for person_id, distance, stars in method.model().explain(member.history, film.id, member.id):
            lines.append(f"{snapshot.members[person_id].name} gave {stars:g}, distance {distance:.4g}")
        return lines
    if method.name == "svd":
        return [f"Rank {snapshot.svd.rank(tuning.rank)}, on {method.source}"]
    terms = Baseline(snapshot.ratings).terms(member.history, [film.id])
    return [f"Overall {terms.overall:.2f}, you {terms.person:+.2f}, the film {terms.films[0]:+.2f}"]
