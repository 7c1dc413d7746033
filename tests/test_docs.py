"""The manual fails when it falls behind the product."""

import re
from pathlib import Path

import pytest
from discord import app_commands

from bot.cli import main
from bot.core.preferences import Preferences

ROOT = Path(__file__).parent.parent


def read(name):
    return (ROOT / name).read_text("utf-8")


async def test_every_slash_command_and_option_is_in_the_manual_and_has_help(club):
    manual = read("docs/commands.md").splitlines()
    front = await club.first.run("help")
    help_screen = "".join([(await club.first.press(front, topic)).text for topic in front.buttons])
    commands = [command for command in club.env.bot.tree.walk_commands() if isinstance(command, app_commands.Command)]
    rows = {found[1]: line for line in manual if (found := re.match(r"\| `/([a-z ]+)`", line))}
    assert set(rows) == {command.qualified_name for command in commands}
    for command in commands:
        assert all(f"`{option.name}`" in rows[command.qualified_name] for option in command.parameters), command.name
        assert "…" not in (command.description, *(option.description for option in command.parameters))
        assert f"/{command.qualified_name.split()[0]}" in help_screen or command.name == "help"


def test_every_terminal_command_and_option_is_in_the_manual():
    for name, command in {"": main, **main.commands}.items():
        assert f"`movienight {name}".strip() in read("docs/commands.md") and command.help
        assert all(
            f"`{flag}" in read("docs/commands.md") for p in command.params for flag in p.opts if flag.startswith("--")
        )


def test_every_setting_is_in_the_example_and_the_manual():
    names = set(re.findall(r'env\.get\("(\w+)"', read("bot/core/settings.py")))
    assert names == set(re.findall(r"^(\w+)=", read(".env.example"), re.MULTILINE))
    assert names == set(re.findall(r"^\| `([A-Z_]+)`", read("docs/setup.md"), re.MULTILINE))
    assert all(f"| `{name.removesuffix('_id')}`" in read("docs/nights.md") for name in Preferences._fields)


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert page.name == "README.md" or f"(docs/{page.name})" in read("README.md")
    for target in re.findall(r'(?:\]\(|src=")(?!http)([^)#"]+)', page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^.*bin/pytest.*$", read("README.md"), re.MULTILINE)
    assert command in read(".ci/run")
