"""Sheets of many shapes, each with what it must store."""

import pytest

from bot.imports.draft import Topic
from bot.imports.roles import ColumnRole
from testkit.uploads import plan_of, stored_by, workbook

CLUB = ["Kim: Alien 4", "Kim: Jaws 5", "Lou: Alien 2", "Lou: Jaws 3"]
MINE = ["Alien 4", "Jaws 5"]


@pytest.mark.parametrize(
    "text",
    [
        *(f"{corner},Kim,Lou\nAlien,4,2\nJaws,5,3" for corner in ("", "Name", "Film title", "Elokuva", "Date")),
        *(f"{corner},Alien,Jaws\nKim,4,5\nLou,2,3" for corner in ("", "Name", "Film", "Katsoja")),
        "#,Movie,Kim,Lou,Club average\n1,Alien,4,2,3\n2,Jaws,5,3,4\n,Average,4.5,2.5,3.5",
        "Vko,Elokuva,Kim,Lou\n1,Alien,4,2\n2,Jaws,5,3\n,Keskiarvo,4.5,2.5",
        "Our club\n\n,,Scores,\nDate,Film,Kim,Lou\n2025-01-02,Alien,4,2\n2025-01-09,Jaws,5,3",
        "Date,Film,Scores,\n,,Kim,Lou\n2025-01-02,Alien,4,2\n2025-01-09,Jaws,5,3",
        "Film,Kim's rating,Lou's rating,Notes\nAlien,4,2,too dark for Lou\nJaws,5,3,",
        "Film,Rating (Kim),Rating (Lou)\nAlien,★★★★,★★\nJaws,10/10,3",
        "Film,Kim /5,Lou /10\nAlien,4,4\nJaws,5,6",
        "Film,Runtime,IMDb Rating,RT,Kim,Lou\nAlien,117,8.5,93%,4,2\nJaws,124,8.1,97%,5,3",
        "Film,Kim,Lou\nJanuary,,\nAlien,4,2\nFilm,Lou,Kim\nJaws,3,5",
        "```\nDate,Film,Kim,Lou\n2025-01-02,Alien,４,2\n2025-01-09,Jaws,5,3\nTotal,,9,5\n```",
        "Kim,Lou,Film\n4,2,Alien\n5,3,Jaws",
        "Alien,Jaws,Who\n4,5,Kim\n2,3,Lou",
        "Timestamp,Email,Name,How was it? [Alien],How was it? [Jaws],Comments\n"
        "2025-01-02,k@x.org,Kim,4,5,fun\n2025-01-02,l@x.org,Lou,2,3,",
        "Name,Alien,Jaws,Average\nKim,4,5,4.5\nLou,2,3,2.5\nAverage,3,4,",
        "Movie,Alien,Jaws\nDate,2025-01-02,2025-01-09\nPicked by,Lou,Kim\nKim,4,5\nLou,2,3",
        "Kuka,Elokuva,Arvosana\nKim,Alien,4\nLou,Alien,2\nKim,Jaws,5\nLou,Jaws,3",
        "Film,Member,Score\nAlien,Kim,4\n,Lou,2\nJaws,kim,5\n,Lou,3",
        "Movie,Kim,,Lou,\n,Score,Notes,Score,Notes\nAlien,4,great,2,meh\nJaws,5,,3,",
        "Movie,Kim,Lou,Letterboxd,Oscars\nAlien,4,2,4.3,1\nJaws,5,3,4.1,3\nFilms seen,2,2,,",
        "Film,Kim (1-4),Lou (1-10)\nAlien,3.2,4\nJaws,4,6",
        "| Film | Kim | Lou |\n|---|---|---|\n| Alien | 4 | 2 |\n| Jaws | 5 | 3 |",
        "Movie   Kim  Lou\nAlien   4    2\nJaws    5    3",
        "Alien - Kim 4, Lou 2\nJaws - Kim 5, Lou 3",
        "Kim:\nAlien 8/10\nJaws 10/10\n\nLou:\nAlien 4/10\nJaws 6/10",
        "Name,How would you rate Alien?,How would you rate Jaws?\nKim,4 - Good,5 - Loved it\nLou,2 - Meh,3 - Fine",
        "Name,Movie,Rate the movie,Rate the snacks\nKim,Alien,4,1\nLou,Alien,2,1\nKim,Jaws,5,2\nLou,Jaws,3,5",
        "Kim,Alien,4\nLou,Alien,2\nKim,Jaws,5\nLou,Jaws,3",
    ],
)
def test_a_clubs_sheet(text):
    plan = plan_of(text)
    assert plan.upload.question is None and stored_by(plan) == CLUB


