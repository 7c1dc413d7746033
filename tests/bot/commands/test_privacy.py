import json

import pytest

from bot.core.clock import DAY
from bot.picks.query import METHODS
from bot.storage.member_data import MEMBER_DATA
from testkit.club import SAMPLES
from tests.support.importing import bring, match_name
from tests.support.places import subscribe

FILMS = ["Heat", "Up", "Jaws", "Fargo", "Psycho", "Alien"]


async def leave_traces(club):
    """`first` gets a row in every table of member data that needs no outside service."""
    me = club.first
    await me.rate({"Heat": 5, "Fargo": 5, "Up": 1})
    await me.mark(await me.run("recommend"), "Seen it", "(")
    await bring(me, ("a.txt", b"Nosferatu - 4/5\nSample Reel - 3\n[x] Rocky"))
    log = b"Date,Film,Member A,Member B\n2020-01-05,Gattaca,4,2\n2020-02-05,Memento,3,1"
    await bring(club.admin, ("a.csv", log), "Import with 2 past nights")
    names = await bring(club.admin, ("a.csv", log + b"\n2020-03-05,Inception,2,2"))
    await club.admin.choose(await club.admin.choose(names, "name", "Member A"), "member", me)
    await club.admin.press(await match_name(club, "Member B", me), "The same person")
    await me.run("import", file=("a.json", (SAMPLES / "trakt-ratings.json").read_bytes()))
    await me.fill(await me.run("rate", movie="Zq Slip", stars=4), "Add")
    asked = await club.admin.fill(await club.admin.film_tools("Zq Slip"), "Edit", title="Up", year="2009")
    await club.admin.press(asked, "Merge them")
    await me.fill(await me.run("rate", movie="Zq Reel", stars=4), "Add")
    await club.admin.run("settings", timezone="London")
    await me.run("night schedule", when="5 or 6 march")
    await me.run("suggest", movie="Jaws")
    await me.run("suggest", movie="Psycho", theme="christmas")
    await me.run("night log", movie="Fargo", chosen_by=me)
    await me.choose(await me.run("quiz"), "Kinds", "Horror")
    await me.choose(await me.run("preferences"), "genres", "Western")
    for stars in ("1★", "2★"):
        await me.run("night start")
        await club.second.press(club.latest, "Going")
        await me.press(club.latest, "Open the vote")
        await me.vote(club.latest, club.latest.films[4])
        await me.press_host_tool(club.latest, "Close the vote")
        for label in ("Start film", "Film's over", stars):
            await me.press(club.latest, label)
        if stars == "1★":
            await club.second.press(club.latest, "5★")


async def test_every_table_with_member_data_is_exported_and_deleted(streaming, letterboxd, club):
    letterboxd.log("sample", "Casablanca", 1942, 4)
    columns = "SELECT t.name, c.{} FROM sqlite_master AS t, {}(t.name) AS c WHERE t.type = 'table' AND "
    pointing = await club.stored(columns.format('"from"', "pragma_foreign_key_list") + """c."table" = 'people'""")
    named = await club.stored(columns.format("name", "pragma_table_info") + "c.name IN ('person_id', 'user_id')")
    assert {*pointing, *named} == {*MEMBER_DATA, ("people", "user_id")}

    await club.first.press(await club.first.run("import", letterboxd="sample"), "Import")
    await club.first.run("unrate", movie="Casablanca")
    await subscribe(club.first, "Netflix")
    await leave_traces(club)
    ((person_id,),) = await club.stored("SELECT id FROM people WHERE user_id = ?", club.first.id)
    exported = json.loads(await (await club.first.run("export")).message.attachments[1].read())
    assert len(exported) == len(MEMBER_DATA) + 1 and [name for name, rows in exported.items() if not rows] == ["blocks"]
    await club.first.press(await club.first.run("forget"), "this server")
    for table, column in [*MEMBER_DATA, ("people", "id")]:
        assert await club.stored(f"SELECT * FROM {table} WHERE {column} = ?", person_id) == []
    assert "5★ second" in await club.second.run("movie", movie=(await club.second.run("night history")).films[0])
    await club.second.press(club.posts("How was")[0], "4★")
    assert "Average **4.0★**" in club.latest


@pytest.mark.parametrize(("choice", "left"), [("this server", 1), ("every server", 0), ("Keep", 2)])
async def test_forgetting_here_or_everywhere(club, choice, left):
    await club.first.rate({"Heat": 5})
    await (await club.another()).join("first", club.first.member.user).rate({"Heat": 4})
    await club.first.press(await club.first.run("forget"), choice)
    assert await club.stored("SELECT (SELECT count(*) FROM ratings), (SELECT count(*) FROM people)") == [(left, left)]


async def test_hidden_ratings_change_nothing_that_others_see(club):
    await club.second.rate(dict.fromkeys(FILMS[:5], 3))
    await club.third.rate(dict.fromkeys(FILMS[1:], 4))

    async def everything_shown():
        asked = [("movie", {"movie": "Alien"}), ("predict", {"movie": "Alien", "k": 5}), ("stats", {})]
        asked += [(name, {"member": club.first}) for name in ("ratings", "taste")] + [("similar", {"movie": "Alien"})]
        asked += [("recommend", {"method": method}) for method in METHODS]
        return [(await club.second.run(name, **options)).text for name, options in asked]

    before = await everything_shown()
    assert "can see your ratings" in await club.first.run("rate", movie="Alien 1")
    await club.first.rate(dict.fromkeys(FILMS[:5], 5))
    assert await everything_shown() != before
    assert "Only you" in await club.first.press(await club.first.run("privacy"), "Hide")
    assert await everything_shown() == before

    mine = await club.first.run("recommend")
    assert "★" in mine and "★" not in await club.first.press(mine, "Share")
    assert "★ first" not in await club.second.run("recommend", who="group")
    assert "first: keeps their picks private" in await club.second.run("recommend", who="each")
    assert (await club.first.run("taste", member=club.second)).private


async def test_an_admin_exports_nights_and_queue(club):
    await leave_traces(club)
    assert "Manage Server" in await club.first.run("export", what="server")
    nights, queue = [await file.read() for file in (await club.admin.run("export", what="server")).message.attachments]
    assert nights.splitlines()[1].endswith(b",2,3.0") and len(nights.splitlines()) == 5 and b'"Psycho",1960' in queue


@pytest.mark.parametrize(("outage", "days", "left"), [(False, 29, 1), (False, 32, 0), (True, 32, 1)])
async def test_a_server_that_removed_the_bot_is_deleted_after_thirty_days(club, outage, days, left):
    await club.first.rate({"Heat": 5})
    club.env.backend.emit("GUILD_DELETE", {"id": str(club.guild.id)} | ({"unavailable": True} if outage else {}))
    await club.env.settle()
    club.env.backend.advance_clock((days - 1) * DAY)
    await club.env.advance_time(1)
    club.env.backend.advance_clock(DAY)  # a long gap counts a day later
    await club.env.advance_time(1)
    assert await club.stored("SELECT count(*) FROM ratings") == [(left,)]


async def test_an_old_group_pick_does_not_bring_a_forgotten_member_back(club):
    for member in (club.first, club.second):
        await member.rate({"Heat": 4})
    pick = await club.second.run("recommend", who="group")
    await club.first.press(await club.first.run("forget"), "every server")
    assert "pick for second." in await club.second.press(pick, "Something else")
    assert await club.stored("SELECT name FROM people") == [("second",)]
