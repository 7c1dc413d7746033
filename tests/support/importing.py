"""Importing through the bot."""

from testkit import editions
from testkit.club import SAMPLES


def letterboxd_zip():
    root = SAMPLES / "letterboxd"
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*.csv")}
    return "letterboxd.zip", editions.zipped(files | {"profile.csv": b"\xff\x00 never read"})


async def holdings(club):
    rows = await club.stored(
        """SELECT title || coalesce(' ' || year, ''), value FROM films JOIN
        (SELECT film_id, stars AS value FROM ratings UNION ALL SELECT film_id, kind FROM marks) ON film_id = id"""
    )
    return dict(rows)


async def by_person(club):
    rows = await club.stored(
        "SELECT name, title, stars FROM people JOIN ratings ON person_id = people.id JOIN films ON films.id = film_id"
    )
    return {(name, title): stars for name, title, stars in rows}


async def bring(member, file, button="Import"):
    """Import a file, taking the first candidate for each doubtful title."""
    preview = await member.run("import", file=file)
    while menu := next((item for item in preview.controls if "options" in item), None):
        preview = await member.choose(preview, menu["placeholder"], menu["options"][0]["label"])
    return await member.press(preview, button)


async def match_name(club, name, member):
    names = await club.admin.press(await club.admin.run("import"), "Match")
    return await club.admin.choose(await club.admin.choose(names, "name", name), "member", member)
