"""A club's library, from a media server or a list, and lists for the queue."""

import pytest

from bot.core.clock import DAY, HOUR
from bot.core.film import Film
from testkit.club import SAMPLES
from testkit.stand_ins import SECRET, TROUBLES
from tests.support import nights
from tests.support.places import best_known, film, hide, import_library, labels, list_preview

SHELF = best_known()[:750:3]
FEW = [film(title) for title in ("Alien", "Jaws", "Fargo", "Heat")]


@pytest.fixture(params=["jellyfin", "plex"])
def server(request):
    stand_in = request.getfixturevalue(request.param)
    stand_in.films = [*SHELF, Film(title="Sample Holiday Video")]
    return stand_in


async def connect(club, monkeypatch):
    monkeypatch.setenv("LIBRARY_SERVERS", f"1, {club.guild.id}")
    await club.restart()


async def in_library(member):
    return set((await member.run("recommend", theme="in our library")).films)


async def test_a_media_server_is_read_whole_linked_and_preferred(server, club, monkeypatch):
    await connect(club, monkeypatch)
    assert f"{len(SHELF)} films" in await club.admin.run("catalog status")
    assert await in_library(club.first) <= labels(SHELF)
    ballot = await nights.ballot(club)
    assert set(ballot.films) <= labels(SHELF)
    links = (
        f"[Jellyfin]({server.url}/web/#/details?id=",
        "[Plex](https://app.plex.tv/desktop/#!/server/sample/details",
    )
    assert sum(map(ballot.text.count, links)) == 5


async def test_only_the_listed_servers_see_it(server, club, monkeypatch):
    other = await club.another()
    await connect(club, monkeypatch)
    assert "no library here" in await other.first.run("recommend", theme="in our library")
    assert "▶" not in (await other.first.run("movie", movie=SHELF[0].label)).text
    await connect(other, monkeypatch)
    assert "no library here" in await club.first.run("recommend", theme="in our library")


async def test_it_follows_the_server_and_no_failure_empties_it(server, club, monkeypatch):
    server.films = FEW
    server.largest_page = 1
    await connect(club, monkeypatch)
    for trouble in TROUBLES.values():
        server.trouble = trouble
        server.healthy_for = 3  # so that it fails partway through the listing
        await club.env.advance_time(HOUR)
        assert await in_library(club.first) == labels(FEW)
    server.trouble = None
    server.films = []
    await club.env.advance_time(DAY)
    assert await in_library(club.first) == labels(FEW)
    assert "failing since" in await club.admin.run("catalog status")
    server.films = FEW[:2]
    await club.env.advance_time(HOUR)
    assert await in_library(club.first) == labels(FEW[:2]) and "/elsewhere" not in server.paths()


async def test_a_token_in_a_pasted_address_reaches_no_link(jellyfin, club, monkeypatch):
    jellyfin.films = FEW
    address = jellyfin.url.replace("//", f"//admin:{SECRET}@")
    monkeypatch.setenv("JELLYFIN_URL", f"{address}/web/index.html?api_key={SECRET}#/home")
    await connect(club, monkeypatch)
    assert f"({jellyfin.url}/web/#/details" in (await club.first.run("movie", movie="Jaws")).text


async def test_an_admins_list_becomes_the_library_and_nobodys_marks(club):
    assert "Added 4 films to the library" in await import_library(club, FEW)
    assert await in_library(club.first) == labels(FEW)
    assert await club.stored("SELECT * FROM marks") == []
    assert "In library" in await nights.named(club, "Jaws")
    assert "Not in library" in await club.first.run("movie", movie="Amélie")
    assert "no library here" in await (await club.another()).first.run("recommend", theme="in our library")
    question = await club.first.run("import", file=("shelf.txt", b"Alien (1979)\nJaws (1975)"))
    assert "They're our library" not in question.buttons


async def test_a_list_with_scores_gives_only_its_films(club):
    sheet = b"Title,Year,Rating,Shelf\nAlien,1979,4,12\nJaws,1975,9000,3\nFargo,1996,,7"
    reading = await club.admin.press(await club.admin.run("import", file=("dvds.csv", sheet)), "Read it another way")
    await club.admin.press(await club.admin.press(reading, "They're our library"), "Import")
    assert await in_library(club.first) == labels(FEW[:3]) and await club.stored("SELECT * FROM ratings") == []


async def test_lists_add_or_replace_and_are_undone_in_any_order(club):
    first = await import_library(club, FEW[:2])
    second = await import_library(club, FEW[1:3], "Replace the library")
    assert await in_library(club.first) == labels(FEW[1:3])
    third = await import_library(club, FEW[2:], "Replace the library")
    await club.admin.press(second, "Undo import")
    assert await in_library(club.first) == labels(FEW[2:])
    await club.admin.press(third, "Undo import")
    assert await in_library(club.first) == labels(FEW[:2])
    await import_library(club, FEW[1:])
    await club.admin.press(first, "Undo import")
    assert await in_library(club.first) == labels(FEW[1:])

    await club.env.advance_time(10 * DAY)
    assert await in_library(club.first) == labels(FEW[1:])
    question = await club.admin.press(await club.admin.run("catalog status"), "Empty the library")
    await club.admin.press(question, "Empty it")
    assert "no library here" in await club.first.run("recommend", theme="in our library")


async def test_a_hidden_admins_unknown_film_is_the_clubs_and_outlasts_them(club):
    await hide(club.admin)
    await import_library(club, [*FEW, Film(title="Sample Reel", year=2001)])
    await club.admin.press(await club.admin.run("forget"), "Delete in this server")
    assert "In library" in await club.first.run("movie", movie="Sample Reel")


async def test_a_letterboxd_list_goes_to_the_queue_and_undo_leaves_what_was_there(club):
    await club.first.run("suggest", movie="Fargo 1996")
    listed = ("list.csv", (SAMPLES / "letterboxd-list.csv").read_bytes())
    preview = await club.first.press(await club.first.run("import", file=listed), "Add them to the queue")
    assert "1 film added to the queue" in preview and "1 already here" in preview
    done = await club.first.press(preview, "Import")
    assert set((await club.second.run("queue")).films) == {"Fargo (1996)", "The Thing (1982)"}
    assert await club.stored("SELECT * FROM marks") == []
    await club.first.press(done, "Undo import")
    assert (await club.second.run("queue")).films == ["Fargo (1996)"]
    assert "Export list" in await club.first.run("suggest", movie="https://letterboxd.com/sample/list/winter/")


async def test_a_list_for_the_queue_keeps_to_the_queues_rules(club):
    await club.first.run("night log", movie="Up 2009")
    preview = await list_preview(club.first, [film("Up"), film("Alien"), film("Toy Story")], "Add them to the queue")
    await club.admin.run("settings", audience="family")
    done = await club.first.press(preview, "Import")
    assert "Added 1 film" in done and "has watched it" in done and "older audience" in done


async def test_undoing_one_list_leaves_what_another_or_the_member_queued(club):
    first = await club.first.press(await list_preview(club.first, FEW[:3], "Add them to the queue"), "Import")
    second = await club.first.press(await list_preview(club.first, FEW[2:], "Add them to the queue"), "Import")
    await club.first.run("suggest", movie=FEW[1].label, theme="horror")
    await club.first.press(first, "Undo import")
    assert set((await club.second.run("queue")).films) == labels(FEW[1:])
    await club.first.press(second, "Undo import")
    assert (await club.second.run("queue")).films == [FEW[1].label]
