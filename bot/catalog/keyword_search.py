"""Finds the films that a word or a phrase describes, by the keyword index and a list of synonyms."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from bot.catalog import pipe_tables, themes, titles
from bot.catalog.keyword_index import KeywordIndex, Label, LabelHit, LabelKind
from recommender.arrays import F32, Floats, IdIndex, Ids, Ints, gather

# Each multiplies how well a film fits.
PART_OF_A_LABEL = 0.8  # `train`, in "train robbery"
ONLY_RELATED = 0.7  # "space station", for `spaceship`
ONLY_MADE_THERE = 0.8  # for `italy`, which mostly means the setting
SAID_AGAIN = 0.45  # for a film's second label that fits, which adds to its first: a keyword, and the premise too

LEAST_FILMS_TO_ESTABLISH = 2
LEAST_FILMS_TO_SUGGEST = 5
_SEARCHES_REMEMBERED = 1024
_NAMES = (LabelKind.COUNTRY, LabelKind.STUDIO, LabelKind.COMPOSER, LabelKind.SOURCE, LabelKind.AWARD)
# Keywords that aren't about the things that their words name.
_IDIOMS = """cat and mouse;cat burglar;fish out of water;new mexico;new england;new wave;eat the rich;cabin fever
    ;black lead;female lead;one man army;based on a book;based on a play;based on a tv show;breaks the fourth wall
    ;race against time;coming of age;road trip;brat pack;fly on the wall;snow white;spider man;black sheep;lone wolf
    ;loan shark;card shark;guinea pig;ugly duckling;rat race;toilet humor;directed by a woman;battle of the sexes
    ;cold case;love triangle;hand drawn;long take;found family;found footage;bear market;stop motion;slow romance
    ;war on drugs;turf war;gang war;class war;prank war;drug war;glass ceiling;witch hunt;ghost writer;ghost town
    ;end of the world;last stand;first contact;single location"""
_ONLY_WHOLE = {idiom.strip() for idiom in _IDIOMS.split(";")}


class Synonyms(NamedTuple):
    """A row of `synonyms.csv`. An entry such as `country:Ireland` is looked for in that kind of label alone."""

    name: str
    meanings: tuple[str, ...]
    related: tuple[str, ...]


class Found(NamedTuple):
    """The films that a search found. The arrays have one value a film."""

    name: str  # what was searched for, as the catalog spells it
    positions: IdIndex
    fits: Floats  # about 1 for a film that is all about it
    rows: Ints  # of the label that fits best
    whole_count: int  # the films that have it as a whole label, and not only as words in one
    is_a_name: bool  # of a studio, an author and the like, or an entry among the synonyms

    @property
    def is_established(self) -> bool:
        """Whether it is a thing that films are described by, and not a word that happens to turn up."""
        return self.is_a_name or self.whole_count >= LEAST_FILMS_TO_ESTABLISH

    def fit(self, film_ids: Ids) -> Floats:
        """Say how well each film fits, with 0 for not at all."""
        return gather(self.fits, self.positions(film_ids), 0)


class KeywordSearch:
    def __init__(self, index: KeywordIndex) -> None:
        self._index = index
        self.words = lru_cache(_SEARCHES_REMEMBERED)(partial(_search_words, index))
        self.name = lru_cache(_SEARCHES_REMEMBERED)(partial(_search_name, index))

    def label(self, found: Found, film_id: int) -> Label | None:
        """Say what a search matched of a film."""
        position = found.positions.one(film_id)
        return self._index.label(found.rows[position]) if position >= 0 else None

    @cached_property
    def common_labels(self) -> dict[str, str]:
        """The labels worth suggesting, the commonest first, by their words without case or accents."""
        index = self._index
        film_counts = np.diff(index.weights.indptr)
        rows = np.argsort(-film_counts, kind="stable")[: np.count_nonzero(film_counts >= LEAST_FILMS_TO_SUGGEST)]
        return {titles.plain_phrase(index.texts[row]): index.texts[row] for row in rows}

    def is_a_keyword(self, phrase: str) -> bool:
        """Say whether the guide describes several films by a phrase, which is more than a tag's word for it."""
        return phrase in self._keywords

    def common_keyword(self, phrase: str) -> str | None:
        """Return the guide's spelling of a phrase, if it describes many films by it."""
        text, film_count = self._keywords.get(phrase) or self._keywords.get(phrase.removesuffix("s"), ("", 0))
        return text if film_count >= LEAST_FILMS_TO_SUGGEST else None

    @cached_property
    def _keywords(self) -> dict[str, tuple[str, int]]:
        """The guide's keywords that several films have, each with its spelling and its count, by its lower case."""
        film_counts = np.bincount(self._index.keyword_vectors.indices)
        counted = [(self._index.texts[row], int(film_counts[row])) for row in np.flatnonzero(film_counts).tolist()]
        return {text.lower(): (text, film_count) for text, film_count in counted}


