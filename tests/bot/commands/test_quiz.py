from tests.support.fans import count, top_ten


async def asked_film(club, reply):
    return (await club.services.catalogs.catalog()).resolve(reply.heading.replace("\\", "")).likely


async def begin(member, *kinds):
    reply = await member.run("quiz")
    if kinds:
        reply = await member.choose(reply, "Kinds", *kinds)
    return await member.press(reply, "Start")


async def test_it_asks_until_ten_are_rated_and_says_so(club):
    reply = await club.first.press(await club.first.press(await club.first.run("recommend"), "Take the quiz"), "Start")
    asked = []
    while "Haven't seen" in reply.buttons:
        assert reply.private and "★" not in reply
        asked.append(await asked_film(club, reply))
        reply = await club.first.press(reply, "Haven't seen" if len(asked) % 3 == 0 else "4★")
    assert len(set(asked)) == len(asked) == 14 and any(film.year >= 2019 for film in asked)
    assert "The quiz is done" in reply and "Your top picks" in reply
    assert await club.stored("SELECT count(*), source FROM ratings") == [(10, "quiz")]


async def test_it_finds_a_named_taste(club):
    reply = await begin(club.first, "Horror")
    while "Haven't seen" in reply.buttons:
        reply = await club.first.press(reply, "5★" if "Horror" in (await asked_film(club, reply)).genres else "3★")
    assert count(await top_ten(club, club.first), "Horror") >= 7


async def test_each_named_kind_gets_its_places(club):
    await begin(club.first, "Drama", "Documentaries", "Anime")
    films = await top_ten(club, club.first)
    assert min(count(films, genre) for genre in ("Drama", "Documentary", "Animation")) >= 2


async def test_it_ends_after_twenty_questions_and_stays_done(club):
    reply = await begin(club.first)
    years = []
    while "Haven't seen" in reply.buttons:
        years.append((await asked_film(club, reply)).year)
        reply = await club.first.press(reply, "Haven't seen" if len(years) > 2 else "4★")
    assert len(years) == 20 and sum(year < 1980 for year in years) <= 2
    assert "What do you like?" in await club.first.run("quiz")


async def test_it_leaves_a_corner_after_two_misses(club):
    reply = await begin(club.first, "Korean")
    korean = 0
    while "Haven't seen" in reply.buttons:
        is_korean = (await asked_film(club, reply)).language == "Korean"
        korean += is_korean
        reply = await club.first.press(reply, "Haven't seen" if is_korean else "4★")
    assert korean == 2


async def test_an_answer_can_be_taken_back_and_it_can_stop_and_resume(club):
    reply = await begin(club.first)
    question = reply.text
    reply = await club.first.press(await club.first.press(reply, "1★"), "Back")
    assert reply.text == question and await club.stored("SELECT * FROM ratings") == []
    assert "Your top picks" in await club.first.press(await club.first.press(reply, "4★"), "Stop")
    await club.restart()
    reply = await club.first.run("quiz")
    assert "Carrying on" in reply and "1 of 10" in reply


async def test_favourites_are_shown_as_understood_and_can_be_removed(club):
    await club.first.rate({"Heat 1995": 3})
    opening = await club.first.run("quiz")
    reply = await club.first.fill(opening, "favourites", first="amelie", second="heat 1995", third="zzqqy")
    assert "5★ from you to **Amélie (2001)**" in reply and "kept your rating of **Heat" in reply and "zzqqy" in reply
    await club.first.choose(reply, "Not the one", "Amélie")
    assert await club.stored("SELECT stars FROM ratings") == [(3,)]
