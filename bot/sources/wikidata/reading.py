"""Turns Wikidata's claims about an item into a `Film`, whichever of its services gave them."""

import calendar
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from bot.catalog import popularity, themes, titles
from bot.core.film import MAX_TITLE, YEARS, AgeGroup, Film, genres_in
from bot.files import sheets

# The kinds of film, with the label of each that also names a genre. Wikidata's match on class is exact.
CLASSES = {
    "Q11424": "",  # film
    "Q24869": "",  # feature film
    "Q229390": "",  # 3D film
    "Q506240": "",  # television film
    "Q24862": "",  # short film
    "Q226730": "silent film",
    "Q202866": "animated film",
    "Q29168811": "animated film",  # a feature
    "Q17517379": "animated film",  # a short
    "Q20650540": "anime film",
    "Q93204": "documentary film",
}
PORNOGRAPHY = {"Q185529", "Q16254232"}
TELEVISION = {
    "Q5398426",  # television series
    "Q1259759",  # miniseries
    "Q3464665",  # season
    "Q21191270",  # episode
    "Q526877",  # web series
    "Q63952888",  # anime television series
    "Q117467246",  # animated television series
}
MOST_ALIASES = 6
MOST_NAMES = 3  # of people, studios or works
MOST_TAGS = 8
LONGEST_SERIES = 30
LONGEST_NAME = 100
_MINUTES_IN = {"Q7727": 1, "Q11574": 1 / 60, "Q25235": 60}  # a minute, a second, an hour
_YEAR_PRECISION = 9
_MONTH_PRECISION = 10
_PG = "Q18665334"
_PG_13_BEGAN = 1985  # before it, PG covered Jaws
_AUDIENCES = {
    "Q18665330": AgeGroup.FAMILY,  # G
    _PG: AgeGroup.FAMILY,
    "Q18665339": AgeGroup.TEEN,  # PG-13
    "Q18665344": AgeGroup.ADULT,  # R
    "Q18665349": AgeGroup.ADULT,  # NC-17
}
_SERIES_ENDING = re.compile(r" \(?(?:film )?(?:series|trilogy|franchise|saga)\)?$", re.IGNORECASE)
_STUDIO_ENDING = re.compile(r"(?<!^Sony)(?<!^Marvel)(?: (?:Pictures|Productions?|Entertainment|Animation Studios))+$")
# Wikidata's labels, where the guide has another name for the same thing. Of the awards, the first that fits counts.
_COUNTRIES = {
    "United States": "USA",
    "United States of America": "USA",
    "United Kingdom": "UK",
    "People's Republic of China": "China",
    "West Germany": "Germany",
    "Kingdom of the Netherlands": "Netherlands",
    "Kingdom of Denmark": "Denmark",
    "Republic of Ireland": "Ireland",
}
AWARDS = {
    "Academy Award for Best Picture": "Best Picture",
    "Academy Award for Best Direct": "Best Director",
    "Academy Award for Best Actor": "Best Actor",
    "Academy Award for Best Actress": "Best Actress",
    "Academy Award for Best Animated Feature": "Best Animated Feature",
    "Academy Award for Best (International Feature|Foreign Language)": "Best International Feature",
    "Academy Award for Best Documentary Feature": "Best Documentary",
    "Academy Award": "Oscar",
    "Palme d'Or": "Palme d'Or",
    "Golden Lion": "Golden Lion",
    "Golden Bear": "Golden Bear",
    "BAFTA Award for Best Film$": "BAFTA",
    "Golden Globe Award for Best (Motion Picture|Animated Feature|Foreign Language|Non-English)": "Golden Globe",
    "Sundance.*Grand Jury Prize": "Sundance",
    "César Award for Best Film$": "César",
    "Goya Award for Best (Film|Picture)$": "Goya",
    "Golden Raspberry Award for Worst Picture": "Razzie",
}


@dataclass
class Claims:
    """A film's statements as text. An item is given by its label, unless the comment says its id."""

    names: list[str] = field(default_factory=list)  # the label first
    dates: list[tuple[str, str]] = field(default_factory=list)  # with the precision of each
    lengths: list[tuple[str, str]] = field(default_factory=list)  # with the id of each one's unit
    kinds: list[tuple[str, str]] = field(default_factory=list)  # classes and genres: id and label
    subjects: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)  # where it is set
    directors: list[str] = field(default_factory=list)
    has_woman_director: bool = False
    countries: list[str] = field(default_factory=list)
    studios: list[str] = field(default_factory=list)
    composers: list[str] = field(default_factory=list)
    based_on: list[str] = field(default_factory=list)  # authors, then works
    awards: list[str] = field(default_factory=list)
    translations: list[str] = field(default_factory=list)
    cast: list[str] = field(default_factory=list)  # the best known first
    languages: list[str] = field(default_factory=list)
    series: list[tuple[str, str]] = field(default_factory=list)  # with the film's place in each
    certificates: list[str] = field(default_factory=list)  # ids
    imdb_ids: list[str] = field(default_factory=list)
    tmdb_ids: list[str] = field(default_factory=list)
    article: str = ""
    articles: int = 0