def has_synonyms(phrase: str) -> bool:
    return _key(phrase) in _synonyms()


def _search_words(index: KeywordIndex, phrase: str) -> Found:
    """Search every kind of label for a phrase and its synonyms."""
    known = _synonyms().get(_key(phrase))
    full_name = index.name_by_surname.get(titles.plain_key(phrase))
    wanted = known or Synonyms(phrase, (phrase, full_name) if full_name else (phrase,), ())
    hits = [hit for meaning in wanted.meanings for hit in _hits(index, meaning)]
    whole = [hit.row for hit, fit in hits if fit > PART_OF_A_LABEL or hit.kind in _NAMES]
    names = [hit.row for hit, _ in hits if hit.kind in _NAMES]
    hits += [(hit, ONLY_RELATED * fit) for other in wanted.related for hit, fit in _hits(index, other, only_whole=True)]

    spelt_so = [row for row in whole if titles.plain_key(index.texts[row]) == titles.plain_key(wanted.name)]
    namers = spelt_so if known else names or spelt_so
    name = index.texts[max(namers, key=index.film_count)] if namers else wanted.name
    return _found(index, name, hits, sum(map(index.film_count, whole)), is_a_name=bool(known or names))


def _search_name(index: KeywordIndex, name: str) -> Found:
    """Search for a theme or a person, which counts only as a whole label."""
    theme = themes.vocabulary().get(name)
    spellings = [name, *theme.synonyms] if theme else [name]
    hits = [(hit, fit) for spelling in spellings for hit, fit in _hits(index, spelling, only_whole=True)]
    hits = [(hit, fit) for hit, fit in hits if hit.kind != LabelKind.THEME]  # the shelf has those
    return _found(index, name, hits, 0, is_a_name=True)


def _hits(index: KeywordIndex, entry: str, only_whole: bool = False) -> Iterator[tuple[LabelHit, float]]:
    """Find the labels that have a phrase, each with how well it fits."""
    kind, _, phrase = entry.partition(":")
    if kind.upper() not in LabelKind.__members__:
        kind, phrase = "", entry
    words = titles.plain_words(phrase)
    found = index.with_phrase(words)
    if kind:
        found = [hit for hit in found if hit.kind.name == kind.upper() and hit.words.split() == words]
    spelling = _singular(words)
    their_spellings = [_singular(hit.words.split()) for hit in found]
    is_a_label = spelling in their_spellings
    for hit, their_spelling in zip(found, their_spellings, strict=True):
        is_spelt_so = spelling in their_spelling
        if not is_spelt_so and (is_a_label or only_whole or hit.kind in _NAMES):
            continue  # a stem is for when nothing is spelt so, or `train` would find "training"
        if len(hit.words.split()) == len(words):
            yield hit, ONLY_MADE_THERE if hit.kind == LabelKind.COUNTRY and not kind else 1
        elif not (only_whole or hit.kind in _NAMES or hit.words in _ONLY_WHOLE):
            yield hit, PART_OF_A_LABEL


def _found(
    index: KeywordIndex, name: str, hits: list[tuple[LabelHit, float]], whole_count: int, is_a_name: bool
) -> Found:
    """Work out how well each film of these labels fits, from the two that fit it best."""
    fit_by_row = {hit.row: fit for hit, fit in sorted(hits, key=lambda pair: pair[1])}
    rows = np.array(list(fit_by_row), np.int32)
    cells = index.weights[rows].tocoo()
    fits = cells.data * np.array(list(fit_by_row.values()), F32)[cells.row]
    order = np.lexsort((-fits, cells.col))  # by film, and each film's best first
    columns, firsts, counts = np.unique(cells.col[order], return_index=True, return_counts=True)
    best = order[firsts]
    second_best = np.where(counts > 1, fits[order.take(firsts + 1, mode="clip")], 0)
    total = (fits[best] + SAID_AGAIN * second_best).astype(F32)
    return Found(name, IdIndex(index.film_ids[columns]), total, rows[cells.row[best]], whole_count, is_a_name)


def _singular(words: Iterable[str]) -> str:
    """Join words so that plurals compare equal to singulars, with a space at each end."""
    return f" {' '.join(map(_singular_word, words))} "


def _singular_word(word: str) -> str:
    stem = word.removesuffix("s").removesuffix("e") if len(word) > 3 else word
    return f"{stem[:-1]}y" if stem.endswith("i") else stem


def _key(phrase: str) -> str:
    return _singular(titles.plain_words(phrase))


@cache
def _synonyms() -> dict[str, Synonyms]:
    by_key: dict[str, Synonyms] = {}
    for row in pipe_tables.read("synonyms.csv"):
        typed, meanings, related = map(pipe_tables.listed, row.values())
        by_key |= dict.fromkeys(map(_key, typed), Synonyms(typed[0], meanings or typed, related))
    return by_key
