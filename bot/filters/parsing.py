"""Parses what a member typed into a filter: `korean thriller`, `feel-good under 100 minutes, no horror or gore`.

Words that the grammar lacks are searched for. Where a word that isn't understood could turn a term round, the term is
left out with it and both are reported.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from bot.catalog.catalog import Catalog
from bot.core.film import Film
from bot.filters import seed_film, tokens
from bot.filters.film_filter import NO_FILTER, PLAYABLE, Aspect, FilmFilter, Term
from bot.filters.phrases import HORROR, SCARY
from bot.filters.places import NO_STREAMING, PlaceReader
from bot.filters.tokens import Role, Token

_NEGATIONS = (Role.NO, Role.NOT)
_SEPARATORS = (Role.OR, Role.AND, Role.SLASH, Role.COMMA, Role.TURN)
_KINDS_OF_FILM = {Aspect.GENRE, Aspect.THEME, Aspect.WORDS, Aspect.CONTENT}
_ORIGINS = {Aspect.LANGUAGE, Aspect.CINEMA}
# Themes that nobody asks for straight after ruling something out, so `no horror, gore` means neither.
_USUALLY_UNWANTED = ("gory", "disturbing", "erotic")
_ADJECTIVES = ("gory", "bloody", "violent", "disturbing", "unsettling", "extreme", "erotic", "sexy", "steamy")


class Parsed(NamedTuple):
    film_filter: FilmFilter
    left_out: tuple[str, ...] = ()  # the words that weren't understood


class _Item(NamedTuple):
    """A term, with the small words since the term before it."""

    lead_in: list[Token]
    term: Term

    @property
    def roles(self) -> list[Role]:
        """The roles of the small words, without fillers that only trail the term before: `war movies and`."""
        roles = [token.role for token in self.lead_in]
        from_the_joint = list(dropwhile(lambda role: role == Role.FILLER, roles))
        return from_the_joint or roles


def parse(typed: str, catalog: Catalog, this_year: int, places: PlaceReader = NO_STREAMING) -> Parsed:
    """Read a request. A film's title by itself, with words in it that mean nothing else, asks for films like it."""
    seed, rest = seed_film.split(typed, catalog)
    found = tokens.split(rest, catalog, this_year, places)
    has_unknown_words = any(token.role == Role.UNKNOWN for token in found)
    if not seed and has_unknown_words and (seed := seed_film.well_known_called(typed, catalog)):
        found = []
    found = list(map(_searched_for, _without_doubtful_terms(found)))
    left_out = tuple(token.text for token in found if token.role == Role.UNKNOWN)
    return Parsed(_with_scary_settled(_like(seed) & _filter_of(list(_items(found)))), left_out)


def _like(film: Film | None) -> FilmFilter:
    return FilmFilter.any_of(Aspect.LIKE, film.label) if film else NO_FILTER


def _searched_for(token: Token) -> Token:
    return Token(Role.TERM, token.text, Term(Aspect.WORDS, token.text.strip("'-"))) if token.is_searchable else token


def _filter_of(items: Sequence[_Item]) -> FilmFilter:
    clauses: list[list[Term]] = []
    negation = None
    for place, item in enumerate(items):
        negation = _own_negation(item) or _carried_negation(negation, items, place)
        if not negation:
            term = item.term._replace(optional=Role.IDEALLY in item.roles)
            _add(clauses, term, is_alternative=_is_alternative(items, place))
        elif item.term.aspect != Aspect.REWATCH:  # picks are new unless they ask otherwise
            _add(clauses, item.term.opposite(), is_alternative=False)
    return FilmFilter(tuple(map(tuple, clauses)))


def _with_scary_settled(film_filter: FilmFilter) -> FilmFilter:
    """Read `scary` as horror. `not scary` rules out horror too, unless they ask for something that may be horror."""
    clauses = [tuple(HORROR if term == SCARY else term for term in clause) for clause in film_filter.clauses]
    settled = NO_FILTER & FilmFilter(tuple(tuple(dict.fromkeys(clause)) for clause in clauses))
    may_want_horror = HORROR in settled.terms or any(
        map(settled.asks_for, (Aspect.THEME, Aspect.WORDS, Aspect.LIKE, Aspect.SERIES))
    )
    if SCARY.opposite() in settled.terms and not may_want_horror:
        return settled & FilmFilter.of(HORROR.opposite())
    return settled


