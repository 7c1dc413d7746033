"""Known ratings, written in random layouts, come back the same or raise a question."""

import csv
import io
import random
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.core.errors import UserError
from bot.files import sheets
from testkit import editions
from testkit.club import SAMPLES
from testkit.uploads import guide_catalog, plan_of, workbook

NAMES = ["Member A", "Member B", "Carol", "Paul", "Mark", "Max", "Amy", "xX_reel_Xx", "Zoë", "Ted", "JJ", "Dad"]
HEADINGS = {
    "film": ["Film", "Movie title", "Name", "", "Elokuva", "Película"],
    "date": ["Date", "Timestamp", "Päivä"],
    "count": ["#", "Week", "Vko"],
    "year": ["Year", "Vuosi"],
    "picker": ["Picked by", "Valitsija"],
    "director": ["Director", "Ohjaaja"],
    "average": ["Club average", "Rating", "Keskiarvo"],
    "notes": ["Notes", "Muuta"],
    "person": ["Your name", "Member", "Kuka"],
    "score": ["Score", "Your rating", "Arvosana"],
}


def random_sheet(rng):
    """Returns a file, and its stars by person and film."""
    catalog = guide_catalog()
    drawn = [catalog.shared.films.at(place) for place in rng.sample(range(len(catalog.shared.films)), 40)]
    films = [film for film in drawn if catalog.resolve(film.title).sure == film][: rng.randint(3, 12)]
    people = rng.sample(NAMES, rng.randint(2, 6))
    stars = {(person, film): rng.randint(2, 10) / 2 for person in people for film in films}
    for person in people[1:]:
        del stars[person, rng.choice(films[1:])]
    stars[people[0], films[0]] = stars[people[1], films[0]] = 5
    write = rng.choice(
        ["{:g}".format, lambda s: f"{2 * s:g}", "{:g}/5".format, lambda s: "★" * int(s) + "½" * (s % 1 > 0)]
    )
    absent = rng.choice(["", "", "-", "absent", "n/a"])
    has_years = rng.random() < 0.5

    def title(film):
        return film.label if has_years else film.title

    def heading(kind):
        return rng.choice(HEADINGS[kind])

    def average(film):
        given = [sheets.number(write(stars[key])) or stars[key] for key in stars if key[1] == film]
        return f"{fmean(given):.2f}"

    def cell(person, film):
        return write(stars[person, film]) if (person, film) in stars else absent

    shape = rng.choice(["down", "across", "a row a rating"])
    if shape == "down":
        extras = {
            "date": lambda film: f"2025-03-{films.index(film) + 10}",
            "year": lambda film: film.year,
            "picker": lambda film: rng.choice(people),
            "director": lambda film: ", ".join(film.directors),
            "notes": lambda film: rng.choice(["", "we had pizza, and ran late", "what an ending that was!"]),
        }
        chosen = [(heading(kind), extras[kind]) for kind in rng.sample(list(extras), rng.randint(0, 4))]
        columns = [(heading("count"), lambda film: films.index(film) + 1)] * (rng.random() < 0.4)
        columns += rng.sample([(heading("film"), title), *chosen], len(chosen) + 1)
        columns += [(person, lambda film, person=person: cell(person, film)) for person in people]
        columns += [(heading("average"), average)] * (rng.random() < 0.5)
        rows = [[name for name, _ in columns], *([value(film) for _, value in columns] for film in films)]
    elif shape == "across":
        stamp = rng.random() < 0.4
        rows = [[heading("date")] * stamp + [rng.choice(["Name", "", "Kuka"]), *map(title, films)]]
        rows += [["2025-03-10 21:00"] * stamp + [person, *(cell(person, film) for film in films)] for person in people]
        rows += [[""] * stamp + [heading("average"), *map(average, films)]] * (rng.random() < 0.4)
    else:
        order = rng.sample(range(4), 4)
        whole = [[heading("date"), heading("person"), rng.choice(["Film", "Elokuva"]), heading("score")]]
        whole += [["2025-03-10", person, title(film), cell(person, film)] for person, film in stars]
        rows = [[row[place] for place in order] for row in whole]

    rows = [["Film club"], []] * (rng.random() < 0.3) + rows
    if rng.random() < 0.15:
        return workbook(rows), stars
    return ("a.csv", editions.as_csv(rows[0], rows[1:], delimiter=rng.choice(",;\t"))), stars


def outcome(seed):
    file, stars = random_sheet(random.Random(seed))
    plan = plan_of(file)
    if plan.upload.question:
        return "asked"
    assert len(plan.steps) == len(plan.upload.items) + len(plan.upload.skipped)
    return "same" if {(step.item.person, step.film): step.stars for step in plan.changes} == stars else f"seed {seed}"


def test_known_ratings_come_back_or_are_asked_about():
    outcomes = Counter(map(outcome, range(400)))
    assert set(outcomes) <= {"same", "asked"} and outcomes["same"] > 380


def contents(name, data):
    return [item._replace(where="") for item in plan_of((name, data)).upload.items]


@pytest.mark.parametrize(
    "path", sorted(set(SAMPLES.rglob("*.csv")) - {SAMPLES / "class-table.expected.csv"}), ids=lambda path: path.name
)
@settings(max_examples=25)
@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    padding=st.sampled_from(["{}", " {} "]),
    titled=st.booleans(),
)
def test_however_a_sample_is_saved_it_reads_the_same(path, separator, encoding, ending, padding, titled):
    text = sheets.decode(path.read_bytes())
    header, *rows = csv.reader(io.StringIO(text), delimiter=sheets.separator_of(text))
    rows = [[c.replace(".", ",") if separator != "," and sheets.number(c) else c for c in row] for row in rows]
    above = [["Our films"], []] * titled
    rows = [*above, list(map(padding.format, header)), rows[0], [""] * len(header), *rows[1:]]
    text = editions.as_csv([], rows, delimiter=separator, lineterminator=ending).decode()
    try:
        read = contents(path.name, text.encode(encoding))
    except (UnicodeEncodeError, UserError) as error:  # Windows-1252 has no stars, and a few words may not show it
        assert encoding == "cp1252" and ("★" in text or "UTF-8" in str(error))
        return
    assert read == contents(path.name, path.read_bytes())
