"""Where a file leaves doubt, nothing is stored on a guess: it is asked about, or skipped with the reason."""

from zoneinfo import ZoneInfo

import pytest

from bot.core.clock import date_of
from bot.core.errors import UserError
from bot.core.film import Film
from bot.files import sheets
from bot.imports import club_log
from bot.imports.draft import Topic
from bot.imports.plan import Effect
from bot.imports.rows import NOT_A_FILM
from testkit import editions
from testkit.uploads import catalog_of, plan_of, sample, stored_by, workbook

NAMESAKES = catalog_of(
    [
        Film(1, title="Dune", year=1984, tmdb_id=841, fame=4),
        Film(2, title="Dune", year=2021, tmdb_id=438631, fame=8),
        Film(3, title="It", year=2017, fame=7),
        Film(4, title="Memento", year=2000, tmdb_id=77, fame=8),
        Film(5, title="Jaws", year=1975, tmdb_id=578, fame=8),
        Film(6, title="Akira", year=1988, tmdb_id=149, fame=6),
        Film(7, title="The Holiday", year=2006, fame=6),
    ]
)


def nights_of(plan):
    found = club_log.nights_to_record(plan, ZoneInfo("UTC"), [], 1_800_000_000)
    return [f"{date_of(each.starts_at):%d} {each.film.title} {len(each.scores)}" for each in found]


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("markdown-series-section.md", ["Gattaca 2", "Memento 4", "Zodiac 5"]),
        ("markdown-entities.md", ["Gattaca 2", "Memento 4"]),
        ("dates-with-unknowns.csv", ["Amadeus 4", "Fargo 4.5", "Gattaca 3", "Memento 3.5", "Rocky 3.5", "Zodiac 4"]),
        ("not-yet-watched.csv", ["Fargo 4.5", "Gattaca seen", "Memento 3.5"]),
        ("subtitled-local-titles.csv", ["Bambi 3", "Coco 3.5", "Fargo 4.5", "Ratatouille 4.5", "Shrek 4"]),
        ("true-false-column.csv", ["Fargo 5", "Gattaca 3.5", "Memento 3"]),
    ],
)
def test_a_sample_of_ones_own(name, stored):
    plan = plan_of(sample(f"sheets/{name}"))
    assert plan.upload.question is None and stored_by(plan) == stored and plan.new_films == []


@pytest.mark.parametrize(
    ("name", "people", "ratings"), [("snake-case-members.csv", 2, 10), ("survey-numbered-people.csv", 7, 23)]
)
def test_a_sample_of_a_clubs(name, people, ratings):
    plan = plan_of(sample(f"sheets/{name}"))
    assert plan.upload.question is None and (len(plan.upload.people), len(plan.changes)) == (people, ratings)


@pytest.mark.parametrize("name", ["near-titles.csv", "extra-article.csv"])
def test_near_titles_are_guessed_or_asked_about(name):
    plan = plan_of(sample(f"sheets/{name}"))
    assert plan.new_films == [] and {step.effect for step in plan.steps} <= {Effect.RATED, Effect.UNCLEAR}


def test_a_tracker_of_several_media():
    plan = plan_of(sample("sheets/tracker-mixed-media.csv"), NAMESAKES)
    assert {step.film.id: step.stars for step in plan.changes} == {4: 4.5, 1: 2, 5: 3.5}
    assert [entry.why for entry in plan.upload.skipped] == [NOT_A_FILM] * 2


def test_a_second_list_is_mentioned():
    plan = plan_of(sample("sheets/two-lists-side-by-side.csv"), wanted=False)
    assert stored_by(plan) == ["Casablanca seen", "Fargo seen", "Gattaca seen", "Rocky seen"]
    assert "Column B lists films too" in plan.upload.notes[0]


def test_scores_in_words_are_called_that():
    assert {step.why for step in plan_of(sample("sheets/word-scores.csv")).steps} == {"scores in words can't be read"}


@pytest.mark.parametrize(
    "file",
    [
        "Alien - 4/5\n\nTV shows:\nFargo - 5/5\n\nMore films:\nJaws - 5/5",
        "# Films\n- Alien 4/5\n- Jaws 5/5\n# TV\n- Fargo 5/5",
        "Title,Rating /5\nAlien,4\nJaws,5\nSeries,\nFargo,5",
        "Title,Rating /5\nAlien,4\nJaws,5\nSeries,\nTitle,Score /5\nFargo,5",
        "Title,Year,Rating /5\nAlien,1979,4\nFargo,2014–,5\nJaws,1975,5\nFargo Season 2,2015,4",
        "Alien 4/5\nFargo (2014-2024) 5/5\nFargo (TV) 5/5\nFargo S2 4/5\nJaws 5/5",
        "Type,Title,Rating /5\nMovie,Alien,4\nSeries,Fargo,\nMovie,Jaws,5",
        "Title,Rating /5\nAlien,4\nSeries,\nFargo,5\nDocumentaries,\nJaws,5",
        workbook(Films=[["Alien", "4/5"], ["Jaws", "5/5"]], TV=[["Fargo", "5/5"]]),
    ],
    ids=range(9),
)
def test_a_series_is_never_the_film_of_its_name(file):
    assert stored_by(plan_of(file)) == ["Alien 4", "Jaws 5"]


