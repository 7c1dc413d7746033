"""A member's own list: that it follows their taste, and says why."""

import re

import pytest

from bot.picks.query import METHODS
from tests.support import fans
from tests.support.fans import count, films_in, loving, top_ten

FAN = {"The Matrix": 5, "Alien": 5, "Blade Runner": 5, "Titanic": 1, "Notting Hill": 1.5}
KINDS = {
    "horror": (fans.HORROR, lambda film: "Horror" in film.genres),
    "korean": (fans.KOREAN, lambda film: film.language == "Korean"),
    "indian": (fans.INDIAN, lambda film: film.language in ("Hindi", "Telugu", "Tamil", "Malayalam", "Kannada")),
    "anime": (fans.ANIME, lambda film: "anime" in film.themes),
    "western": (fans.WESTERNS, lambda film: "Western" in film.genres),
    "documentary": (fans.DOCUMENTARIES, lambda film: "Documentary" in film.genres),
}


async def fitting_picks(club):
    found = {}
    for name, (favourites, fits) in KINDS.items():
        server = await club.another()
        await server.first.rate(loving(*favourites) | {"Inception": 3.5, "Avatar 2009": 3})
        found[name] = sum(map(fits, await top_ten(server, server.first)))
    return found


async def test_a_fan_gets_mostly_their_kind(club):
    found = await fitting_picks(club)
    assert min(found.values()) >= 6, found


@pytest.mark.edition("ml-latest-small")
async def test_a_fan_gets_mostly_their_kind_with_movielens_too(club):
    found = await fitting_picks(club)
    assert min(found.values()) >= 6, found


async def test_a_mixed_taste_gets_a_mixed_list(club):
    await club.first.rate(loving(*fans.HORROR, *fans.ROM_COMS))
    films = await top_ten(club, club.first)
    rom_coms = [film for film in films if "Horror" not in film.genres]
    assert 5 <= count(films, "Horror") <= 8 and 2 <= count(rom_coms, "Romance", "Comedy") <= 4


async def test_a_page_is_in_the_order_of_its_estimates(club):
    await club.first.rate({"The Matrix": 5, "Inception": 5, "Pulp Fiction": 5, "Fight Club": 4.5, "Up 2009": 3})
    reply = await club.first.run("recommend")
    for _ in range(3):
        estimates = re.findall(r"\n(\d\.\d)★ · ", reply.text)
        assert len(estimates) == 5 and estimates == sorted(estimates, reverse=True)
        reply = await club.first.press(reply, "More")


async def test_low_ratings_push_their_kind_away(club):
    await club.first.rate(loving(*fans.KOREAN))
    await club.second.rate(loving(*fans.KOREAN) | dict.fromkeys(fans.HORROR, 1))
    plain, put_off = [await top_ten(club, member, theme="korean") for member in (club.first, club.second)]
    assert count(put_off, "Horror") < count(plain, "Horror")


async def test_not_interested_pushes_its_kind_away(club):
    before = count(await top_ten(club, club.first), "Animation")
    for _ in range(4):
        reply = await club.first.run("recommend", theme="animation")
        await club.first.mark(reply, "Not interested", reply.films[0])
    assert count(await top_ten(club, club.first), "Animation") == 0 < before


async def test_a_watchlist_is_evidence(club):
    for title in fans.WESTERNS:
        await club.first.run("watchlist", add=title)
    assert count(await top_ten(club, club.first), "Western") >= 5
    assert "on your watchlist" in await club.first.run("recommend", theme="western 1960s")


async def test_reasons_name_the_link(club):
    await club.first.rate({"Midsommar": 5, "The Witch 2015": 4.5})
    reply = await club.first.run("recommend", theme="Ari Aster")
    assert "Another Ari Aster, and you gave Midsommar 5★" in reply
    assert "and first gave Midsommar 5★" in await club.first.press(reply, "Share")
    assert re.search(r"folk horror.*, like (The Witch|Midsommar)", (await club.first.run("predict", movie="Lamb")).text)


async def test_a_reason_is_no_stretch_and_a_low_estimate_gets_no_praise(club):
    await club.first.rate({"Coco": 5, "Titanic 1997": 5})
    assert "Coco" not in await club.first.run("predict", movie="Oppenheimer")
    reply = await club.first.run("predict", movie="Catwoman")
    assert "Most people rate it low" in reply and "Titanic" not in reply


async def test_a_friend_is_alike_only_if_taste_agrees(club):
    shared = {"Heat 1995": 4, "Up 2009": 3, "Jaws": 5, "Fargo": 2, "Rocky 1976": 4}
    await club.second.fill(await club.second.run("rate", movie="Brand New Film 2026 5"), "Add")
    await club.second.rate({"Brand New Film": 5, **shared})
    assert "second gave it 5★" in await club.first.run("predict", movie="Brand New Film")
    await club.first.rate(shared)
    assert "second, whose taste is like yours, gave" in await club.first.run("predict", movie="Brand New Film")


