"""Kills the real bot 200 times. It stops with an error at the first thing that is lost."""

import argparse
import asyncio
import random
import sys
import tempfile
from pathlib import Path

from harness import report

sys.path.append(str(Path(__file__).parent.parent))
from testkit.crashes import KINDS, Crashes
from testkit.loopback_discord import LoopbackDiscord


async def main(kills, folder):
    async with LoopbackDiscord().serving() as discord:
        crashes = Crashes(discord, folder, random.Random(1))
        for number in range(kills):
            await crashes.crash(KINDS[number % len(KINDS)])
        await crashes.finish()
    kept = {
        name: len(getattr(crashes, name))
        for name in ("ratings", "votes", "imports", "undos", "logs", "polls", "blocks", "refreshes")
    }
    report({"kills": kills, "confirmed, and all still there": kept})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args().kills, Path(scratch)))
