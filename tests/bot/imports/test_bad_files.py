"""Damaged, hostile and oversized files. `benchmarks/fuzz_imports.py` runs more of them, under a cap on time."""

import random
from contextlib import suppress

import pytest

from bot.core.errors import UserError
from testkit import editions
from testkit.fuzzing import mangled
from testkit.uploads import plan_of, stored_by, workbook


@pytest.mark.parametrize("seed", range(6))
def test_a_mangled_file_gives_a_plan_or_a_message(seed):
    rng = random.Random(seed)
    for _ in range(100):
        with suppress(UserError):
            plan = plan_of(mangled(rng, longest=2000))
            assert all(1 <= (step.stars or 1) <= 5 for step in plan.steps)
            assert len(plan.steps) == len(plan.upload.items) + len(plan.upload.skipped)


def grid(people, films):
    rows = [[f"member{number}", *[3] * films] for number in range(people)]
    return editions.as_csv(["Name", *(f"Reel {number} (2001)" for number in range(films))], rows)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", lambda: b"Title,Rating\n" + b"a,1\n" * 100_001, "100,000 rows"),
        ("a.csv", lambda: grid(60, 2000), "100,000 ratings"),
        ("a.csv", lambda: b"Title,Rating\nUp" + b",1" * 20_000, "Line 2 has more than 2,100 columns"),
        ("a.csv", lambda: b"x" * (21 << 20), "20 MB"),
        ("a.xlsx", lambda: workbook([["x" * 30_000] * 30] * 30)[1], "20 MB"),
        ("a.zip", lambda: editions.zipped({"ratings.csv": b"0" * (61 << 20)}), "60 MB"),
        ("a.zip", lambda: editions.zipped({"profile.csv": b"Username\nx"}), "isn't a Letterboxd"),
        ("a.xlsx", lambda: editions.zipped({"xl/workbook.xml": b"<"}), "workbook is damaged"),
        ("a.json", lambda: b"[" * 100_000, "nested too deeply"),
        ("a.json", lambda: b'[{"a": 1}]', "isn't a Trakt"),
        ("a.csv", lambda: b"Date,Name,Year,Letterboxd URI,Rating\n", "no films"),
        ("a.csv", lambda: b"movieId,title,genres\n1,Toy Story (1995),Comedy\n", "/catalog import"),
        ("a.csv", lambda: b'Title,Rating\n"Up,4\nHeat,5\n', "Line 2 opens a quote"),
        ("a.csv", lambda: b'Title,Rating\n"Up,4\nHeat,5\nJaws,3\nAlien",2\n', "Line 2 opens a quote"),
        ("a.csv", lambda: b'Title,Rating,Notes\nUp,4,"so\nHeat,5,\nJaws,3,good"\n', "Line 2 opens a quote"),
        ("a.txt", lambda: b"member01 0 4 5\nmember02 3 0 1\n", "doesn't name its films"),
        ("a.txt", lambda: b"Dear diary, it rained", "no films"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(name, data, cause):
    with pytest.raises(UserError, match=cause):
        plan_of((name, data()))


def test_a_huge_title_is_left_out_and_half_a_surrogate_is_read():
    plan = plan_of(f'Title,Rating /5\n"a{"," * 20_000}b)",4\nUp,3\n')
    assert stored_by(plan) == ["Up 3"] and plan.upload.skipped[0].why == "the title is too long"
    entry = b'[{"rating": 8, "movie": {"title": "Reel \\ud83d", "year": 2001}}]'
    assert stored_by(plan_of(("a.json", entry))) == ["Reel ? 4"]