def film_of(claims: Claims) -> Film | None:
    """Build a film from its claims. None for an item with no name that we can show."""
    names = list(dict.fromkeys(name[:MAX_TITLE] for name in claims.names if name))
    if not names:
        return None
    released = min(filter(None, (_last_day(*dated) for dated in claims.dates)), default=None)
    year = released.year if released else None
    kinds = [CLASSES.get(item) or label for item, label in claims.kinds]
    series, part = _series(names[0], claims.series)
    return Film(
        title=names[0],
        aliases=tuple(names[1 : 1 + MOST_ALIASES]),
        year=year,
        released=released.isoformat() if released else None,
        genres=genres_in(" | ".join(kind for kind in kinds if "family drama" not in kind)),
        themes=themes.from_labels([*kinds, *claims.subjects]),
        runtime_minutes=min(filter(None, (_minutes(*length) for length in claims.lengths)), default=None),
        language=_language(claims.languages),
        directors=_distinct(claims.directors),
        leads=_distinct(claims.cast),
        series=series,
        part=part,
        audience=_audience(claims.certificates, year),
        imdb_id=_first_number(tag.removeprefix("tt") for tag in claims.imdb_ids if tag.startswith("tt")),
        tmdb_id=_first_number(claims.tmdb_ids),
        article=claims.article[:MAX_TITLE] or None,
        fame=popularity.fame_of_articles(claims.articles) if claims.articles else 0,
        pornographic=any(item in PORNOGRAPHY or "pornograph" in label.lower() for item, label in claims.kinds),
        television=any(item in TELEVISION for item, _ in claims.kinds),
        tags=_distinct((label.lower() for label in (*claims.subjects, *claims.places)), MOST_TAGS),
        countries=_country(claims.countries),
        studios=_distinct(_STUDIO_ENDING.sub("", name) for name in claims.studios),
        composers=_distinct(claims.composers),
        based_on=_distinct(name for name in claims.based_on if name != names[0]),
        awards=tuple(dict.fromkeys(filter(None, map(_award, claims.awards)))),
        directed_by_a_woman=claims.has_woman_director,
        translations=_distinct((name for name in claims.translations if name not in names), MOST_ALIASES),
    )


def _last_day(time: str, precision: str) -> date | None:
    """Return the last day that a date could mean. One known only by its year is written as 1 January, or day 0."""
    found = re.match(r"\+?(\d{4})-(\d\d)-(\d\d)", time)
    level = sheets.whole_number(precision)
    if not found or int(found[1]) not in YEARS or (level is not None and level < _YEAR_PRECISION):
        return None
    year, month, day = map(int, found.groups())
    if level == _YEAR_PRECISION or not 1 <= month <= 12:
        return date(year, 12, 31)
    days = calendar.monthrange(year, month)[1]
    return date(year, month, days if level == _MONTH_PRECISION or not 1 <= day <= days else day)


def _minutes(amount: str, unit: str) -> int | None:
    minutes = round((sheets.number(amount) or 0) * _MINUTES_IN.get(unit, 0))
    return minutes if 0 < minutes < 1500 else None


def _language(labels: Sequence[str]) -> str | None:
    """Return the language if there is just one. Of several, Wikidata doesn't say which is the main one."""
    if len(set(labels)) != 1 or not labels[0]:
        return None
    language = labels[0].removesuffix(" language")[:LONGEST_NAME]
    for family, name in (("English", "English"), ("Portuguese", "Portuguese"), ("Standard Chinese", "Mandarin")):
        if language.endswith(family):
            return name
    return "Mandarin" if "Mandarin" in language or language == "Putonghua" else language


def _distinct(names: Iterable[str], most: int = MOST_NAMES) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name[:LONGEST_NAME] for name in names if name))[:most]


def _country(labels: Sequence[str]) -> tuple[str, ...]:
    """Return the country if there is just one. Of several, Wikidata doesn't say which is the main one."""
    return _distinct(_COUNTRIES.get(label, label) for label in labels) if len(labels) == 1 else ()


def _award(label: str) -> str | None:
    return next((award for pattern, award in AWARDS.items() if re.match(pattern, label)), None)


def _series(title: str, claims: Sequence[tuple[str, str]]) -> tuple[str | None, int | None]:
    """Pick the series that the title carries. The same property also holds studios' catalogues and top-100 lists."""
    for label, ordinal in claims:
        name = _SERIES_ENDING.sub("", label)
        key = titles.loose_key(name)
        if key and key in titles.loose_key(title):
            part = sheets.whole_number(ordinal)
            return name, part if part and 0 < part <= LONGEST_SERIES else None
    return None, None


def _audience(certificates: Sequence[str], year: int | None) -> str | None:
    found = {_AUDIENCES[item] for item in certificates if item in _AUDIENCES}
    if _PG in certificates and (year is None or year < _PG_13_BEGAN):
        found.add(AgeGroup.TEEN)
    return max(found, key=list(AgeGroup).index).value if found else None


def _first_number(texts: Iterable[str]) -> int | None:
    return min((int(text) for text in texts if text.isascii() and text.isdecimal() and len(text) <= 10), default=None)
