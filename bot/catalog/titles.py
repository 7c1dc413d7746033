"""Parses and normalises titles, so that different spellings of one compare equal."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from bot.core.film import MAX_TITLE, YEARS

ARTICLES = ("the", "a", "an")
_FOREIGN_ARTICLES = "le|la|les|l'|un|une|il|lo|i|gli|una|el|los|las|der|die|das|ein|eine|de|het|een|den|det|en|o|os|as"
_TRAILING_ARTICLE = re.compile(rf"(.+?), (the|an?|{_FOREIGN_ARTICLES})((?:: .+)?)", re.IGNORECASE)
_YEAR = re.compile(r"\s*\((\d{4})(?:[-–]\d{0,4})?\)+$")
_ALIAS = re.compile(r"\s+\(((?:[^()]|\([^()]*\))+)\)$")
_ALSO_KNOWN_AS = re.compile(r"^a\.?k\.?a\.? ", re.IGNORECASE)
_UNFINISHED = re.compile(r"(?::|[:,] or| or)$", re.IGNORECASE)
_TYPED_YEAR = re.compile(r"(.*\S)(?:\s*[(\[](\d{4})[)\]]|[\s,]+(18[7-9]\d|19\d\d|20[0-3]\d))")
_SUBTITLE = re.compile(r": | [-–—] |, or | or \(")
_QUOTES = "\"'“”‘’„«»`"

_SPELLED = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi"
_SYNONYMS = {word: str(n) for words in (_SPELLED, _ROMAN) for n, word in enumerate(words.split(), 1)} | {
    "versus": "vs",
    "doctor": "dr",
    "mister": "mr",
}
_BEFORE_NUMBER = {"part", "pt", "episode", "ep", "vol", "volume", "chapter"}
_LETTERS = str.maketrans(
    {"&": " and ", "ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "þ": "th"}
    | dict.fromkeys("'’‘`ʼ")
    | dict.fromkeys(map(chr, range(0x300, 0x370)))  # accents, once split from their letters
)
_WORD = re.compile(r"[^\W_]+")


class ParsedTitle(NamedTuple):
    title: str
    year: int | None
    aliases: tuple[str, ...]


class SearchText:
    """A title or typed text, normalised for comparison: by `plain_words`, and further by `loose_words`."""

    def __init__(self, text: str) -> None:
        self.plain_words = plain_words(text)
        self.loose_words = loose_words(self.plain_words)
        self.plain_key = "".join(self.plain_words)
        self.loose_key = "".join(self.loose_words)


def parse_listing(text: str) -> ParsedTitle:
    """Read a title as MovieLens lists it: `Haine, La (Hate) (1995)` is La Haine, 1995, also called Hate."""
    text = " ".join(text.split())[:MAX_TITLE]
    year = None
    dated = _YEAR.search(text)
    if dated and dated.start() and int(dated[1]) in YEARS:
        text = text[: dated.start()]
        year = int(dated[1])

    aliases: list[str] = []
    while bracket := _ALIAS.search(text):
        before = text[: bracket.start()]
        if _UNFINISHED.search(before):  # the brackets belong to the title
            break
        aliases.insert(0, article_first(_ALSO_KNOWN_AS.sub("", bracket[1].strip())))
        text = before
    return ParsedTitle(article_first(text), year, tuple(filter(None, aliases)))


def article_first(text: str) -> str:
    """Turn `Matrix, The` into `The Matrix`."""
    found = _TRAILING_ARTICLE.fullmatch(text)
    if not found:
        return text
    title, article, subtitle = found.groups()
    space = "" if article.endswith("'") else " "
    return f"{article}{space}{title}{subtitle}"


def tidy(text: str) -> str:
    """Take stray spaces off typed text, and the quotes around it."""
    text = " ".join(text.split())
    if len(text) > 2 and text[0] in _QUOTES and text[-1] in _QUOTES:
        return text[1:-1].strip()
    return text


def split_year(text: str) -> tuple[str, int | None]:
    """Read `Dune 2021` or `Dune (2021)` as a title and a year. The number may really belong to the title."""
    found = _TYPED_YEAR.fullmatch(text)
    if not found:
        return text, None
    return tidy(found[1]), int(found[2] or found[3])


def split_bracketed_year(text: str) -> tuple[str, int | None]:
    """Read only `Dune (2021)`, where the number can't be part of the title."""
    return split_year(text) if text.endswith(")") else (text, None)


def plain_words(text: str) -> list[str]:
    """Split text into words without case, accents or punctuation. A title of punctuation alone is one word."""
    return _WORD.findall(unicodedata.normalize("NFKD", text).casefold().translate(_LETTERS)) or text.split()


def loose_words(words: list[str]) -> list[str]:
    """Drop a leading article and write numbers as digits: `the godfather part ii` is `godfather 2`."""
    if article_of(words):
        words = words[1:]
    words = [_SYNONYMS.get(word, word) for word in words]
    return [word for word, following in pairwise([*words, ""]) if not (word in _BEFORE_NUMBER and following.isdigit())]


def article_of(words: list[str]) -> str | None:
    return words[0] if len(words) > 1 and words[0] in ARTICLES else None


def plain_phrase(text: str) -> str:
    return " ".join(plain_words(text))


def plain_key(text: str) -> str:
    return "".join(plain_words(text))


def loose_key(text: str) -> str:
    return "".join(loose_words(plain_words(text)))


def parts(title: str) -> list[str]:
    """Split `Alien: Covenant` into its title and subtitles. A title in one piece has no parts."""
    pieces = _SUBTITLE.split(title)
    return pieces if len(pieces) > 1 else []


def names_in_series(title: str, series: str, part: int | None) -> set[str]:
    """Make the names that a film has by its series: `Harry Potter 3`, `lotr 3`, `lotr return of the king`."""
    series_words = SearchText(series).loose_words
    prefixes = [" ".join(series_words)]
    if len(series_words) > 1:
        prefixes.append("".join(word[0] for word in series_words))

    own_words = SearchText(title).loose_words
    if own_words[: len(series_words)] == series_words:
        own_words = own_words[len(series_words) :]
    endings = [" ".join(own_words)]
    while own_words and own_words[0] in (*ARTICLES, "and", "of"):
        own_words = own_words[1:]
    endings.append(" ".join(own_words))
    if part and (part > 1 or own_words):  # "Toy Story 1" is one star, not a name
        endings.append(str(part))

    names = {f"{prefix} {ending}" for prefix in prefixes for ending in endings if ending}
    return {name for name in names if loose_key(name) != loose_key(title)}
