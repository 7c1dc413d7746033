import pytest

from bot.core.clock import DAY, HOUR
from bot.core.film import AgeGroup
from bot.services.picks import stored_filters
from bot.storage import filters
from testkit.club import Shown
from tests.support.fans import films_in


@pytest.mark.parametrize(
    ("theme", "read_as", "fits"),
    [
        ("christmas", "christmas", lambda film: "christmas" in film.themes),
        ("korean thriller", "Korean, Thriller", lambda film: film.language == "Korean" and "Thriller" in film.genres),
        ("florence pugh", "Florence Pugh", lambda film: "Florence Pugh" in film.leads),
        ("feel-good under 100 minutes", "feel-good, under 100 min", lambda film: film.runtime_minutes <= 100),
        ("for kids", "for kids", lambda film: film.audience == AgeGroup.FAMILY),
        ("80s comedy, no romance", "1980s, Comedy, not Romance", lambda film: "Romance" not in film.genres),
    ],
)
async def test_a_theme_is_shown_as_read_and_every_film_fits(club, theme, read_as, fits):
    reply = await club.first.run("recommend", theme=theme)
    films = await films_in(club, reply)
    assert f"Looking for: {read_as}" in reply.text.replace("\\", "") and len(films) == 5 and all(map(fits, films))
    assert all(map(fits, await films_in(club, await club.first.press(reply, "More"))))


async def test_unknown_words_are_named(club):
    assert "I don't know “wibbly”" in await club.first.run("recommend", theme="wibbly heist")
    reply = await club.first.run("recommend", theme="wibbly")
    assert reply.private and "wibbly" in reply and reply.films == []


async def test_unknown_words_are_named_when_the_film_to_be_like_is_asked_about(club):
    options = {"theme": "wibbly fantasy", "like": "Lord of the Rings"}
    result = await club.first.member.slash(club.channel, "recommend", **options)
    question, notice = map(Shown, filter(None, [result.response, *result.followups]))
    assert "I don't know “wibbly”" in notice and notice.private
    assert "Looking for: Fantasy, like" in await club.first.press(question, "Two Towers")


async def test_a_film_of_unknown_length_comes_last_and_marked(club):
    await club.second.fill(await club.second.run("rate", movie="Sample Film 1911 5"), "Add", genres="Western")
    assert "Sample Film" not in await club.first.run("recommend", theme="western under 2 hours")
    reply = await club.first.run("recommend", theme="western 1911 under 2 hours")
    assert reply.films == ["Sample Film (1911)"] and "length unknown" in reply


async def test_autocomplete_finishes_the_last_words(club):
    offered = [choice["name"] for choice in await club.first.suggestions("recommend", "korean thr", "theme")]
    assert "korean thriller" in offered
    offered = [choice["name"] for choice in await club.first.suggestions("recommend", "pugh", "theme")]
    assert "Florence Pugh" in offered


async def test_the_longest_theme_fits_every_button(club):
    theme = "Christopher Nolan or Denis Villeneuve, Sci-Fi, 2010s"
    reply = await club.first.run("recommend", theme=theme, like="Tenet")
    assert "like Tenet" in await club.first.mark(reply, "4★", reply.films[0])


@pytest.mark.parametrize("who", ["me", "each", "group"])
async def test_a_long_request_is_read_whole(club, who):
    theme = "feel-good or twisty korean or english under 200 minutes Florence Pugh or Song Kang-ho, no horror"
    reply = await club.first.run("recommend", theme=theme, genre="Drama", years="1990s or 2010-2025", who=who)
    assert "Song Kang-ho, Drama, 1990s or 2010–2025, not Horror" in reply.text.replace("\\", "") and reply.films


async def test_a_groups_buttons_keep_its_filter_through_a_restart(club):
    reply = await club.first.run("recommend", theme="western, no comedy", years="1960s or 1990s", who="group")
    await club.restart()
    reply = await club.first.press(reply, "Something else")
    assert "Looking for: Western, 1960s or 1990s, not Comedy" in reply
    assert all("Western" in film.genres for film in await films_in(club, reply)) and reply.films


