"""Undoing an import while a night has sealed the ratings of one of its films."""

import pytest

from tests.support.importing import bring, match_name


async def pick(club):
    await club.first.run("night start")
    await club.second.press(club.latest, "Going")
    await club.first.press(club.latest, "Open the vote")
    await club.first.press_host_tool(club.latest, "Close the vote")
    ((film,),) = await club.stored("SELECT title || ' (' || year || ')' FROM films JOIN nights ON film_id = films.id")
    return film


async def start(club):
    club.env.backend.advance_clock(60)
    await club.first.press(club.latest, "Start film")


def listing(film, stars, other):
    """Make a list that is news whatever it says of `film`."""
    return "a.csv", f'Title,Rating /5\n"{film}",{stars}\n{other} Reel (2001),3'.encode()


async def sealed_and_public(club):
    public = await club.stored("SELECT stars FROM ratings JOIN nights USING (film_id)")
    return [stars for (stars,) in await club.stored("SELECT stars FROM sealed_ratings")], [stars for (stars,) in public]


@pytest.mark.parametrize("stars", [(4, 4), (4, 2)])
@pytest.mark.parametrize("undone", [0, 1])
async def test_what_the_other_import_has_stays_sealed(club, stars, undone):
    film = await pick(club)
    await start(club)
    done = [await bring(club.second, listing(film, *each)) for each in zip(stars, ["Amber", "Cobalt"], strict=True)]
    assert "1 rating that another import also has" in await club.second.press(done[undone], "Undo import")
    assert await sealed_and_public(club) == ([stars[1 - undone]], [])
    assert "2 ratings" in await club.second.press(done[1 - undone], "Undo import")
    assert await sealed_and_public(club) == ([], [])


@pytest.mark.parametrize("is_before_the_night", [False, True])
async def test_the_same_stars_given_by_hand_stay(club, is_before_the_night):
    film = await pick(club)
    if not is_before_the_night:
        await start(club)
    done = await bring(club.second, listing(film, 4, "Amber"))
    if is_before_the_night:
        await start(club)
    await club.second.run("rate", movie=film, stars=4)
    await club.second.press(done, "Undo import")
    assert await sealed_and_public(club) == ([4], [])


async def test_a_score_that_an_undo_uncovers_waits_for_the_reveal(club):
    film = await pick(club)
    earlier = await bring(club.second, listing(film, 2, "Amber"))
    await start(club)
    await bring(club.second, listing(film, 5, "Cobalt"))
    await club.second.press(earlier, "Undo import")
    assert await sealed_and_public(club) == ([5], [])


async def test_a_matched_names_sealed_score_goes_with_its_table(club):
    film = await pick(club)
    await start(club)
    done = await bring(club.admin, ("a.csv", f'Film,Kim,Lou\n"{film}",4,2\nAmber Reel (2001),3,1\nUp,1,2'.encode()))
    await match_name(club, "Kim", club.second)
    assert await sealed_and_public(club) == ([4, 2], [])
    await club.admin.press(done, "Undo import")
    assert await sealed_and_public(club) == ([], [])