@pytest.mark.parametrize(
    "text",
    [
        "Title,Rating /5\nAlien,4\nJaws,5",
        "movieName,releaseYear,userRating\nAlien,1979,8\nJaws,1975,10",
        "Фильм;Год;Оценка\nAlien;1979;8\nJaws;1975;10",
        "Rank,Title,Director,IMDb Rating,My score\n1,Jaws,Steven Spielberg,8.1,100\n2,Alien,Ridley Scott,8.5,80",
        "Title,Rating,Rewatches\nAlien,4/5,1\nJaws,5,3",
        "Alien;8/10\nJaws;5/5",
        "My films:\n1. Alien - 4/5\n2. Jaws - 5",
        "Alien (1979) ★★★★ so tense\nJaws ⭐⭐⭐⭐⭐",
        "4/5 Alien\n5/5 - Jaws",
        "- Alien: 8\n- Jaws (10)",
        "Alien 8/10, Jaws 10/10",
        "Alien\n4/5\nJaws\n5/5",
        "★★★★★\nJaws\n\n★★★★\nAlien",
        "1/5 Alien - Ridley Scott - 8\n1/12 Jaws (dir. Spielberg) - 10",
        "Movie,Acting,Story,Overall\nAlien,3,9,8\nJaws,7,7,10",
        "Title,Type,Device Type,Rating\n异形/Alien,Comic book,TV,8\nJaws,Musical,TV,10",
        "Alien 1979 8\nJaws 1975 10",
        "https://letterboxd.com/film/alien/,8\nhttps://letterboxd.com/film/jaws/,10",
    ],
)
def test_a_members_own(text):
    plan = plan_of(text)
    assert plan.upload.question is None and stored_by(plan) == MINE


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("I, Tonya - 4,5\nUp - 3,5", ["I, Tonya 4.5", "Up 3.5"]),
        ("I, Tonya\nToy Story 3\n1917\n50/50", ["1917 seen", "50/50 seen", "I, Tonya seen", "Toy Story 3 seen"]),
        ("Alien, Jaws, Fargo", ["Alien seen", "Fargo seen", "Jaws seen"]),
        ("Title\nAlien\nSample Reel", ["Alien seen", "Sample Reel seen"]),
        ("District 9\nAlien 4\nJaws 5\nToy Story 3", ["Alien 4", "District 9 seen", "Jaws 5"]),
        ("Rocky - 4\nSample Reel - 2", ["Rocky 4", "Sample Reel 2"]),
        ("Title,Seen?\nAlien,yes\nJaws,no", ["Alien seen", "Jaws watchlist"]),
        ("Title,Date\nFargo,6/19/25\nReel: One,6/1/25\nReel: Two,6/2/25\nReel: Six,6/3/25", ["Fargo seen"]),
        ("Seen:\nAlien\n\nWant to watch:\nJaws", ["Alien seen", "Jaws watchlist"]),
        ("- [x] Alien\n- [ ] Jaws", ["Alien seen", "Jaws watchlist"]),
        ("Name,Status,Rating\nAlien,Done,4\nJaws,Not started,", ["Alien 4", "Jaws watchlist"]),
        ("title,viewCount,userRating\nAlien,2,4\nJaws,0,", ["Alien 4", "Jaws watchlist"]),
        ("100% Wolf\nAlien", ["100% Wolf seen", "Alien seen"]),
        ("Film,ghostface,pickle_rick,N\nAlien,4,2,3.5", ["N: Alien 3.5", "ghostface: Alien 4", "pickle_rick: Alien 2"]),
        ("Film,Kim,Lou\nAlien,1,0\nJaws,1,1", ["Alien seen", "Jaws seen"]),
        ("Film,Carol,Mark\nAlien,4,2", ["Carol: Alien 4", "Mark: Alien 2"]),
        ("Name,1917,300,Up\nKim,4,,\nLou,,2,3", ["Kim: 1917 4", "Lou: 300 2", "Lou: Up 3"]),
    ],
)
def test_titles_that_look_like_something_else(text, stored):
    assert stored_by(plan_of(text, open_scale=5, wanted=False)) == stored


