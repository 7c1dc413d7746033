"""Picks for several people: a film for each, or one for them all."""

from collections.abc import Sequence
from dataclasses import replace

from bot.catalog.keyword_index import LabelKind
from bot.core.availability import Wheres
from bot.filters.masks import FilterMask
from bot.picks import seen
from bot.picks.group import MIN_GROUP_FOR_HIDDEN, GroupPick, GroupPicks
from bot.picks.group_query import GroupQuery
from bot.picks.personal import Picks
from bot.picks.query import Query
from bot.picks.seen import SeenStatus
from bot.picks.snapshot import Member
from bot.services.ratings.seen_forms import Answered
from bot.views import film_list, reasons, seen_form, text, where
from bot.views.actions import GroupAction, PickAction
from bot.views.controls import SUCCESS, FilmIds, button, member_menu, page_buttons
from bot.views.filters import unknowns
from bot.views.paging import Page
from bot.views.picks import content_caveat, drop_rows, filter_summary, footer
from bot.views.reply import Block, Card, FilmBlock, Reply

MOST_ESTIMATES = 8  # which leaves room for the runners-up
_LONGEST_PREMISE = 130
_RUNNER_UP_LINE = 30  # characters: one line beside a poster
_MOST_NAMED = 3
_MOST_NAMED_AS_NEW = 2


def each(page: Page[Member], tops: Sequence[Picks], query: Query) -> Reply:
    blocks = [_each_entry(member, top, query) for member, top in zip(page.items, tops, strict=True)]
    notes = [text.lines([f"By {query.method}", page.caption, content_caveat(query)], " · ")]
    shown = [top for member, top in zip(page.items, tops, strict=True) if top.picks and not member.person.hidden]
    if any(top.method.name != query.method for top in shown):
        notes.append(f"† {query.method} had nothing new for them, so this is by taste")
    notes.append(next(filter(None, (where.credit(top.wheres) for top in shown)), ""))
    looking_for = text.small(filter_summary(tops[0].method, query) or "")
    content = Card("A film for each of you", [looking_for, *blocks], text.lines(notes), framed=False)
    films = {top.picks[0].film.id: top.picks[0].film for top in shown}
    dropping = drop_rows(tops[0].method, query, bool(shown), PickAction.EACH_DROP_PART)
    turning = page_buttons(page.number, page.count, PickAction.EACH_PAGE, query.id)
    return Reply(card=content, rows=[film_list.open_menu(list(films.values())), turning, *dropping])


def group(result: GroupPicks, request: GroupQuery) -> Reply:
    """Show a group's pick. `commands.shared.group_pick.posted_pick` reads it back from its two menus."""
    user_ids = [member.person.user_id for member in result.members if member.person.user_id]
    state = (request.query.id, request.chosen, request.rewatches)  # which every control on the message reads back
    chooser = [member_menu("Who's watching?", user_ids, GroupAction.CHOOSE, *state)]
    switch = button("New films" if request.rewatches else "Rewatches", GroupAction.SWITCH, not request.rewatches)
    looking_for = filter_summary(result.method, request.query)
    dropping = drop_rows(result.method, request.query, bool(result.picks), GroupAction.DROP_PART)
    if not result.picks:
        return Reply(text.lines([looking_for, result.note]), rows=[*dropping, [switch], chooser])

    best, *runners_up = result.picks
    catalog = result.method.snapshot.catalog
    mask = FilterMask(request.query.film_filter, catalog)
    known = seen.seen_status(result.members, best.film.id)
    asks = not request.rewatches and bool(known.unknown)

    people = text.names([member.name for member in result.members])
    about = [f"Tonight's {'rewatch' if request.rewatches else 'pick'} for {people}.", looking_for, result.note]
    if len(result.members) < MIN_GROUP_FOR_HIDDEN and any(member.person.hidden for member in result.members):
        about.append("Hidden ratings count only in groups of three or more.")
    matched = [label for label in mask.matched_labels(best.film) if label.kind != LabelKind.PREMISE]
    figures = [
        film_list.length(best.film, is_brief=bool(result.wheres)),
        *unknowns(mask.unknown_aspects(best.film.id)),
        reasons.match(matched),
        where.label(best.film, result.wheres),
    ]
    blocks = [
        text.small(text.lines(about)),
        film_list.entry(best.film, figures, text.plain(film_list.premise(best.film), _LONGEST_PREMISE)),
        text.lines([_novelty_line(known), text.small(_estimates(best))]),
        *(_runner_up(pick, result.members, mask, result.wheres) for pick in runners_up),
        text.small(_seen_form_hint(result.members)) if asks and not dropping else None,
    ]
    deciding = [button("Watch this", GroupAction.WATCH, best.film.id, style=SUCCESS)]
    if not request.rewatches:
        deciding.insert(0 if asks else 1, seen_form.open_button(GroupAction.SEEN_FORM, leads=asks))
    rows = [
        deciding,
        [button("Something else", GroupAction.ANOTHER), switch],
        film_list.open_menu([pick.film for pick in result.picks]),
        chooser,
        *dropping,
    ]
    small_print = text.lines([footer(result.method), content_caveat(request.query), where.credit(result.wheres)], " · ")
    return Reply(card=Card("What to watch", blocks, small_print, framed=False), rows=rows)


