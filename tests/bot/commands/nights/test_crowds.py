"""What protects a large or public server."""

import json

import pytest

from bot.background.publisher import Publisher
from bot.nights.night import Phase
from tests.support.importing import bring
from tests.support.nights import ballot, named, scheduled, verdict

TITLES = ("Jaws", "Fargo", "Up 2009", "Heat 1995")


def crowd(club, size):
    return [club.join(f"guest{number}") for number in range(size)]


async def names(member, typed):
    return [choice["name"] for choice in await member.suggestions("movie", typed)]


async def test_four_vetoes_cannot_overturn_twenty_votes(club):
    guests = crowd(club, 24)
    vote = await ballot(club, *guests)
    films = vote.films
    for guest in guests[:20]:
        await guest.vote(vote, films[3])
    for guest in guests[20:]:
        assert "This room needs 7" in await guest.vote(vote, veto=films[3])
    assert "Vetoed" not in club.latest
    await club.first.vote(vote)
    assert f"We're watching {films[3]}" in club.latest
    assert "Only the host" in await guests[0].press(club.latest, "Start film")


async def test_a_veto_never_removes_the_last_film_with_votes(club):
    vote = await ballot(club, club.second, club.third)
    await club.first.vote(vote, vote.films[2])
    assert "stays" in await club.second.vote(vote, veto=vote.films[2])
    await club.third.vote(vote)
    assert f"We're watching {vote.films[2]}" in club.latest


async def test_a_voter_whose_only_tick_is_vetoed_is_told_and_awaited(club):
    vote = await ballot(club, club.second, club.third)
    films = vote.films
    await club.first.vote(vote, films[0])
    await club.second.vote(vote, films[1])
    await club.third.vote(vote, films[0], veto=films[1])
    assert "1 of 3 have voted" in club.latest
    assert await club.stored("SELECT * FROM seats WHERE lost_vote") == []
    told = [request for request in club.env.http_requests if "was vetoed" in json.dumps(request.json)]
    assert len(told) == 1


@pytest.mark.parametrize(("guests", "backers", "is_on"), [(3, 0, False), (3, 2, True), (13, 0, True)])
async def test_not_interested_keeps_a_film_off_only_in_a_small_room_that_does_not_back_it(club, guests, backers, is_on):
    members = crowd(club, guests)
    await club.second.press(await club.second.run("movie", movie="Jaws"), "Not interested")
    for member in (club.first, *members[:backers]):
        await member.run("suggest", movie="Jaws")
    assert ("Jaws (1975)" in (await ballot(club, club.second, *members)).films) == is_on


async def test_a_members_own_suggestions_are_capped(club):
    await club.admin.run("settings", suggestions=2)
    for title in TITLES[:2]:
        await club.first.run("suggest", movie=title)
    refusal = await club.first.run("suggest", movie=TITLES[2])
    assert refusal.private and "allowed here (2 " in refusal
    for title in ("Alien 1979", "Psycho 1960", "Memento"):
        await club.admin.run("suggest", movie=title)
    assert "allowed" not in (await club.first.run("suggest", movie="Memento") or "")
    await club.second.run("suggest", movie=TITLES[0])
    await club.first.run("suggest", movie=TITLES[2])
    assert await club.stored("SELECT count(DISTINCT film_id), count(*) FROM suggestions") == [(6, 8)]


@pytest.mark.parametrize(("who", "queued"), [("first", 2), ("admin", 4)])
async def test_a_list_is_no_way_round_the_cap(club, who, queued):
    await club.admin.run("settings", suggestions=2)
    member = getattr(club, who)
    asked = await member.run("import", file=("a.txt", "\n".join(TITLES).encode()))
    preview = await member.press(asked, "Add them to the queue")
    await member.press(preview, preview.buttons[0])
    assert await club.stored("SELECT count(*) FROM suggestions") == [(queued,)]


@pytest.mark.parametrize("vouching", ["rating", "suggestion", "approval"])
async def test_a_typed_film_is_offered_to_others_once_someone_vouches_for_it(club, vouching):
    await club.first.fill(await club.first.run("suggest", movie="Zq Reel 2020"), "Add")
    await club.third.press(await club.third.run("privacy"), "Hide")
    await club.third.rate({"Zq Reel": 3})
    assert await names(club.first, "zq r") == await names(club.third, "zq r") == ["Zq Reel (2020)"]
    assert await names(club.second, "zq r") == [] and "Zq Reel" not in repr(await club.second.run("movie", movie="zq"))
    if vouching == "rating":
        await club.onlooker.rate({"Zq Reel": 3})
    elif vouching == "suggestion":
        await club.onlooker.run("suggest", movie="Zq Reel")
    else:
        await club.admin.press(await club.admin.film_tools("Zq Reel"), "Approve")
    assert await names(club.second, "zq r") == ["Zq Reel (2020)"]


