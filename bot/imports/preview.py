"""What a member is shown before an import. It stays small however large the file is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.core.film import Film
from bot.core.rating import RatingSource
from bot.files import sheets
from bot.imports import hints
from bot.imports.draft import Destination, ImportChoices, Topic
from bot.imports.hints import Hint
from bot.imports.plan import NOT_SHOWN_NEWER, Effect, ImportPlan, Step, films_to_ask_again
from bot.imports.roles import ColumnRole
from bot.imports.upload import ColumnSummary, ImportQuestion, Upload

EXAMPLES = 3
MAX_MATCHED_TITLES = 24  # that can be corrected one by one
_REPORT_HEADER = ("Row", "Person", "In the file", "Its rating", "Film", "Stars", "Result", "Match", "Why")


class AmbiguousTitle(NamedTuple):
    """A title that could be several films."""

    position: int  # among the upload's items
    label: str
    candidates: list[Film]


class MatchedTitle(NamedTuple):
    """A title, and the film that it was taken for."""

    position: int
    label: str
    film: Film | None  # None if it was skipped


class LeftOut(NamedTuple):
    """How many items were left out for one reason, with the first as an example."""

    effect: Effect
    why: str
    number: int
    where: str
    what: str


@dataclass(frozen=True)
class Interpretation:
    """How a file was read, which the member can correct."""

    source: RatingSource
    columns: list[ColumnSummary]
    people: list[str]
    tabs: list[str]
    ignored: list[str]
    notes: list[str]
    could_be_log: bool
    is_transposed: bool
    scales: list[int]
    has_unrated: bool
    has_unread_dates: bool
    ambiguous_date: str | None
    question: ImportQuestion | None
    can_go_back: bool
    destination: Destination
    feed_of: str | None  # a Letterboxd username
    links_feed: bool

    @property
    def is_club_table(self) -> bool:
        return self.source == RatingSource.CLUB_TABLE

    @property
    def needs_an_admin(self) -> bool:
        return self.is_club_table or self.destination == Destination.LIBRARY


@dataclass(frozen=True)
class Preview:
    """What an import would do."""

    examples: list[Step]
    counts: Counter[Effect]
    adjustments: Counter[str]  # how many ratings were rounded or raised, by the words for that
    left_out: list[LeftOut]
    guesses: int
    matched_titles: list[MatchedTitle]  # the guesses, then the member's own answers
    new_films: int
    new_examples: list[str]
    unclear: int
    ambiguous_title: AmbiguousTitle | None
    owners: Mapping[str, str | None]  # for each name that the server has: its member's name, if it has one
    nights: int
    has_log: bool
    lacks_shared_dates: bool  # whether its people date their own scores, and that makes no new night
    has_changes: bool
    report_csv: bytes  # every row, as CSV

    @property
    def replaceable(self) -> int:
        return sum(entry.number for entry in self.left_out if entry.why == NOT_SHOWN_NEWER)


def interpretation_of(upload: Upload, choices: ImportChoices) -> Interpretation:
    is_the_members = not upload.is_club_table and choices.destination == Destination.MEMBER
    return Interpretation(
        source=upload.source,
        columns=upload.columns,
        people=upload.people,
        tabs=upload.tabs,
        ignored=list(dict.fromkeys(upload.ignored)),
        notes=list(dict.fromkeys(upload.notes))[:EXAMPLES],
        could_be_log=upload.could_be_log,
        is_transposed=upload.is_transposed,
        scales=sorted({item.out_of for item in upload.items if item.value}),
        has_unrated=is_the_members and any(item.value is None for item in upload.items),
        has_unread_dates=any(
            hints.of(name) == Hint.DATE and role == ColumnRole.OTHER for name, role, _ in upload.columns
        ),
        ambiguous_date=upload.ambiguous_date,
        question=upload.question,
        can_go_back=bool(choices),
        destination=choices.destination,
        feed_of=upload.feed.username if upload.feed else None,
        links_feed=upload.links_feed,
    )


def preview_of(
    plan: ImportPlan,
    choices: ImportChoices,
    remembered: Mapping[str, int],
    owners: Mapping[str, str | None],
    nights: int,
) -> Preview:
    items = plan.upload.items
    positions = {item.film.key: position for position, item in reversed(list(enumerate(items)))}
    matches = plan.matches
    changes = plan.changes
    new_films = plan.new_films

    unclear = [key for key, match in matches.items() if match.film is None and match.candidates]
    asked = [key for key in films_to_ask_again(choices) if key in unclear] + unclear[:1]
    ambiguous_title = None
    if asked:
        position = positions[asked[0]]
        ambiguous_title = AmbiguousTitle(position, items[position].film.label, list(matches[asked[0]].candidates))

    guessed = [key for key, match in matches.items() if match.is_guess]
    answered = [key for key in {**choices.about(Topic.FILM), **remembered} if key in matches]
    paired = [key for key in [*guessed, *answered] if matches[key].film or not matches[key].candidates]
    has_log = any(item.is_a_night for item in items)
    return Preview(
        examples=_examples(changes),
        counts=Counter(step.effect for step in plan.steps),
        adjustments=Counter(step.adjustment for step in changes if step.adjustment),
        left_out=_left_out(plan.steps),
        guesses=len(guessed),
        matched_titles=[
            MatchedTitle(positions[key], items[positions[key]].film.label, matches[key].film)
            for key in paired[:MAX_MATCHED_TITLES]
        ],
        new_films=len(new_films),
        new_examples=[film.label for film in new_films[:EXAMPLES]],
        unclear=len(unclear),
        ambiguous_title=ambiguous_title,
        owners=owners,
        nights=nights,
        has_log=has_log,
        lacks_shared_dates=plan.upload.has_date_per_score and not nights and has_log,
        has_changes=bool(changes) or any(step.effect == Effect.RESCORED for step in plan.steps),
        report_csv=sheets.to_csv(_REPORT_HEADER, (_report_row(step, plan) for step in plan.steps)),
    )


def _examples(changes: Sequence[Step]) -> list[Step]:
    """Choose a few changes, of different people and films where there are several."""
    chosen: list[Step] = []
    for step in changes[:1000]:
        is_new_person = step.item.person is None or all(step.item.person != other.item.person for other in chosen)
        if is_new_person and all(step.film != other.film for other in chosen):
            chosen.append(step)
        if len(chosen) == EXAMPLES:
            return chosen
    return [*chosen, *(step for step in changes[: 2 * EXAMPLES] if step not in chosen)][:EXAMPLES]


def _left_out(steps: Sequence[Step]) -> list[LeftOut]:
    """Group what was left out by its reason, the commonest first."""
    left_out = [step for step in steps if step.effect in (Effect.KEPT, Effect.SKIPPED)]
    first = {(step.effect, step.why): step.item for step in reversed(left_out)}
    counts = Counter((step.effect, step.why) for step in left_out)
    return [
        LeftOut(*reason, count, first[reason].where, first[reason].film.title)
        for reason, count in counts.most_common(100)
    ]


def _report_row(step: Step, plan: ImportPlan) -> tuple[object, ...]:
    """Return a step's cells, in the order of `_REPORT_HEADER`."""
    item = step.item
    match = ""
    if step.film and not step.film.id:
        match = "new film"
    elif step.film and plan.matches[item.film.key].is_guess:
        match = "guess"
    label = item.film.label if item.film.title or item.film.imdb_id else ""
    film = step.film.label if step.film else None
    why = "; ".join(filter(None, [step.why, step.adjustment]))
    return item.where, item.person, label, item.value, film, step.stars, step.effect.value, match, why
