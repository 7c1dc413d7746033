"""Replies about the catalog as a whole."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.catalog.catalog import Catalog
from bot.services.catalog.editions import EditionReport
from bot.services.catalog.refreshing import Freshness
from bot.services.upkeep.outages import Outage, Source
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import button
from bot.views.duplicates import check_button
from bot.views.reply import Reply, card

_CREDITS = "MovieLens data is from GroupLens, University of Minnesota. The film guide is model-written."
_FAILED = "The last try failed, and I'll try again later. `movienight doctor` says why."


def progress(stage: str, done: float) -> Reply:
    return Reply(f"{stage}… {done:.0%}" if done else f"{stage}…")


def imported(report: EditionReport, for_all: bool) -> Reply:
    counts = [text.count(report.films, "film")]
    if report.ratings:
        counts.append(text.count(report.ratings, "rating"))
    body = [f"Read {text.listed(counts)}."]
    if report.changed:
        body.append(f"{text.count(report.added, 'film')} new to {'every' if for_all else 'this'} server.")
    else:
        body.append("All were here already, so nothing changed.")
    if report.skipped:
        body.append(f"{text.count(report.skipped, 'row')} skipped.")
    notes = text.first_lines([text.plain(problem) for problem in report.problems], 8)
    return Reply(card=card(f"Imported {text.plain(report.name)}", text.lines(body), fields=[("Rows to check", notes)]))


class Places(NamedTuple):
    """What the bot knows of where films can be watched."""

    in_library: int
    from_lists: int
    streaming_requests: tuple[int, int] | None  # those made in the last month, and those allowed


def status(
    catalog: Catalog,
    ratings: int,
    activity: str | None,
    fresh: Freshness,
    refreshes: bool,
    failing: Mapping[Source, Outage],
    questions: int,
    places: Places,
) -> Reply:
    fields = [
        (
            "Films",
            f"{len(catalog.shared.films):,} shared, {len(catalog.own) - len(catalog.private):,} added in this server",
        ),
        ("MovieLens", _movielens(catalog, activity, fresh)),
        ("Wikidata", _wikidata(fresh) if refreshes else "Switched off, so no new films arrive by themselves."),
        ("This server", text.count(ratings, "rating")),
        ("Library", text.count(places.in_library, "film") if places.in_library else ""),
    ]
    if places.streaming_requests:
        fields.append(("Streaming", "{:,} of {:,} requests used in the last month.".format(*places.streaming_requests)))
    emptying = [button("Empty the library", ImportAction.EMPTY_LIBRARY, False)] if places.from_lists else []
    if failing:
        fields.insert(0, ("⚠️ Not working", _failing(failing)))
    return Reply(card=card("Catalog", footer=_CREDITS, fields=fields), rows=[[*check_button(questions), *emptying]])


def _failing(failing: Mapping[Source, Outage]) -> str:
    lines = [f"{source}: failing since {text.moment(outage.first_at, 'f')}" for source, outage in failing.items()]
    return text.lines([*lines, "Whoever runs the bot can see what to do with `movienight doctor`."])


def _movielens(catalog: Catalog, activity: str | None, fresh: Freshness) -> str:
    edition = catalog.shared.edition
    if edition:
        people = text.count(edition.people, "person", "people")
        lines = [f"{text.plain(edition.name)}: learned from {text.count(edition.ratings, 'rating')} by {people}"]
    else:
        lines = ["None loaded. The bot's owner can load one with `/catalog import edition`."]
    if activity:
        lines.append(text.plain(activity))
    elif fresh.edition_failure:  # its words may name the operator's folders
        lines.append(_FAILED)
    return text.lines(lines)


def _wikidata(fresh: Freshness) -> str:
    if fresh.refreshed_at:
        lines = [f"Refreshed {text.moment(fresh.refreshed_at, 'R')}, as it is every week."]
    else:
        lines = ["Not refreshed yet."]
    if fresh.progress:
        lines.append("Refreshing now: {:,} of {:,} films.".format(*fresh.progress))
    if fresh.trouble:
        lines.append(_FAILED)
    return text.lines(lines)
