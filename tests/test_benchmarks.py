"""The benchmarks' stand-in for Discord keeps up with the bot. It runs in a process of its own, as they do."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

SESSION = """
import asyncio, sys
from pathlib import Path

sys.path[:0] = sys.argv[1:]
from harness import running_bot

async def main():
    async with running_bot(Path("data")) as driver:
        for command in ("movie", "similar", "suggest"):
            await driver.run(1, 1, command, movie="Jaws")
        picks = await driver.run(1, 1, "recommend")
        print(ascii((await driver.press(1, 1, picks.controls["More"])).answer))

asyncio.run(main())
"""


def test_the_harness_runs_commands_and_presses_their_buttons():
    command = [sys.executable, "-c", SESSION, ROOT, ROOT / "benchmarks"]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "Picks 6" in ran.stdout, ran.stderr