async def test_a_typed_list_is_typed_too(club):
    await bring(club.first, ("a.txt", b"Jaws - 4/5\nZq Reel (2020) - 3/5"))
    assert await names(club.first, "zq r") == ["Zq Reel (2020)"] and await names(club.second, "zq r") == []


async def everything_public(club):
    asked = [("queue", {}), ("night history", {}), ("movie", {"movie": "Alien 1979"})]
    return [(await club.onlooker.run(name, **options)).text for name, options in asked]


async def test_a_block_clears_what_a_member_added_and_undo_puts_it_back(club):
    troll = club.third
    await troll.run("rate", movie="Alien 1979", stars=1, review="Rude words")
    await troll.run("night log", movie="Memento")
    for member, title in ((troll, "Jaws"), (club.second, "Jaws"), (troll, "Fargo")):
        await member.run("suggest", movie=title)
    await club.admin.run("settings", timezone="London")
    await troll.run("night schedule", when="every sunday", name="Rude name")
    await troll.run("night schedule", when="5 or 6 march")
    vote = await ballot(club, club.second, troll)
    await troll.vote(vote, "Fargo")
    before = await everything_public(club)

    said = await club.admin.run("settings", block=troll)
    assert said.private and "2 suggestions, 3 nights and 1 date poll" in said
    assert not any("third" in text or "Rude" in text for text in await everything_public(club))
    assert "Fargo (1996)" not in club.again(vote).films and "0 of 2 have voted" in club.again(vote)
    assert not club.posts("Rude name") and not club.posts("When shall") and not club.events
    await club.restart()

    await club.admin.press(said, "Undo")
    assert await everything_public(club) == before
    assert "Fargo (1996)" in club.again(vote).films and "1 of 3 have voted" in club.again(vote)
    assert "every week" in club.posts("Rude name")[0] and club.posts("When shall") and len(club.events) == 1
    await club.restart()
    assert await everything_public(club) == before


async def test_a_blocked_member_keeps_their_own_data_and_stays_blocked_after_forget(club):
    shown = await verdict(club)
    lobby = await scheduled(club)
    poll = await scheduled(club, "5 or 6 march")
    await club.admin.choose(await club.admin.press(await club.admin.run("settings"), "Block"), "member", club.second)

    async def refusals():
        me = club.second
        return [
            *[await me.press(message, label) for message, label in ((lobby, "Going"), (poll, "Tick"), (shown, "1★"))],
            await me.run("night start"),
            await me.run("night log", movie="Jaws"),
            await me.run("suggest", movie="Jaws"),
            await me.press(await me.run("movie", movie="Jaws"), "Suggest"),
        ]

    assert all("blocked" in reply and reply.private for reply in await refusals())
    exported = json.loads(await (await club.second.run("export")).message.attachments[1].read())
    assert exported["ratings"] and exported["blocks"]
    await club.second.press(await club.second.run("forget"), "this server")
    assert await club.stored("SELECT person_id, cleared FROM blocks") == [(None, None)]
    await club.second.rate({"Heat 1995": 1})
    assert all("blocked" in reply for reply in await refusals())
    assert "Nobody here" in await club.first.run("movie", movie="Heat 1995")
    elsewhere = (await club.another()).join("second", club.second.member.user)
    assert "Going (1)" in await elsewhere.run("night start")

    assert "blocked" in await club.second.press(
        await club.second.press(await club.second.run("privacy"), "Hide"), "Show"
    )
    await club.admin.press(await club.admin.run("settings", block=club.second), "Unblock")
    await club.second.press(lobby, "Going")
    assert "Going (2)" in club.again(lobby)


async def test_unblocking_never_shows_ratings_that_a_member_hid(club):
    await club.second.rate({"Jaws": 1})
    await club.second.press(await club.second.run("privacy"), "Hide")
    await club.admin.press(await club.admin.run("settings", block=club.second), "Undo")
    assert "Nobody here" in await club.first.run("movie", movie="Jaws")


