"""The phrases that a filter can be made of, and the terms that each one means."""

import re
from collections.abc import Mapping
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.catalog import themes, titles
from bot.catalog.film_features import CINEMAS
from bot.catalog.keyword_search import KeywordSearch
from bot.catalog.name_index import NameIndex
from bot.catalog.typed_film import minutes_in
from bot.core.content import Content
from bot.core.film import YEARS, genres_in
from bot.filters import years
from bot.filters.film_filter import ANY_LENGTH, SHARED_WATCHLIST, Aspect, Quality, Span, TargetAudience, Term
from recommender import GENRES

NEW_FOR = 2  # years
OLDEST_CHILD = 12
SHORTEST_MISSPELT_WORD = 6  # letters
SHORTEST_MISSPELT_NAME = 8

_AT_MOST = r"under|less than|shorter than|no longer than|no more than|at most|up to|max(?:imum)?|below|within|<=?"
_AT_LEAST = r"over|more than|longer than|at least|above|>=?"
_AGE = re.compile(r"(?P<years>1[0-7]|\d)[ -]?(?:years?|yrs?|y)[ -]?o(?:lds?)?|(?:under|aged?) (?P<under>1[0-7]|\d)s?")
_SPELLED_LENGTHS = {"an hour and a half": "90 min", "an hour": "1 h", "two hours": "2 h", "three hours": "3 h"}
_FRANCHISE = re.compile(r"(.+) (?:franchise|series|saga|trilogy)")  # tells the Alien films from aliens
_SETTING = re.compile(r"(?:set|takes place|taking place) (?:in|during) (?:the )?(\S+s)")
_NEW = ("new", "recent", "latest")