def test_years_that_a_club_met_are_not_the_films():
    plan = plan_of("Year,Film,Kim,Lou\n2024,Alien,4,2\n2024,Jaws,5,3\n2024,Fargo,,\n2024,Up,,")
    assert stored_by(plan) == CLUB and plan.new_films == []


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        (",Carol,Paul\nSample Reel,4,2\nEmma,5,3", Topic.FILMS_ACROSS),
        (",zzq,qqz\nxxa,4,2\nxxb,5,3", Topic.FILMS_ACROSS),
        ("Title,Rating\nAlien,4\nJaws,5", Topic.DEFAULT_SCALE),
        ("Film,Kim,Lou\nAlien,4,11\nJaws,4,4", Topic.DEFAULT_SCALE),
        ("Title,Rating,Score\nUp,1,2", Topic.COLUMN_ROLE),
        ("Date,Film,Picked by,Score\n2025-01-02,Alien,Kim,4\n2025-01-09,Jaws,Lou,5", Topic.COLUMN_ROLE),
        ("Film,Kuka,Rating\nAlien,Kim,4\nJaws,Lou,5", Topic.COLUMN_ROLE),
        ("Name,Alien,Jaws\nKim,4,5", Topic.COLUMN_ROLE),
        ("Film,Kim,Lou\nAlien,4.5,9\nJaws,4,8\nUp,3,7", Topic.COLUMN_SCALE),
        ("Date,Film,Rating /10\n2025-01-02,Alien,9\n2025-01-02,Alien,3\n2025-01-02,Alien,7", Topic.COLUMN_ROLE),
        ("Year,Film,Kim,Lou\n2023,Alien,4,2\n2024,Jaws,5,3\n2023,Barbie,1,2", Topic.COLUMN_ROLE),
        ("Film,Status,Rating\nAlien,Borrowed,\nJaws,Done,4/5", Topic.UNRATED_ARE_WATCHLIST),
        ("Alien\nJaws", Topic.UNRATED_ARE_WATCHLIST),
    ],
)
def test_what_a_file_leaves_open_is_asked(text, topic):
    assert plan_of(text).upload.question.topic == topic


def test_every_tab_of_a_workbook():
    file = workbook(
        Rules=[["Bring snacks"]],
        _2024=[["Film", "Kim", "Lou"], ["Alien", 4, 2]],
        _2025=[["Name", "Jaws"], ["Kim", 5], ["Lou", 3]],
        To_watch=[["Film"], ["Fargo"]],
    )
    plan = plan_of(file)
    assert stored_by(plan) == CLUB and plan.upload.ignored == ["Rules", "To watch"]


def test_a_tab_for_each_person():
    file = workbook(Kim=[["Alien", 4], ["Jaws", 5]], Lou=[["Alien", 2], ["Jaws", 3]])
    assert plan_of(file).upload.question.topic == Topic.TABS_ARE_PEOPLE
    assert stored_by(plan_of(file, tabs_are_people=True)) == CLUB


def test_tables_side_by_side():
    text = "Kim,,,Lou,\nMovie,Rating,,Movie,Rating\nAlien,4,,Jaws,3\nJaws,5,,Alien,2"
    assert plan_of(text).upload.question.examples == ["Kim", "Lou"]
    assert stored_by(plan_of(text, tabs_are_people=True)) == CLUB


def test_a_summary_shows_by_its_values():
    plan = plan_of("Film,Kim,Lou,Yht,Ka\nAlien,4,2,6,3\nJaws,5,3,8,4\nUp,1,2,3,1.5")
    assert [column.role for column in plan.upload.columns[1:]] == [ColumnRole.MEMBER] * 2 + [ColumnRole.SUMMARY] * 2


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("Film,Kim,Lou\nAlien,4,11\nJaws,4,4", "line 2, column C"),
        ("Name,Alien,Jaws\nKim,4,4\nLou,11,4", "line 3, column B"),
    ],
)
def test_a_bad_cell_is_named_where_it_is(text, where):
    assert [entry.where for entry in plan_of(text, open_scale=5).upload.skipped] == [f"a.csv {where}"]


@pytest.mark.parametrize(
    ("cell", "stars"), [("8/10", 4), ("★★★½", 3.5), ("3 out of 5", 3), ("73%", 3.5), ("1/10", 1), ("14/20", 3.5)]
)
def test_a_cell_can_state_its_own_scale(cell, stars):
    plan = plan_of(f"Casablanca;{cell}\n")
    assert plan.upload.question is None and plan.steps[0].stars == stars


@pytest.mark.parametrize("date", ["2025-01-15", "15/1/25", "01/15/2025", "15.01.2025", "15 Jan 2025", "45672"])
def test_date_spellings_and_a_total_row(date):
    (item,) = plan_of(f"Title,Rating,Date\nAme\u0301lie,4.5E+00,{date}\nTotal,4.5,\n").upload.items
    assert (item.film.title, item.value, item.dated) == ("Amélie", 4.5, 1736899200)
