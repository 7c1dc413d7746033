"""The data and helpers that every stage of a night's message is built from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from discord import ButtonStyle

from bot.core.availability import Wheres
from bot.core.film import Film
from bot.filters.film_filter import FilmFilter
from bot.filters.masks import FilterMask
from bot.nights import bill, gathering
from bot.nights.night import BallotEntry, Night, Outcome, Phase
from bot.nights.voting import SECRET_UP_TO
from bot.picks.snapshot import Member, Snapshot
from bot.views import filters, text
from bot.views.actions import NightAction
from bot.views.controls import SECONDARY, SUCCESS, Button, button
from bot.views.nights import wording

_BY_THE_COUNT = (
    Outcome.MOST_VOTES, Outcome.BETTER_ESTIMATE, Outcome.LONGEST_WAIT, Outcome.BALLOT_ORDER, Outcome.NO_VOTES,
    Outcome.RUNNER_UP, Outcome.NEXT_BEST,
)  # fmt: skip
_OUTCOMES = {
    Outcome.MOST_VOTES: "It had the most votes.",
    Outcome.BETTER_ESTIMATE: "The vote was tied, so it went to the better estimate for this group.",
    Outcome.LONGEST_WAIT: "Votes and estimates were tied, so it went to the longest wait in the queue.",
    Outcome.BALLOT_ORDER: "Votes, estimates and waits were all tied, so it went to the first on the ballot.",
    Outcome.NO_VOTES: "No film got a vote, so I chose the best estimate for this group.",
    Outcome.JUST_PICKED: "The host let me choose.",
    Outcome.NAMED: "{chooser} chose it.",
    Outcome.TURN: "It was {chooser}'s turn to choose.",
    Outcome.ALL_PASSED: "Nobody took their turn, so I chose.",
    Outcome.NEXT_BEST: "That film couldn't be had, and no other got a vote, so this is my next choice.",
    Outcome.NEXT_ON_BILL: "It's next on the bill.",
    Outcome.RUNNER_UP: "The winner couldn't be had, so this is the runner-up.",
    Outcome.NOTHING_LEFT: "No film is left to choose from. Under **Host tools**, name one or change the theme.",
    Outcome.CALLED_OFF: "It was called off.",
    Outcome.LAPSED: "It didn't happen.",
}


@dataclass
class NightPresenter:
    """A night to display, with look-ups for its members and films. Either may have been deleted.

    Like its snapshot, it holds no hidden member's score.
    """

    night: Night
    snapshot: Snapshot
    now: int
    film_filter: FilmFilter  # the one that the night has the id of
    reviews: Mapping[int, str] = field(default_factory=dict)  # the visible ones of its film, by person
    wheres: Wheres = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.night = self.night.without_scores_of(self.snapshot.hidden_ids)

    def member(self, person_id: int | None) -> Member | None:
        return None if person_id is None else self.snapshot.members.get(person_id)

    def members(self, person_ids: Iterable[int]) -> list[Member]:
        """Look up those who are still known."""
        known = self.snapshot.members
        return [known[person_id] for person_id in person_ids if person_id in known]

    def names(self, person_ids: Iterable[int], most: int = 6) -> str:
        return text.names([member.name for member in self.members(person_ids)], most)

    def name_of(self, person_id: int | None) -> str:
        member = self.member(person_id)
        return text.name(member.name) if member else "a former member"

    def films(self, entries: Iterable[BallotEntry]) -> list[Film]:
        """Look up those that are still in the catalog."""
        return [film for entry in entries if (film := self.film(entry.film_id))]

    def film(self, film_id: int | None) -> Film | None:
        return None if film_id is None else self.snapshot.catalog.get(film_id)

    def label(self, film_id: int | None, missing: str = "A removed film") -> str:
        """Give a film's title and year, escaped."""
        film = self.film(film_id)
        return text.plain_label(film) if film else missing

    @property
    def title(self) -> str:
        """The label of the chosen film."""
        return self.label(self.night.film_id, missing="The film")

    @property
    def name(self) -> str | None:
        return text.plain(self.night.name) if self.night.name else None

    @property
    def when(self) -> str | None:
        if not self.night.scheduled:
            return None
        repeat = wording.repeating(self.night.repeat, self.night.series_time)
        return text.lines([text.moment(self.night.starts_at), repeat], ", ")

    @property
    def about(self) -> list[str | None]:
        """What to know before the film is chosen: the time, how many films, and the theme."""
        return [self.when, wording.bill(self.night.film_count), self.theme]

    @property
    def still_to_come(self) -> str | None:
        """The films after this one, and when the last should end."""
        night = self.night
        if night.film_count == 1:
            return None
        films = [self.label(entry.film_id) for entry in bill.to_follow(night)]
        unchosen = night.film_count - 1 - len(films)
        films += [f"{text.count(unchosen, 'more film')} to choose"] if unchosen else []
        return f"Then: {' → '.join(films)}\nEnds at about {text.moment(bill.ends_at(night, self.now), 't')}."

    @property
    def theme(self) -> str | None:
        return f"Theme: {filters.shown(self.film_filter)}" if self.film_filter else None

    @cached_property
    def mask(self) -> FilterMask:
        """The theme, for saying what it matched of a film."""
        return FilterMask(self.film_filter, self.snapshot.catalog)

    @property
    def counts_are_secret(self) -> bool:
        return 0 < (self.night.voters or 0) <= SECRET_UP_TO

    @property
    def outcome(self) -> str:
        """How the film was chosen, or why there is none."""
        if self.counts_are_secret and self.night.outcome in _BY_THE_COUNT:
            return "The vote is closed."  # which rule decided would tell something of what they ticked
        return _OUTCOMES[self.night.outcome or Outcome.LAPSED].format(chooser=self.name_of(self.night.chooser_id))

    @property
    def deadline(self) -> int:
        """When the phase ends by itself, or a time long past if it doesn't."""
        return self.night.deadline or 0

    def progress(self, so_far: str, waiting_ids: list[int]) -> str:
        """Append the names of those who haven't answered yet to a count of answers."""
        if not waiting_ids:
            return so_far
        return f"{so_far} Waiting for {self.names(waiting_ids)}."

    def footer(self) -> str:
        """Give the host, the night's name unless the heading has it, and the runtime limit."""
        parts = []
        host = self.member(self.night.host_id)
        if host:
            parts.append(f"Host: {text.name(host.name)}")
        if self.night.name and self.night.phase not in (Phase.GATHERING, Phase.VOTING):
            parts.append(text.plain(self.night.name))
        if self.night.max_runtime:
            parts.append(f"up to {text.runtime(self.night.max_runtime)}")
        return " · ".join(parts)

    def button(self, label: str, action: NightAction, *arguments: object, style: ButtonStyle = SECONDARY) -> Button:
        """Make a button whose first argument is the night's id."""
        return button(label, action, self.night.id, *arguments, style=style)

    def going_buttons(self, leads: bool = True) -> list[Button]:
        return [
            self.button("Going", NightAction.GOING, True, style=SUCCESS if leads else SECONDARY),
            self.button("Not going", NightAction.GOING, False),
        ]

    def maybe_buttons(self) -> list[Button]:
        """Offer Maybe while there is time left to ask again."""
        return [self.button("Maybe", NightAction.MAYBE)] if gathering.takes_maybes(self.night, self.now) else []

    def another_film_buttons(self) -> list[Button]:
        return [self.button("Another film", NightAction.ANOTHER_FILM)] if bill.may_go_on(self.night, self.now) else []

    def tools_button(self) -> Button:
        return self.button("Host tools", NightAction.TOOLS)
