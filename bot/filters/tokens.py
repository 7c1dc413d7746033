"""Splits typed text into tokens: known phrases, the small words that join or negate them, and unknown words."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz.distance import OSA

from bot.catalog import titles
from bot.catalog.catalog import Catalog
from bot.catalog.keyword_search import KeywordSearch, has_synonyms
from bot.catalog.name_index import NameIndex
from bot.core.film import genres_in
from bot.filters import phrases, rewriting
from bot.filters.film_filter import Aspect, Term
from bot.filters.places import Context, PlaceReader

LONGEST_PHRASE = 8  # words
LONGEST_KEYWORD = 5


class Role(Enum):
    TERM = auto()
    NO = auto()  # negates a whole list: `no horror and gore`
    NOT = auto()  # negates one thing, and its alternatives: `not scary and funny`
    OR = auto()
    AND = auto()
    SLASH = auto()
    COMMA = auto()
    TURN = auto()  # ends a negation: `but`
    IDEALLY = auto()  # makes the next term optional
    SPEAKER = auto()  # is followed by a verb: `I`
    FILLER = auto()
    UNKNOWN = auto()


class Token(NamedTuple):
    role: Role
    text: str
    term: Term | None = None
    is_searchable: bool = False  # an unknown word that may be looked for in premises, as half a name may not


_WORDS = {
    Role.NO: """no neither without except excluding exclude avoid skip minus sans zero nothing none ban besides anti
        enough nope nah ugh screw hate hates dislike dislikes detest loathe despise dont wont cant cannot""",
    Role.NOT: "not non never less doesnt didnt isnt arent wasnt shouldnt aint havent hasnt",
    Role.OR: "or nor",
    Role.AND: "and",
    Role.TURN: "but just only instead",
    Role.IDEALLY: "ideally preferably",
    Role.SPEAKER: "i im we he she they everyone",
    Role.FILLER: """a an the some something anything any movie movies film films flick flicks cinema with by from about
        starring directed director featuring in of for set good great night please want like fancy feel need enjoy me
        my our us do am are is that thats which on to watch language made style kind vibes vibe really very too either
        lots plenty full much more be have id would tonight into mood fan fans keen big looking feeling think thinking
        wanna wants likes prefer see all both can could lets make give show maybe idk pls plz thanks stuff ok okay fine
        around where when who whose what someone somebody people person guy guys man gets get getting goes go going has
        having had its their his her him them there this these those was were been being at as up out over after
        during while through between inside within involving involves features centred centered focused revolves
        takes take taking place happens happening happen everything based adapted adaptation adaptations story stories
        tale tales type sort theme themed setting score scored composed written winner winners won winning
        produced studio released recommend suggest find pick watching so bit little quite super kinda slightly
        nice decent amazing awesome cool interesting one ones other another most will should might you your lot
        character characters main plot scene scenes novel novels afternoon evening weekend today
        w got huge end ending endings suitable appropriate""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_SIGNS = {",": Role.COMMA, ";": Role.TURN, "/": Role.SLASH, "&": Role.AND, "+": Role.AND}

_JOINTS = (Role.OR, Role.AND, Role.SLASH, Role.COMMA)
_DECADE = re.compile(r"\d+s")

_LONG_NEGATIONS = ("without", "except", "excluding", "nothing", "neither", "dislike")  # which may be misspelt

# Words with a meaning of their own that are also parts of names: New York, Martin Short, Courtney Love.
_ALSO_NAMES = ("new", "old", "short", "long", "love")
# Words that are never taken for a surname, and for a series only if they stand alone: `young adult`, `friday night`.
_EVERYDAY_WORDS = """it after before friday brother boy nobody don red x smile sing speed taken wicked sinister witch
    young strong black white brown green day king"""
_BEFORE_A_SURNAME = ("early", "late", "later", "young", "vintage", "peak")


