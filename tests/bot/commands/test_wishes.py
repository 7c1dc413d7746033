"""Asking for anything: keywords, names, films to be like, and the member's own lists."""

import pytest

from testkit.club import shown
from tests.support.fans import films_in, top_ten
from tests.support.importing import bring
from tests.support.nights import ballot, tools


@pytest.mark.parametrize(
    ("wish", "fits", "reason"),
    [
        ("Stephen King", lambda film: "Stephen King" in film.based_on, "Adapts Stephen King"),
        ("a24", lambda film: "A24" in film.studios, "From A24"),
        ("music by Morricone", lambda film: "Ennio Morricone" in film.composers, "Music by Ennio Morricone"),
        ("palme d'or winners", lambda film: "Palme d'Or" in film.awards, "Won the Palme d'Or"),
        ("british films", lambda film: film.countries[0] == "UK", "From UK"),
        ("directed by women", lambda film: film.directed_by_a_woman, "Directed by a woman"),
        ("baseball", lambda film: "baseball" in film.keywords, "Baseball"),
        ("submarines", lambda film: "submarine" in f"{film.keywords} {film.premise}", "Submarine"),
        ("the Alien franchise", lambda film: "Alien" in film.title or film.series == "Alien", "Alien"),
        ("hidden gem", lambda film: film.fame <= 5 and film.acclaim >= 3.7, "hidden gem"),
        ("horror no gore", lambda film: "Horror" in film.genres and "gore" in film.free_of, "can be wrong"),
        ("the dog doesn't die", lambda film: "animal_death" in film.free_of, "about dogs"),
    ],
)
async def test_a_wish_finds_films_that_fit_and_says_why(club, wish, fits, reason):
    reply = await club.first.run("recommend", theme=wish)
    films = await films_in(club, reply)
    assert len(films) == 5 and [film.label for film in films if not fits(film)] == []
    assert reason in reply


@pytest.mark.parametrize(
    ("wish", "never"),
    [
        ("horror no gore", {"Midsommar", "Alien", "The Thing", "Saw"}),
        ("the dog doesn't die", {"Hachi: A Dog's Tale", "Marley & Me", "John Wick", "Old Yeller"}),
        ("trains", {"Rocky", "Whiplash", "Creed"}),
        ("cats", {"Catch Me If You Can", "No Country for Old Men"}),
        ("cults", {"Pulp Fiction", "The Big Lebowski"}),
    ],
)
async def test_what_only_sounds_alike_is_never_offered(club, wish, never):
    films = await top_ten(club, club.first, theme=wish)
    assert len(films) == 10 and never.isdisjoint(film.title for film in films)


async def test_the_fit_is_weighed_with_taste(club):
    await club.first.rate({"Hereditary": 5, "The Witch": 5, "The Thing 1982": 5, "Lady Bird": 1})
    await club.second.rate({"Lady Bird": 5, "Frances Ha": 5, "Little Women 2019": 5, "Hereditary": 1})
    lists = [await top_ten(club, member, theme="A24") for member in (club.first, club.second)]
    horror = [sum("Horror" in film.genres for film in films) for films in lists]
    assert horror[0] > horror[1]


async def test_a_vague_word_gives_way_but_the_last_subject_never_does(club):
    reply = await club.first.run("recommend", theme="baseball with vampires")
    assert "ideally baseball" in reply and len(reply.films) == 5
    reply = await club.first.run("recommend", theme="submarine western")
    assert "No film fits" in reply and reply.buttons == ["✕ submarine", "✕ Western"]
    assert "Looking for: Western" in await club.first.press(reply, "✕ submarine")


@pytest.mark.parametrize("who", ["me", "group", "each"])
async def test_a_part_is_dropped_with_one_tap_also_after_a_restart(club, who):
    reply = await club.first.run("recommend", theme="like Knives Out but darker", who=who)
    assert "Looking for: like Knives Out (2019), darker" in reply and "Knives Out (2019)" not in reply.films
    assert not any("Comedy" in film.genres and film.audience != "adult" for film in await films_in(club, reply))
    await club.restart()
    reply = await club.first.press(reply, "✕ darker")
    assert "Looking for: like Knives Out (2019)\n" in reply and reply.films
    assert not any(label.startswith("✕") for label in reply.buttons)


async def test_a_comparative_goes_by_the_film_of_the_like_option_too(club):
    reply = await club.first.run("recommend", theme="shorter", like="Heat 1995")
    assert max(film.runtime_minutes for film in await films_in(club, reply)) in range(111, 161)
    assert "Looking for: shorter\n" in await club.first.press(reply, "✕ like Heat")


async def test_my_watchlist_is_that_of_whoever_typed_it(club):
    assert "watchlist is empty" in await club.first.run("recommend", theme="my watchlist")
    for member, titles in ((club.first, ["Jaws", "Amelie", "Up"]), (club.second, ["Fargo", "Up"])):
        for title in titles:
            await member.run("watchlist", add=title)
    mine = {"Jaws (1975)", "Amélie (2001)", "Up (2009)"}
    assert set((await club.first.run("recommend", theme="my watchlist")).films) == mine
    assert (await club.first.run("recommend", theme="romance from my watchlist")).films == ["Amélie (2001)"]
    assert set((await club.first.run("recommend", theme="my watchlist", who="each")).films) <= mine
    pick = await club.first.run("recommend", theme="my watchlist", who="group")
    assert set((await club.second.choose(pick, "Who's watching", club.second)).films) == mine
    assert (await club.first.run("recommend", theme="our watchlists", who="group")).films == ["Up (2009)"]
    assert set((await ballot(club, theme="my watchlist")).films) == mine


