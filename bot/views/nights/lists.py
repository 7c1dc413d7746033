"""The queue, past nights and the server's settings."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from bot.catalog.film import Film
from bot.picks.group import GroupPick
from bot.picks.server import Server
from bot.storage.guilds import DEFAULT_VOTE_MINUTES, Preferences
from bot.storage.nights import Past
from bot.storage.queue import Queued
from bot.views import text
from bot.views.controls import Action, button, menu, option, page_buttons
from bot.views.paging import Page
from bot.views.reply import Reply, Row, card


def suggested(film: Film, name: str, backers: int) -> Reply:
    news = f"suggested {text.title(film)}." if backers == 1 else f"backs {text.title(film)}. That makes {backers}."
    buttons = [button("Me too", Action.SUGGEST, film.id, False), button("About", Action.MOVIE, film.id)]
    return Reply(f"{text.name(name)} {news}", rows=[buttons])


def watched_already(film: Film, when: int) -> Reply:
    again = button("Suggest it anyway", Action.SUGGEST, film.id, True)
    return Reply(f"This server watched {text.title(film)} on {text.moment(when, 'D')}.", rows=[[again]])


def queue(page: Page[GroupPick], queued: Mapping[int, Queued], server: Server) -> Reply:
    if not page.total:
        return Reply("The queue is empty. Add a film with `/suggest`, or just `/night start` and I'll find some.")

    def line(place: int, pick: GroupPick) -> str:
        item = queued[pick.film.id]
        who = text.names([server.members[p].name for p in item.people if p in server.members], 1)
        fit = f" · about {pick.shown_stars:.1f}★" if pick.shown_stars else ""
        return f"{place}. {text.title(pick.film)}{fit}\nSuggested by {who} {text.moment(item.suggested_at, 'R')}"

    films = [pick.film for pick in page.items]
    options = [option(label, film.id) for label, film in zip(text.labels(films, 100), films, strict=True)]
    body = text.lines(line(place, pick) for place, pick in enumerate(page.items, page.start + 1))
    footer = text.lines([text.count(page.total, "film"), "best fit for this server first", page.caption], " · ")
    rows: list[Row] = [
        [menu("Remove one…", options, Action.UNSUGGEST, page.number)],
        page_buttons(page.number, page.count, Action.QUEUE_PAGE),
    ]
    return Reply(embed=card("The queue", body, footer), rows=rows)


def history(page: Page[Past], films: Sequence[Film]) -> Reply:
    if not page.total:
        return Reply("No movie nights yet. Use `/night start` for the first.")

    def line(night: Past, film: Film) -> str:
        verdict = (
            f" · {fmean(stars for stars, _ in night.scores):.1f}★ from {len(night.scores)}" if night.scores else ""
        )
        return f"{text.moment(night.starts_at, 'd')} {text.title(film)}{verdict}"

    embed = card("Past nights", text.lines(map(line, page.items, films)), page.caption)
    return Reply(embed=embed, rows=[page_buttons(page.number, page.count, Action.HISTORY_PAGE)])


def settings(chosen: Preferences, changed: bool) -> Reply:
    lines = [
        f"**Time zone:** {text.plain(chosen.timezone) if chosen.timezone else 'asked for when first needed'}",
        f"**Channel:** {f'<#{chosen.channel_id}>' if chosen.channel_id else 'wherever a night is started'}",
        f"**Ping:** {f'<@&{chosen.ping_role_id}>' if chosen.ping_role_id else 'no role'}",
        f"**Hosts:** {f'<@&{chosen.host_role_id}> and admins' if chosen.host_role_id else 'anyone'}",
        f"**Vote length:** {text.count(chosen.vote_minutes or DEFAULT_VOTE_MINUTES, 'minute')}",
        f"**Country:** {chosen.country or 'not set'}",
    ]
    return Reply(text.lines(["Saved." if changed else None, *lines, "-# Change one with the options of `/settings`."]))