def _without_doubtful_terms(found: Sequence[Token]) -> list[Token]:
    """Mark as unknown the terms whose sense hangs on an unknown word, and the negations that have no term.

    Content that is in doubt is ruled out instead, since offering it does more harm: `gore makes me sick`.
    """
    checked: list[Token] = []
    for run in _runs(found):
        start = _first_doubt(run)
        for place, token in enumerate(run):
            is_negative = any(earlier.role in _NEGATIONS or _is_hard_to_bear(earlier) for earlier in run[:place])
            if _is_hard_to_bear(token) and (place >= start or _trails_off(run[place + 1 :])):
                checked += [Token(Role.TURN, ";"), Token(Role.NO, "no"), token, Token(Role.TURN, ";")]
            elif token.role not in _SEPARATORS and (place >= start or (token.is_searchable and is_negative)):
                checked.append(Token(Role.UNKNOWN, token.text))
            else:
                checked.append(token)
    return checked


def _is_usually_unwanted(term: Term | None) -> bool:
    return bool(term and (term.aspect == Aspect.CONTENT or term.name in _USUALLY_UNWANTED))


def _is_hard_to_bear(token: Token) -> bool:
    """Say whether a token is a noun for such content. An adjective asks for it: `scary space thing`."""
    return _is_usually_unwanted(token.term) and token.term != SCARY and token.text not in _ADJECTIVES


def _trails_off(rest: list[Token]) -> bool:
    """Say whether a term is followed only by words that aren't understood, or by a negation of nothing."""
    roles = {token.role for token in rest}
    return Role.TERM not in roles and not roles.isdisjoint((Role.UNKNOWN, *_NEGATIONS))


def _runs(found: Sequence[Token]) -> Iterator[list[Token]]:
    """Cut the tokens after each comma and `but`."""
    run = []
    for token in found:
        run.append(token)
        if token.role in (Role.COMMA, Role.TURN):
            yield run
            run = []
    yield run


def _first_doubt(run: list[Token]) -> int:
    """Return the position from which a run can't be trusted, or its length."""
    for place, token in enumerate(run):
        rest = run[place + 1 :]
        gap = list(takewhile(lambda later: later.role != Role.TERM, rest))
        has_unknown = any(later.role == Role.UNKNOWN for later in gap)
        has_term = len(gap) < len(rest)
        if token.role in _NEGATIONS and not has_term:
            return _subject_of(run, place)  # the dog doesn't die
        if token.role in _NEGATIONS and has_unknown and gap[-1].role != Role.OR:
            return place  # no cheap horror; no clowns comedy
        if token.role in _NEGATIONS and _is_a_compound(token.role, rest[len(gap) :][:2]):
            return place  # no korean horror; not british comedy
        if token.role == Role.SPEAKER and has_unknown and has_term:
            return place  # I abhor horror
    return len(run)


def _is_a_compound(negation: Role, pair: list[Token]) -> bool:
    """Say whether a word only narrows the kind of film after it, so that neither is ruled out alone."""
    aspects = [token.term.aspect for token in pair if token.term]
    narrowing = (*_ORIGINS, Aspect.YEARS, Aspect.WORDS, Aspect.QUALITY) if negation == Role.NO else (Aspect.WORDS,)
    return len(aspects) == 2 and aspects[0] in narrowing and aspects[1] in _KINDS_OF_FILM


def _subject_of(run: list[Token], negation: int) -> int:
    """Return the position of the term that a trailing negation may be about, or else its own."""
    is_followed = any(token.role == Role.UNKNOWN for token in run[negation + 1 :])
    if run[negation].role == Role.NO and is_followed:  # comedy no clowns
        return negation
    for place in reversed(range(negation)):
        if run[place].role == Role.TERM:
            return place
        if run[place].text not in ("is", "are", "do"):
            break
    return negation


