"""What an import would do, row by row. The preview shows this, and the import carries it out."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from bot.catalog.catalog import Catalog
from bot.core.clock import date_of
from bot.core.film import Film
from bot.core.imported import ImportedRating, ImportOutcome
from bot.core.rating import LONGEST_REVIEW, Mark, Rating, RatingSource
from bot.imports.draft import ASK_AGAIN, ImportChoices, Topic
from bot.imports.matcher import Matcher, RowMatch
from bot.imports.upload import FilmRef, Item, Upload


class Effect(Enum):
    """What importing a row does, in the words of the listing."""

    RATED = "rated"
    CHANGED = "changed"
    REVIEWED = "review added"
    RESCORED = "night's score changed"
    SEEN = "marked as seen"
    WATCHLIST = "put on the watchlist"
    DISMISSED = "marked as not interested"
    UNSEEN = "marked as not seen"
    QUEUED = "added to the queue"
    IN_LIBRARY = "added to the library"
    SAME = "already here"
    REPEATED = "repeated"
    KEPT = "not changed"
    UNCLEAR = "unclear"
    SKIPPED = "skipped"


RATING_EFFECTS = (Effect.RATED, Effect.CHANGED, Effect.REVIEWED)
MARK_EFFECTS = (Effect.SEEN, Effect.WATCHLIST, Effect.DISMISSED, Effect.UNSEEN)
LIST_EFFECTS = (Effect.QUEUED, Effect.IN_LIBRARY)
_CHANGES = {*RATING_EFFECTS, *MARK_EFFECTS, *LIST_EFFECTS}
NOT_SHOWN_NEWER = "the file doesn't show that its score is newer"
_WHY_KEPT = {
    ImportOutcome.THEIR_OWN: "they have rated it themselves",
    ImportOutcome.OLDER: "the rating here is newer",
    ImportOutcome.NOT_SHOWN_NEWER: NOT_SHOWN_NEWER,
}


class Step(NamedTuple):
    """What the import will do with one item."""

    item: Item
    effect: Effect
    film: Film | None = None
    stars: float | None = None
    why: str = ""
    adjustment: str = ""  # how what is stored differs from the file's, if it does
    scored: ImportedRating | None = None  # the score that counts for its film, whether or not it changes anything


class ExistingRatings(NamedTuple):
    """The ratings and marks that a person has before the import."""

    ratings: Mapping[int, Rating] = {}
    marks: Mapping[Mark, Sequence[int]] = {}
    is_hidden: bool = False  # from whoever is importing, so that nothing else is known
    removed_at: Mapping[int, int] = {}  # by film: when they removed a rating, which no earlier entry brings back
    undated_before: float = math.inf  # a moment after which none of their undated ratings was given


class ExistingList(NamedTuple):
    """The queue or the library, before a file's films are added to it."""

    effect: Effect
    film_ids: Collection[int]
    room: float = math.inf  # for more films
    why_refused: Callable[[Film], str | None] = lambda _: None
    takes_no_room: Collection[int] = ()  # the films that others have put there
    why_full: str = "there is no room for more"


@dataclass
class ImportPlan:
    upload: Upload
    matches: dict[str, RowMatch]  # by the key of each film in the file
    steps: list[Step] = field(default_factory=list)

    @property
    def changes(self) -> list[Step]:
        return [step for step in self.steps if step.effect in _CHANGES]

    @property
    def new_films(self) -> list[Film]:
        """The films that the catalog would gain, each once."""
        return list(dict.fromkeys(step.film for step in self.changes if step.film and not step.film.id))


