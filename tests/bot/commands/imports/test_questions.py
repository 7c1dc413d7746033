"""The questions that keep an import from guessing, through the bot."""

from testkit import editions
from testkit.uploads import sample, workbook
from tests.support.importing import bring, by_person, holdings


async def test_an_unscored_row_is_seen_only_if_the_member_says(club):
    preview = await club.first.run("import", file=sample("sheets/not-yet-watched.csv"))
    assert "2 skipped: no score or date shows that you saw it" in preview
    await club.first.press(await club.first.press(preview, "Unrated means wanted"), "Import")
    held = await holdings(club)
    assert (held["Gattaca 1997"], held["Zodiac 2007"]) == ("seen", "watchlist")


async def test_dates_and_films_alone_can_be_nights(club):
    question = await club.admin.run("import", file=("a.csv", b"Date,Film\n2025-01-02,Alien\n2025-01-09,Jaws"))
    await club.admin.press(await club.admin.press(question, "These are club nights"), "Record 2 past nights")
    assert await club.stored("SELECT count(*) FROM nights") == [(2,)] and await holdings(club) == {}


async def test_a_name_spelt_two_ways_is_asked_about(club):
    file = workbook(
        _2024=[["Film", "Jon", "Lou"], ["Alien", 4, 2]], _2025=[["Film", "John", "Lou", "Louise"], ["Jaws", 5, 3, 1]]
    )
    question = await club.admin.run("import", file=file)
    assert "Are John and Jon the same person?" in question
    await club.admin.press(await club.admin.press(question, "The same person"), "Import")
    stored = await by_person(club)
    assert {name for name, _ in stored} == {"Jon", "Lou", "Louise"} and stored["Jon", "Jaws"] == 5


async def test_a_name_like_one_from_an_earlier_table_is_asked_about(club):
    await bring(club.admin, ("a.csv", "Film,Zoë,Lou\nAlien,4,2".encode()))
    question = await club.admin.run("import", file=("b.csv", b"Film,Zoe,Lou B\nJaws,5,3"))
    question = await club.admin.press(question, "The same person")
    await club.admin.press(await club.admin.press(question, "Two people"), "Import")
    assert set(await by_person(club)) == {("Zoë", "Alien"), ("Zoë", "Jaws"), ("Lou", "Alien"), ("Lou B", "Jaws")}


async def test_a_letterboxd_zips_reviews_are_mentioned_and_can_follow(club):
    head = "Date,Name,Year,Letterboxd URI,Rating"
    ratings = f"{head}\n2025-01-02,Alien,1979,,4".encode()
    reviews = f"{head},Rewatch,Review,Tags,Watched Date\n2025-01-02,Alien,1979,,4,,So tense,,2025-01-01".encode()
    preview = await club.first.run(
        "import", file=("a.zip", editions.zipped({"ratings.csv": ratings, "reviews.csv": reviews}))
    )
    assert "by itself afterwards" in preview
    await club.first.press(preview, "Import")
    await bring(club.first, ("reviews.csv", reviews))
    assert await club.stored("SELECT review FROM ratings") == [("So tense",)]
