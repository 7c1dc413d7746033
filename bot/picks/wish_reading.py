"""Reads a `Wish` from free text, and suggests ways to finish half-typed text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.catalog import themes, titles
from bot.catalog.film_features import CINEMAS
from bot.catalog.names import Names
from bot.catalog.typed_film import minutes_in
from bot.core.film import YEARS, genres_in
from bot.picks import wishes, years
from bot.picks.wishes import NO_LIMIT, Aspect, Term, Wish
from recommender import GENRES

LONGEST_PHRASE = 8  # words
EXAMPLES = (
    "feel-good", "christmas", "korean thriller", "horror comedy", "for kids", "under 100 minutes", "90s action",
    "rom-com", "anime", "heist", "mind-bending", "true story",
)  # fmt: skip

_FILLER_TEXT = """a an the some something anything any movie movies film films flick flicks cinema with by from about
    starring directed director featuring and in of for set good great night please i we want like me my our us do
    is that thats but on to watch language made style kind vibes vibe really very too"""
_FILLERS = frozenset(_FILLER_TEXT.split())
_NEGATIONS = {"no", "not", "non", "without", "except", "nothing", "dont", "avoid", "less", "never", "skip", "minus"}
_AT_MOST = r"under|less than|shorter than|no longer than|no more than|at most|up to|max(?:imum)?|below|within|<=?"
_AT_LEAST = r"over|more than|longer than|at least|above|>=?"
_AGE = re.compile(r"(?P<years>1[0-7]|\d)[ -]?(?:years?|yrs?|y)[ -]?o(?:lds?)?|(?:under|aged?) (?P<under>1[0-7]|\d)s?")
_SPELLED_LENGTHS = {"an hour and a half": "90 min", "an hour": "1 h", "two hours": "2 h", "three hours": "3 h"}
_OTHER_WORDS = {
    Term(Aspect.GENRE, "Horror"): "scary;spooky;creepy",
    Term(Aspect.GENRE, "Comedy"): "funny;comedies;laughs",
    Term(Aspect.GENRE, "Romance"): "love;love story;date night",
    Term(Aspect.GENRE, "Animation"): "cartoon",
    Term(Aspect.GENRE, "Documentary"): "doc;documentaries",
    Term(Aspect.GENRE, "Mystery"): "mysteries",
    Term(Aspect.GENRE, "Western"): "cowboy",
    Term(Aspect.AUDIENCE, wishes.FOR_KIDS): "kids;kid;children;childrens;for children;kid friendly;child friendly",
    Term(Aspect.AUDIENCE, wishes.FOR_FAMILIES): "family;family friendly;all ages;for families;whole family;pg",
    Term(Aspect.AUDIENCE, wishes.FOR_TEENS): "for teenagers;pg 13",
    Term(Aspect.AUDIENCE, wishes.FOR_ADULTS): "adults;adult;grown ups;r rated;rated r;mature",
    Term(Aspect.CINEMA, wishes.ANY_OTHER_LANGUAGE): "foreign;subtitles;international;world cinema",
    Term(Aspect.CINEMA, "Nordic"): "scandinavian;scandi",
    Term(Aspect.CINEMA, "Indian"): "india;desi",
    Term(Aspect.LANGUAGE, "Hindi"): "bollywood",
    Term(Aspect.LANGUAGE, "Korean"): "korea;south korean",
    Term(Aspect.LANGUAGE, "Japanese"): "japan",
    Term(Aspect.LANGUAGE, "Persian"): "iranian;farsi",
    Term(Aspect.LANGUAGE, "Cantonese"): "hong kong",
    Term(Aspect.LENGTH, span=(0, 95)): "short;quick",
    Term(Aspect.LENGTH, span=(150, NO_LIMIT)): "long",
    Term(Aspect.YEARS, span=(YEARS[0], 1979)): "old;classic;oldies;old school",
}
_NEW = ("new", "recent", "latest")
NEW_FOR = 2  # years
OLDEST_CHILD = 12


class _Step(NamedTuple):
    term: Term
    words: int  # how many it took


def read(typed: str, names: Names, this_year: int) -> Wish:
    choices: list[list[Term]] = []
    unknown = []
    for clause in re.split(r"[,;]", re.sub(r"\b(anything|everything|all) but\b", "not", typed.lower())):
        words = re.findall(r"[<>]=?|[^\s<>]+", re.sub(r"(?<=[a-z]{3})[/+](?=[a-z])", " ", clause))
        negated = False
        either = False
        while words:
            step = _longest_phrase(words, names, this_year)
            word = titles.plain_key(words[0])
            if step and _is_part_of_something_else(step, words, names, this_year):
                unknown.append(words.pop(0))
                continue
            if step is None and word not in (*_FILLERS, *_NEGATIONS, "or"):
                step = _with_a_typo(words, names)
            if step:
                _add(choices, step.term._replace(negated=negated), either and not negated)
                words = words[step.words :]
                negated = negated and words[:1] in (["or"], ["nor"])
                either = False
                continue
            if word in _NEGATIONS:
                negated = True
            elif word == "or":
                either = True
            elif word not in _FILLERS and word.isalnum():
                unknown.append(words[0])
            words = words[1:]
    return Wish(tuple(map(tuple, choices)), tuple(unknown))


def completions(typed: str, names: Names, this_year: int) -> Iterator[str]:
    """Yield whole texts that half-typed text may be heading for, itself first if it already makes sense."""
    typed = " ".join(typed.split())
    if not typed:
        yield from EXAMPLES
        return
    wish = read(typed, names, this_year)
    if wish and not wish.unknown:
        yield typed
    words = typed.split()
    for start in range(max(len(words) - 3, 0), len(words)):
        before = " ".join(words[:start])
        if not read(before, names, this_year).unknown:
            for ending in _starting_with(" ".join(titles.plain_words(" ".join(words[start:]))), names):
                yield f"{before} {ending}".strip()


def _starting_with(start: str, names: Names) -> Iterator[str]:
    plain = [
        *map(str.lower, GENRES),
        *(name.removeprefix("the ") for name in themes.vocabulary()),
        *names.languages.listed[:30],
        *CINEMAS,
    ]
    plain += [wishes.FOR_KIDS, wishes.FOR_FAMILIES, wishes.FOR_TEENS, "under 90 minutes", "under 2 hours"]
    for name in plain:
        if " ".join(titles.plain_words(name)).startswith(start):
            yield name
    if len(start) >= 3:
        for key, name in zip(names.people_keys.listed, names.people.listed, strict=True):
            if key.startswith(start) or f" {start}" in key:
                yield name


def _add(choices: list[list[Term]], term: Term, either: bool) -> None:
    if any(term in choice for choice in choices):
        return
    rivals = [choice for choice in choices if _excludes(choice[0], term)]
    if rivals or (either and choices):
        (rivals or choices)[-1].append(term)
    else:
        choices.append([term])


def _excludes(first: Term, second: Term) -> bool:
    """Say whether no film could pass both, so that naming both must mean either: `french italian`, `80s 90s`."""
    if first.negated or second.negated:
        return False
    if first.aspect == second.aspect == Aspect.YEARS:
        return max(first.span[0], second.span[0]) > min(first.span[1], second.span[1])
    return {first.aspect, second.aspect} <= {Aspect.LANGUAGE, Aspect.CINEMA}


def _longest_phrase(words: list[str], names: Names, this_year: int) -> _Step | None:
    for count in range(min(len(words), LONGEST_PHRASE), 0, -1):
        term = _term(" ".join(words[:count]), names, this_year)
        if term:
            return _Step(term, count)
    return None


def _is_part_of_something_else(step: _Step, words: list[str], names: Names, this_year: int) -> bool:
    """Say whether a surname, `new` or `old` only starts a phrase that is unknown: `strong female lead`, `new york`."""
    is_weak = step.words == 1 and (step.term.aspect == Aspect.PERSON or words[0] in ("new", "old"))
    if not is_weak or len(words) == 1 or titles.plain_key(words[1]) in (*_FILLERS, *_NEGATIONS, "or"):
        return False
    following = _longest_phrase(words[1:], names, this_year)
    return following is None or (following.words == 1 and following.term.aspect == Aspect.PERSON)


def _term(phrase: str, names: Names, this_year: int) -> Term | None:
    key = titles.plain_key(phrase)
    if key in _FILLERS or key in _NEGATIONS:
        return None
    if key in _NEW:
        return Term(Aspect.YEARS, span=(this_year - NEW_FOR, YEARS[-1]))
    if age := _AGE.fullmatch(phrase):
        is_child = int(age["years"] or age["under"]) <= OLDEST_CHILD
        return Term(Aspect.AUDIENCE, wishes.FOR_KIDS if is_child else wishes.FOR_TEENS)
    if span := _length(phrase):
        return Term(Aspect.LENGTH, span=span)
    is_unfinished = phrase.endswith((" or", " and", " on"))
    is_two_periods = re.search(r" or (the )?\W?\d", phrase)
    is_one_decade = re.fullmatch(r"from (the )?\S+s", phrase)  # `from` is then only a filler
    if (span := years.read(phrase)) and not (is_unfinished or is_two_periods or is_one_decade):
        return Term(Aspect.YEARS, span=span)
    if term := _fixed_terms().get(key) or _fixed_terms().get(key.removesuffix("s")):
        return term
    if phrase.title() in names.languages.listed:
        return Term(Aspect.LANGUAGE, phrase.title())
    if not key.isdecimal() and (series := names.series_by_key.get(titles.loose_key(phrase))):
        return Term(Aspect.SERIES, series)
    if person := names.person_by_key.get(key):
        return Term(Aspect.PERSON, person)
    return None


def _with_a_typo(words: list[str], names: Names) -> _Step | None:
    """Read the next two words, or the next one, as a name that is one slip away."""
    languages = {language.lower(): Term(Aspect.LANGUAGE, language) for language in names.languages.listed}
    fixed = languages | _fixed_terms()
    for count in range(min(len(words), 2), 0, -1):
        key = titles.plain_key(" ".join(words[:count]))
        if len(key) < 6 or any(len(word) < 3 for word in words[:count]):
            continue
        if close := process.extractOne(key, fixed.keys(), scorer=OSA.distance, score_cutoff=1):
            return _Step(fixed[close[0]], count)
        people = names.person_by_key
        if len(key) >= 8 and (close := process.extractOne(key, people.keys(), scorer=OSA.distance, score_cutoff=1)):
            return _Step(Term(Aspect.PERSON, people[close[0]]), count)
    return None


def _length(phrase: str) -> tuple[int, int] | None:
    for spelled, figures in _SPELLED_LENGTHS.items():
        phrase = phrase.replace(spelled, figures)
    if found := re.fullmatch(r"(\d{2,3}) ?(?:-|–|to) ?(\d{2,3}) ?min(?:ute)?s?", phrase):
        return int(found[1]), int(found[2])
    found = re.fullmatch(rf"(?:({_AT_LEAST})|({_AT_MOST}))? ?(\d.*?)(?: long| or less| or under| max)?", phrase)
    minutes = minutes_in(found[3]) if found else None
    if not (found and minutes and 20 <= minutes <= 600):
        return None
    if found[1]:
        return minutes, NO_LIMIT
    return (0, minutes) if found[2] or not found[3].isdecimal() else None


@cache
def _fixed_terms() -> dict[str, Term]:
    """Map each word that doesn't depend on the catalog to its term. Later ones win."""
    spellings: list[tuple[str, Term]] = [(genre, Term(Aspect.GENRE, genre)) for genre in GENRES]
    for other in ("animated", "noir", "romantic", "science fiction"):
        spellings.append((other, Term(Aspect.GENRE, genres_in(other)[0])))
    for theme in themes.vocabulary().values():
        shortened = (theme.name.removeprefix("the "), theme.name.removesuffix("s"))
        spellings += [(name, Term(Aspect.THEME, theme.name)) for name in shortened]
    for theme in themes.vocabulary().values():
        spellings += [(name, Term(Aspect.THEME, theme.name)) for name in (*theme.synonyms, theme.name)]
    spellings += [(cinema, Term(Aspect.CINEMA, cinema)) for cinema in CINEMAS]
    for term, words in _OTHER_WORDS.items():
        spellings += [(word, term) for word in words.split(";")]
        if term.aspect in (Aspect.AUDIENCE, Aspect.CINEMA):
            spellings.append((term.name, term))
    return {titles.plain_key(spelling): term for spelling, term in spellings}