def split(typed: str, catalog: Catalog, this_year: int, places: PlaceReader) -> list[Token]:
    words = re.findall(r"[<>]=?|[,;]|[^\s<>,;]+", rewriting.rewrite(typed))
    tokens: list[Token] = []
    while words:
        token = _first_place(words, tokens, places) or _first_token(_up_to_a_place(words, places), catalog, this_year)
        tokens.append(token)
        words = words[len(token.text.split()) :]
    return _without_half_names(tokens, catalog.shared.films.names)


def _first_place(words: Sequence[str], earlier: Sequence[Token], places: PlaceReader) -> Token | None:
    follows_a_place = False
    if len(earlier) >= 2 and earlier[-1].role in _JOINTS:
        follows_a_place = bool(earlier[-2].term and earlier[-2].term.aspect == Aspect.AVAILABLE)
    for phrase in _opening_phrases(words):
        if _has_a_comma(phrase):
            continue
        following, *rest = words[len(phrase.split()) :] or [";"]
        role = _SIGNS.get(following) or _ROLES.get(titles.plain_key(following))
        leads_a_list = bool(role == Role.OR and rest and places.term_for(rest[0], Context(False, False, True)))
        is_another_part = bool(role or genres_in(following) or _DECADE.fullmatch(following))
        context = Context(follows_a_place or leads_a_list, role in (*_JOINTS, Role.TURN), not is_another_part)
        if term := places.term_for(phrase, context):
            return Token(Role.TERM, phrase, term)
    return None


def _up_to_a_place(words: Sequence[str], places: PlaceReader) -> Sequence[str]:
    """Cut the words before the `on` of a place, so that `90s on netflix` isn't read as from the 90s on."""
    for position, word in enumerate(words[:LONGEST_PHRASE]):
        if word == "on" and position and _first_place(words[position:], (), places):
            return words[:position]
    return words


def _first_token(words: Sequence[str], catalog: Catalog, this_year: int) -> Token:
    if words[0] in _SIGNS:
        return Token(_SIGNS[words[0]], words[0])
    names = catalog.shared.films.names
    role = _ROLES.get(titles.plain_key(words[0]))
    candidates = [phrase for phrase in _opening_phrases(words) if not _has_a_comma(phrase)]
    if role:
        candidates.pop()  # a small word may open a phrase, but is never a name by itself
    for phrase in _opening_phrases(words):
        series = names.series_by_key.get(titles.loose_key(phrase), "") if _has_a_comma(phrase) else ""
        if "," in series:  # Monsters, Inc.
            return Token(Role.TERM, phrase, Term(Aspect.SERIES, series))
    for phrase in candidates:
        if term := _term_for(phrase, catalog, this_year):
            return Token(Role.TERM, phrase, term)
    if role:
        return Token(role, words[0])
    if not titles.plain_key(words[0]).isalnum():
        return Token(Role.FILLER, words[0])
    if any(OSA.distance(words[0], negation) == 1 for negation in _LONG_NEGATIONS):
        return Token(Role.NO, words[0])
    is_a_real_word = len(catalog.shared.search.words(words[0]).fits) > 0
    for phrase in candidates[-2:-1] if is_a_real_word else candidates[-2:]:
        if min(map(len, phrase.split())) >= 3 and (term := phrases.term_for_misspelling(phrase, names)):
            return Token(Role.TERM, phrase, term)
    return Token(Role.UNKNOWN, words[0], is_searchable=is_a_real_word)


def _term_for(phrase: str, catalog: Catalog, this_year: int) -> Term | None:
    """Read a phrase by the grammar, or else as a keyword."""
    search = catalog.shared.search
    term = phrases.term_for(phrase, catalog.shared.films.names, this_year)
    if term and not _is_rather_a_keyword(Token(Role.TERM, phrase, term), search):
        return term
    return phrases.term_for_keyword(phrase, search) if term or _may_be_a_keyword(phrase, catalog, this_year) else None


