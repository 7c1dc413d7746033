import socket

import pytest
from click.testing import CliRunner

from bot.cli import main
from testkit import editions
from testkit.club import SAMPLES
from tests.support.cli import run


def test_no_token_gets_three_lines(settings):
    lines = run(fails=True).splitlines()
    assert len(lines) == 3 and "movienight demo" in lines[2]


def test_import_then_ask(settings, tmp_path):
    assert "movienight import" in run("recommend", 2, fails=True)
    assert "32 films" in run("import", editions.write(tmp_path))
    assert run("search", "solyaris", "--json")[0]["movielens_id"] == 114
    assert len(run("similar", "Alien", "--method", "svd", "--rank", 3, "--count", 7, "--json")) == 7
    for method in ("baseline", "neighbors", "svd"):
        assert 1 <= run("recommend", 2, "--method", method, "--json")[0]["stars"] <= 5
        assert f"by {method}" in run("predict", 2, "Alien", "--method", method)
    assert "No user 999" in run("predict", 999, "Alien", fails=True)
    assert "Ghostbusters (2016)" in run("similar", "Ghostbusters", fails=True)


@pytest.mark.parametrize(("table", "film"), [("class-table.csv", "Pitch Perfect 2"), ("class-table.txt", "5")])
def test_the_class_table(settings, table, film):
    options = ("--table", SAMPLES / table, "--method", "baseline")
    assert run("predict", "member09", film, *options, "--json")["unclamped"] == pytest.approx(2.2799, abs=5e-5)
    assert run("recommend", "member09", *options, "--json")[1]["title"] == film
    assert "rated everything" in run("recommend", "member02", *options)


def test_the_demo_prints_three_real_replies(settings):
    output = run("demo", "--no-serve")
    assert all(part in output for part in ("You rated Inception (2010) 4★", "Your top picks", "Like Batman Returns"))
    assert "\n  - Batman (1989) · 2 h 06 min\n      The same series" in output
    assert not any(markup in output for markup in ("**", "-#", "https://", "\\"))


@pytest.mark.edition("sample")
def test_the_demo_borrows_the_bots_movielens_and_leaves_its_data_alone(settings):
    before = settings.database.read_bytes()
    printed = run("demo", "--no-serve")
    assert "who liked both" in printed and "Batman (1989)" in printed
    assert settings.database.read_bytes() == before


def test_the_demo_on_a_busy_port_says_so(settings):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "isn't free" in run("demo", "--port", taken.getsockname()[1], fails=True)


def test_a_mistyped_command_gets_a_suggestion():
    assert "'recommend'" in CliRunner().invoke(main, ["recomend"]).output
