"""Learns the weights of `ranking` and `seen` from time splits of MovieLens, and tries lists on other people.

    python benchmarks/weights.py [--check]

Each history in ml-32m-sample is split at up to three days, from 2012 on. The model is shown a random few of the earlier
ratings, or all of them, and the taste model is fitted without these people. Two things are learned:

- ranking: a conditional logit. Of the films that they hadn't seen, which did they go on to give 4 or more?
- seen: a logistic regression with a level for each person. Which films had they seen, of those not shown?

`--check` learns nothing. It ranks for the same splits, leaving out each chosen rule in turn, beside one fixed list.
"""

import csv
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice
from unittest.mock import patch

import numpy as np
from harness import edition_path, imported, report
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from bot.catalog.catalog import Catalog
from bot.cli.lookup import load_catalog
from bot.core.settings import Settings
from bot.picks import variety
from recommender import History, Ratings, taste
from recommender.taste import Circle, Prior, Taste, WithoutReference, diversity, ranking, seen
from recommender.taste.likes import NO_FEEDBACK, ImplicitFeedback
from recommender.taste.signals import SignalWeights, acclaim, signals

SPLITS = (0.5, 0.7, 0.85)  # of a history
FIRST_YEAR = 2012
LEAST_EARLIER = 40
LEAST_LATER = 8
FOLDS = 4
FEW = (5, 10, 20, 20, 40)  # ratings shown
WITH_REFERENCE = 0.75  # the share of the examples; the others have the guide alone
LEAST_FAME = 4.5
SAMPLED = 500  # films, for each example
MOST_HITS = 10  # that one example counts for
PICKS = 20
FORM = 40


@dataclass
class Split:
    """One person on one day."""

    catalog: Catalog
    prior: Prior
    year: int
    earlier: dict[int, float]
    later: dict[int, float]
    share: float  # of the person, who may have several splits

    def show(self, count, rng):
        """Return `count` of the earlier ratings, or with 0 all of them."""
        films = rng.permutation(list(self.earlier))[: count or None].tolist()
        return History.of({film: self.earlier[film] for film in films})

    def taste(self, history, feedback=NO_FEEDBACK, prior=None):
        return Taste.of(Circle(prior or self.prior, self.catalog.shelf, {}), [history], [feedback])[0]

    def offered(self, *left_out):
        known = np.concatenate(left_out)
        return self.catalog.offered(lambda shelf: (shelf.years < self.year) & ~np.isin(shelf.films, known))


