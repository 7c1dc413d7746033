import asyncio

import discord
import pytest

from bot.background import publisher
from bot.core.clock import DAY, HOUR
from bot.nights import voting
from bot.services.nights import changes
from bot.services.servers import members
from bot.storage import nights
from testkit.club import Shown
from tests.support.nights import ballot, rating_card, scheduled


async def test_a_whole_night_from_buttons_across_restarts(club):
    await club.third.run("suggest", movie="Heat")
    await club.second.rate({"Jaws": 5})
    await club.second.run("suggest", movie="Jaws")
    vote = await ballot(club)
    assert len(vote.films) == 5 and "Suggested by third" in vote and "seen by 1" in vote
    form = await club.first.open_vote_form(vote)
    await club.restart()
    said = await form.submit("Heat", "Jaws")
    assert said.private and "**Heat (1995)**" in said
    assert "1 of 2 have voted" in club.latest and "1 ·" not in club.latest
    await club.second.vote(vote, "Heat")
    assert "We're watching Heat (1995)" in club.latest and "counts stay secret" in club.latest
    await club.second.press(club.latest, "Start film")
    await club.env.advance_time(169 * 60)
    assert "Now showing" in club.latest
    await club.restart(down_for=120)
    await club.first.press(club.latest, "5★")
    await club.second.press(club.latest, "3.5★")
    assert "Average **4.3★**" in club.latest and "**3.5★** second" in club.latest
    await club.third.press(club.latest, "2★")
    assert "Average **3.5★**" in club.latest and "from 3 ratings" in await club.first.run("movie", movie="Heat")
    assert "· 3.5★ from 3" in await club.first.run("night history")
    assert (await club.first.run("queue")).films == ["Jaws (1975)"]
    assert "watched **Heat (1995)** on <t:" in await club.first.run("suggest", movie="Heat")
    assert "Suggested by third · With" in await club.first.run("night history")
    following = await ballot(club)
    assert "Heat (1995)" not in following.films


async def test_sealed_ratings_show_nowhere_until_the_reveal(club):
    for member in (club.first, club.second, club.third):
        await member.rate({"Heat": 4, "Up": 3, "Jaws": 2, "Fargo": 5, "Psycho": 4})
    card = await rating_card(club)
    await club.first.press(card, "Didn't watch")

    async def everything_shown():
        asked = [("movie", {"movie": "Alien"}), ("predict", {"movie": "Alien"}), ("stats", {}), ("recommend", {})]
        asked += [(name, {"member": club.third}) for name in ("ratings", "taste")] + [("night history", {})]
        return [(await club.second.run(name, **options)).text for name, options in asked]

    before = await everything_shown()
    assert "sealed" in await club.third.press(card, "1★")
    assert "sealed" in await club.admin.run("rate", movie="Alien 1.5")
    assert await everything_shown() == before
    await club.env.advance_time(DAY)
    assert "From 1 rating\n**1★** third" in club.latest and await everything_shown() != before


async def test_limits_and_unknown_lengths(club):
    await club.first.fill(await club.first.run("suggest", movie="Club Reel 2020"), "Add", genres="Comedy")
    await club.first.run("suggest", movie="Parasite")
    vote = await ballot(club, genre="Comedy", max_runtime=95)
    catalog = await club.services.catalogs.catalog(club.guild.id)
    films = [catalog.resolve(label).sure for label in vote.films]
    assert "Club Reel (2020)" in vote.films and "length unknown" in vote and len(films) == 5
    assert all("Comedy" in film.genres and (film.runtime_minutes or 0) <= 95 for film in films)


async def test_the_queue(club):
    assert "/suggest" in await club.first.run("queue")
    await club.second.press(await club.first.run("suggest", movie="Heat"), "Me too")
    assert "already back" in await club.first.run("suggest", movie="Heat")
    queue = await club.third.run("queue")
    assert "Suggested by first and 1 more <t:" in queue and "★ · 2 h 50 min" in queue
    assert "Only its suggester" in await club.third.choose(queue, "Remove", "Heat")
    assert "no longer back" in await club.second.choose(queue, "Remove", "Heat")
    assert "off the queue" in await club.first.choose(queue, "Remove", "Heat")


