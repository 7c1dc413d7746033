import json

from click.testing import CliRunner

from bot.cli import main


def run(*arguments, fails=False):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == int(fails), result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output
