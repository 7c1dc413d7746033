"""Replies about one film: which one is meant, its card, and the forms that add or correct it."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple
from urllib.parse import quote

from discord import ui

from bot.catalog import titles
from bot.catalog.film import MAX_TITLE, Film
from bot.picks.server import Member
from bot.views import text
from bot.views.controls import DANGER, GOOD, PRIMARY, Action, Field, button, form, link
from bot.views.reply import Reply, card

MAX_CHOICES = 4


class Choice(NamedTuple):
    """A film, and the button press that goes on with it."""

    film: Film
    action: Action
    arguments: tuple[object, ...] = ()
    extra: str = ""


def which_film(typed: str, choices: Sequence[Choice], named: bool, stars: float | None = None) -> Reply:
    """A button for each candidate, one a row so that a phone shows whole titles, and one to add the film."""
    choices, typed = choices[:MAX_CHOICES], titles.tidy(typed)
    labels = text.labels([choice.film for choice in choices], 70)
    rows = [
        [button(label + c.extra, c.action, c.film.id, *c.arguments, style=PRIMARY)]
        for label, c in zip(labels, choices, strict=True)
    ]
    title, year = titles.split_year(typed)
    wanted = "it" if titles.imdb_id_in(typed) else text.label(Film(title=title, year=year), 50)
    add = button("None of these: add a film" if named else f"Add {wanted}", Action.ADD_FILM, stars or 0, _kept(typed))
    if named:
        question = "Which one do you mean?"
    elif choices:
        question = f"I don't have “{text.plain(typed)}”. Did you mean one of these?"
    else:
        question = f"I don't have “{text.plain(typed)}”. Check the spelling, or add it to this server."
    return Reply(question, rows=[*rows, [add]])


def _kept(typed: str) -> str:
    """What of the text must survive in a button's id."""
    imdb_id = titles.imdb_id_in(typed)
    return Film(imdb_id=imdb_id).imdb_tag or typed


def film_form(heading: str, film: Film, action: Action, *arguments: object) -> ui.Modal:
    fields = [
        Field("title", "Title", film.title, required=True, limit=MAX_TITLE),
        Field("year", "Year", str(film.year or ""), "2024", limit=10),
        Field("genres", "Genres", ", ".join(film.genres), "Comedy, Sci-Fi", limit=200),
        Field("runtime", "Runtime in minutes", str(film.runtime_minutes or ""), "115", limit=10),
    ]
    return form(heading, fields, action, *arguments)


def film_card(film: Film, raters: Sequence[tuple[Member, float]], can_edit: bool) -> Reply:
    facts = [
        ", ".join(film.genres),
        text.runtime(film.runtime_minutes) if film.runtime_minutes else None,
        film.director and text.name(film.director),
    ]
    here = "Nobody here has rated it yet."
    if raters:
        average = f"**{fmean(stars for _, stars in raters):.1f}★** from {text.count(len(raters), 'rating')}"
        here = text.lines([average, text.first_lines([f"{text.stars(s)} {text.name(m.name)}" for m, s in raters], 10)])
    movielens = f"{film.rating_mean:.1f}★ from {text.count(film.rating_count, 'rating')}" if film.rating_mean else ""
    embed = card(
        text.plain(text.label(film, 200), 200),
        text.lines(facts, " · "),
        "Added in this server" if film.guild_id else "",
        [("This server", here), ("MovieLens", movielens)],
    )
    actions = [
        button("Rate", Action.ASK_STARS, film.id, style=GOOD),
        button("Suggest", Action.SUGGEST, film.id, False),
        button("Similar", Action.SIMILAR, film.id, "taste"),
    ]
    admin = [button("Correct", Action.EDIT_FILM, film.id), button("Remove", Action.REMOVE_FILM, film.id, False)]
    links = [link(site, url) for site, url in _links(film).items()]
    return Reply(embed=embed, rows=[actions, links, admin if can_edit and film.guild_id else []])


def added(film: Film) -> Reply:
    buttons = [
        button("Rate", Action.ASK_STARS, film.id, style=GOOD),
        button("Suggest", Action.SUGGEST, film.id, False),
        button("Show its card", Action.MOVIE, film.id),
    ]
    return Reply(f"{text.title(film)} is now in this server's catalog.", rows=[buttons])


def confirm_removal(film: Film) -> Reply:
    question = f"Remove {text.title(film)} and everyone's ratings of it? To keep the ratings, use Correct instead."
    return Reply(question, rows=[[button("Remove it", Action.REMOVE_FILM, film.id, True, style=DANGER)]])


def _links(film: Film) -> dict[str, str]:
    """By id where there is one, otherwise a search. Forty characters keep any URL within Discord's 512."""
    name = quote(film.title[:40].encode()[:140].decode(errors="ignore"), safe="")
    dated = f"{name}%20{film.year}" if film.year else name
    letterboxd = (
        f"tmdb/{film.tmdb_id}" if film.tmdb_id else f"imdb/{film.imdb_tag}/" if film.imdb_id else f"search/{dated}/"
    )
    return {
        "IMDb": f"https://www.imdb.com/{f'title/{film.imdb_tag}/' if film.imdb_id else f'find/?q={dated}'}",
        "Letterboxd": f"https://letterboxd.com/{letterboxd}",
        "JustWatch": f"https://www.justwatch.com/us/search?q={name}",
    }
