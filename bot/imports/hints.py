"""Recognises column headings in several languages, as hints to what the columns hold."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from bot.files import sheets

LONGEST_HEADING = 120


class Hint(Enum):
    FILM = auto()
    NAME = auto()  # a film's or a person's
    OTHER_TITLE = auto()
    PERSON = auto()
    PICKER = auto()
    MY_SCORE = auto()
    SCORE = auto()
    SCORE_OR_NAME = auto()  # Mark
    SUMMARY = auto()
    YEAR = auto()
    RELEASED = auto()
    RATED_ON = auto()
    WATCHED = auto()  # a date, or yes and no
    STATUS = auto()
    DATE = auto()
    IMDB = auto()
    TMDB = auto()
    TYPE = auto()
    REVIEW = auto()
    DIRECTOR = auto()
    GENRES = auto()
    RUNTIME = auto()
    OTHER = auto()  # known to be none of the above


_FILM = "movie|film|filme|pelicula|title|titel|titre|titolo|titulo|tytul|фильм|название|映画|タイトル|영화|电影"
_SCORE = "rating|rate|score|stars|grade|nota|voto|bewertung|wertung|betyg|ocena|cijfer|puntuacion|оценка|評価|평점|评分"
_SCALE = r"(outof|of|sur|de|1to|0to)?\d{1,4}"
_SUMMARY = (
    r"average|avg|mean|median|total|sum|count|combined|consensus|highest|lowest|range|spread|st(an)?d(ard)?"
    r"dev(iation)?|moyenne|media|promedio|(durch)?schnitt|gemiddelde|snitt|srednia|min(imum)?|maximum"
)
_OTHERS_SCORE = r"imdb|tmdb|rotten|tomato|metacritic|metascore|letterboxd|club|group|critic|audience|community"
# Tried in order, against a heading without case, accents, spaces or punctuation.
_PATTERNS = {
    Hint.IMDB: r"const|tconst|imdb(id|url|link|number)?",
    Hint.TMDB: r"(tmdb|themoviedb)(id)?",
    Hint.OTHER_TITLE: rf"(original|english|alternate|alternative|other)({_FILM}|name)|({_FILM})origina(l|le)",
    Hint.FILM: rf"(the|which|what)?({_FILM})s?(title|name|watched|seen|year|didyouwatch|didwewatch)?"
    rf"|nameof(the)?({_FILM})",
    Hint.NAME: r"names?|nom|nombre|nome|naam|namn",
    Hint.PICKER: rf"(who|whose|whos)?({_FILM})?(pick|chose|choice|choos|select|suggest|nominat|propos|host|curat|turn)"
    rf"(n|e|ed|er|or|ion)?(by|it|(the)?({_FILM}))?|elegid[ao]por|choisipar|(aus)?gewahltvon",
    Hint.PERSON: r"(whatis|whats)?(your|first|full|user|member|discord|nick)name|(your)?email(address)?|who(areyou)?"
    r"|user|member|person|people|reviewer|rater|ratedby|voter|critic|viewer|friend|student|miembro|membre|mitglied",
    Hint.MY_SCORE: rf"(my|your|user|personal|mi|ma|meine)(star)?({_SCORE}|note|vote)s?({_SCALE})?|yourated",
    Hint.SUMMARY: rf"(.*({_SCORE}))?({_SUMMARY})s?({_SCORE})?s?({_SCALE})?|.*(average|avg).*"
    rf"|({_OTHERS_SCORE}).*({_SCORE}|total|meter|es).*|rt|letterboxd|metacritic|metascore|club|group"
    rf"|(max|high|low|best|worst|top)({_SCORE})|high|low",
    Hint.SCORE: rf"(star|film|movie|final|overall)?({_SCORE})s?({_SCALE})?|outof\d+|overall|howmanystars.*"
    rf"|(how(would|did|do)you)?(rate|like|find)(it|(the|this|tonights)({_FILM})?)({_SCALE})?",
    Hint.SCORE_OR_NAME: rf"(mark|star|note|vote)({_SCALE})?",
    Hint.YEAR: r"(release|film|movie)?year(released|ofrelease)?|jahr|annee|anno|ano|jaar|rok|год|年",
    Hint.RELEASED: r".*(releas|premiere|sortie|estreno).*",
    Hint.RATED_ON: r"daterated|rated(at|on|date)|(vote|rating)date",
    Hint.WATCHED: r"(date|last)?(watched|seen|viewed)(date|on|at|it)?|watchdate|(view|play)count|plays|views"
    r"|timeswatched|gesehen|vu|vist[ao]|gezien",
    Hint.STATUS: r"status|state|list|progress",
    Hint.DATE: r"date|datum|fecha|data|when|day|timestamp|дата",
    Hint.TYPE: r"(title|media)?(type|kind|typ|tipo)",
    Hint.REVIEW: r"(my|your)?(review|resena|critique|recensione|kritik)s?",
    Hint.DIRECTOR: r"directors?|directedby|regie|regisseur|realisateur|regista",
    Hint.GENRES: r"genres?|generos?|genere",
    Hint.RUNTIME: r"(runtime|runningtime|length|duration|duree|duracion|laufzeit)(mins?|minutes)?|mins|minutes",
    Hint.OTHER: r"|no|nr|num|number|index|order|position|rank(ing)?|place|(week|wk|night|round|meeting|session|season"
    r"|episode|month)(no|number)?|week(of)?|semana|woche|semaine|(movie|film|user|simkl|tvdb|trakt)?id|tvdb|(num)?votes|age"
    r"|notes|comments?|memo|description|tags?|themes?|url|uri|link|letterboxduri|re(watch|watches|watched)"
    r"|attended|oscars|awards|points|diff(erence)?|acting|story|plot|visuals|sound|music|cinematography|direction|writing"
    r"|pacing|rewatchability|.*(snacks?|food|device.*)|attendance|attendees|present|where|location|venue|platform|service|source|format|language|country"
    r"|with|watchedwith|cast|actors?|stars?ring|mood|created|modified|added|dateadded|price|cost|budget|decade"
    r"|guests|(guest|member)count|viewers|voters|headcount|turnout|(number|num|no)?of(people|guests|members|viewers|votes|voters|ratings)",
}
_COMPILED = {hint: re.compile(pattern) for hint, pattern in _PATTERNS.items()}
_STATED_SCALE = re.compile(
    r"(?:(?<![\d/])/|out of|(?<![\d-])\b[01] ?(?:-|–|to)|rating(?=10)|\bsur) ?([3-9]|10|20|100)\b(?![-/])"
    r"|\((5|10|20|100)\)",
    re.IGNORECASE,
)
_AROUND_A_NAME = re.compile(rf"(['’]s)? ?\b({_SCORE})s?\b( (by|from|de|von)\b)?", re.IGNORECASE)


def of(heading: str) -> Hint | None:
    """Return what a heading suggests, or None if it is unknown, as a person's name is."""
    return _hint(heading) if 0 < len(heading) <= LONGEST_HEADING else None


@lru_cache(4096)
def _hint(heading: str) -> Hint | None:
    key = unicodedata.normalize("NFC", sheets.heading(unicodedata.normalize("NFKD", heading)))
    if not key and heading != "#":
        return None
    return next((hint for hint, pattern in _COMPILED.items() if pattern.fullmatch(key)), None)


def scale_in(heading: str) -> int | None:
    """Return the scale that a heading such as "Score out of 10" names."""
    found = _STATED_SCALE.search(heading[:LONGEST_HEADING])
    return int(found[1] or found[2]) if found else None


def is_about_scores(heading: str) -> bool:
    return _AROUND_A_NAME.search(heading[:LONGEST_HEADING].replace("_", " ")) is not None


def name_in(heading: str) -> str:
    """Return the person in a heading such as "Member A's rating /10"."""
    heading = heading[:LONGEST_HEADING]
    if is_about_scores(heading):  # member_a_rating, but not pickle_rick
        heading = heading.replace("_", " ")
    name = _AROUND_A_NAME.sub("", _STATED_SCALE.sub("", heading)).replace("()", "").strip(" -–:")
    if name.startswith(("(", "[")) and name.endswith((")", "]")):
        name = name[1:-1]
    return " ".join(name.split()) or heading
