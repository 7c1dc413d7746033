async def test_a_pick_can_be_wanted_listed_and_removed(club):
    assert "watchlist is empty" in await club.first.run("watchlist")
    reply = await club.first.run("recommend")
    film = reply.films[0]
    page = reply.films
    assert film in await club.first.mark(reply, "Want", film) and reply.films == page
    await club.first.run("watchlist", add="Jaws")
    reply = await club.first.run("watchlist")
    assert reply.private and set(reply.films) == {film, "Jaws (1975)"}
    assert (await club.first.choose(reply, "Remove", film)).films == ["Jaws (1975)"]
    assert "Which one" in await club.first.run("watchlist", remove="jaw")
    reply = await club.first.run("watchlist", remove="jaws")
    assert "off your watchlist" in reply and "watchlist is empty" in await club.first.run("watchlist")
    await club.first.press(reply, "Undo")
    assert (await club.first.run("watchlist")).films == ["Jaws (1975)"]


async def test_a_watchlist_shows_what_friends_share_unless_they_hide(club):
    other = await club.another()
    for member in (club.first, club.second, club.third, other.admin):
        await member.run("watchlist", add="Jaws")
    await club.third.press(await club.third.run("privacy"), "Hide")
    reply = await club.first.run("watchlist")
    assert "Also wanted by second\n" in reply
    assert "Wanted by first and second" in await club.first.press(reply, "What friends want")


async def test_a_rated_film_leaves_the_watchlist(club):
    await club.first.run("watchlist", add="Jaws")
    await club.first.rate({"Jaws": 4})
    assert "watchlist is empty" in await club.first.run("watchlist")


async def test_ratings_can_be_searched_and_sorted(club):
    await club.first.rate({"Jaws": 3, "Alien": 5, "Jurassic Park": 4})

    async def titles(**options):
        lines = (await club.first.run("ratings", **options)).text.splitlines()
        return [line.split("** ")[1][:-7] for line in lines if "★" in line]

    assert await titles() == ["Alien", "Jurassic Park", "Jaws"]
    assert await titles(sort="worst") == ["Jaws", "Jurassic Park", "Alien"]
    assert await titles(sort="year") == ["Jurassic Park", "Alien", "Jaws"]
    assert await titles(search="spielberg", sort="title") == ["Jaws", "Jurassic Park"]
    assert "None of them" in await club.first.run("ratings", search="zz:y|x")


async def test_marks_are_listed_for_their_owner_alone_and_can_be_taken_back(club):
    reply = await club.first.run("recommend")
    seen, dismissed = reply.films[:2]
    await club.first.mark(await club.first.mark(reply, "Seen it", seen), "Not interested", dismissed)
    assert "Only they" in await club.second.run("ratings", member=club.first, show="seen it")
    reply = await club.first.run("ratings", show="seen it")
    assert seen in reply and dismissed not in reply
    reply = await club.first.press(reply, "Not interested")
    assert "no film marked" in await club.first.mark(reply, "✓ Not interested", dismissed)
    assert await club.stored("SELECT count(*) FROM marks") == [(1,)]


async def test_films_marked_seen_are_rated_with_one_tap_each(club):
    for title in ("Alien", "Jaws"):
        await club.first.press(await club.first.run("movie", movie=title), "Seen it")
    reply = await club.first.press(await club.first.run("ratings", show="seen it"), "4★")
    assert "You rated Alien (1979) 4★" in reply and "How many stars for Jaws" in reply
    assert "How many stars for Alien" in await club.first.press(reply, "Undo")
    assert await club.stored("SELECT * FROM ratings") == []


async def test_a_card_leads_back_to_a_search(club):
    await club.first.rate({"Jaws": 3, "Alien": 5})
    reply = await club.first.mark(await club.first.run("ratings", search="jaws: 1975"), "2★", "Jaws")
    assert "**2★** Jaws" in reply and "Alien" not in reply
