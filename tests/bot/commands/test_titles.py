"""Typing a film's name, in all the ways that people do."""

import pytest

OBSCURE = (
    "movies.csv",
    b"movieId,title,genres\n1,Endgame (2009),Drama\n2,Parasite (1982),Horror\n3,Budapest (2018),Comedy\n",
)


@pytest.mark.parametrize(
    ("first", "typed"),
    [("Toy Story", 4), ("Moana 2016", 2), ("John Wick", 3), ("Venom 2018", 3), ("Inception", 2), ("Paddington", 4)],
)
async def test_text_that_could_be_a_sequel_never_overwrites_the_first_film(club, first, typed):
    await club.first.rate({first: 5})
    reply = await club.first.run("rate", movie=f"{first.removesuffix(' 2016').removesuffix(' 2018')} {typed}")
    assert await club.stored("SELECT stars FROM ratings") == [(5,)]
    assert "It was 5★" in await club.first.press(reply, f") {typed}★")


async def test_each_reading_is_offered_once(club):
    reply = await club.first.run("rate", movie="Shrek 2")
    assert reply.buttons == ["Shrek 2 (2004)", "Shrek (2001) 2★", "None of these: add a film"]


async def test_a_number_that_turns_out_to_be_the_titles_is_not_stars(club):
    reply = await club.first.fill(await club.first.run("rate", movie="Sample Reel 3"), "Add", title="Sample Reel III")
    assert "How many stars for **Sample Reel III**" in reply and await club.stored("SELECT * FROM ratings") == []
    assert reply.buttons == ["1★", "1.5★", "2★", "2.5★", "3★", "3.5★", "4★", "4.5★", "5★"]


async def test_a_far_better_known_film_goes_ahead_with_a_way_back(club):
    await club.admin.run("catalog import", file=OBSCURE)
    await club.first.rate({"Parasite 2019": 3})
    reply = await club.first.run("rate", movie="parasite 5")
    assert "**Parasite (2019)** 5★" in reply and reply.buttons[:2] == ["Undo", "Not this one?"]
    others = await club.first.press(reply, "Not this one?")
    assert "**Parasite (1982)** 5★" in await club.first.press(others, "1982")
    assert await club.stored("SELECT stars FROM ratings ORDER BY film_id") == [(3,), (5,)]


async def test_a_guessed_suggestion_or_card_can_be_corrected(club):
    await club.admin.run("catalog import", file=OBSCURE)
    reply = await club.first.run("suggest", movie="parasite")
    await club.first.press(await club.first.press(reply, "Not this one?"), "1982")
    assert reply.private and [post.films for post in club.posts("suggested")] == [["Parasite (1982)"]]
    assert (await club.first.run("queue")).films == ["Parasite (1982)"]
    others = await club.first.press(await club.first.run("movie", movie="parasite"), "Not this one?")
    assert "Parasite (1982)" in await club.first.press(others, "1982")


@pytest.mark.parametrize(("typed", "meant"), [("endgame", "Avengers: Endgame"), ("budapest", "Grand Budapest Hotel")])
async def test_an_obscure_namesake_is_never_rated_unasked(club, typed, meant):
    await club.admin.run("catalog import", file=OBSCURE)
    reply = await club.first.run("rate", movie=f"{typed} 5")
    assert meant in reply or meant in reply.buttons[0]


@pytest.mark.edition("sample")
@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("lotr return of the king", "The Lord of the Rings: The Return of the King (2003)"),
        ("harry potter 3", "Harry Potter and the Prisoner of Azkaban (2004)"),
        ("hp 1", "Stone (2001)"),
        ("Mission Impossible 4", "Ghost Protocol (2011)"),
        ("Fast & Furious 7", "Furious 7 (2015)"),
        ("star wars 5", "The Empire Strikes Back (1980)"),
        ("The VVitch", "The Witch (2015)"),
        ("Zootropolis", "Zootopia (2016)"),
        ("birdman", "Birdman"),
        ("https://letterboxd.com/film/dune-2021/", "Dune (2021)"),
        ("https://letterboxd.com/member01/film/blade-runner-2049/1/", "Blade Runner 2049 (2017)"),
        ("https://www.themoviedb.org/movie/7100?language=de", "The Matrix (1999)"),
        ("https://www.themoviedb.org/movie/496243-parasite", "Parasite (2019)"),
        ("https://en.m.wikipedia.org/wiki/The_Thing_(1982_film)#Plot", "The Thing (1982)"),
        ("https://en.wikipedia.org/wiki/Am%C3%A9lie", "Amélie (2001)"),
    ],
)
async def test_nicknames_places_and_links(services, typed, label):
    assert label in (await services.catalogs.catalog()).resolve(typed).best_guess.label


