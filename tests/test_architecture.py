"""The rules of docs/architecture.md that import-linter can't check."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BOT = ROOT / "bot"


def packages_imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("tests", {"benchmarks"}),
        ("benchmarks", {"tests"}),
        ("testkit", {"tests", "benchmarks"}),
        ("bot", {"tests", "benchmarks", "testkit"}),
        ("recommender", {"tests", "benchmarks", "testkit"}),
    ],
)
def test_tests_and_benchmarks_share_only_the_testkit(folder, forbidden):
    assert [path for path in (ROOT / folder).rglob("*.py") if forbidden & set(packages_imported_by(path))] == []


def starts_a_transaction(path):
    calls = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)]
    return any(getattr(call.func, "attr", None) == "write" and not call.args for call in calls)


def test_every_write_transaction_starts_in_services():
    assert {path.relative_to(BOT).parts[0] for path in BOT.rglob("*.py") if starts_a_transaction(path)} == {"services"}


def modules_that_mention(name):
    return {path.relative_to(BOT).as_posix() for path in BOT.rglob("*.py") if name in path.read_text("utf-8")}


def test_hidden_tastes_choose_films_only_for_a_groups_pick_and_a_ballot():
    callers = modules_that_mention(".for_group_choice(")
    assert callers == {"services/picks/recommending.py", "services/nights/ballots.py"}


def test_no_rule_or_view_can_ask_for_a_hidden_taste():
    folders = {path.split("/")[0] for path in modules_that_mention(".with_private_member(")}
    assert folders == {"commands", "interactions", "services"}