def load(catalog):
    ours = catalog.shared.films.ids_by_reference_id()
    logs = defaultdict(list)
    with (edition_path("ml-32m-sample") / "ratings.csv").open() as file:
        for person, film, stars, time in islice(csv.reader(file), 1, None):
            logs[int(person)].append((int(time) // 86400, ours[int(film)], max(float(stars), 1)))
    cuts = {person: found for person, log in logs.items() if (found := cut(sorted(log)))}

    splits = []
    for fold in range(FOLDS):
        kept_out = list(cuts)[fold::FOLDS]
        others = {person: {film: stars for _, film, stars in logs[person]} for person in logs if person not in kept_out}
        prior = taste.fit(Ratings.of(others), catalog.shelf).with_facts(catalog.shelf)
        splits += [Split(catalog, prior, *each, 1 / len(cuts[person])) for person in kept_out for each in cuts[person]]
    return splits


def cut(log):
    """List the year, the earlier ratings and the later ones, for each day at which a history can be split."""
    found = []
    for day in sorted({log[int(share * len(log))][0] for share in SPLITS}):
        year = int(1970 + day / 365.25)
        earlier = {film: stars for when, film, stars in log if when <= day}
        later = {film: stars for when, film, stars in log if when > day}
        if year >= FIRST_YEAR and len(earlier) >= LEAST_EARLIER and len(later) >= LEAST_LATER:
            found.append((year, earlier, later))
    return found


def sitting(split, shown, rng):
    """Return a person's taste from some of their ratings, and the well-known films that those leave."""
    history = split.show(shown, rng)
    person = split.taste(history, prior=None if rng.random() < WITH_REFERENCE else WithoutReference())
    return person, split.offered(history.films).where(lambda shelf: shelf.fame >= LEAST_FAME)


def learn_ranking(splits, rng):
    hits, others, counts = [], [], []
    for split in splits:
        for shown in (rng.choice(FEW), 20, 0):
            person, films = sitting(split, shown, rng)
            films = films.rows(~np.isin(films.films, list(split.earlier)))
            is_loved = np.isin(films.films, [film for film, stars in split.later.items() if stars >= 4])
            if is_loved.any():
                films = films.rows(np.append(rng.choice(np.flatnonzero(~is_loved), SAMPLED), np.flatnonzero(is_loved)))
                inputs = np.vstack([signals(person.habits, films), person.stars(films.films)]).T
                others.append(inputs[:SAMPLED])
                hits.append(inputs[SAMPLED:].mean(axis=0))
                counts.append(split.share * min(is_loved.sum(), MOST_HITS))
    hits, others, shares = np.array(hits), np.array(others, float), np.array(counts) / sum(counts)

    def loss(weights):
        scores = others @ weights  # (examples, films)
        expected = np.einsum("ef,efw->ew", softmax(scores, axis=1), others)
        return shares @ (logsumexp(scores, axis=1) - hits @ weights), shares @ (expected - hits)

    found = minimize(loss, np.zeros(hits.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip([*SignalWeights._fields, "stars"], found.round(2).tolist(), strict=True))


def learn_seen(splits, rng):
    """The usual level is that of the whole histories, since a short one on MovieLens leaves most films out."""
    inputs, answers, is_whole = [], [], []
    for split in splits:
        person, films = sitting(split, rng.choice(FEW), rng)
        films = films.rows(rng.choice(len(films), 2 * SAMPLED, replace=False))
        inputs.append(signals(person.habits, films).T)
        answers.append(np.isin(films.films, list(split.earlier)))
        is_whole.append(len(split.earlier) >= seen.WHOLE_HISTORY)
    inputs, answers = np.array(inputs, float), np.array(answers)
    width = len(SignalWeights._fields)

    def loss(unknowns):
        weights, levels = unknowns[:width], unknowns[width:]
        log_odds = inputs @ weights + levels[:, None]  # (examples, films)
        misses = expit(log_odds) - answers
        spread = levels - levels.mean()  # lightly penalised, so that someone with no film in the sample has a level
        total = (np.logaddexp(0, log_odds) - answers * log_odds).sum() + spread @ spread / 4
        return total, np.append(np.einsum("ef,efw->w", misses, inputs), misses.sum(axis=1) + spread / 2)

    found = minimize(loss, np.zeros(width + len(inputs)), jac=True, method="L-BFGS-B").x
    levels = found[width:]
    values = [*found[:width], levels[is_whole].mean(), levels.std()]
    return dict(zip([*SignalWeights._fields, "usual_level", "level_spread"], np.round(values, 2).tolist(), strict=True))


def top(split, history, feedback, count, seen_weight):
    person = split.taste(history, feedback)
    known = np.append(history.films, feedback.seen)
    films, scores, _ = ranking.ranked(person, split.offered(known), seen_weight=seen_weight)
    return list(islice(variety.diversified(split.catalog, person.habits, films, scores, known), count))


def picks(split, history, form):
    feedback = NO_FEEDBACK
    if form:
        asked = top(split, history, feedback, FORM, ranking.SEEN_WEIGHT_WHEN_ASKING)
        ticked = [film for film in asked if film in split.earlier]
        feedback = ImplicitFeedback(seen=ticked, ticked=ticked, unseen=[film for film in asked if film not in ticked])
    return top(split, history, feedback, PICKS, ranking.SEEN_WEIGHT)


def fixed_list(split, history, form):
    films = split.offered(history.films)
    best = films.films[np.argsort(-films.fame - 2 * acclaim(films))].tolist()
    ticked = split.earlier.keys() & set(best[:FORM]) if form else ()
    return list(islice((film for film in best if film not in ticked), PICKS))


def figures(splits, pick):
    found = {}
    for name, shown, form in (("all", 0, False), ("20", 20, False), ("20 and the form", 20, True)):
        rng = np.random.default_rng(1)
        lists = [(split, pick(split, split.show(shown, rng), form)) for split in splits]
        later = np.array([split.later[film] for split, films in lists for film in films if film in split.later])
        counts = np.array(list(Counter(film for _, films in lists for film in films).values()))
        loved = (later >= 4).sum() / len(lists)
        seen_already = np.mean([len(split.earlier.keys() & set(films)) for split, films in lists])
        overlap = counts @ (counts - 1) / len(lists) / (len(lists) - 1)
        found[name] = f"loved {loved:.2f}, stars {later.mean():.2f}, seen {seen_already:.1f}, overlap {overlap:.1f}"
    return found


def check(splits):
    found = {"the model": figures(splits, picks), "one fixed list": figures(splits, fixed_list)}
    without = {
        "the estimate's weight as learned": (ranking, "PER_STAR", ranking.PER_STAR / 1.5),
        "no seen model": (ranking, "SEEN_WEIGHT", 0),
        "no mixing": (diversity, "diversified", lambda habits, films, scores, *_: range(len(films))),
    }
    for name, change in without.items():
        with patch.object(*change):
            found[name] = figures(splits, picks)
    return found


def main():
    with imported("ml-32m-sample") as data:
        splits = load(load_catalog(Settings(data=data)))
        if "--check" in sys.argv:
            report(check(splits))
        else:
            rng = np.random.default_rng(0)
            report({"splits": len(splits), "ranking": learn_ranking(splits, rng), "seen": learn_seen(splits, rng)})


if __name__ == "__main__":
    main()