async def test_a_rewatch_is_a_film_that_they_saw_and_liked(club):
    assert "what you have seen" in await club.first.run("recommend", theme="rewatch")
    await club.first.rate({"Jaws": 5, "Amelie": 4.5, "Fargo": 1})
    liked = {"Jaws (1975)", "Amélie (2001)"}
    reply = await club.first.run("recommend", theme="something to rewatch")
    assert set(reply.films) == liked and "You gave it 5★" in reply
    pick = await club.first.run("recommend", theme="rewatch", who="group")
    assert set(pick.films) == liked
    assert liked.isdisjoint((await club.first.press(pick, "New films")).films)
    await club.second.run("suggest", movie="Casablanca")
    assert set((await ballot(club, theme="rewatch")).films) == liked


async def test_a_nights_ballot_goes_by_the_same_words(club):
    await club.second.run("suggest", movie="Paddington")
    await club.second.run("suggest", movie="Misery")
    posted = await ballot(club, theme="Stephen King horror")
    films = await films_in(club, posted)
    assert all("Stephen King" in film.based_on and "Horror" in film.genres for film in films) and len(films) == 5
    assert "Adapts Stephen King" in posted
    assert "The theme is Stephen King." in await club.first.press(await tools(club), "✕ Horror")
    assert "The Shawshank Redemption (1994)" in club.latest.films


async def test_a_night_can_be_like_a_film(club):
    await club.second.run("suggest", movie="Paddington")
    posted = await ballot(club, theme="like Groundhog Day")
    assert (
        sum("time loops" in film.themes for film in await films_in(club, posted)) >= 2
        and "Paddington (2014)" not in posted.films
    )


async def test_a_tag_cannot_clear_a_film_of_content(club):
    await club.second.run("suggest", movie="Midsommar", theme="no gore")
    assert "Midsommar (2019)" not in (await ballot(club, theme="horror, no gore")).films


async def test_a_typed_kind_shapes_picks_and_outlives_the_menu(club):
    opening = await club.first.fill(await club.first.run("quiz"), "Another kind", kind="a24")
    opening = await club.first.choose(opening, "Kinds", "Horror")
    assert "You also like: A24" in opening
    assert sum("A24" in film.studios for film in await top_ten(club, club.first)) >= 3
    assert "isn't a kind of film" in await club.first.fill(opening, "Another kind", kind="my watchlist")
    assert "one kind at a time" in await club.first.fill(opening, "Another kind", kind="zombies, baseball, westerns")
    assert "You also like" not in await club.first.press(await club.first.run("quiz"), "✕ A24")


async def test_similar_films_say_which_keywords_they_share(club):
    reply = await club.first.run("similar", movie="The Hunt for Red October")
    assert sum("submarine" in film.keywords for film in await films_in(club, reply)) >= 3 and "submarine" in reply


async def test_keywords_are_completed(club):
    assert "enemies to lovers" in [
        found["name"] for found in await club.first.suggestions("recommend", "enem", "theme")
    ]


@pytest.mark.parametrize("theme", ['"', "NEAR(a b)", "train*", "words: train", "a OR", "like", "like '", "^train"])
async def test_search_syntax_is_only_text(club, theme):
    assert "went wrong" not in shown(await club.first.member.slash(club.channel, "recommend", theme=theme))


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("El viaje de Chihiro", "Spirited Away (2001)"),
        ("기생충", "Parasite (2019)"),
        ("千と千尋の神隠し", "Spirited Away (2001)"),
        ("Les Dents de la mer", "Jaws (1975)"),
        ("O Poderoso Chefão", "The Godfather (1972)"),
    ],
)
async def test_a_film_is_found_by_its_title_in_another_language(club, typed, label):
    assert label in (await club.first.suggestions("rate", typed))[0]["name"]
    await bring(club.first, ("list.csv", f"Title,Rating\n{typed},4.5/5\nGattaca,3/5\n".encode()))
    assert label in await club.first.run("ratings")


async def test_a_hidden_members_watchlist_never_shows_in_public(club):
    for member in (club.first, club.second):
        await member.run("watchlist", add="Whiplash")
    await club.third.rate({"Up": 4})
    await club.second.press(await club.second.run("privacy"), "Hide")
    assert not (await club.first.run("recommend", theme="our watchlists", who="group")).films
    refusal = await club.second.run("recommend", theme="my watchlist", who="group")
    assert refusal.private and "You hide your ratings" in refusal
    assert (await club.second.run("recommend", theme="my watchlist")).films == ["Whiplash (2014)"]


async def test_editing_a_nights_theme_keeps_whose_watchlist_it_is(club):
    await club.first.run("watchlist", add="Jaws")
    await club.admin.run("watchlist", add="Showgirls")
    posted = await ballot(club, theme="my watchlist")
    await club.admin.fill(await club.admin.press(posted, "Host tools"), "Theme", theme="on my watchlist, under 3 hours")
    assert club.latest.films == ["Jaws (1975)"]


@pytest.mark.parametrize(("typed", "label"), [("The Ring 2002", "The Ring"), ("El Topo", "El Topo"), ("Vivo", "Vivo")])
async def test_a_films_own_title_beats_anothers_translation(club, typed, label):
    assert f"You rated **{label} (" in await club.first.run("rate", movie=typed, stars=4)


async def test_a_servers_own_film_beats_a_famous_films_translation(club):
    asked = await club.first.fill(await club.first.run("movie", movie="Zq Reel"), "Add", title="Megalodon", year="2018")
    await club.first.press(asked, "No, add")
    await bring(club.first, ("list.csv", b"Title,Year,Rating\nMegalodon,2018,2/5\nGattaca,1997,3/5\n"))
    assert "Megalodon (2018)" in await club.first.run("ratings")