@pytest.mark.parametrize(("title", "year"), [("Inception", ""), ("Jaws", "1976")])
async def test_adding_a_likely_duplicate_asks_first(club, title, year):
    form = await club.first.run("rate", movie="zzqq 4")
    reply = await club.first.fill(form, "Add", title=title, year=year)
    assert "Is it this one?" in reply and await club.stored("SELECT * FROM films WHERE guild_id") == []
    assert "You rated" in await club.first.press(reply, reply.buttons[0])
    again = await club.first.fill(form, "Add", title=title, year=year)
    assert "You rated" in await club.first.press(again, "No, add")
    assert await club.stored("SELECT title FROM films WHERE guild_id") == [(title,)]


async def test_a_mistake_in_the_form_keeps_what_was_typed(club):
    typed = {"title": "Sample Reel", "year": "84", "genres": "war", "runtime": "1h 48m"}
    mistake = await club.first.fill(await club.first.run("rate", movie="zzqq 4"), "Add", **typed)
    assert "You rated **Sample Reel (1984)** 4★" in await club.first.fill(mistake, "Fix it", year="1984")
    assert "War · 1 h 48 min" in await club.first.run("movie", movie="Sample Reel")


@pytest.mark.parametrize("title", ["No Such Film At All", "Jaws"])
async def test_unrating_what_was_never_rated(club, title):
    reply = await club.first.run("unrate", movie=title)
    assert "You haven't rated" in reply and reply.buttons == []


async def test_back_in_the_quiz_restores_a_rating_given_meanwhile(club):
    question = await club.first.press(await club.first.run("quiz"), "Start")
    await club.first.rate({question.heading: 2.5})
    await club.first.press(await club.first.press(question, "5★"), "Back")
    assert await club.stored("SELECT stars, source FROM ratings") == [(2.5, "discord")]


async def test_an_admins_correction_holds_in_that_server_alone(club):
    tools = await club.admin.film_tools("Jaws")
    await club.admin.fill(tools, "Edit", title="Shark", runtime="90")
    assert "1 h 30 min" in await club.first.run("movie", movie="Shark")
    assert "Shark (1975)" in await club.first.run("movie", movie="Jaws")
    other = await (await club.another()).first.run("movie", movie="Jaws")
    assert "Jaws (1975)" in other and "2 h 04 min" in other


async def test_a_rating_that_might_be_an_unknown_sequel_is_not_called_a_failure(club):
    reply = await club.first.run("rate", movie="Oppenheimer 2")
    assert "a rating, or a sequel" in reply and reply.buttons == ["Oppenheimer (2023) 2★", "Add Oppenheimer 2"]


async def test_a_film_that_fits_both_readings_keeps_its_stars(club):
    assert "(1977) 4★" in " ".join((await club.first.run("rate", movie="star wars 4")).buttons)


@pytest.mark.parametrize(
    "typed", ["Sinners 9/10", "Sinners 9 out of 10", "Sinners (2025) https://www.imdb.com/title/tt31193180/ 4.5"]
)
async def test_tenths_and_shared_links(club, typed):
    assert "You rated **Sinners (2025)** 4.5★" in await club.first.run("rate", movie=typed)


async def test_unrating_by_part_of_a_name_that_another_film_has(club):
    await club.first.rate({"Captain America: Civil War": 4})
    await club.first.press(await club.first.run("unrate", movie="civil war"), "Captain America")
    assert await club.stored("SELECT * FROM ratings") == []