async def test_veto_tie_and_runner_up(club):
    vote = await ballot(club)
    vetoed = vote.films[0]
    await club.second.vote(vote, veto=vetoed)
    assert f"Vetoed: {vetoed}" in club.latest and len(club.latest.films) == 5
    tied = club.latest.films[:2]
    await club.first.vote(vote, tied[0])
    await club.second.vote(vote, tied[1])
    winner = club.latest.text.splitlines()[0]
    assert "Only the host" in await club.second.press(club.latest, "Host tools")
    await club.first.press_host_tool(club.latest, "Can't get it")
    assert {winner, club.latest.text.splitlines()[0]} == {f"We're watching {film}" for film in tied}


async def test_nobody_votes(club):
    await ballot(club)
    await club.env.advance_time(600)
    assert "No film got a vote" in club.latest


async def test_the_voice_channel_counts(club):
    room = club.guild.create_voice_channel("couch")
    await club.first.member.join_voice(room)
    await club.second.member.join_voice(room)
    await club.first.run("night start")
    await club.third.member.join_voice(room)
    await club.second.press(club.latest, "Not going")
    assert "Going (2): first and third\nNot going: second" in club.latest


async def test_a_second_start_and_a_deleted_ballot(club):
    vote = await ballot(club)
    film = vote.films[3]
    await club.first.vote(vote, film)
    club.env.backend.delete_message(club.channel.id, vote.message.id)
    refusal = await club.third.run("night start")
    assert refusal.private and "already on" in refusal
    await club.third.press(refusal, "Show it here")
    assert "1 of 2 have voted" in club.latest
    club.env.backend.delete_message(club.channel.id, club.latest.message.id)
    await club.env.advance_time(600)
    assert f"We're watching {film}" in club.latest


async def test_a_crash_between_posting_and_recording_gives_one_result(club, monkeypatch, caplog):
    await ballot(club)
    record = publisher.Publisher._record

    async def crash(self, night, shown):
        await record(self, night, shown) if shown.posting else 1 / 0

    monkeypatch.setattr(publisher.Publisher, "_record", crash)
    await club.env.advance_time(600)
    assert "could not be moved on" in caplog.text
    caplog.clear()
    monkeypatch.setattr(publisher.Publisher, "_record", record)
    await club.restart(down_for=HOUR)
    await club.first.press(club.latest, "Start film")
    assert (len(club.posts("We're watching")), len(club.posts("Now showing"))) == (0, 1)


async def test_forty_at_once_lose_no_vote_and_share_their_edits(club):
    await ballot(club)
    scheduler, night = club.env.bot.scheduler, await nights.get(club.services.db.read, 1)
    film = night.ballot[2].film_id
    crowd = [
        await members.get_or_create(club.services, club.guild.id, number, f"guest{number}") for number in range(1, 41)
    ]
    edits = len(club.env.http_requests)

    async def click(person):
        await scheduler.show(
            await changes.change(club.services, night, lambda night: voting.vote(night, person.id, [film]))
        )

    with club.env.time_context():
        await asyncio.gather(*map(click, crowd * 2))
    await club.env.settle()
    assert voting.counts(await nights.get(club.services.db.read, 1)) == {film: 40}
    assert "40 of 42 have voted" in club.latest and len(club.env.http_requests) - edits <= 10


async def test_the_time_zone_is_asked_for_once(club):
    await club.first.choose(
        await club.first.run("night schedule", when="saturday 8pm", genre="Horror"), "city", "Tokyo"
    )
    assert "<t:1767438000:F>" in club.latest and "Horror" in club.latest
    assert not (await club.second.run("night schedule", when="sunday 8pm")).private
    assert "has passed" in await club.first.run("night schedule", when="2025-01-01 20:00")