def _is_rather_a_keyword(token: Token, search: KeywordSearch) -> bool:
    """Say whether a surname or a series is also a common thing to ask for: `london`, `airport`, `wall street`."""
    is_a_series = token.term and token.term.aspect == Aspect.SERIES
    if not (is_a_series or _is_surname(token)):
        return False
    keyword = search.common_keyword(token.text)
    return has_synonyms(token.text) or bool(keyword and (keyword.islower() or not is_a_series))


def _may_be_a_keyword(phrase: str, catalog: Catalog, this_year: int) -> bool:
    """Say whether a phrase is more than the grammar's own words in a row, which may also be someone's tag."""
    words = phrase.split()
    if has_synonyms(phrase) or len(words) == 1:
        return True
    if len(words) > LONGEST_KEYWORD or _ROLES.get(titles.plain_key(words[0])) in (Role.NO, Role.NOT):
        return False
    terms = [phrases.term_for(word, catalog.shared.films.names, this_year) for word in words]
    aspects = [term.aspect if term else None for term in terms]
    if aspects[0] == Aspect.LANGUAGE and Aspect.GENRE not in aspects and catalog.shared.search.is_a_keyword(phrase):
        return True  # `greek mythology` isn't in Greek
    return not all(word in _ROLES or has_synonyms(word) or term for word, term in zip(words, terms, strict=True))


def _opening_phrases(words: Sequence[str]) -> list[str]:
    """List the runs of words that may be a phrase, longest first. None ends in a sign."""
    found = []
    for count, word in enumerate(words[:LONGEST_PHRASE], 1):
        if word not in _SIGNS:
            found.append(" ".join(words[:count]))
    return found[::-1]


def _has_a_comma(phrase: str) -> bool:
    return "," in phrase or ";" in phrase


def _without_half_names(tokens: list[Token], names: NameIndex) -> list[Token]:
    """Mark as unknown each word that is only part of something else: `stephen king`, `the rock`, `new york`."""
    edge = Token(Role.COMMA, "")
    padded = [edge, *tokens, edge]
    return [
        Token(Role.UNKNOWN, token.text) if _is_half_a_name(before, token, after, names) else token
        for before, token, after in zip(padded, tokens, padded[2:], strict=False)
    ]


def _is_half_a_name(before: Token, token: Token, after: Token, names: NameIndex) -> bool:
    is_a_name = token.term and token.term.aspect in (Aspect.PERSON, Aspect.SERIES)
    if is_a_name and token.text in _EVERYDAY_WORDS.split():
        neighbours = {other.role for other in (before, after) if other.text not in ("the", "movies", "films")}
        return _is_surname(token) or not neighbours.isdisjoint((Role.TERM, Role.FILLER, Role.UNKNOWN, Role.SPEAKER))
    if token.term and _is_surname(token):
        is_nickname = token.term.name.lower().startswith(before.text[:3])  # leo dicaprio
        follows_unknown = before.role == Role.UNKNOWN and before.text not in _BEFORE_A_SURNAME and not is_nickname
        follows_name = follows_unknown or before.text == "the" or _is_surname(before)
        return follows_name or after.role == Role.UNKNOWN or _is_surname(after)
    if token.is_searchable:
        is_a_first_name = token.text in names.first_names and (after.role == Role.UNKNOWN or _is_surname(after))
        is_a_period = token.text in _BEFORE_A_SURNAME and _is_surname(after)  # early spielberg
        return is_a_first_name or is_a_period or (before.role == Role.UNKNOWN and before.text in names.first_names)
    if token.text in _ALSO_NAMES:
        follows_first_name = before.role == Role.UNKNOWN and before.text in names.first_names
        opens_a_name = token.text in ("new", "old", "love") and (after.role == Role.UNKNOWN or _is_surname(after))
        return follows_first_name or opens_a_name
    return False


def _is_surname(token: Token) -> bool:
    if token.term is None or token.term.aspect != Aspect.PERSON:
        return False
    return len(titles.plain_words(token.text)) == 1 < len(titles.plain_words(token.term.name))