NAMESAKES = (
    "movies.csv",
    b"movieId,title,genres\n1,The Lord of the Rings (1978),Animation\n2,Super Mario Bros. (1993),Comedy\n"
    b"3,Homecoming (2009),Drama\n4,Howl (2010),Drama\n5,The Alien (2016),Horror\n6,Jackass 4.5 (2022),Comedy\n"
    b"7,Herbert West: Re-Animator (2017),Horror\n8,The Lion King 1\xc2\xbd (2004),Animation\n",
)


@pytest.mark.parametrize(
    ("typed", "meant", "namesake"),
    [
        ("Lord of the Rings", "The Lord of the Rings: ", "(1978)"),
        ("Super Mario Bros", "Movie (2023)", "(1993)"),
        ("Homecoming", "Spider-Man", "(2009)"),
        ("Howl", "Moving Castle", "(2010)"),
        ("The Alien", "Alien (1979)", "(2016)"),
        ("The Re-Animator", "Re-Animator (1985)", "(2017)"),
    ],
)
async def test_a_famous_films_short_name_is_asked_about_wherever_it_is_typed(club, typed, meant, namesake):
    await club.admin.run("catalog import", file=NAMESAKES)
    for command, options in [
        ("rate", {"movie": f"{typed} 5 stars"}),
        ("watchlist", {"add": typed}),
        ("suggest", {"movie": typed}),
        ("recommend", {"like": typed}),
    ]:
        reply = await club.first.run(command, **options)
        assert meant in reply.buttons[0] and namesake in " ".join(reply.buttons), reply
    pasted = await club.first.fill(await club.first.run("import"), "Paste", list=f"{typed} - 5")
    assert "Import" not in pasted.buttons and namesake not in pasted.text, pasted
    quiz = await club.first.fill(await club.first.run("quiz"), "Type favourites", first=typed)
    assert await club.stored("SELECT * FROM ratings") == []
    assert meant in quiz.menu("Which did you mean")["options"][0]["label"]
    assert "I gave 5★" in await club.first.choose(quiz, "Which did you mean", meant)


@pytest.mark.parametrize(
    ("typed", "sequel"),
    [
        ("M3GAN 2.0", "M3GAN 2.0"),
        ("Jackass 4.5", "4.5 (2022)"),
        ("Jackass 2.5", "2.5 (2007)"),
        ("Jackass 3.5", "Add Jackass 3.5"),
        ("Lion King 1.5", "1½ (2004)"),
    ],
)
async def test_a_decimal_may_be_a_sequels(club, typed, sequel):
    await club.admin.run("catalog import", file=NAMESAKES)
    reply = await club.first.run("rate", movie=typed)
    assert sequel in " ".join(reply.buttons) and await club.stored("SELECT * FROM ratings") == []
    for plain in ("Toy Story 3.5", "Inception 4.0", "M3GAN 2/5"):
        assert "You rated" in await club.first.run("rate", movie=plain)


@pytest.mark.parametrize("typed", ["Scream 7", "Saw 11", "Toy Story 6"])
async def test_a_number_past_the_scale_may_be_a_sequel_to_add(club, typed):
    reply = await club.first.run("rate", movie=typed)
    assert "a rating, or a sequel" in reply and reply.buttons[-1] == f"Add {typed}"
    assert f"How many stars for **{typed}" in await club.first.fill(reply, "Add")


@pytest.mark.parametrize(
    ("typed", "title", "review"),
    [
        ("Zzqq Reel 4 so bad", "Zzqq Reel", "so bad"),
        ("Zzqq Reel 2 4 worth 3 viewings", "Zzqq Reel 2", "worth 3 viewings"),
        ("Zzqq Reel 8/10, so bad", "Zzqq Reel", "so bad"),
    ],
)
async def test_an_unknown_film_is_added_with_its_stars_and_review(club, typed, title, review):
    question = await club.first.run("rate", movie=typed)
    assert review in question and question.buttons[-1] == f"Add {title}"
    assert f"You rated **{title}** 4★" in await club.first.fill(question, "Add")
    assert await club.stored("SELECT stars, review FROM ratings") == [(4, review)]
