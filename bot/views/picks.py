"""Recommendations: for one member, for each, and for a group."""

from collections.abc import Sequence

import discord

from bot.picks.group import GroupPick, GroupPicks
from bot.picks.methods import Method
from bot.picks.personal import Picks
from bot.picks.query import Query
from bot.picks.server import Member
from bot.views import text
from bot.views.controls import Action, button, member_menu, page_buttons
from bot.views.paging import Page
from bot.views.reply import Reply, card


def my_picks(picks: Picks, query: Query, skip: int) -> Reply:
    if not picks.picks:
        return Reply(picks.note or "That's the end of the list. Use `/recommend` to start again.")
    buttons = [
        button("More", Action.MY_PICKS, query, skip + len(picks.picks), disabled=not picks.more),
        button("Share", Action.SHARE_PICKS, query, skip),
    ]
    return Reply(embed=_list("Your top picks", picks, query, skip), rows=[buttons])


def shared_picks(member: Member, picks: Picks, query: Query, skip: int) -> Reply:
    return Reply(embed=_list(f"Top picks for {text.name(member.name)}", picks, query, skip, public=True))


def each(page: Page[Member], tops: Sequence[Picks], query: Query) -> Reply:
    def line(member: Member, top: Picks) -> str:
        if not top.picks:
            return f"{text.name(member.name)}: nothing unseen is left"
        figure = "" if member.person.hidden else f" · {text.estimate(top.picks[0].stars)}"
        return f"{text.name(member.name)}: {text.title(top.picks[0].film)}{figure}{' †' * bool(top.note)}"

    other = next((top.method for top in tops if top.note and top.picks), None)
    footer = [
        text.lines([f"By {query.method}", query.describe(), page.caption], " · "),
        f"† {query.method} had nothing new for them, so this is by {other.name}" if other else None,
    ]
    embed = card("A film for each of you", text.lines(map(line, page.items, tops)), text.lines(footer))
    return Reply(embed=embed, rows=[page_buttons(page.number, page.count, Action.EACH_PAGE, query)])


def group(result: GroupPicks, query: Query) -> Reply:
    user_ids = [member.person.user_id for member in result.members if member.person.user_id]
    chooser = [member_menu("Who's watching?", user_ids, Action.CHOOSE_GROUP, query)]
    if not result.picks:
        return Reply(result.note, rows=[chooser])
    best, *runners_up = result.picks
    body = [
        result.note,
        f"Tonight's pick for {text.names([member.name for member in result.members])}.",
        "Nobody has seen it." if not best.seen_by and len(best.estimates) == len(result.members) else None,
    ]
    others = text.lines(f"{text.title(pick.film)}{seen_by(pick)}" for pick in runners_up)
    fields = [("Estimates", _estimates(best)), ("Runners-up", others)]
    embed = card(text.plain(text.label(best.film)), text.lines(body), _footer(result.method, query), fields)
    return Reply(embed=embed, rows=[chooser, [button("About this film", Action.MOVIE, best.film.id)]])


def seen_by(pick: GroupPick) -> str:
    return f" · seen by {text.names([member.name for member in pick.seen_by], 3)}" if pick.seen_by else ""


def _estimates(pick: GroupPick) -> str:
    seen = set(pick.seen_by)
    ordered = sorted(pick.estimates, key=lambda pair: (pair[0] not in seen, -pair[1]))
    return text.first_lines(
        [f"{text.estimate(s)} {text.name(m.name)}{' · has seen it' * (m in seen)}" for m, s in ordered], 16
    )


def _list(heading: str, picks: Picks, query: Query, skip: int, public: bool = False) -> discord.Embed:
    rows = [
        f"{place}. {text.title(p.film)} · {text.estimate(p.stars)}" for place, p in enumerate(picks.picks, skip + 1)
    ]
    body = text.lines([None if public else picks.note, text.lines(rows)], "\n\n")
    return card(heading, body, _footer(picks.method, query))


def _footer(method: Method, query: Query) -> str:
    return text.lines([f"By {method.name}, from {method.source}", query.describe()], " · ")