async def test_friends_lift_a_film_that_only_they_know(club):
    await club.second.fill(await club.second.run("rate", movie="Brand New Film 2026 5"), "Add")
    for friend in (club.second, club.third, club.admin):
        await friend.rate({"Brand New Film": 5, "Heat": 3})
    await club.first.rate({"Heat": 3})
    assert "Brand New Film" in [film.title for film in await top_ten(club, club.first)]


@pytest.mark.edition("sample")
async def test_predict_leads_with_one_estimate(club):
    await club.first.rate(FAN)
    await club.second.rate(FAN | {"Moon": 4})
    reply = await club.first.run("predict", movie="Moon")
    assert len(re.findall(r"About \*\*\d\.\d★", reply.text)) == 1 and "svd" not in reply
    assert "svd: " in await club.first.press(reply, "Other methods")
    assert "k = 2" in await club.first.run("predict", movie="Moon", k=2)


@pytest.mark.edition("sample")
@pytest.mark.parametrize("mark", ["Seen it", "Not interested"])
async def test_a_marked_film_never_returns_by_any_method(club, mark):
    await club.first.rate(FAN)
    await club.second.rate(FAN | {"Inception": 5, "Aliens": 5, "Moon": 4})
    reply = await club.first.run("recommend", method="baseline")
    film = reply.films[0]
    await club.first.mark(reply, mark, film)
    for method in METHODS:
        assert film not in (await club.first.run("recommend", method=method)).films
    assert "recommended to you again" in await club.first.run("unrate", movie=film)
    assert (await club.first.run("recommend", method="baseline")).films[0] == film


async def test_a_list_emptied_by_marks_says_so(club):
    reply = await club.first.run("recommend", theme="Ari Aster horror")
    while reply.films:
        reply = await club.first.mark(reply, "Not interested", reply.films[0])
    assert "marked **Seen it** or **Not interested**" in reply and "rated everything" not in reply


async def test_rating_from_the_list_and_more(club):
    assert len(set(await top_ten(club, club.first))) == 10
    reply = await club.first.run("recommend")
    film = reply.films[0]
    card = await club.first.press(await club.first.open(reply, film), "Half stars")
    card = await club.first.press(card, "4.5★")
    assert f"You rated {film} 4.5★" in card and film not in (await club.first.press(card, "Back")).films


async def test_a_page_has_one_film_of_a_series_and_starts_it_at_the_beginning(club):
    await club.first.rate(loving("Shrek 2001", "Finding Nemo", "Monsters, Inc.", "Ratatouille"))
    films = await films_in(club, await club.first.run("recommend"))
    series = [film.series for film in films if film.series]
    assert len(series) == len(set(series)) and not {"Toy Story 2", "Toy Story 3"} & {film.title for film in films}


async def test_like(club):
    reply = await club.first.run("recommend", like="Scream 1996")
    assert "like Scream (1996)" in reply and count(await films_in(club, reply), "Horror") == 5
    reply = await club.first.run("recommend", like="Notting Hill", years="2015+")
    assert count(await films_in(club, reply), "Romance") >= 4
    reply = await club.first.run("recommend", like="Spirited Away", genre="Western")
    assert reply.films == [] and "no film that is really like" in reply


@pytest.mark.parametrize(
    ("title", "language"), [("3 Idiots", "Hindi"), ("In the Mood for Love", "Cantonese"), ("Spirited Away", "Japanese")]
)
async def test_similar_stays_in_a_films_world_and_says_what_is_shared(club, title, language):
    reply = await club.first.run("similar", movie=title)
    assert sum(film.language == language for film in await films_in(club, reply)) >= 3
    assert re.search(r"Also (by|with) ", reply.text)


@pytest.mark.edition("sample")
async def test_similar_offers_the_svd(club):
    reply = await club.first.run("similar", movie="Moonstruck")
    assert count(await films_in(club, reply), "Romance") == 5
    assert "SVD cosine at rank" in await club.first.press(reply, "By SVD cosine")


@pytest.mark.edition("ml-latest-small")
async def test_on_real_data(club):
    assert (await club.first.run("similar", movie="Batman Returns")).films[0] == "Batman (1989)"
    await club.first.rate({"Oppenheimer": 5, "Dune 2021": 5, "Inception": 5, "Arrival 2016": 5})
    assert any(film.year > 2018 for film in await top_ten(club, club.first))
    assert len((await club.first.run("recommend", genre="Western", years="before 1970")).films) == 5