async def test_a_weekly_night(club):
    role = club.guild.create_role("Film fans")
    await club.admin.run("settings", ping_role=role)
    await scheduled(club, repeat="weekly")
    assert "every week" in club.latest and role.mention in club.latest
    assert [event.scheduled_start_time[:16] for event in club.events] == ["2026-01-03T20:00"]
    await club.first.run("night move", when="saturday 9pm")
    assert [event.scheduled_start_time[:16] for event in club.events] == ["2026-01-03T21:00"]
    await club.env.advance_time(DAY + 21 * HOUR)
    film = club.latest.films[1]
    await club.second.vote(club.latest, film)
    await club.env.advance_time(23 * HOUR)
    assert f"<@{club.first.id}> <@{club.second.id}>" in club.latest
    await club.env.advance_time(HOUR)
    assert club.events[0].name == f"Movie night: {film}"
    await club.env.advance_time(7 * HOUR)
    assert club.events[-1].scheduled_start_time[:16] == "2026-01-10T20:00"
    question = await club.first.press(await club.first.run("night cancel"), "10 Jan")
    await club.first.press(question, "stop repeating")
    assert len(club.events) == 1 and "/night start" not in await club.first.run("night show")


async def test_what_was_missed_while_down_happens_once(club):
    await scheduled(club, repeat="weekly")
    await club.restart(down_for=26 * DAY)
    await club.env.advance_time(60)
    await club.restart()
    assert await club.stored("SELECT phase, series_time FROM nights") == [
        ("cancelled", "2026-01-03T20:00:00"),
        ("gathering", "2026-01-31T20:00:00"),
    ]
    assert not club.posts("Movie night starts") and len(club.posts("every week")) == 1


async def test_a_deleted_event_or_a_refused_one_does_not_stop_the_night(club):
    await scheduled(club)
    club.env.backend.delete_scheduled_event(club.guild.id, club.events[0].id)
    club.env.inject_error("POST", "/guilds/*/scheduled-events", status=403, code=50013)
    assert "Moved to" in await club.first.run("night move", when="sunday 8pm")
    await club.first.press_host_tool(club.latest, "Just pick")
    assert "The host let me choose" in club.latest and club.events == []


async def test_without_permission_to_post_the_night_runs_on_replies(club):
    denied = {club.guild.me: discord.PermissionOverwrite(send_messages=False)}
    club.channel = club.first.channel = club.guild.create_text_channel("quiet", overwrites=denied)
    await club.env.settle()
    assert "Send Messages" in await club.first.run("night start")
    await club.first.press(club.latest, "Open the vote")
    assert len(club.latest.films) == 5


async def test_a_deleted_channel(club):
    await ballot(club)
    club.env.backend.delete_channel(club.channel.id)
    await club.env.advance_time(600)
    club.channel = club.first.channel = club.guild.create_text_channel("new")
    await club.env.settle()
    assert "We're watching" in await club.first.run("night show")


async def test_when_the_host_has_left_another_takes_over(club):
    await club.first.run("night start")
    assert "Only the host" in await club.second.press(club.latest, "Open the vote")
    club.guild.remove_member(club.first.member)
    await club.second.press(club.latest, "Open the vote")
    assert "Host: second" in club.latest and "Vote" in club.latest.buttons


async def test_settings(club):
    hosts, elsewhere = club.guild.create_role("Hosts"), club.guild.create_text_channel("cinema")
    await club.env.settle()
    assert "3 minutes" in await club.admin.run("settings", host_role=hosts, channel=elsewhere, vote_minutes=3)
    assert "admins host" in await club.first.run("night start")
    await club.admin.run("settings", reset="host_role")
    assert elsewhere.mention in await club.first.run("night start")
    assert Shown(elsewhere.last_message).heading == "Movie night tonight"


@pytest.mark.parametrize("command", ["night show", "night cancel"])
async def test_another_servers_night_is_out_of_reach(club, command):
    await club.first.run("night start")
    assert "no longer here" in await (await club.another()).admin.run(command, night=1)


async def test_taste(club):
    await club.first.rate({"Heat": 5, "Up": 5, "Jaws": 4, "Fargo": 4})
    await club.second.rate({"Heat": 5, "Up": 1, "Jaws": 3, "Fargo": 4, "Psycho": 3})
    assert "4 films in common" in await club.first.run("taste", member=club.second)
    await club.first.rate({"Psycho": 3})
    reply = await club.first.run("taste", member=club.second)
    assert "1.0 stars" in reply and reply.films[1:3] == ["Heat (1995)", "Up (2009)"] and len(reply.films) == 4