def make_plan(
    catalog: Catalog,
    upload: Upload,
    existing: Mapping[str | None, ExistingRatings],
    choices: ImportChoices,
    remembered: Mapping[str, int],
    target: ExistingList | None = None,
) -> ImportPlan:
    """Work out what each item would do. `existing` is by name in a club's table, or under None for the member.

    With a `target`, the films only go on that list.
    """
    keys = [item.film.key for item in upload.items]
    films = {key: item.film for key, item in zip(keys, upload.items, strict=True)}
    answers = {**remembered, **upload.identified, **choices.about(Topic.FILM)}
    matches = Matcher(catalog, upload.is_hand_typed).match_all(films, answers)
    asks_all = choices.value(Topic.ASK_GUESSES)
    to_ask = set(matches) if asks_all else _unsafe_guesses(upload.items, keys, matches, existing)
    for key in to_ask:
        if matches[key].is_guess:
            matches[key] = matches[key].as_question()

    plan = ImportPlan(upload, matches)
    plan.steps += [Step(Item(where, FilmRef(what)), Effect.SKIPPED, why=why) for where, what, why in upload.skipped]
    matched = [(item, matches[key]) for item, key in zip(upload.items, keys, strict=True)]
    if target:
        plan.steps += _list_steps(matched, target)
    else:
        plan.steps += _Planner(existing, upload, replaces=bool(choices.value(Topic.REPLACE))).steps(matched)
    return plan


def films_to_ask_again(choices: ImportChoices) -> list[str]:
    """List the keys of the films that the member has asked to be asked about."""
    return [key for key, answer in choices.about(Topic.FILM).items() if answer == ASK_AGAIN]


def to_stars(item: Item) -> tuple[float, str]:
    """Convert a score to half stars from 1 to 5. Returns them, and the words for any adjustment."""
    exact = (item.value or 0) * 5 / item.out_of
    if exact < 1:
        return 1.0, "raised to 1, the lowest here"
    stars = math.floor(exact * 2 + 0.5) / 2  # a tie goes up, which `round` doesn't promise
    if math.isclose(exact, stars):
        return stars, ""
    return stars, "rounded to a half star"


def _unsafe_guesses(
    items: Sequence[Item],
    keys: Sequence[str],
    matches: Mapping[str, RowMatch],
    existing: Mapping[str | None, ExistingRatings],
) -> set[str]:
    """Find the guesses that would disagree with a rating that is here already, or with another row's."""
    guessed = {match.film.id for match in matches.values() if match.film and match.is_guess}
    stars_by_key: dict[tuple[str | None, int], dict[str, float]] = defaultdict(dict)
    for item, key in zip(items, keys, strict=True):
        film = matches[key].film
        if film and film.id in guessed and item.value:
            stars_by_key[item.person, film.id][key] = to_stars(item)[0]
    unsafe: set[str] = set()
    for (person, film_id), by_key in stars_by_key.items():
        old = existing.get(person, ExistingRatings()).ratings.get(film_id)
        if len({*by_key.values(), *([old.stars] if old else [])}) > 1:
            unsafe.update(by_key)
    return unsafe


def _list_steps(matched: Sequence[tuple[Item, RowMatch]], target: ExistingList) -> list[Step]:
    steps = []
    in_file = set()
    room = target.room
    for item, match in matched:
        film = match.film
        if film is None:
            steps.append(_unmatched(item, match))
            continue
        if _identity(film) in in_file:
            steps.append(Step(item, Effect.REPEATED, film, why="another row has this film"))
        elif film.id in target.film_ids:
            steps.append(Step(item, Effect.SAME, film))
        elif why := target.why_refused(film):
            steps.append(Step(item, Effect.SKIPPED, film, why=why))
        elif film.id in target.takes_no_room:
            steps.append(Step(item, target.effect, film))
        elif room < 1:
            steps.append(Step(item, Effect.SKIPPED, film, why=target.why_full))
        else:
            steps.append(Step(item, target.effect, film))
            room -= 1
        in_file.add(_identity(film))
    return steps


