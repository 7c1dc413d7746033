from collections import Counter
from importlib.resources import files

import pytest

from bot.catalog import guide, themes, titles
from bot.catalog.catalog import SharedCatalog
from bot.catalog.film_set import FilmSet
from bot.core.content import Content
from bot.core.film import YEARS, AgeGroup
from bot.sources.wikidata.reading import AWARDS
from recommender import GENRES
from testkit.guide_rates import Evidence

NOMINEE = "Best Picture nominee"
HEADER = (
    "title|year|also|genres|runtime|language|directors|leads|series|part|themes|audience|fame|acclaim|premise|keywords"
    "|countries|studios|composers|based_on|awards|woman|original|romanised|spanish|portuguese|french|german"
    "|content|content_again"
)


def test_every_file_has_the_columns_and_a_manageable_size():
    for name, text in guide.texts().items():
        header, *rows = text.splitlines()
        assert header == HEADER and len(rows) <= 150, name
        assert [row for row in rows if row.count("|") != HEADER.count("|")] == []


def test_every_film_has_its_facts_in_form():
    for film in guide.films():
        assert film.year in YEARS and film.language, film
        assert film.genres and set(film.genres) <= set(GENRES), film
        assert film.themes and set(film.themes) <= set(themes.vocabulary()), film
        assert film.audience in (*AgeGroup, None) and 1 <= film.fame <= 9, film
        assert film.acclaim is None or 1 <= film.acclaim <= 4.7, film
        assert film.runtime_minutes is None or 40 <= film.runtime_minutes <= 600, film
        assert film.series or not film.part, film
        assert 10 < len(film.premise) <= 110, film
        assert all(name and name == name.strip() for name in (*film.names, *film.directors, *film.leads)), film
        assert film.keywords and film.countries and set(film.awards) <= set(AWARDS.values()) | {NOMINEE}, film


def test_a_flag_is_yes_if_either_opinion_says_so_and_no_only_if_both_do():
    for row, film in zip(guide.rows(), guide.films(), strict=True):
        for flag, *answers in zip(Content, row["content"], row["content_again"], strict=True):
            assert set(answers) <= set("yn?"), film
            assert (flag in film.contains, flag in film.free_of) == ("y" in answers, set(answers) == {"n"}), film


def test_every_synonym_finds_a_film():
    search = SharedCatalog(FilmSet.of([film._replace(id=at) for at, film in enumerate(guide.films(), 1)])).search
    lines = files("bot.catalog").joinpath("synonyms.csv").read_text("utf-8").splitlines()[1:]
    typed = [spelling for line in lines for spelling in line.split("|")[0].split(";")]
    typed += [narrower for theme in themes.vocabulary().values() for narrower in theme.narrower]
    assert [spelling for spelling in typed if not len(search.words(spelling).fits)] == []


def test_no_film_is_in_it_twice():
    counts = Counter((titles.plain_key(film.title), film.year, film.directors[:1]) for film in guide.films())
    assert [film for film, count in counts.items() if count > 1] == []


def test_it_covers_what_groups_watch():
    films = guide.films()
    assert len(films) >= 3000
    assert sum(film.year >= 2019 for film in films) >= 1100
    assert sum(film.language != "English" for film in films) >= 500
    kinds = Counter(kind for film in films for kind in (*film.genres, *film.themes, film.language))
    for kind in ("Horror", "Romance", "Children", "Documentary", "anime", "christmas", "Hindi", "Korean", "French"):
        assert kinds[kind] >= 50, kind


def test_no_spelling_belongs_to_two_themes():
    for theme in themes.vocabulary().values():
        assert {themes.from_label(spelling) for spelling in (theme.name, *theme.synonyms, *theme.narrower)} == {
            theme.name
        }


@pytest.mark.parametrize(
    ("label", "theme"),
    [("Coming-of-age film", "coming of age"), ("ROMANTIC COMEDY", "rom-com"), ("to see", None), ("film", None)],
)
def test_tags_and_labels_map_onto_themes(label, theme):
    assert themes.from_label(label) == theme


def test_it_agrees_with_real_sources(real_data):
    evidence = Evidence(real_data)
    assert evidence.titles_and_years().rate >= 0.99
    for agreement in (evidence.languages(), evidence.directors(), evidence.runtimes(), evidence.countries()):
        assert agreement.checked > 400 and agreement.rate >= 0.95, agreement.misses
    assert evidence.acclaim()[0] >= 0.7
