"""How often the film guide agrees with MovieLens and Wikidata. Each check returns what agrees and what doesn't."""

import csv
import gzip
import json
import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from bot.catalog import guide, titles
from bot.catalog.duplicates import DuplicateFinder
from bot.core.content import Content
from bot.core.film import Film
from bot.sources.movielens.edition import read_edition

LAST_CHECKED_YEAR = 2022
RUNTIME_SLACK = 5  # minutes
LANGUAGES = {
    "English": {"Q1860", "Q7976", "Q7979"}, "French": {"Q150"}, "Japanese": {"Q5287"}, "Korean": {"Q9176"},
    "Hindi": {"Q1568", "Q11051"}, "Spanish": {"Q1321"}, "Italian": {"Q652"}, "German": {"Q188"}, "Tamil": {"Q5885"},
    "Mandarin": {"Q9192", "Q727694", "Q7850", "Q262828", "Q24841726"}, "Cantonese": {"Q9186", "Q7033959", "Q7850"},
    "Portuguese": {"Q5146", "Q750553"}, "Russian": {"Q7737"}, "Swedish": {"Q9027"}, "Danish": {"Q9035"},
    "Persian": {"Q9168"}, "Telugu": {"Q8097"}, "Malayalam": {"Q36236"}, "Bengali": {"Q9610"}, "Polish": {"Q809"},
    "Norwegian": {"Q9043"}, "Thai": {"Q9217"}, "Turkish": {"Q256"}, "Arabic": {"Q13955"}, "Dutch": {"Q7411"},
}  # fmt: skip
COUNTRIES = {
    "Q30": "USA", "Q145": "UK", "Q142": "France", "Q17": "Japan", "Q668": "India", "Q183": "Germany", "Q16": "Canada",
    "Q713750": "Germany", "Q884": "South Korea", "Q38": "Italy", "Q29": "Spain", "Q408": "Australia", "Q148": "China",
    "Q34": "Sweden", "Q27": "Ireland", "Q8646": "Hong Kong", "Q35": "Denmark", "Q96": "Mexico", "Q155": "Brazil",
    "Q664": "New Zealand", "Q865": "Taiwan", "Q36": "Poland", "Q20": "Norway", "Q794": "Iran", "Q15180": "Soviet Union",
}  # fmt: skip
# What MovieLens's people tag a film with when it has each kind of content, or a fact.
CONTENT_TAGS = {
    Content.GORE: "gore|gory|gruesome|splatter",
    Content.VIOLENCE: "violent|brutal|brutality|torture|graphic violence",
    Content.SEXUAL_VIOLENCE: "rape|sexual abuse|sexual assault|sexual violence",
    Content.SEX: "sex scenes?|explicit sex|erotic",
    Content.SUICIDE: "suicide|suicide attempt",
    Content.ANIMAL_DEATH: "animal (death|cruelty|killing)|dog dies|dead dog|killing a dog",
    Content.FRIGHTENING: "scary|frightening|terrifying|jump scares?",
}
FACT_TAGS = {
    r"oscar \(best picture\)": lambda film: any(award.startswith("Best Picture") for award in film.awards),
    "palme d'or": lambda film: "Palme d'Or" in film.awards,
    "stephen king": lambda film: "Stephen King" in film.based_on,
    "shakespeare": lambda film: "William Shakespeare" in film.based_on,
    "pixar": lambda film: "Pixar" in film.studios,
    "studio ghibli": lambda film: "Studio Ghibli" in film.studios,
    "hans zimmer": lambda film: "Hans Zimmer" in film.composers,
    "ennio morricone": lambda film: "Ennio Morricone" in film.composers,
    "woman director|female director": lambda film: film.directed_by_a_woman,
}


class Agreement(NamedTuple):
    checked: int
    misses: list

    @property
    def rate(self):
        return 1 - len(self.misses) / self.checked


