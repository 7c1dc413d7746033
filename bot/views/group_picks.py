"""Picks for several people: a film for each, or one for them all."""

from collections.abc import Sequence

from bot.filters.film_filter import Aspect
from bot.filters.masks import FilterMask
from bot.picks import seen
from bot.picks.group import MIN_GROUP_FOR_HIDDEN, GroupPick, GroupPicks
from bot.picks.group_query import GroupQuery
from bot.picks.personal import Picks
from bot.picks.query import Query
from bot.picks.seen import SeenStatus
from bot.picks.snapshot import Member
from bot.services.ratings.seen_forms import Answered
from bot.views import film_links, seen_form, text
from bot.views.actions import GroupAction, PickAction
from bot.views.controls import SUCCESS, FilmIds, button, member_menu, page_buttons
from bot.views.filters import unknowns
from bot.views.paging import Page
from bot.views.picks import filter_summary, footer
from bot.views.reply import Reply, card

MOST_ESTIMATES = 12  # which leaves room for the runners-up
_MOST_NAMED = 3


def each(page: Page[Member], tops: Sequence[Picks], query: Query) -> Reply:
    lines = [_each_line(member, top, query) for member, top in zip(page.items, tops, strict=True)]
    notes = [text.lines([f"By {query.method}", page.caption], " · ")]
    if any(line.endswith("†") for line in lines):
        notes.append(f"† {query.method} had nothing new for them, so this is by taste")
    body = text.lines([filter_summary(tops[0].method, query), text.lines(lines)], "\n\n")
    turning = page_buttons(page.number, page.count, PickAction.EACH_PAGE, query.id)
    return Reply(card=card("A film for each of you", body, text.lines(notes)), rows=[turning])


def group(result: GroupPicks, request: GroupQuery) -> Reply:
    """Show a group's pick. `commands.group_pick.posted_pick` reads it back from its menu and its films' buttons."""
    user_ids = [member.person.user_id for member in result.members if member.person.user_id]
    state = (request.query.id, request.chosen, request.rewatches)  # which every control on the message reads back
    chooser = [member_menu("Who's watching?", user_ids, GroupAction.CHOOSE, *state)]
    switch = button("New films" if request.rewatches else "Rewatches", GroupAction.SWITCH, not request.rewatches)
    looking_for = filter_summary(result.method, request.query)
    if not result.picks:
        return Reply(text.lines([looking_for, result.note]), rows=[[switch], chooser])

    best, *runners_up = result.picks
    catalog = result.method.snapshot.catalog
    mask = FilterMask(request.query.film_filter, catalog)
    unknown = {pick.film.id: mask.unknown_aspects(pick.film.id) for pick in result.picks}
    known = seen.seen_status(result.members, best.film.id)
    asks = not request.rewatches and bool(known.unknown)

    people = text.names([member.name for member in result.members])
    about = [f"Tonight's {'rewatch' if request.rewatches else 'pick'} for {people}.", looking_for, result.note]
    if len(result.members) < MIN_GROUP_FOR_HIDDEN and any(member.person.hidden for member in result.members):
        about.append("Hidden ratings count only in groups of three or more.")
    lead = [
        film_links.linked_title(best.film),
        film_links.blurb(best.film),
        *(f"Its {aspect} is unknown." for aspect in unknown[best.film.id]),
        _novelty_line(known),
    ]
    others = [_runner_up(pick, result.members, unknown[pick.film.id]) for pick in runners_up]
    paragraphs = [
        text.lines(about),
        text.lines(lead),
        _estimates(best),
        text.lines(["Runners-up:", *others]) if others else None,
        _seen_form_hint(result.members) if asks else None,
    ]
    buttons = [
        button("Watch this", GroupAction.WATCH, best.film.id, style=SUCCESS),
        button("Something else", GroupAction.ANOTHER),
        switch,
    ]
    if not request.rewatches:
        buttons.insert(0 if asks else 1, seen_form.open_button(GroupAction.SEEN_FORM, leads=asks))
    content = card("What to watch", text.lines(paragraphs, "\n\n"), footer(result.method))
    return Reply(card=content, rows=[buttons, film_links.card_buttons([pick.film for pick in result.picks]), chooser])


def answered(answers: Answered, message_id: int, before: Sequence[int], after: Sequence[int]) -> Reply:
    """Acknowledge a form in private. `before` and `after` are the films of the pick that it was opened from."""
    effect = "The pick stands." if list(before) == list(after) else "I've changed the pick to suit."
    leader = after[0] if after else 0
    undo = button("Undo", GroupAction.UNDO_SEEN, answers.at, message_id, leader, FilmIds(before))
    return Reply(f"{seen_form.noted(answers)} {effect}", rows=[[undo]])


def _seen_form_hint(members: Sequence[Member]) -> str:
    if len(members) == 1:
        return "Tap **Seen any?**, and I'll find one that's new to you."
    return "If you each tap **Seen any?**, I'll find one that's new to you all."


def _novelty_line(known: SeenStatus) -> str | None:
    """Say what is known of who has seen the leading film."""
    if known.is_new_to_all:
        return "New to all of you." if len(known.new_to) > 1 else "New to you."
    if not (known.seen_by or known.new_to):
        return "I don't know yet who has seen it." if known.unknown else None
    lists = {"Seen by": known.seen_by, "New to": known.new_to, "No answer yet from": known.unknown}
    return " ".join(f"{words} {_names(members)}." for words, members in lists.items() if members)


def _runner_up(pick: GroupPick, members: Sequence[Member], unknown: list[Aspect]) -> str:
    parts = [film_links.linked_title(pick.film), *unknowns(unknown)]
    known = seen.seen_status(members, pick.film.id)
    if known.seen_by:
        parts.append(f"seen by {_names(known.seen_by)}")
    elif known.new_to and len(members) > 1:
        parts.append(f"new to {'all' if known.is_new_to_all else len(known.new_to)} of you")
    return text.lines(parts, " · ")


def _names(members: Sequence[Member]) -> str:
    return text.names([member.name for member in members], _MOST_NAMED)


def _each_line(member: Member, top: Picks, query: Query) -> str:
    if member.person.hidden:
        return f"{text.name(member.name)}: keeps their picks private"
    if not top.picks:
        return f"{text.name(member.name)}: no unseen film fits"
    line = f"{text.name(member.name)}: {film_links.linked_title(top.picks[0].film)}"
    line = text.lines([line, text.decimal_stars(top.picks[0].stars), *unknowns(top.picks[0].unknown)], " · ")
    return line if top.method.name == query.method else f"{line} †"


def _estimates(pick: GroupPick) -> str:
    lines = []
    for member, stars in sorted(pick.estimates, key=lambda pair: -pair[1]):
        name = text.name(member.name)
        if member.history.get(pick.film.id):
            lines.append(f"{name} rated it {text.stars(stars)}")
        elif member in pick.seen_by:
            lines.append(f"{name} has seen it, unrated; I'd guess {text.decimal_stars(stars)}")
        elif len(member.history):
            lines.append(f"{name}: about {text.decimal_stars(stars)}")
        else:
            lines.append(f"{name}: about {text.decimal_stars(stars)}, a guess")
    return text.first_lines(lines, MOST_ESTIMATES)