async def test_a_sealed_rating_can_be_taken_back_and_no_import_replaces_it(club):
    card = await rating_card(club)
    await club.first.press(card, "2★")
    for date in ("2019-01-01", ""):
        file = ("a.csv", f"Title,Rating /5,Date\nAlien,5,{date}\n".encode())
        if "Import" in (preview := await club.first.run("import", file=file)).buttons:
            await club.first.press(preview, "Import")
    await club.third.run("rate", movie="Alien 1")
    assert "sealed" in await club.third.run("unrate", movie="Alien")
    await club.second.press(card, "4★")
    assert "Average **3.0★**" in club.latest
    await club.first.run("unrate", movie="Alien")
    assert "4.0★ from 1" in await club.first.run("night history")


async def test_calling_it_off_keeps_the_sealed_ratings(club):
    await rating_card(club)
    await club.third.rate({"Alien": 4})
    await club.first.press(await club.first.run("night cancel"), "Cancel the night")
    assert await club.stored("SELECT stars FROM ratings") == [(4,)]


async def test_a_member_cannot_take_the_night_elsewhere_or_start_it_days_early(club):
    await scheduled(club)
    await club.second.press(club.latest, "Going")
    await club.first.press_host_tool(club.latest, "Just pick")
    assert "Only the host" in await club.second.press(club.latest, "Start film")
    club.second.channel = club.guild.create_text_channel("elsewhere")
    await club.env.settle()
    assert "only its host" in await club.second.run("night show")


async def test_a_dropped_call_does_not_close_the_vote(club):
    room = club.guild.create_voice_channel("couch")
    for member in (club.first, club.third):
        await member.member.join_voice(room)
    vote = await ballot(club)
    for member in (club.first, club.second):
        await member.vote(vote, vote.films[0])
    await club.first.member.leave_voice()
    assert "Waiting for third" in club.latest


async def test_the_live_ballot_follows_hiding_and_keeps_its_films(club):
    await club.second.fill(await club.second.run("rate", movie="Club Reel 5"), "Add")
    await club.third.run("suggest", movie="Club Reel")
    vote = await ballot(club)
    assert "seen by 1" in vote and "★ · " in vote
    await club.second.press(await club.second.run("privacy"), "Hide")
    assert "seen by 1" not in club.latest and "second gave" not in club.latest
    confirmation = await club.admin.press(await club.admin.film_tools("Club Reel"), "Remove")
    assert "still on" in await club.admin.press(confirmation, "Remove it")


async def test_an_old_nights_button_is_sealed_while_its_film_is_rewatched(club):
    card = await rating_card(club)
    for member in (club.first, club.second):
        await member.press(card, "4★")
    verdict = club.latest
    await rating_card(club)
    assert "sealed" in await club.third.press(verdict, "1★")
    assert "from 2 ratings" in await club.second.run("movie", movie="Alien")
    assert "4.0★ from 2" in await club.second.run("night history")


async def test_a_clubs_table_is_sealed_too(club):
    await rating_card(club)
    table = ("club.csv", b"Name,Alien,Heat\nmember01,2,3\nmember02,5,4\n")
    await club.admin.press(await club.admin.run("import", file=table), "Import")
    assert "Nobody here" in await club.second.run("movie", movie="Alien")
    await club.first.press_host_tool(club.posts("How was")[0], "Reveal now")
    assert "from 2 ratings" in await club.second.run("movie", movie="Alien")


async def test_a_tables_names_take_no_part_in_the_night_and_keep_their_ratings(club):
    card = await rating_card(club)
    table = ("club.csv", b"Name,Alien,Heat\nmember01,2,3\nmember02,1,4\n")
    names = await club.admin.press(await club.admin.run("import", file=table), "Import")
    await club.admin.choose(await club.admin.choose(names, "name", "member01"), "member", club.onlooker)
    await club.first.press(card, "4★")
    await club.first.press_host_tool(club.posts("How was")[0], "Reveal now")
    assert "Average **4.0★**" in club.latest and "member02" not in club.latest
    film_card = await club.second.run("movie", movie="Alien")
    assert all(rating in film_card for rating in ("4★ first", "2★ onlooker", "1★ member02"))
