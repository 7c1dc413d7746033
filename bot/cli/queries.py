"""The commands that query the catalog and the models: `search`, `similar`, `recommend` and `predict`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

import click

from bot.cli.lookup import find_film, load_catalog, load_target_user
from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.settings import Settings
from bot.core.stars import clamped
from bot.picks import predict as predicting
from bot.picks.methods import Tuning
from bot.picks.personal import PersonalSearch
from bot.picks.query import DEFAULT_METHOD, METHODS, MethodName, Query
from bot.picks.similar import SimilarMethod, similar_films
from bot.picks.snapshot import Snapshot
from bot.views.terminal import note, print_json, print_table

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_rank_option = click.option("--rank", type=click.IntRange(1), help="The SVD's rank.")
_count_option = click.option("--count", type=click.IntRange(1), default=5, show_default=True, help="How many films.")


def _method_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `recommend` and `predict` share. Those that a command doesn't name make up its `Tuning`."""
    existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)
    distances = click.Choice(["manhattan", "euclidean"])
    options = [
        click.option("--table", type=existing_file, help="A table of people by films. WHO is then a name in it."),
        click.option("--method", type=click.Choice(METHODS), default=DEFAULT_METHOD, show_default=True),
        click.option("--k", type=click.IntRange(1), default=1, show_default=True, help="How many neighbours."),
        click.option("--weighted", is_flag=True, help="Weigh neighbours by 1 / (1 + distance)."),
        click.option("--distance", type=distances, default="manhattan", show_default=True),
        _rank_option,
        _json_option,
    ]
    for add_option in options:
        command = add_option(command)
    return command


@click.command()
@click.argument("text", nargs=-1, required=True)
@_json_option
def search(text: Sequence[str], as_json: bool) -> None:
    """Show what autocomplete would offer for TEXT."""
    catalog = load_catalog(Settings.from_environment(), with_models=False)
    films = catalog.resolve(" ".join(text)).films
    if as_json:
        print_json([_film_json(film) for film in films])
    elif films:
        print_table(["Film", "Genres", "MovieLens id"], [_search_row(film) for film in films])
    else:
        note("No film matches. Try fewer words, or `movienight import ml-latest-small`.")


@click.command()
@click.argument("title")
@click.option("--method", type=click.Choice(get_args(SimilarMethod)), default="taste", show_default=True)
@_rank_option
@_count_option
@_json_option
def similar(title: str, method: SimilarMethod, rank: int | None, count: int, as_json: bool) -> None:
    """List the films most like TITLE."""
    catalog = load_catalog(Settings.from_environment())
    snapshot = Snapshot(catalog, members=[])
    result = similar_films(snapshot, find_film(catalog, title), method, count, rank)
    note(f"Like {result.film.label}. {result.basis}.")
    if as_json:
        print_json([_film_json(film) | {"similarity": score} for film, score in result.films])
    else:
        print_table(["Film", "Similarity"], ([film.label, f"{score:.4f}"] for film, score in result.films))


@click.command()
@click.argument("who")
@_count_option
@_method_options
def recommend(who: str, count: int, table: Path | None, method: MethodName, as_json: bool, **tuning: Any) -> None:
    """List the top unseen films for WHO, a MovieLens user id or a name in the table."""
    target = load_target_user(Settings.from_environment(), who, table)
    only = target.columns.ids if target.columns else None
    result = PersonalSearch(target.snapshot, target.member, Query(method), Tuning(**tuning), only).page(count)
    if result.note:
        note(result.note)
    picks = [(target.shown(pick.film), pick.stars) for pick in result.picks]
    if as_json:
        print_json([_film_json(film) | _stars_json(stars) | {"method": result.method.name} for film, stars in picks])
    elif picks:
        print_table(["Film", "Stars"], ([film.label, f"{clamped(stars):.2f}"] for film, stars in picks))


@click.command()
@click.argument("who")
@click.argument("title")
@_method_options
def predict(who: str, title: str, table: Path | None, method: MethodName, as_json: bool, **tuning: Any) -> None:
    """Estimate what WHO, a MovieLens user id or a name in the table, would give TITLE."""
    target = load_target_user(Settings.from_environment(), who, table)
    film = target.film(title)
    result = predicting.predict(target.snapshot, target.member, film, method, Tuning(**tuning))
    if result.stars is None:
        raise UserError(f"{method} has no estimate. {result.explanation[0]} Try another --method.")
    given = target.member.history.get(film.id)
    if as_json:
        details = {"method": method, "rated": given, "working": result.explanation}
        print_json(_stars_json(result.stars) | _film_json(film) | details)
        return

    stars = clamped(result.stars)
    headline = f"{target.member.name} on {film.label}: {stars:.4f} stars by {method}"
    if stars != result.stars:
        headline += f", unclamped {result.stars:.4f}"
    click.echo(headline)
    for line in result.explanation:
        click.echo(f"  {line}")
    if given:
        click.echo(f"  They gave it {given:g}")


def _search_row(film: Film) -> list[str]:
    movielens_id = str(film.movielens_id) if film.movielens_id else ""
    return [film.label, ", ".join(film.genres), movielens_id]


def _film_json(film: Film) -> dict[str, object]:
    return {"title": film.title, "year": film.year, "movielens_id": film.movielens_id, "genres": film.genres}


def _stars_json(estimate: float) -> dict[str, object]:
    return {"stars": clamped(estimate), "unclamped": estimate}