CLASSIC = Term(Aspect.YEARS, span=(YEARS[0], 1979))
HORROR = Term(Aspect.GENRE, "Horror")
SCARY = Term(Aspect.CONTENT, Content.FRIGHTENING)
_OTHER_SPELLINGS = {
    HORROR: "spooky;creepy;scarier;creepier;scare me",
    SCARY: "scary;frightening;terrifying;scares;nightmares",
    Term(Aspect.THEME, "gory"): "blood;guts;gorey;blood and guts;gorier;bloodier",
    Term(Aspect.CONTENT, Content.VIOLENCE): "strong violence;violence;violent;graphic violence;torture",
    Term(Aspect.CONTENT, Content.SEXUAL_VIOLENCE): "sexual violence;rape;rape scenes;sexual assault;sexual abuse;sa",
    Term(Aspect.CONTENT, Content.SEX): "sex scenes;sex;sexual content;sexual;awkward scenes",
    Term(Aspect.CONTENT, Content.SUICIDE): "suicide;suicidal;self harm",
    Term(Aspect.CONTENT, Content.ANIMAL_DEATH): "animal death;animal cruelty;animal abuse;animal harm",
    Term(Aspect.QUALITY, Quality.HIDDEN_GEM): "gem;underrated;overlooked;obscure;underseen;lesser known;little known"
    ";deep cut;under the radar;forgotten;niche",
    Term(Aspect.QUALITY, Quality.ACCLAIMED): "best;greatest;masterpiece;must see;top rated;highly rated"
    ";critically acclaimed;all time great",
    Term(Aspect.QUALITY, Quality.POPULAR): "famous;blockbuster;well known;mainstream;crowd pleaser",
    Term(Aspect.QUALITY, Quality.DARK): "heavy;twisted;messed up",
    Term(Aspect.QUALITY, Quality.DARKER): "grittier;bleaker;heavier;more serious",
    Term(Aspect.QUALITY, Quality.LIGHTER): "happier;gentler;sillier;cosier;cozier",
    Term(Aspect.QUALITY, Quality.NEWER): "more recent;more modern",
    Term(Aspect.WATCHLIST): "watchlist;to watch list;my list;wishlist",
    Term(Aspect.WATCHLIST, SHARED_WATCHLIST): "our watchlists;our list;shared watchlist",
    Term(Aspect.REWATCH): "rewatch;watch again;see again;seen before;already seen;old favourite;old favorite",
    Term(Aspect.PERSON, "Dwayne Johnson"): "the rock",
    Term(Aspect.THEME, "surreal"): "weirder;stranger;strange;bizarre",
    Term(Aspect.THEME, "cosy"): "rainy day;rainy sunday;rainy afternoon;lazy sunday;sunday afternoon;hangover;hungover"
    ";chill;calm;calming;soothing;low stakes;sick day;comforting",
    Term(Aspect.THEME, "so-bad-it's-good"): "bad movie;bad film;terrible movie;awful movie;trashy;worst film",
    Term(Aspect.THEME, "silly"): "dumb;stupid;daft",
    Term(Aspect.THEME, "tense"): "intense;gripping;thrilling;stressful",
    Term(Aspect.THEME, "inspiring"): "inspire;motivational;motivating",
    Term(Aspect.GENRE, "Comedy"): "funny;comedies;laughs;laugh;funnier;hilarious;humour;humor",
    Term(Aspect.GENRE, "Romance"): "love;love story;date night",
    Term(Aspect.GENRE, "Animation"): "cartoon",
    Term(Aspect.GENRE, "Animation", negated=True): "live action",
    Term(Aspect.GENRE, "Documentary"): "doc;documentaries",
    Term(Aspect.GENRE, "Mystery"): "mysteries",
    Term(Aspect.GENRE, "Western"): "cowboy",
    Term(Aspect.THEME, "rom-com"): "romantic comedies;chick flick",
    Term(Aspect.THEME, "feel-good"): "light;lighthearted;easy watch;cheer me up;cheer us up;cheerful;happy;fun;cute",
    Term(Aspect.THEME, "tearjerker"): "cry;crying;sob;sadder;emotional;moving",
    Term(Aspect.SERIES, "James Bond"): "bond;007",
    Term(Aspect.SERIES, "The Lord of the Rings"): "lotr",
    Term(
        Aspect.AUDIENCE, TargetAudience.KIDS
    ): "for kids;kids;kid;children;childrens;for children;kid friendly;child friendly",
    Term(
        Aspect.AUDIENCE, TargetAudience.ALL_AGES
    ): "for all ages;family;family friendly;all ages;for families;whole family;pg",
    Term(Aspect.AUDIENCE, TargetAudience.TEENS): "for teens;for teenagers;pg 13",
    Term(Aspect.AUDIENCE, TargetAudience.ADULTS): "for adults;adults;adult;grown ups;r rated;rated r;mature",
    Term(Aspect.SUBTITLED): "subtitled;foreign;subtitles;subs;international;world cinema",
    Term(Aspect.CINEMA, "Nordic"): "scandinavian;scandi",
    Term(Aspect.CINEMA, "Indian"): "desi",
    Term(Aspect.LANGUAGE, "Hindi"): "bollywood",
    Term(Aspect.LANGUAGE, "Korean"): "south korean",
    Term(Aspect.LANGUAGE, "Persian"): "iranian;farsi",
    Term(Aspect.LENGTH, span=(0, 95)): "short;quick",
    Term(Aspect.LENGTH, span=(150, ANY_LENGTH)): "long",
    CLASSIC: "old;classic;oldies;old school",
}


def term_for(phrase: str, names: NameIndex, this_year: int) -> Term | None:
    """Return what a phrase means, if it is spelt right. The phrase is in lower case."""
    key = titles.plain_key(phrase)
    if key in _NEW:
        return Term(Aspect.YEARS, span=(this_year - NEW_FOR, YEARS[-1]))
    if age := _AGE.fullmatch(phrase):
        is_child = int(age["years"] or age["under"]) <= OLDEST_CHILD
        return Term(Aspect.AUDIENCE, TargetAudience.KIDS if is_child else TargetAudience.TEENS)
    if span := _length(phrase):
        return Term(Aspect.LENGTH, span=span)
    setting = _SETTING.fullmatch(phrase)
    if setting and (span := years.span_of(setting[1])):
        return Term(Aspect.PERIOD, f"{span[0]}s", span)
    is_one_decade = re.fullmatch(r"from (the )?(early |mid |late )?\S+s", phrase)  # `from` is then only a filler
    if (span := years.span_of(phrase)) and not is_one_decade:
        return Term(Aspect.YEARS, span=span)
    franchise = _FRANCHISE.fullmatch(phrase)
    if franchise and (series := names.series_by_key.get(titles.loose_key(franchise[1]))):
        return Term(Aspect.SERIES, series)
    if term := _fixed_terms().get(key) or _fixed_terms().get(key.removesuffix("s")):
        return term
    if phrase.title() in names.languages.listed:
        return Term(Aspect.LANGUAGE, phrase.title())
    series = None if key.isdecimal() else names.series_by_key.get(titles.loose_key(phrase))
    if series and (series.startswith("A ") or not phrase.startswith("a ")):  # `a murder mystery` is no title
        return Term(Aspect.SERIES, series)
    return _person(phrase.removesuffix("'s"), names)


