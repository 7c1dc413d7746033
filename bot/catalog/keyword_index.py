"""An index of what films are about and who is behind them, for words that a filter's grammar doesn't know.

A label is one thing said of films: a keyword, a studio, a premise. Each distinct label is indexed once, and a matrix
says how much it is true of each film.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from bot.catalog import titles
from bot.catalog.packed_strings import PackedStrings
from bot.core.film import Film
from bot.storage import full_text
from bot.storage.full_text import FullText
from recommender.arrays import F32, Floats, IdIndex, Ids, Ints, divide, gather

BY_A_WOMAN = "directed by a woman"

# How much a label says of a film. Its first keyword or theme says 1.
PER_PLACE = 0.045  # less, for each keyword before it
CO_DIRECTED_WEIGHT = 0.75
TAG_WEIGHT = 0.6
PREMISE_WEIGHT = 0.5

LEAST_FILMS_FOR_SURNAME = 3
# Keywords that say how a film is made or cast, and so little of what it is like.
_INCIDENTAL = re.compile(r"based on an? .+|remake|sequel|\w+ lead|ensemble cast|great soundtrack|practical effects")


class LabelKind(IntEnum):
    KEYWORD = auto()
    THEME = auto()
    PREMISE = auto()
    COUNTRY = auto()
    STUDIO = auto()
    COMPOSER = auto()
    SOURCE = auto()
    AWARD = auto()


class Label(NamedTuple):
    kind: LabelKind
    text: str


class LabelHit(NamedTuple):
    row: int
    kind: LabelKind
    words: str  # the label's, without case, accents or punctuation


@dataclass(frozen=True, eq=False)
class KeywordIndex:
    film_ids: Ints  # of the films that have any label
    texts: PackedStrings  # one a label, as are the kinds
    kinds: Ints
    weights: sp.csr_array  # (labels, films)
    keyword_vectors: sp.csr_array  # (films, labels): unit rows, in which a rare keyword counts for more
    surnames: PackedStrings  # "surname full name" of each author or composer who may be called by it
    built_text: Ints  # bytes from `full_text.build`

    @classmethod
    def of(cls, films: Sequence[Film]) -> Self:
        film_ids: list[int] = []
        rows: dict[Label, int] = {}
        cells = array("f")  # a label's row, a film's column, the weight, and whether it counts in likeness
        for film in films:
            labels = dict(reversed(list(_weighted_labels(film))))  # a label that comes twice keeps its first weight
            telling = {Label(LabelKind.KEYWORD, keyword) for keyword in film.keywords if is_telling_of(keyword)}
            for label, weight in labels.items():
                cells.extend((rows.setdefault(label, len(rows)), len(film_ids), weight, label in telling))
            if labels:
                film_ids.append(film.id)

        label_rows, columns, weights, are_telling = np.array(cells, F32).reshape(-1, 4).T
        places = label_rows.astype(np.int32), columns.astype(np.int32)
        shape = len(rows), len(film_ids)
        return cls(
            film_ids=np.array(film_ids, np.int64),
            texts=PackedStrings.of(" ".join(label.text.split()) for label in rows),
            kinds=np.array([label.kind for label in rows], np.int8),
            weights=sp.csr_array((weights, places), shape),
            keyword_vectors=_unit_rows(sp.csr_array((weights * are_telling, places), shape)),
            surnames=PackedStrings.of(_known_by_surname(films)),
            built_text=np.frombuffer(full_text.build(titles.plain_phrase(label.text) for label in rows), np.uint8),
        )

    def label(self, row: int) -> Label:
        return Label(LabelKind(self.kinds[row]), self.texts[row])

    def with_phrase(self, words: Sequence[str]) -> list[LabelHit]:
        """Find the labels that have these words in a row, in any inflection."""
        return [LabelHit(row, LabelKind(self.kinds[row]), text) for row, text in self._full_text.with_phrase(words)]

    def film_count(self, row: int) -> int:
        return int(self.weights.indptr[row + 1] - self.weights.indptr[row])

    @cached_property
    def _full_text(self) -> FullText:
        return FullText(self.built_text.tobytes())

    @cached_property
    def name_by_surname(self) -> dict[str, str]:
        return dict(entry.split(" ", 1) for entry in self.surnames.listed)

    @cached_property
    def columns(self) -> IdIndex:
        """Each film's column in `weights`."""
        return IdIndex(self.film_ids)

    def likeness(self, film_id: int, others: Ids) -> Floats:
        """Say how far each of the others shares a film's keywords, from 0 to 1."""
        column = self.columns.one(film_id)
        if column < 0:
            return np.zeros(len(others), F32)
        cosines = self.keyword_vectors @ self.keyword_vectors[[column]].toarray()[0]
        return gather(cosines, self.columns(others), 0)


@lru_cache(16_384)
def is_telling_of(keyword: str) -> bool:
    """Say whether sharing a keyword makes two films alike."""
    return not _INCIDENTAL.fullmatch(keyword.lower())


def _weighted_labels(film: Film) -> Iterator[tuple[Label, float]]:
    for kind, ranked in ((LabelKind.KEYWORD, film.keywords), (LabelKind.THEME, film.themes)):
        for place, text in enumerate(ranked):
            yield Label(kind, text), max(1 - PER_PLACE * place, PREMISE_WEIGHT) if is_telling_of(text) else 1
    for tag in film.tags:
        yield Label(LabelKind.KEYWORD, tag), TAG_WEIGHT
    if film.directed_by_a_woman:
        yield Label(LabelKind.KEYWORD, BY_A_WOMAN), 1 if len(film.directors) == 1 else CO_DIRECTED_WEIGHT
    if film.premise:
        yield Label(LabelKind.PREMISE, film.premise), PREMISE_WEIGHT
    named = (
        (LabelKind.COUNTRY, film.countries[:1]),  # a co-producer doesn't make Inception British
        (LabelKind.STUDIO, film.studios),
        (LabelKind.COMPOSER, film.composers),
        (LabelKind.SOURCE, film.based_on),
        (LabelKind.AWARD, film.awards),
    )
    for kind, names in named:
        for name in names:
            yield Label(kind, name), 1


def _unit_rows(weights: sp.csr_array) -> sp.csr_array:
    """Turn labels × films into films × labels, weighted by rarity. A label of one film links none, so it is dropped."""
    weights.eliminate_zeros()
    film_counts = np.diff(weights.indptr)
    rarity = np.log1p(weights.shape[1] / film_counts.clip(min=1)) * (film_counts > 1)
    vectors = sp.csr_array(weights.multiply(rarity[:, None]).T, dtype=F32)
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    return sp.csr_array(vectors.multiply(divide(np.ones_like(lengths), lengths)[:, None]))


def _known_by_surname(films: Sequence[Film]) -> list[str]:
    """List the authors and composers of several films, unless the surname is also an everyday word, as King is."""
    film_counts = Counter(name for film in films if film.premise for name in (*film.composers, *film.based_on[:1]))
    everyday = {word for film in films for word in re.findall(r"\b[a-z]+\b", film.premise or "")}
    found: dict[str, str] = {}
    for name, count in film_counts.most_common():
        *first_names, surname = titles.plain_words(name)
        if first_names and count >= LEAST_FILMS_FOR_SURNAME and surname not in everyday:
            found.setdefault(surname, name)
    return [f"{surname} {name}" for surname, name in found.items()]
