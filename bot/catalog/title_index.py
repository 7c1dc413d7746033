"""An index of films by name. It finds candidates and says how well each fits; `resolver` decides."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bot.catalog import titles
from bot.catalog.packed_strings import PackedStrings
from bot.catalog.titles import SearchText
from bot.core.film import Film
from recommender.arrays import F32, Floats, Ints, Mask

CANDIDATES = 40  # kept from each way of looking
MIN_LIKENESS = 75
FAME_PER_POINT = 8  # this much more fame is worth one point of a match's score
_LAST_LETTER = "\U0010ffff"


class TitleFit(IntEnum):
    """How a name fits the text, weakest first."""

    FUZZY = 0  # only with typos
    ALL_WORDS = 1  # has every word
    PREFIX = 2  # starts with the text
    TRANSLATION = 3  # the text is its title in another country, and another film's own
    TITLE_PART = 4  # the text is its title or subtitle
    SERIES_NAME = 5  # the text names it by its series: `harry potter 3`
    LOOSE = 6  # the same but for an article or how numbers are written
    EXACT = 7


class IndexHit(NamedTuple):
    position: int  # of the film, among those that were indexed
    fit: TitleFit
    closeness: float  # 0-1: the share of the name that the text accounts for


@dataclass(frozen=True, eq=False)
class TitleIndex:
    # One entry a film.
    fame: Floats
    years: Ints

    # One entry a name, called a row.
    keys: PackedStrings
    owners: Ints  # the position of its film
    lengths: Ints
    letters: Ints  # which letters it has, as bits

    # The rows that hold each word. Words are sorted, so all with one beginning are one slice of `word_rows`.
    words: PackedStrings
    word_starts: Ints
    word_rows: Ints

    # Every key that names a film outright, sorted, with the film's position and the `TitleFit` that it gives.
    whole_keys: PackedStrings
    whole_places: Ints
    whole_fits: Ints

    @classmethod
    def of(cls, films: Sequence[Film]) -> Self:
        keys: list[str] = []
        owners: list[int] = []
        rows_by_word = defaultdict(list)
        whole: list[tuple[str, int, TitleFit]] = []
        for position, film in enumerate(films):
            for name, fit in _searchable_names(film):
                text = SearchText(name)
                for word in {*text.loose_words, *text.plain_words}:
                    rows_by_word[word].append(len(keys))
                keys.append(text.loose_key)
                owners.append(position)
                whole += [(key, position, its_fit) for key, its_fit in _whole_keys(name, text, fit)]
        whole.sort()
        words = sorted(rows_by_word)
        return cls(
            fame=np.array([film.fame for film in films], F32),
            years=np.array([film.year or 0 for film in films], np.int16),
            keys=PackedStrings.of(keys),
            owners=np.array(owners, np.int32),
            lengths=np.array([max(len(key), 1) for key in keys], np.int32),
            letters=np.array([_letter_bits(key) for key in keys], np.uint32),
            words=PackedStrings.of(words),
            word_starts=np.cumsum([0, *(len(rows_by_word[word]) for word in words)]),
            word_rows=np.fromiter(chain.from_iterable(rows_by_word[word] for word in words), np.int32),
            whole_keys=PackedStrings.of(key for key, _, _ in whole),
            whole_places=np.array([position for _, position, _ in whole], np.int32),
            whole_fits=np.array([fit for _, _, fit in whole], np.int8),
        )

    def best_known(self, count: int) -> list[int]:
        """Return the positions of the most famous films."""
        return _top_positions(self.fame, count).tolist()

    def named(self, text: SearchText) -> Iterator[IndexHit]:
        """Find films with this whole name, title, subtitle or place in a series. It is quick enough for imports."""
        for key in {text.plain_key, text.loose_key}:
            for entry in self.whole_keys.positions_of(key):
                fit = TitleFit(self.whole_fits[entry])
                if fit == TitleFit.EXACT and key != text.plain_key:
                    fit = TitleFit.LOOSE
                yield IndexHit(int(self.whole_places[entry]), fit, 1.0)

    def containing(self, text: SearchText, year: int | None) -> Iterator[IndexHit]:
        """Find films with a name that holds every word, the last one perhaps unfinished."""
        if not text.loose_words or not len(self.keys):
            return
        # A last "i" or "ten" was read as a number, though it may be the start of a word.
        found = self._with_word(text.loose_words[-1], unfinished=True) | self._with_word(
            text.plain_words[-1], unfinished=True
        )
        for word in text.loose_words[:-1]:
            found &= self._with_word(word)
        for row, closeness in self._best(found, text, year):
            starts_alike = self.keys[row].startswith((text.loose_key, text.plain_key))
            yield self._hit(row, TitleFit.PREFIX if starts_alike else TitleFit.ALL_WORDS, closeness)

    def near(self, text: SearchText, year: int | None) -> Iterator[IndexHit]:
        """Find films with a name spelt nearly like the text, or that holds words spelt nearly like its words."""
        if len(text.loose_key) >= 3 and len(self.keys):
            yield from self._near_as_a_whole(text, year)
            yield from self._near_word_by_word(text, year)

    def _near_as_a_whole(self, text: SearchText, year: int | None) -> Iterator[IndexHit]:
        # Typos change few letters and little of the length, which rules out most names at a glance.
        few_other_letters = np.bitwise_count(self.letters ^ _letter_bits(text.loose_key)) <= 3
        about_as_long = abs(self.lengths - len(text.loose_key)) <= 2 + len(text.loose_key) // 5
        rows = np.flatnonzero(few_other_letters & about_as_long)
        keys = self.keys.take(rows)
        likeness = process.cdist([text.loose_key], keys, scorer=fuzz.ratio, score_cutoff=MIN_LIKENESS)[0] / 100
        rows = rows[likeness > 0]
        likeness = likeness[likeness > 0]
        for best in _top_positions(likeness + self._bonus(rows, year) / 10, CANDIDATES):
            with_swaps = OSA.normalized_similarity(text.loose_key, self.keys[rows[best]])  # counts "clbu" as one typo
            yield self._hit(rows[best], TitleFit.FUZZY, max(likeness[best], with_swaps))

    def _near_word_by_word(self, text: SearchText, year: int | None) -> Iterator[IndexHit]:
        found = np.ones(len(self.keys), bool)
        for word in text.loose_words:
            found &= np.logical_or.reduce([self._with_word(spelling) for spelling in self._spellings(word)])
            if not found.any():
                return
        for row, closeness in self._best(found, text, year):
            yield self._hit(row, TitleFit.FUZZY, 0.75 + closeness / 10)

    def _spellings(self, word: str) -> list[str]:
        """Return the word, and the known words a typo away that start with its letter."""
        if len(word) < 4 or word.isdigit():
            return [word]
        known = self.words.listed
        same_initial = known[bisect_left(known, word[0]) : bisect_left(known, word[0] + _LAST_LETTER)]
        typos = 1 if len(word) < 8 else 2
        close = process.extract(word, same_initial, scorer=OSA.distance, score_cutoff=typos, limit=8)
        return [word, *(spelling for spelling, _, _ in close)]

    def _with_word(self, word: str, unfinished: bool = False) -> Mask:
        first = bisect_left(self.words.listed, word)
        last = bisect_right(self.words.listed, word + _LAST_LETTER if unfinished else word)
        found = np.zeros(len(self.keys), bool)
        found[self.word_rows[self.word_starts[first] : self.word_starts[last]]] = True
        return found

    def _best(self, found: Mask, text: SearchText, year: int | None) -> Iterator[tuple[int, float]]:
        rows = np.flatnonzero(found)
        closeness = (len(text.loose_key) / self.lengths[rows]).clip(max=1)
        for best in _top_positions(closeness / 2 + self._bonus(rows, year), CANDIDATES):
            yield rows[best], closeness[best]

    def _bonus(self, rows: Ints, year: int | None) -> Floats:
        positions = self.owners[rows]
        bonus = self.fame[positions] / FAME_PER_POINT
        if year:
            bonus += abs(self.years[positions] - year) <= 1
        return bonus

    def _hit(self, row: int, fit: TitleFit, closeness: float) -> IndexHit:
        return IndexHit(int(self.owners[row]), fit, float(closeness))


def _searchable_names(film: Film) -> Iterator[tuple[str, TitleFit]]:
    for name in film.names:
        yield name, TitleFit.EXACT
    for name in film.translations:
        yield name, TitleFit.TRANSLATION
    if film.series:
        for name in titles.names_in_series(film.title, film.series, film.part):
            yield name, TitleFit.SERIES_NAME


def _whole_keys(name: str, text: SearchText, fit: TitleFit) -> Iterator[tuple[str, TitleFit]]:
    yield text.plain_key, fit
    if text.loose_key != text.plain_key:
        yield text.loose_key, min(fit, TitleFit.LOOSE)
    if fit == TitleFit.EXACT:
        for part in titles.parts(name):
            yield titles.loose_key(part), TitleFit.TITLE_PART


def _top_positions(scores: Floats, count: int) -> Ints:
    """Return the positions of the highest scores, from the top down."""
    cut = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    above = np.flatnonzero(scores >= cut)
    return above[np.argsort(-scores[above], kind="stable")[:count]]


def _letter_bits(key: str) -> int:
    return sum({1 << (ord(letter) % 32) for letter in key})