def _person(phrase: str, names: NameIndex) -> Term | None:
    """Find a person, whose names may be run together unless that makes a short word: `deniro`, but not `huge`."""
    key = titles.plain_key(phrase)
    person = names.person_by_key.get(key)
    is_by_chance = (
        person and len(key) < SHORTEST_MISSPELT_WORD and " " not in phrase and key not in titles.plain_words(person)
    )
    return Term(Aspect.PERSON, person) if person and not is_by_chance else None


def term_for_keyword(phrase: str, search: KeywordSearch) -> Term | None:
    """Return the search for a phrase, if it is something that films are described by."""
    found = search.words(phrase)
    return Term(Aspect.WORDS, found.name) if found.is_established and len(found.fits) else None


def term_for_misspelling(phrase: str, names: NameIndex) -> Term | None:
    """Return what a phrase means if it is one slip away from a known one. The first letter must be right."""
    key = titles.plain_key(phrase)
    if len(key.removesuffix("ing")) < SHORTEST_MISSPELT_WORD:  # boring is no slip for boxing
        return None
    terms = {language.lower(): Term(Aspect.LANGUAGE, language) for language in names.languages.listed} | _fixed_terms()
    if close := _one_slip_from(key, terms):
        return terms[close]
    if len(key) >= SHORTEST_MISSPELT_NAME and (close := _one_slip_from(key, names.person_by_key)):
        return Term(Aspect.PERSON, names.person_by_key[close])
    return None


def _one_slip_from(key: str, known: Mapping[str, object]) -> str | None:
    found = process.extract(key, known.keys(), scorer=OSA.distance, score_cutoff=1)
    return next((other for other, _, _ in found if other[0] == key[0]), None)


def _length(phrase: str) -> Span | None:
    for spelled, figures in _SPELLED_LENGTHS.items():
        phrase = phrase.replace(spelled, figures)
    if found := re.fullmatch(r"(\d{2,3}) ?(?:-|–|to) ?(\d{2,3}) ?min(?:ute)?s?", phrase):
        return int(found[1]), int(found[2])
    found = re.fullmatch(rf"(?:({_AT_LEAST})|({_AT_MOST}))? ?(\d.*?)(?: long| or less| or under| max)?", phrase)
    minutes = minutes_in(found[3]) if found else None
    if not (found and minutes and 20 <= minutes <= 600):
        return None
    if found[1]:
        return minutes, ANY_LENGTH
    return (0, minutes) if found[2] or not found[3].isdecimal() else None


@cache
def _fixed_terms() -> dict[str, Term]:
    """Map each phrase that doesn't depend on the catalog to its term. Later ones win."""
    spellings: list[tuple[str, Term]] = [(genre, Term(Aspect.GENRE, genre)) for genre in GENRES]
    for other in ("animated", "noir", "romantic", "science fiction"):
        spellings.append((other, Term(Aspect.GENRE, genres_in(other)[0])))
    for theme in themes.vocabulary().values():
        shortened = (theme.name.removeprefix("the "), theme.name.removesuffix("s"))
        spellings += [(name, Term(Aspect.THEME, theme.name)) for name in shortened]
    for theme in themes.vocabulary().values():
        spellings += [(name, Term(Aspect.THEME, theme.name)) for name in (*theme.synonyms, theme.name)]
    spellings += [(cinema, Term(Aspect.CINEMA, cinema)) for cinema in CINEMAS]
    spellings += [(quality, Term(Aspect.QUALITY, quality)) for quality in Quality]
    for term, phrases in _OTHER_SPELLINGS.items():
        spellings += [(phrase, term) for phrase in phrases.split(";")]
    return {titles.plain_key(spelling): term for spelling, term in spellings}