def answered(answers: Answered, message_id: int, before: Sequence[int], after: Sequence[int]) -> Reply:
    """Acknowledge a form in private. `before` and `after` are the films of the pick that it was opened from."""
    effect = "The pick stands." if list(before) == list(after) else "I've changed the pick to suit."
    leader = after[0] if after else 0
    undo = button("Undo", GroupAction.UNDO_SEEN, answers.at, message_id, leader, FilmIds(before))
    return Reply(f"{seen_form.noted(answers)} {effect}", rows=[[undo]])


def _seen_form_hint(members: Sequence[Member]) -> str:
    if len(members) == 1:
        return "Tap **Seen any?** for one that's new to you."
    return "Each tap **Seen any?** for a film new to all."


def _novelty_line(known: SeenStatus) -> str | None:
    """Say what is known of who has seen the leading film."""
    if known.is_new_to_all:
        return "New to all of you." if len(known.new_to) > 1 else "New to you."
    if not (known.seen_by or known.new_to):
        return "I don't know yet who has seen it." if known.unknown else None
    new_to = _names(known.new_to) if len(known.new_to) <= _MOST_NAMED_AS_NEW else f"{len(known.new_to)} of you"
    sentences = [
        f"Seen by {_names(known.seen_by)}." if known.seen_by else None,
        f"New to {new_to}." if known.new_to else None,
        f"No answer yet from {_names(known.unknown)}." if known.unknown else None,
    ]
    return text.lines(sentences, " ")


def _runner_up(pick: GroupPick, members: Sequence[Member], mask: FilterMask, wheres: Wheres) -> FilmBlock:
    parts = [
        "Runner-up",
        film_list.length(pick.film, is_brief=bool(wheres)),
        *unknowns(mask.unknown_aspects(pick.film.id)),
    ]
    known = seen.seen_status(members, pick.film.id)
    if known.seen_by:
        parts.append(f"seen by {_names(known.seen_by)}")
    elif known.new_to and len(members) > 1:
        parts.append(f"new to {'all' if known.is_new_to_all else len(known.new_to)} of you")
    parts.append(where.label(pick.film, wheres))
    return film_list.entry(
        pick.film, parts, reasons.matched_or_described(mask.matched_labels(pick.film), pick.film, _RUNNER_UP_LINE)
    )


def _names(members: Sequence[Member]) -> str:
    return text.names([member.name for member in members], _MOST_NAMED)


def _each_entry(member: Member, top: Picks, query: Query) -> Block:
    if member.person.hidden:
        return f"{text.name(member.name)}: keeps their picks private"
    if not top.picks:
        return f"{text.name(member.name)}: I can offer no film that fits"
    pick = top.picks[0]
    dagger = "" if top.method.name == query.method else " †"
    figures = [
        text.decimal_stars(pick.stars) + dagger,
        film_list.length(pick.film, is_brief=bool(top.wheres)),
        *unknowns(pick.unknown),
        where.label(pick.film, top.wheres),
    ]
    entry = film_list.entry(pick.film, figures, reasons.matched_or_described(pick.matched, pick.film))
    return replace(entry, text=f"{text.name(member.name)}: {entry.text}")


def _estimates(pick: GroupPick) -> str:
    highest = sorted(pick.estimates, key=lambda pair: -pair[1])[:MOST_ESTIMATES]
    parts = [_estimate(pick, member, stars) for member, stars in highest]
    return text.lines([*parts, text.and_more(len(pick.estimates) - len(parts))], " · ")


def _estimate(pick: GroupPick, member: Member, stars: float) -> str:
    name = text.name(member.name)
    if member.history.get(pick.film.id):
        return f"{name} rated it {text.stars(stars)}"
    if member in pick.seen_by:
        return f"{name} has seen it, unrated; I'd guess {text.decimal_stars(stars)}"
    if len(member.history):
        return f"{name}: about {text.decimal_stars(stars)}"
    return f"{name}: about {text.decimal_stars(stars)}, a guess"
