"""Reads a command's `theme`, `genre` and `years` options as one filter, in which each of them binds."""

from bot.catalog.catalog import Catalog
from bot.core.errors import UserError
from bot.filters import parsing, years
from bot.filters.film_filter import NO_FILTER, Aspect, FilmFilter, TargetAudience, Term
from bot.filters.loosening import loosened
from bot.filters.parsing import Parsed
from bot.filters.phrases import HORROR
from bot.filters.places import NO_STREAMING, PlaceReader

_HALLOWEEN = Term(Aspect.THEME, "halloween")
_ONLY_IN_A_REQUEST = (Aspect.LIKE, Aspect.WATCHLIST, Aspect.REWATCH, Aspect.AVAILABLE)


def from_options(
    catalog: Catalog,
    this_year: int,
    theme: str,
    genre: str | None = None,
    span: str = "",
    places: PlaceReader = NO_STREAMING,
) -> Parsed:
    """Make the filter of a request for films, or say what can't be read."""
    film_filter, left_out = from_theme(catalog, this_year, theme, places)
    film_filter = _with_horror_for_halloween(film_filter)
    if genre:
        film_filter &= _of_genre(genre)
    if span.strip():
        film_filter &= _of_years(span)
    return Parsed(loosened(film_filter, catalog), left_out)


def from_theme(catalog: Catalog, this_year: int, theme: str, places: PlaceReader = NO_STREAMING) -> Parsed:
    """Read a theme word for word, and refuse one of which nothing is understood."""
    if not theme.strip():
        return Parsed(NO_FILTER)
    parsed = parsing.parse(theme, catalog, this_year, places)
    if not parsed.film_filter:
        problem = "That names no theme."
        if parsed.left_out:
            problem = f"I don't know “{' '.join(parsed.left_out)[:60]}” as a theme."
        raise UserError(f"{problem} Try a genre, a mood, a subject, a place or a person: `korean thriller`.")
    return parsed


def from_description(catalog: Catalog, this_year: int, typed: str) -> Parsed:
    """Read what someone says that a film is, or a kind of film that they like."""
    parsed = from_theme(catalog, this_year, typed)
    if any(term.aspect in _ONLY_IN_A_REQUEST for term in parsed.film_filter.terms):
        raise UserError("That isn't a kind of film. Try a genre, a mood, a subject, a place or a person.")
    return parsed


def _with_horror_for_halloween(film_filter: FilmFilter) -> FilmFilter:
    """Widen `halloween`, since few films are set on the day and people mostly mean something frightening."""
    if {HORROR, HORROR.opposite()}.isdisjoint(film_filter.terms):
        widened = [(*clause, HORROR) if _HALLOWEEN in clause else clause for clause in film_filter.clauses]
        return FilmFilter(tuple(widened))
    return film_filter


def _of_genre(genre: str) -> FilmFilter:
    if genre == "Children":  # MovieLens doesn't call Frozen that
        return FilmFilter.any_of(Aspect.AUDIENCE, TargetAudience.KIDS)
    return FilmFilter.any_of(Aspect.GENRE, genre)


def _of_years(typed: str) -> FilmFilter:
    spans = years.spans_of(typed)
    if not spans:
        raise UserError("I can't read those years. Try `1994`, `1990s`, `80s-90s`, `1990-2005` or `2015+`.")
    return FilmFilter((tuple(Term(Aspect.YEARS, span=span) for span in spans),))