class _Planner:
    def __init__(self, existing: Mapping[str | None, ExistingRatings], upload: Upload, replaces: bool) -> None:
        self._existing = existing
        self._source = upload.source
        self._is_a_feed = upload.feed is not None
        self._replaces = replaces
        own = existing.get(None, ExistingRatings())
        self._marked = {(film_id, mark) for mark, film_ids in own.marks.items() for film_id in film_ids}
        self._rated = own.ratings

    def steps(self, matched: Sequence[tuple[Item, RowMatch]]) -> list[Step]:
        """Give each item exactly one step."""
        latest: dict[tuple[str | None, object], Item] = {}  # each person's score of each film
        for item, match in matched:
            if match.film and item.value and _supersedes(item, latest.get((item.person, _identity(match.film)))):
                latest[item.person, _identity(match.film)] = item

        steps = []
        marks_in_file = set()
        for item, match in matched:
            film = match.film
            if film is None:
                steps.append(_unmatched(item, match))
            elif item.value and latest[item.person, _identity(film)] is item:
                steps.append(self._rating_step(item, film))
            elif item.value:
                steps.append(Step(item, Effect.REPEATED, film, why="a later row has this film"))
            elif item.mark is None:
                steps.append(Step(item, Effect.SKIPPED, film, why=item.why_unscored or "nobody scored it"))
            elif (_identity(film), item.mark) in marks_in_file or (
                item.mark == Mark.SEEN and (None, _identity(film)) in latest
            ):
                steps.append(Step(item, Effect.REPEATED, film, why="another row has this film"))
            else:
                marks_in_file.add((_identity(film), item.mark))
                steps.append(self._mark_step(item, film, item.mark))
        return steps

    def _mark_step(self, item: Item, film: Film, mark: Mark) -> Step:
        is_here = (film.id, mark) in self._marked or (mark == Mark.SEEN and film.id in self._rated)
        return Step(item, Effect.SAME if is_here else Effect[mark.name], film)

    def _rating_step(self, item: Item, film: Film) -> Step:
        theirs = self._existing.get(item.person, ExistingRatings())
        if theirs.is_hidden:
            return Step(item, Effect.SKIPPED, film, why=f"{item.person} hides their ratings")
        stars, adjustment = to_stars(item)
        if item.review and len(item.review) > LONGEST_REVIEW:
            item = item._replace(review=None)
            adjustment = f"without its review, which is over {LONGEST_REVIEW} characters"
        old = theirs.ratings.get(film.id)
        offered = Rating(film.id, stars, item.dated, self._source, f"{item.value:g}/{item.out_of}", item.review)
        if self._is_a_feed and not old and theirs.removed_at.get(film.id, -1) >= (item.dated or 0):
            return Step(item, Effect.SKIPPED, film, why="you removed that rating here")
        scored = self._against(old, offered, item, theirs)
        if old is None:
            return Step(item, Effect.RATED, film, stars, adjustment=adjustment, scored=scored)
        match scored.outcome:
            case ImportOutcome.CHANGES:
                return Step(item, Effect.CHANGED, film, stars, f"was {old.stars:g}", adjustment, scored)
            case ImportOutcome.ADDS_REVIEW:
                return Step(item, Effect.REVIEWED, film, stars, scored=scored)
            case ImportOutcome.SAME:
                return Step(item, Effect.SAME, film, stars, scored=scored)
        return Step(item, Effect.KEPT, film, old.stars, _WHY_KEPT[scored.outcome], scored=scored)

    def _against(self, old: Rating | None, offered: Rating, item: Item, theirs: ExistingRatings) -> ImportedRating:
        """Set a score against the rating that is here. Letterboxd's dates are too rough to settle that alone."""
        if old is None or offered.source != RatingSource.LETTERBOXD or not offered.rated_at:
            return ImportedRating(offered, old, self._replaces)
        if not old.rated_at:
            is_later = self._is_a_feed and offered.rated_at > theirs.undated_before
            return ImportedRating(offered, old, self._replaces or is_later)
        if old.source != RatingSource.LETTERBOXD:
            return ImportedRating(offered, old, self._replaces)
        as_a_tie = offered._replace(rated_at=old.rated_at)
        if item.old_value and old.stars == max(item.old_value, 1):  # the entry behind it was edited
            return ImportedRating(as_a_tie, old, replaces=True)
        if offered.rated_at != old.rated_at and date_of(offered.rated_at) == date_of(old.rated_at):
            return ImportedRating(as_a_tie, old, self._replaces or not self._is_a_feed)  # an export has today's stars
        return ImportedRating(offered, old, self._replaces)


def _unmatched(item: Item, match: RowMatch) -> Step:
    if match.candidates:
        return Step(item, Effect.UNCLEAR, why=f"it could be {match.candidates[0].label} or another")
    return Step(item, Effect.SKIPPED, why=match.why_not)


def _identity(film: Film) -> object:
    return film.id or film


def _supersedes(item: Item, earlier_row: Item | None) -> bool:
    """Say whether a row replaces one above it about the same film. It does unless that one has the later date."""
    if earlier_row is None or not earlier_row.dated:
        return True
    return item.dated is not None and item.dated >= earlier_row.dated