def test_a_year_that_a_spreadsheet_wrote_with_an_exponent():
    assert plan_of("Film,Year,Rating /5\nCoco,2.017E+03,4").upload.items[0].film.year == 2017


def test_one_cells_scale_is_not_anothers():
    text = "Alien - 4.5\nHeat (1995) 8/10\nthe lion king - 5"
    assert plan_of(text).upload.question.topic == Topic.DEFAULT_SCALE
    assert [item.out_of for item in plan_of(text, open_scale=5).upload.items] == [5, 10, 5]


@pytest.mark.parametrize(
    ("line", "title", "review"),
    [
        ("Jaws - 4 great shark", "Jaws", "great shark"),
        ("Casablanca 4 still good", "Casablanca", "still good"),
        ("Sample Reel - 4 so bad", "Sample Reel", "so bad"),
        ("Jaws ★★★★ so tense", "Jaws", "so tense"),
        ("Casablanca - 4+", "Casablanca", None),
        ("50/50 - 4", "50/50", None),
    ],
)
def test_a_lines_score_is_never_part_of_a_new_title(line, title, review):
    _, step = plan_of(f"Alien - 3\n{line}", open_scale=5).changes
    assert (step.film.title, step.stars, step.item.review) == (title, 4, review)


@pytest.mark.parametrize(
    "data",
    [
        "Film,Year,Rating\nБрат,1997,5\n".encode("cp1251"),
        "Film,Ocena\nCzłowiek z marmuru,5\n".encode("cp1250"),
        ("Film,Rating\n" + "Alien,4\n" * 20_000 + "Брат,5\n").encode("cp1251"),
        "Film,Rating\nAmélie,5\n".encode() + b"Ocean\x92s Eleven,4\n",
        ("Film,Rating\nAmélie,5\n" + "Alien,4\n" * 20_000).encode() + b"Ocean\x92s Eleven,4\n",
    ],
    ids=range(5),
)
def test_text_of_doubtful_encoding_is_refused(data):
    with pytest.raises(UserError, match="save it as UTF-8"):
        sheets.decode(data)


@pytest.mark.parametrize("text", ["Up ★★★", "a" * 65_535 + "é, Amélie", "é" + "a" * 65_533 + "★"], ids=range(3))
def test_utf8_is_read_wherever_a_character_falls(text):
    assert sheets.decode(text.encode()) == text


@pytest.mark.parametrize(
    "file",
    [("a.ods", editions.zipped({"content.xml": b""})), ("a.zip", editions.zipped({"Index/Document.iwa": b""})),
     ("a.numbers", b"PK"), ("A.XLS", b"\xd0\xcf\x11\xe0")],
    ids=lambda file: file[0],
)  # fmt: skip
def test_other_spreadsheets_are_told_what_to_do(file):
    with pytest.raises(UserError, match="Save it as CSV or xlsx"):
        plan_of(file)


@pytest.mark.parametrize("extra", ["Min,Max", "High,Low", "Guests,# of people", "Top score,Guest count"])
def test_figures_are_not_people(extra):
    plan = plan_of(f"Film,Kim,Lou,{extra}\nAlien,4,2,2,4\nJaws,5,3,3,5")
    assert plan.upload.question is None and plan.upload.people == ["Kim", "Lou"]


def test_max_is_a_person_unless_he_always_gives_the_highest():
    text = "Film,Kim,Lou,Max\nAlien,4,2,4\nJaws,3,5,5\nUp,1,3,"
    assert plan_of(f"{text}3").upload.question.topic == Topic.COLUMN_ROLE
    assert plan_of(f"{text}1").upload.question is None


@pytest.mark.parametrize("dates", [("2019-01-15", "2016-01-15", "2022-01-15"), ("5/1/19", "5/1/16", "5/1/22")])
def test_no_film_is_from_after_its_rows_date(dates):
    plan = plan_of("Date,Film,Rating /5\n{},Dune,2\n{},It,3\n{},Dune,5".format(*dates), NAMESAKES)
    assert [step.film and step.film.year for step in plan.steps] == [1984, None, 2021]
    assert plan.steps[1].effect == Effect.UNCLEAR


@pytest.mark.parametrize(
    ("text", "nights"),
    [
        ("Date,Film,Kim,Lou\n2025-01-02,Jaws,4,2\n2025-01-09,Holiday,,", ["02 Jaws 2"]),
        ("Date,Film,Kim,Lou\n2025-01-02,Jaws,4,2\n2025-01-09,The Holiday,,", ["02 Jaws 2", "09 The Holiday 0"]),
        ("Date,Film,Kim,Lou\n2025-01-02,Jaws,4,2\n,Akira,3,\n,Memento,3,3", ["02 Jaws 2", "02 Akira 1"]),
        ("Date,Film,Kim,Lou\n2025-01-02,Jaws,4,2\n,Akira,,", ["02 Jaws 2"]),
        ("Date,Film,Member,Score\n2025-01-02,Jaws,Kim,4\n2025-01-03,Jaws,Lou,2\n2025-01-09,Akira,Lou,2", ["02 Jaws 2"]),
        ("Date,Film,Member,Score\n2025-01-02,Jaws,Kim,4\n,,Lou,2\n,,Amy,2", ["02 Jaws 3"]),
    ],
)
def test_the_nights_of_a_log(text, nights):
    assert nights_of(plan_of(text, NAMESAKES)) == nights