class Evidence:
    def __init__(self, folder):
        self.films = guide.films()
        with (folder / "ml-32m-film-stats.csv").open() as file:
            self._stats = {int(row["movieId"]): row for row in csv.DictReader(file)}
        listed = [self._with_count(film) for film in read_edition(folder / "ml-32m-sample", with_ratings=False).films]
        self._in_movielens = self._twins(listed)

        with gzip.open(folder / "wikidata/wikidata-movies.json.gz", "rt", encoding="utf-8") as file:
            self._older = [json.loads(line) for line in file]
        self._in_older = self._twins([_film(item.get("label"), item.get("publication_date")) for item in self._older])
        by_imdb_id = {item.get("imdb_id"): place for place, item in enumerate(self._older)}
        for film, place in self._in_movielens.items():
            if listed[place].imdb_tag in by_imdb_id:
                self._in_older[film] = by_imdb_id[listed[place].imdb_tag]
        self._listed = listed
        self._tags = defaultdict(set)
        with (folder / "ml-32m-sample/tags.csv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file):
                self._tags[int(row["movieId"])].add(row["tag"].lower())

        with (folder / "wikidata/films_2020-2024_sitelinks.csv").open(encoding="utf-8") as file:
            self._newer = list(csv.DictReader(file))
        self._in_newer = self._twins([_film(row["title"], row["year"]) for row in self._newer])

    def titles_and_years(self):
        """A film agrees if any source has that title within a year of it. One that none lists counts as a miss."""
        checked = [film for film in self.films if film.year <= LAST_CHECKED_YEAR]
        dated = {film for film, at in self._in_movielens.items() if abs((self._listed[at].year or 0) - film.year) <= 1}
        known = {*dated, *self._in_older, *self._in_newer}
        return Agreement(len(checked), [film.label for film in checked if film not in known])

    def languages(self):
        stated = {film: self._older[place].get("original_language") for film, place in self._in_older.items()}
        checked = {film: item for film, item in stated.items() if item and film.language in LANGUAGES}
        misses = [(f.label, f.language, item) for f, item in checked.items() if item not in LANGUAGES[f.language]]
        return Agreement(len(checked), misses)

    def directors(self):
        """The newer extract has names. The older has only ids, so there each id must keep to one of our names."""
        named = {f: self._newer[at]["director"] for f, at in self._in_newer.items() if self._newer[at]["director"]}
        named = {film: names for film, names in named.items() if film.directors}
        misses = [(f.label, f.directors, names) for f, names in named.items() if not _shares_a_name(f, names)]
        films_by_id = defaultdict(list)
        for film, place in self._in_older.items():
            ids = self._older[place].get("director") or ()
            if len(ids) == 1 and film.directors:
                films_by_id[ids[0]].append(film)
        repeated = [films for films in films_by_id.values() if len(films) > 1]
        for films in repeated:
            ((usual, _),) = Counter(name for film in films for name in film.directors).most_common(1)
            misses += [(film.label, film.directors, usual) for film in films if usual not in film.directors]
        return Agreement(len(named) + sum(map(len, repeated)), misses)

    def runtimes(self):
        stated = {film: self._newer[place]["duration"] for film, place in self._in_newer.items()}
        checked = {film: float(minutes) for film, minutes in stated.items() if minutes and film.runtime_minutes}
        misses = [
            (f.label, f.runtime_minutes, m) for f, m in checked.items() if abs(f.runtime_minutes - m) > RUNTIME_SLACK
        ]
        return Agreement(len(checked), misses)

    def countries(self):
        """The extract gives one country of each film, which must be among ours."""
        stated = {film: self._older[place].get("country_of_origin") for film, place in self._in_older.items()}
        checked = {film: COUNTRIES[item] for film, item in stated.items() if item in COUNTRIES}
        misses = [(film.label, film.countries, name) for film, name in checked.items() if name not in film.countries]
        return Agreement(len(checked), misses)

    def original_titles(self):
        """Where MovieLens lists a film that isn't in English under two titles, the guide should know both."""
        twins = {film: self._listed[place] for film, place in self._in_movielens.items()}
        checked = {film: twin for film, twin in twins.items() if film.language != "English" and twin.aliases}
        misses = [(f.label, f.aliases, twin.names) for f, twin in checked.items() if len(_keys(f) & _keys(twin)) < 2]
        return Agreement(len(checked), misses)

    def content(self):
        """A miss is a film that someone tagged with a kind of content, and that the guide calls free of it."""
        tagged = [(film, flag) for flag, pattern in CONTENT_TAGS.items() for film in self._tagged(pattern)]
        return Agreement(len(tagged), [(film.label, flag.value) for film, flag in tagged if flag in film.free_of])

    def makers_and_awards(self):
        """A miss is a film that someone tagged with an author, studio, composer or award that the guide lacks."""
        tagged = [(film, pattern) for pattern in FACT_TAGS for film in self._tagged(pattern)]
        return Agreement(len(tagged), [(film.label, tag) for film, tag in tagged if not FACT_TAGS[tag](film)])

    def _tagged(self, pattern):
        tags = {film: self._tags[self._listed[place].movielens_id] for film, place in self._in_movielens.items()}
        return [film for film, theirs in tags.items() if any(re.fullmatch(pattern, tag) for tag in theirs)]

    def acclaim(self):
        """Return its correlation with the ml-32m means, and over how many films."""
        twins = {film: self._listed[place] for film, place in self._in_movielens.items()}
        pairs = [(f.acclaim, twin.rating_mean) for f, twin in twins.items() if f.acclaim and twin.rating_count]
        return float(np.corrcoef(np.array(pairs).T)[0, 1]), len(pairs)

    def _with_count(self, film):
        row = self._stats.get(film.movielens_id)
        return (
            film._replace(rating_count=int(row["num_ratings"]), rating_mean=float(row["avg_rating"])) if row else film
        )

    def _twins(self, theirs):
        numbered = [film._replace(id=place) for place, film in enumerate(theirs)]
        return {self.films[place]: twin.id for place, twin in DuplicateFinder(numbered).of(self.films).items()}


def content_agreement():
    """For each flag, how often the guide's two opinions are the same, are yes against no, and leave it unknown."""
    rows = guide.rows()
    figures = {}
    for place, flag in enumerate(Content):
        pairs = Counter(frozenset((row["content"][place], row["content_again"][place])) for row in rows)
        same = sum(count for answers, count in pairs.items() if len(answers) == 1)
        unknown = pairs[frozenset("?")] + pairs[frozenset("n?")]
        counts = {"same": same, "opposite": pairs[frozenset("yn")], "unknown": unknown, "free": pairs[frozenset("n")]}
        figures[flag.value] = ", ".join(f"{name} {count / len(rows):.1%}" for name, count in counts.items())
    return figures


def _keys(film):
    return {titles.loose_key(name) for name in film.typed_names}


def _film(title, date):
    return Film(title=title or "?", year=int(date[:4]) if date and date[:4].isdecimal() else None)


def _shares_a_name(film, names):
    theirs = set(titles.plain_words(names))
    return any(len(theirs & set(words)) >= min(len(words), 2) for words in map(titles.plain_words, film.directors))