@pytest.mark.parametrize(("theme", "years"), [("classic", "2015+"), ("80s", "1990s")])
async def test_the_options_bind_even_if_nothing_fits(club, theme, years):
    reply = await club.first.run("recommend", theme=theme, years=years)
    assert reply.films == [] and "No film fits" in reply and "Looking for" in reply


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"theme": "Batman", "years": "2005-2012"}, {"Batman Begins (2005)", "The Dark Knight (2008)"}),
        ({"theme": "Spider-Man", "years": "2018"}, {"Spider-Man: Into the Spider-Verse (2018)"}),
        ({"theme": "for kids pixar", "years": "2016"}, {"Finding Dory (2016)"}),
        ({"theme": "halloween", "years": "1980"}, {"The Shining (1980)"}),
    ],
)
async def test_a_theme_has_the_films_that_people_mean(club, options, wanted):
    assert wanted <= set((await club.first.run("recommend", **options)).films)


@pytest.mark.parametrize(
    ("series", "year"), [("Rocky", "1975"), ("It", "2013-2016"), ("Enchanted", "2004"), ("Wolverine", "2016")]
)
async def test_a_series_takes_in_no_mere_namesake(club, series, year):
    reply = await club.first.run("recommend", theme=series, years=year)
    assert f"Looking for: {series}" in reply and reply.films == []


async def test_saving_a_nights_form_keeps_a_theme_that_is_too_long_for_its_box(club):
    theme = "ww2 or ww1 or vietnam or medieval or holocaust or biopic or whodunit or dystopia or spy, no gore"
    await club.first.run("night start", theme=theme, genre="Drama")
    tools = await club.first.press(club.latest, "Host tools")
    assert "spies, Drama, not gory" in await club.first.fill(tools, "Theme", name="History")


async def test_a_button_whose_filter_a_restored_backup_lacks_is_out_of_date(club):
    reply = await club.first.run("recommend", theme="western", who="group")
    async with club.services.db.write() as sql:
        await sql.run("DELETE FROM filters")
    answer = await club.first.press(reply, "Something else")
    assert answer.private and "out of date" in answer


async def kept_themes_after(club, days):
    """Tidy up today and on that day, and return the text of the filters that are left."""
    now = club.services.clock()
    for moment in (now, now + days * DAY):
        async with club.services.db.write() as sql:
            await filters.remove_unused(sql, moment, moment - stored_filters.KEPT_FOR)
    return str(await club.stored("SELECT clauses FROM filters")).lower()


async def test_a_theme_is_deleted_a_month_after_its_last_use(club):
    await club.admin.run("settings", timezone="London")
    await club.first.run("recommend", theme="western")
    await club.first.run("night schedule", when="in 3 days", theme="heist")
    await club.first.run("night schedule", when="5 or 6 march", theme="zombies")
    await club.first.run("suggest", movie="Jaws", theme="christmas")
    await club.second.run("suggest", movie="Fargo", theme="halloween")
    await club.admin.run("settings", block=club.second)
    assert "western" in await kept_themes_after(club, 29)
    left = await kept_themes_after(club, 31)
    assert "western" not in left and all(theme in left for theme in ("heist", "zombie", "christmas", "halloween"))


async def test_typing_a_theme_again_renews_it_and_forgetting_lets_a_tag_go(club):
    await club.first.run("recommend", theme="western")
    await club.second.run("suggest", movie="Jaws", theme="christmas")
    await club.env.advance_time(DAY + HOUR)  # past the daily tidying
    assert len(await club.stored("SELECT 1 FROM filters WHERE unused_since NOT NULL")) == 1
    await club.first.run("recommend", theme="western")
    assert await club.stored("SELECT 1 FROM filters WHERE unused_since NOT NULL") == []
    await club.second.press(await club.second.run("forget"), "this server")
    assert "christmas" not in await kept_themes_after(club, 31)
