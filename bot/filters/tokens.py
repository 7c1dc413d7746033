"""Splits typed text into tokens: known phrases, the small words that join or negate them, and unknown words."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz.distance import OSA

from bot.catalog import titles
from bot.catalog.name_index import NameIndex
from bot.filters import phrases, rewriting
from bot.filters.film_filter import Aspect, Term

LONGEST_PHRASE = 8  # words


class Role(Enum):
    TERM = auto()
    NO = auto()  # negates a whole list: `no horror and gore`
    NOT = auto()  # negates one thing, and its alternatives: `not scary and funny`
    OR = auto()
    AND = auto()
    SLASH = auto()
    COMMA = auto()
    TURN = auto()  # ends a negation: `but`
    SPEAKER = auto()  # is followed by a verb: `I`
    FILLER = auto()
    UNKNOWN = auto()


class Token(NamedTuple):
    role: Role
    text: str
    term: Term | None = None


_WORDS = {
    Role.NO: """no neither without except excluding exclude avoid skip minus sans zero nothing none ban besides anti
        enough nope nah ugh screw hate hates dislike dislikes detest loathe despise dont wont cant cannot""",
    Role.NOT: "not non never less doesnt didnt isnt arent wasnt shouldnt aint",
    Role.OR: "or nor",
    Role.AND: "and",
    Role.TURN: "but just only instead",
    Role.SPEAKER: "i im we he she they everyone",
    Role.FILLER: """a an the some something anything any movie movies film films flick flicks cinema with by from about
        starring directed director featuring in of for set good great night please want like fancy feel need enjoy me
        my our us do am are is that thats which on to watch language made style kind vibes vibe really very too either
        lots plenty full much more be have id would tonight into mood fan fans keen big looking feeling think thinking
        wanna wants likes prefer see all both can could lets make give show maybe idk pls plz thanks stuff ok okay fine
        around""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_SIGNS = {",": Role.COMMA, ";": Role.TURN, "/": Role.SLASH, "&": Role.AND, "+": Role.AND}

_LONG_NEGATIONS = ("without", "except", "excluding", "nothing", "neither", "dislike")  # which may be misspelt

# Words with a meaning of their own that are also parts of names: New York, Martin Short, Courtney Love.
_ALSO_NAMES = ("new", "old", "short", "long", "love")
# Words that are never taken for a surname, and for a series only if they stand alone: `young adult`, `friday night`.
_EVERYDAY_WORDS = """it after before friday brother boy nobody don red x smile sing speed taken wicked sinister witch
    young strong black white brown green day king"""
_BEFORE_A_SURNAME = ("early", "late", "later", "young", "vintage", "peak", "best", "underrated", "obscure")


def split(typed: str, names: NameIndex, this_year: int) -> list[Token]:
    words = re.findall(r"[<>]=?|[,;]|[^\s<>,;]+", rewriting.rewrite(typed))
    tokens = []
    while words:
        token = _first_token(words, names, this_year)
        tokens.append(token)
        words = words[len(token.text.split()) :]
    return _without_half_names(tokens, names)


def _first_token(words: Sequence[str], names: NameIndex, this_year: int) -> Token:
    if words[0] in _SIGNS:
        return Token(_SIGNS[words[0]], words[0])
    role = _ROLES.get(titles.plain_key(words[0]))
    candidates = [phrase for phrase in _opening_phrases(words) if not _has_a_comma(phrase)]
    if role:
        candidates.pop()  # a small word may open a phrase, but is never a name by itself
    for phrase in _opening_phrases(words):
        series = names.series_by_key.get(titles.loose_key(phrase), "") if _has_a_comma(phrase) else ""
        if "," in series:  # Monsters, Inc.
            return Token(Role.TERM, phrase, Term(Aspect.SERIES, series))
    for phrase in candidates:
        if term := phrases.term_for(phrase, names, this_year):
            return Token(Role.TERM, phrase, term)
    if role:
        return Token(role, words[0])
    if any(OSA.distance(words[0], negation) == 1 for negation in _LONG_NEGATIONS):
        return Token(Role.NO, words[0])
    for phrase in candidates[-2:]:
        if min(map(len, phrase.split())) >= 3 and (term := phrases.term_for_misspelling(phrase, names)):
            return Token(Role.TERM, phrase, term)
    return Token(Role.UNKNOWN if titles.plain_key(words[0]).isalnum() else Role.FILLER, words[0])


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
    if token.text in _ALSO_NAMES:
        follows_first_name = before.role == Role.UNKNOWN and before.text in names.first_names
        opens_a_name = token.text in ("new", "old", "love") and (after.role == Role.UNKNOWN or _is_surname(after))
        return follows_first_name or opens_a_name
    return False


def _is_surname(token: Token) -> bool:
    if token.term is None or token.term.aspect != Aspect.PERSON:
        return False
    return len(titles.plain_words(token.text)) == 1 < len(titles.plain_words(token.term.name))
