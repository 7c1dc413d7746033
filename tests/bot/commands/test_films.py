import pytest

from testkit import editions

MOVIES = ("movies.csv", b'movieId,title,genres\n900,Club Reel (2020),Comedy\n901\n2571,"Matrix, The (1999)",Sci-Fi\n')


@pytest.mark.edition("sample")
async def test_the_card(club):
    await club.first.rate({"The Matrix": 5})
    await club.second.rate({"The Matrix": 4})
    card = await club.third.run("movie", movie="matrix")
    assert not card.private and "**4.5★** from 2 ratings\n5★ first · 4★ second" in card and "MovieLens: 3." in card
    assert "[IMDb](https://www.imdb.com/title/tt0098764/)" in card
    assert (await club.third.press(card, "4★")).private


async def test_a_missing_film_can_be_added_and_keeps_the_stars(club):
    reply = await club.first.run("rate", movie="Dune 1974 5")
    assert reply.buttons[-1] == "Add Dune (1974)" and await club.stored("SELECT * FROM ratings") == []
    assert "four digits" in await club.first.fill(reply, "Add", year="84")
    assert "You rated **Dune (1974)** 5★" in await club.first.fill(reply, "Add", genres="sci fi")
    assert "Sci-Fi" in await club.second.run("movie", movie="dune 1974")


async def test_the_form_names_a_genre_or_a_year_that_it_cannot_take(club):
    reply = await club.first.run("rate", movie="Club Reel 4")
    assert "the genre “mumblecore”" in await club.first.fill(reply, "Add", genres="Comedy, Mumblecore")
    assert "2099 is too far off" in await club.first.fill(reply, "Add", year="2099")
    assert "2099 is too far off" in await club.first.fill(reply, "Add", title="Club Reel (2099)")
    assert await club.stored("SELECT * FROM ratings") == []
    added = await club.first.fill(reply, "Add", year="2028", genres="Children's film and film-noir")
    assert "You rated **Club Reel (2028)**" in added


async def test_only_an_admin_corrects_or_removes(club):
    await club.first.fill(await club.first.run("rate", movie="Club Rele 4"), "Add")
    card = await club.admin.run("movie", movie="Club Rele")
    assert "Manage Server" in await club.first.press(card, "Admin")
    tools = await club.admin.press(card, "Admin")
    await club.admin.fill(tools, "Edit", title="Club Reel")
    assert "Club Reel" in await club.first.run("ratings")
    await club.admin.press(await club.admin.press(tools, "Remove"), "Remove it")
    assert await club.stored("SELECT * FROM ratings") == []
    assert "no longer" in await club.first.press(card, "4★")


@pytest.mark.parametrize("title", ["@everyone", "**x**", "[a](http://b)", "<@1>", "Long 🎬 title " * 22])
async def test_any_title_or_nickname_stays_text_and_fits(club, title):
    member = club.join("odd", nick=title[:32])
    replies = [await member.fill(await member.run("rate", movie="zzqq 4"), "Add", title=f"{title} reel")]
    (choice, *_) = await member.suggestions("movie", f"{title} reel"[:100])
    replies += [await member.run(command, movie=choice["value"]) for command in ("movie", "predict", "similar")]
    replies += [await club.first.run("ratings", member=member), await member.run("recommend", who="group")]
    for reply in replies:
        assert all(live not in reply for live in ("@everyone", "**x**", "](http://", "<@1>"))


async def test_an_attached_catalog_is_for_that_server_alone(club):
    reply = await club.admin.run("catalog import", file=MOVIES)
    assert reply.private and "1 film new to this server" in reply and "movies.csv line 3" in reply
    assert "nothing changed" in await club.admin.run("catalog import", file=MOVIES)
    assert "1 added in this server" in await club.admin.run("catalog status")
    assert "Club Reel" in await club.first.run("movie", movie="club reel")
    assert await (await club.another()).first.suggestions("movie", "club reel") == []


@pytest.mark.parametrize(
    ("file", "cause"),
    [(("ml.zip", editions.zipped(editions.files())[:900]), "cut short"), (("a.csv", b"a,b\n1,2\n"), "isn't MovieLens")],
)
async def test_a_bad_file_names_the_cause(club, file, cause):
    reply = await club.admin.run("catalog import", file=file)
    assert reply.private and cause in reply
    assert await club.stored("SELECT * FROM films WHERE guild_id IS NOT NULL") == []


async def test_only_the_owner_loads_for_all_servers(club):
    file = ("ml-sample.zip", editions.zipped(editions.files()))
    assert "Only the bot's owner" in await club.admin.run("catalog import", file=file, everywhere=True)
    club.env.bot.owner_id = club.admin.id
    assert "new to every server" in await club.admin.run("catalog import", file=file, everywhere=True)
    assert "by 120 people" in await (await club.another()).admin.run("catalog status")
