"""The sample fans again, taking the quiz instead of importing. Prints how many of each top ten fit.

    MOVIENIGHT_DATA=FOLDER python benchmarks/quiz_fans.py benchmarks/fans.json [--no-kinds]

Each ticks the one kind that is theirs, and types no favourite. They give 5 stars to a film that fits, have seen half of
the others, and give those 3.
"""

import asyncio
import json
import random
import re
import sys
from pathlib import Path

from field import last_message, press, shown_text, simulated, top_ten

from testkit.club import Shown

KINDS = {"romcom": "Rom-coms", "family": "Family"}  # where the label doesn't start with the fan's name


async def sit(fans):
    counts = {}
    async with simulated() as env:
        for name, fan in fans.items():
            guild, rng = env.create_guild(), random.Random(name)
            channel, member = guild.create_text_channel("films"), guild.add_member(env.create_user(name))
            await env.settle()

            async def fits(label, fan=fan, member=member, channel=channel):
                card = shown_text(await member.slash(channel, "movie", movie=label))
                return all(re.search(pattern, card) for pattern in fan["card"])

            reply = await member.slash(channel, "quiz")
            if "--no-kinds" not in sys.argv:
                menu = Shown(last_message(reply)).menu("Kinds")
                theirs = [o["value"] for o in menu["options"] if o["label"].startswith(KINDS.get(name, name.title()))]
                reply = await member.select(last_message(reply), theirs, custom_id=menu["custom_id"])
            reply = await press(member, reply, "Start")
            while "Haven't seen" in shown_text(reply):
                answer = "5★" if await fits(Shown(last_message(reply)).heading) else rng.choice(["3★", "Haven't seen"])
                reply = await press(member, reply, answer)
            counts[name] = sum(
                [await fits(f"{title} ({year})") for title, year in await top_ten(member, channel, 2030)]
            )
    return counts


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        print(json.dumps(asyncio.run(sit(json.load(file)))))
