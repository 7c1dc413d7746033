"""What `/recommend theme:` costs beside a plain pick. With --lists, also what a newcomer gets for each wish.

    MOVIENIGHT_DATA=FOLDER python benchmarks/wishes.py [WISHES.txt] [--lists]

Each wish is asked once, so no search is answered from a cache, and a plain pick is timed before each.
"""

import asyncio
import itertools
import json
import re
import statistics
import sys
import time
from pathlib import Path

import psutil
from harness import percentile_ms, report, running_bot

from bot.core.settings import Settings

SERVER = 1
MEMBERS = itertools.count(1)  # a newcomer each time, which keeps clear of the rate limit


async def timed(driver, seconds, **options):
    started = time.process_time()
    interaction = await driver.run(SERVER, next(MEMBERS), "recommend", **options)
    seconds.append(time.process_time() - started)
    return interaction.answer


def words_of(answer):
    texts = [json.loads(text) for text in re.findall(r'"content": ("(?:[^"\\]|\\.)*")', answer)]
    return [re.sub(r"\]\(https\S+\)|\*\*\[?|-# ", "", text).replace("\n", " · ") for text in texts]


async def main(wishes):
    plain, themed = [], []
    async with running_bot(Settings.from_environment().data) as driver:
        await timed(driver, [], theme="warming up")
        for wish in wishes:
            await timed(driver, plain)
            answer = await timed(driver, themed, theme=wish)
            if "--lists" in sys.argv:
                print(wish, *words_of(answer), sep="\n  ")
        report(
            {
                "plain_cpu_ms": percentile_ms(plain, 50),
                "themed_cpu_ms": percentile_ms(themed, 50),
                "themed_p95_cpu_ms": percentile_ms(themed, 95),
                "ratio_of_means": round(statistics.mean(themed) / statistics.mean(plain), 2),
                "rss_mb": psutil.Process().memory_info().rss >> 20,
            }
        )


if __name__ == "__main__":
    given = [argument for argument in sys.argv[1:] if not argument.startswith("--")]
    path = Path(given[0]) if given else Path(__file__).with_suffix(".txt")
    asyncio.run(main(path.read_text("utf-8").splitlines()))
