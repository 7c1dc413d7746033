"""The field exam: how well the real bot serves today's film fans, judged only by what it shows them.

    MOVIENIGHT_DATA=FOLDER python field.py people.csv [--shown 20] [--club 1] [--seeds 0 1 2] [--lists]

FOLDER is a data folder that already holds the reference data; it is copied, not changed. Each person
imports a random part of their history, then asks for ten picks and for estimates of films that they
kept back. With `--club N`, N people share a server. Prints one JSON object.
"""

import argparse
import asyncio
import csv
import io
import json
import math
import os
import random
import re
import shutil
import tempfile
import unicodedata
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from itertools import combinations
from pathlib import Path
from statistics import mean

RECENT = 2019
ESTIMATES = 50  # a person
PICK = re.compile(r"\*\*\[?((?:(?!\*\*).)+?) \((\d{4})\)(?:\]\(\S+\))?\*\*")  # bold, and perhaps a link
ESTIMATE = re.compile(r"(\d\.\d+)★")  # the first in the reply to /predict


def read_people(path):
    people = defaultdict(dict)
    with Path(path).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            people[row["person"]][row["title"], int(row["year"])] = max(float(row["stars"]), 1)
    return list(people.values())


def key(title):
    plain = unicodedata.normalize("NFKD", title.casefold().replace("&", "and"))
    return re.sub(r"[^a-z0-9]", "", re.sub(r"^(the|a|an) ", "", plain))


def shown_text(result):
    """Every string in a reply, in order, whether it is in an embed or in components."""

    def strings(node):
        if isinstance(node, dict):
            return [text for name, value in node.items() if name != "custom_id" for text in strings(value)]
        if isinstance(node, list):
            return [text for value in node for text in strings(value)]
        return [node] if isinstance(node, str) else []

    message = last_message(result)
    parts = [message.content, [embed.to_dict() for embed in message.embeds], components(message)]
    return "\n".join(strings(parts)).replace("\\", "").replace("\u200b", "")


def last_message(result):
    return result.followups[-1] if result.followups else result.response


def components(message):
    return [part if isinstance(part, dict) else part.to_dict() for part in message.components]


async def press(member, result, label):
    """None if the reply has no such button."""
    message, waiting = last_message(result), components(last_message(result))
    while waiting:
        part = waiting.pop(0)
        if part.get("label") == label and not part.get("disabled"):
            return await member.click(message, custom_id=part["custom_id"])
        waiting += part.get("components", []) + ([part["accessory"]] if "accessory" in part else [])
    return None


async def bring(member, channel, ratings):
    file = io.StringIO()
    rows = (("2025-01-01", title, year, "", stars) for (title, year), stars in ratings.items())
    csv.writer(file).writerows([("Date", "Name", "Year", "Letterboxd URI", "Rating"), *rows])
    preview = await member.slash(channel, "import", file=("ratings.csv", file.getvalue().encode()))
    if not await press(member, preview, "Import"):
        raise SystemExit(f"The import was refused: {shown_text(preview)}")


async def top_ten(member, channel, latest):
    """Up to the year that their history ends, since they cannot have seen a later film."""
    picks, reply = [], await member.slash(channel, "recommend", years=f"1900-{latest}")
    for _ in range(4):
        picks += [film for title, year in PICK.findall(shown_text(reply)) if (film := (title, int(year))) not in picks]
        if len(picks) >= 10 or not (reply := await press(member, reply, "More")):
            break
    return picks[:10]


async def examine(member, channel, shown, hidden, rng):
    picks = await top_ten(member, channel, max(year for _, year in shown | hidden))
    by_key = {(key(title), year + off): (title, year) for off in (-1, 1, 0) for title, year in hidden}
    estimates = []
    for title, year in rng.sample(sorted(hidden), min(ESTIMATES, len(hidden))):
        found = ESTIMATE.search(shown_text(await member.slash(channel, "predict", movie=f"{title} ({year})")))
        usual = mean(shown.values())  # stands in where the bot doesn't know the film
        estimates.append((year, bool(found), float(found[1]) if found else usual, usual, hidden[title, year]))
    given = {film: hidden[film] for title, year in picks if (film := by_key.get((key(title), year)))}
    loved = [year for (_, year), stars in hidden.items() if stars >= 4]
    return {"picks": picks, "given": given, "estimates": estimates, "loved": loved}


def figures(sittings):
    estimates = [row for sitting in sittings for row in sitting["estimates"]]
    recent = [row for row in estimates if row[0] >= RECENT]
    lists = [sitting["picks"] for sitting in sittings]

    def error(rows, column=2):
        return math.sqrt(mean((row[column] - row[4]) ** 2 for row in rows))

    return {
        "known": mean(row[1] for row in estimates),
        "known_recent": mean(row[1] for row in recent),
        "error": error(estimates),
        "error_recent": error(recent),
        "error_ratio": error(estimates) / error(estimates, 3),
        "stars": mean(stars for sitting in sittings for stars in sitting["given"].values()),
        "picks_recent": mean(year >= RECENT for picks in lists for _, year in picks),
        "liked_films_recent": mean(mean(year >= RECENT for year in s["loved"]) for s in sittings if s["loved"]),
        "overlap": mean(len(set(a) & set(b)) for a, b in combinations(lists, 2)),
        "commonest": max(Counter(film for picks in lists for film in picks).values()) / len(lists),
    }


@asynccontextmanager
async def simulated():
    """The real bot, on a copy of the data folder."""
    import simcord

    from bot.app import create_bot

    source = os.environ["MOVIENIGHT_DATA"]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(source, scratch, dirs_exist_ok=True)
        os.environ.update(MOVIENIGHT_DATA=scratch, MOVIELENS="none", WIKIDATA="off")
        bot = create_bot()
        async with simcord.run(bot, shard_count=1, settle_timeout=120) as env:
            yield env
        await bot.close()
    os.environ["MOVIENIGHT_DATA"] = source


async def sit(people, options, seed):
    sittings, rng = [], random.Random(seed)
    async with simulated() as env:
        for start in range(0, len(people), options.club):
            guild, seats = env.create_guild(), []
            channel = guild.create_text_channel("films")
            for number, ratings in enumerate(people[start : start + options.club], start):
                member = guild.add_member(env.create_user(f"person{number}"))
                await env.settle()
                films = rng.sample(sorted(ratings), min(options.shown, len(ratings) // 2))
                shown = {film: ratings[film] for film in films}
                await bring(member, channel, shown)
                seats.append((member, shown, {film: s for film, s in ratings.items() if film not in shown}))
            sittings += [await examine(member, channel, shown, hidden, rng) for member, shown, hidden in seats]
    return sittings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("people")
    parser.add_argument("--shown", type=int, default=20, help="ratings that each imports; at most half of theirs")
    parser.add_argument("--club", type=int, default=1, help="people in each server")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2], help="the figures are their mean")
    parser.add_argument("--lists", action="store_true", help="also give the films that were picked most")
    options = parser.parse_args()
    people = read_people(options.people)
    runs = [asyncio.run(sit(people, options, seed)) for seed in options.seeds]
    scores = [figures(sittings) for sittings in runs]
    found = {name: round(mean(score[name] for score in scores), 3) for name in scores[0]}
    if options.lists:
        found["most_picked"] = dict(Counter(f"{t} ({y})" for s in runs[0] for t, y in s["picks"]).most_common(15))
    print(json.dumps(found, ensure_ascii=False))


if __name__ == "__main__":
    main()