def _items(found: Sequence[Token]) -> Iterator[_Item]:
    lead_in: list[Token] = []
    for token in found:
        if token.term:
            yield _Item(lead_in, token.term)
            lead_in = []
        else:
            lead_in.append(token)


def _own_negation(item: _Item) -> Role | None:
    return next((role for role in item.roles if role in _NEGATIONS), None)


def _carried_negation(negation: Role | None, items: Sequence[_Item], place: int) -> Role | None:
    """Return the negation of the item before, if this one goes on with its list."""
    if negation is None:
        return None
    item = items[place]
    joints = [role for role in item.roles if role in _SEPARATORS]
    if Role.TURN in joints or Role.IDEALLY in item.roles:
        return None
    if joints and joints[-1] in (Role.OR, Role.SLASH):
        return negation
    if Role.FILLER in item.roles or Role.SPEAKER in item.roles:  # no horror and something funny
        return None
    if _is_usually_unwanted(item.term):
        return negation
    return negation if _goes_on_with_a_list(negation, items, place) else None


def _goes_on_with_a_list(negation: Role, items: Sequence[_Item], place: int) -> bool:
    """Say whether an item is one of a negated list. Two with only a comma between are no list: `no horror, comedy`."""
    joints = _list_joints(items, place, _are_alike)
    if not joints:
        return False
    before = items[place - 1]
    if not _own_negation(before):  # the list has begun, and goes on unless it has had its `or`
        return joints[0] != Role.COMMA or Role.OR not in before.roles
    if negation == Role.NOT:
        return joints[-1] == Role.OR
    return joints != [Role.COMMA]


def _is_alternative(items: Sequence[_Item], place: int) -> bool:
    """Say whether an item is an alternative to the one before: `horror or war`, `horror, comedy or war`."""
    if Role.OR in items[place].roles:
        return True
    follows_a_refusal = place > 0 and _own_negation(items[place - 1])
    return not follows_a_refusal and _list_joints(items, place, _share_an_aspect)[-1:] == [Role.OR]


def _list_joints(items: Sequence[_Item], place: int, alike: Callable[[Term, Term], bool]) -> list[Role]:
    """List what joins like items from the one before `place` on: any commas, and an `and` or `or` that ends them."""
    found: list[Role] = []
    if place == 0:
        return found
    for before, item in pairwise(items[place - 1 :]):
        joints = [role for role in item.roles if role != Role.UNKNOWN]
        if not alike(before.term, item.term):
            break
        if joints[-1:] in ([Role.AND], [Role.OR]):
            return [*found, joints[-1]]
        if set(joints) != {Role.COMMA}:
            break
        found.append(Role.COMMA)
    return found


def _share_an_aspect(first: Term, second: Term) -> bool:
    return first.aspect == second.aspect


def _are_alike(first: Term, second: Term) -> bool:
    aspects = {first.aspect, second.aspect}
    return len(aspects) == 1 or aspects <= _KINDS_OF_FILM or aspects == _ORIGINS


def _add(clauses: list[list[Term]], term: Term, is_alternative: bool) -> None:
    if any(term in clause for clause in clauses):
        return
    rivals = [clause for clause in clauses if _exclude_each_other(clause[0], term)]
    if rivals:
        rivals[-1].append(term)
    elif is_alternative and clauses and not clauses[-1][0].negated:
        clauses[-1].append(term._replace(optional=clauses[-1][0].optional))
    else:
        clauses.append([term])


def _exclude_each_other(first: Term, second: Term) -> bool:
    """Say whether naming both must mean either: `french italian`, `80s 90s`, `on netflix and hulu`."""
    if first.negated or second.negated or first.optional or second.optional:
        return False
    if first.aspect == second.aspect == Aspect.YEARS:
        return max(first.span[0], second.span[0]) > min(first.span[1], second.span[1])
    if first.aspect == second.aspect == Aspect.AVAILABLE:
        return PLAYABLE not in (first, second)
    return {first.aspect, second.aspect} <= _ORIGINS