async def test_a_blocked_hosts_night_goes_on_for_its_guests(club):
    result = await named(club)
    said = await club.admin.run("settings", block=club.first)
    assert "Going (1): second\nHost: admin" in club.again(result)
    await club.admin.press(said, "Undo")
    assert "Host: first" in club.again(result)


@pytest.mark.parametrize("meanwhile", ["hides", "rates"])
async def test_what_a_blocked_member_did_in_private_stays_private(club, meanwhile):
    await club.second.rate({"Jaws": 1})
    said = await club.admin.run("settings", block=club.second)
    if meanwhile == "hides":
        await club.second.press(await club.second.run("privacy"), "Hide")
        async with club.services.db.write() as sql:  # as a backup from before has it
            await sql.run("UPDATE blocks SET hides_by_choice = 0")
    else:
        await club.second.rate({"Jaws": 2})
    await club.admin.press(said, "Undo")
    assert "Nobody here" in await club.first.run("movie", movie="Jaws")


async def test_a_block_keeps_a_past_night_that_others_scored_and_a_series_that_others_come_to(club):
    await club.second.press(await club.first.run("night log", movie="Jaws"), "5★")
    await club.second.press(await scheduled(club, "every saturday", name="Rude name"), "Going")
    await club.first.press(await club.first.run("night cancel"), "Skip this one")
    said = await club.admin.run("settings", block=club.first)
    history = await club.second.run("night history")
    assert "5.0★ from 1" in history and "first" not in history
    (lobby,) = club.posts("every week")
    assert "Host: admin" in lobby and "Rude" not in lobby
    await club.admin.press(await club.admin.run("night cancel"), "Skip this one")
    await club.admin.press(said, "Undo")
    assert (
        "Host: first" in club.latest
        and "Rude name" in club.latest
        and "first" in await club.second.run("night history")
    )


async def test_a_blocked_members_turn_moves_on(club):
    await club.admin.run("settings", choosing="turns")
    await club.second.press(await club.first.run("night start"), "Going")
    await club.first.press(club.latest, "Start the turn")
    await club.admin.run("settings", block=club.first)
    assert "It's second's turn" in club.latest


async def test_undoing_a_block_respects_what_has_happened_since(club):
    asked = await club.third.run("import", file=("a.txt", b"Alien 1979\nFargo\nJaws"))
    preview = await club.third.press(asked, "Add them to the queue")
    imported = await club.third.press(preview, preview.buttons[0])
    await club.third.run("night start")
    said = await club.admin.run("settings", block=club.third)
    await verdict(club)
    await club.first.run("night start")
    await club.admin.press(said, "Undo")
    assert len(club.posts("Movie night tonight")) == 1
    assert sorted((await club.first.run("queue")).films) == ["Fargo (1996)", "Jaws (1975)"]
    await club.third.press(imported, "Undo")
    assert "queue is empty" in await club.first.run("queue")


async def test_undoing_a_withdrawal_is_not_stopped_by_the_cap(club):
    for title in TITLES:
        await club.first.run("suggest", movie=title)
    await club.admin.run("settings", suggestions=1)
    withdrawn = await club.first.choose(await club.first.run("queue"), "Remove", "Jaws")
    assert "Undone" in await club.first.press(withdrawn, "Undo")


async def test_the_first_to_answer_cannot_veto_for_a_crowd_that_is_expected(club):
    lobby = await scheduled(club, "every saturday")
    for guest in crowd(club, 13):
        await guest.press(lobby, "Going")
    await club.first.press(await club.first.run("night cancel"), "Skip this one")
    await club.second.press(club.latest, "Going")
    await club.first.press(club.latest, "Open the vote")
    assert "This room needs 5" in await club.second.vote(club.latest, veto=club.latest.films[0])


async def test_a_series_next_night_is_posted_below_the_news_however_slow_that_is(club, monkeypatch):
    await club.second.press(await scheduled(club, "every saturday"), "Going")
    show = Publisher.show

    async def slow_with_the_news(self, night, *rest, **options):
        for _ in range(200 if night.phase == Phase.CANCELLED else 0):
            await club.services.db.read.run("SELECT 1")  # far more turns than a post takes
        await show(self, night, *rest, **options)

    monkeypatch.setattr(Publisher, "show", slow_with_the_news)
    await club.first.press(await club.first.run("night cancel"), "Skip this one")
    assert "Going" in club.latest.buttons
