import pytest

from testkit.club import shown


async def test_stars_typed_after_the_title(club):
    reply = await club.first.run("rate", movie="Inception 4")
    assert reply.private and "You rated **Inception (2010)** 4★" in reply
    assert await club.stored("SELECT stars FROM ratings") == [(4,)]


async def test_rating_again_shows_the_old_value_and_can_be_undone_after_a_restart(club):
    await club.first.rate({"Inception": 4})
    reply = await club.first.run("rate", movie="inception", stars=2.5)
    assert "It was 4★" in reply
    await club.env.advance_time(4 * 86400)
    await club.restart()
    assert "back at 4★" in await club.first.press(reply, "Undo")
    assert await club.stored("SELECT stars FROM ratings") == [(4,)]


async def test_undo_does_not_overwrite_a_later_rating(club):
    reply = await club.first.run("rate", movie="Inception 4")
    await club.first.rate({"Inception": 2})
    assert "changed since" in await club.first.press(reply, "Undo")
    assert await club.stored("SELECT stars FROM ratings") == [(2,)]


async def test_no_stars_shows_buttons(club):
    assert "3.5★" in await club.first.press(await club.first.run("rate", movie="Inception"), "3.5★")
    assert await club.stored("SELECT stars FROM ratings") == [(3.5,)]


@pytest.mark.edition("sample")
async def test_two_films_of_one_name_are_asked_about_and_the_stars_kept(club):
    reply = await club.first.run("rate", movie="Ghostbusters", stars=4)
    assert reply.buttons[:2] == ["Ghostbusters (1984) 4★", "Ghostbusters (2016) 4★"]
    assert await club.stored("SELECT * FROM ratings") == []
    assert "**Ghostbusters (2016)** 4★" in await club.first.press(reply, "2016")


async def test_a_number_that_may_be_the_title_is_asked_about(club):
    reply = await club.first.run("rate", movie="Toy Story 3")
    assert reply.buttons[:2] == ["Toy Story 3 (2010)", "Toy Story (1995) 3★"]
    assert "How many stars for **Toy Story 3" in await club.first.press(reply, "Toy Story 3 (2010)")


async def test_a_suggestion_keeps_the_stars(club):
    (choice, *_) = await club.first.suggestions("rate", "incep 4")
    assert choice["name"] == "Inception (2010) 4★"
    assert "**Inception (2010)** 4★" in await club.first.run("rate", movie=choice["value"])
    assert "**Inception (2010)** 2★" in await club.first.run("rate", movie=choice["value"], stars=2)


@pytest.mark.parametrize("options", [{"movie": "Inception 7"}, *({"movie": "Up", "stars": s} for s in (0, 5.5, 3.2))])
async def test_stars_off_the_scale(club, options):
    reply = await club.first.run("rate", **options)
    assert reply.private and "1 to 5" in reply
    assert await club.stored("SELECT * FROM ratings") == []


async def test_in_a_dm(club):
    assert "not in a DM" in shown(await club.first.member.user.slash("rate", movie="Inception 4"))


async def test_unrate_and_undo(club):
    assert "haven't rated" in await club.first.run("unrate", movie="Inception")
    await club.first.rate({"Nosferatu 2024": 4})
    assert [c["name"] for c in await club.first.suggestions("unrate", "")] == ["Nosferatu (2024)"]
    reply = await club.first.run("unrate", movie="Nosferatu")
    assert await club.stored("SELECT * FROM ratings") == []
    await club.first.press(reply, "Undo")
    assert await club.stored("SELECT stars FROM ratings") == [(4,)]


async def test_the_list_is_paged(club):
    assert "/rate" in await club.first.run("ratings")
    await club.first.rate({choice["value"]: 3 for choice in (await club.first.suggestions("rate", ""))[:16]})
    reply = await club.second.run("ratings", member=club.first)
    assert reply.private and "16 films · Page 1 of 2" in reply
    assert (await club.second.press(reply, "Next")).text.count("3★") == 1


async def test_servers_see_nothing_of_each_other(club):
    other = await club.another()
    same_user = other.join("first", club.first.member.user)
    await club.first.fill(await club.first.run("rate", movie="Our Zzqq Film 5"), "Add")
    await club.first.rate({"Inception": 4})
    (choice,) = await club.first.suggestions("movie", "Our Zzqq")
    assert "haven't rated" in await same_user.run("ratings")
    assert "Nobody here" in await same_user.run("movie", movie="Inception")
    assert await same_user.suggestions("movie", "Our Zzqq") == []
    assert "no longer in" in await same_user.run("movie", movie=choice["value"])
