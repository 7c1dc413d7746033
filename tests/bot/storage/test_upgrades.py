import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

from bot.core.settings import Settings
from bot.filters.film_filter import Aspect, FilmFilter
from bot.picks import quiz
from bot.services.imports import storing
from bot.services.nights import recommender_steps, suggesting
from bot.services.picks import stored_filters
from bot.services.startup import open_services
from bot.storage import backups, nights, people
from bot.storage.schema import scripts
from bot.views.filters import wording
from testkit import old_databases

WORDED_KINDS = (
    "Action;Comedy;Horror;Sci-Fi;Fantasy;Thriller;Crime;Mystery;Drama;Romance;rom-com;superhero;for kids;Animation;"
    "anime;Musical;Documentary;War or history;indie or arthouse;up to 1979;Korean;Indian;"
    "Japanese or Chinese, no Animation;French or Italian or German or Nordic;Spanish or Portuguese"
)
RELEASED = [
    "88d3f9e7720e", "40799f602d64", "81cd782c47d3", "73fe5e31180f",
    "070d8c04a2aa", "93af642ffbbd", "318ff9e27193", "b11bd73a39a5",
    "2e38d478339f", "d549b57b100d", "f3a3642d1e80", "0f8234214adb",
    "6e1cfe1f8b36", "a3ad844e0cf7", "9439042689ac", "de79996480b1",
    "c8571b17e89e", "b4de47aa2e9c",
]  # fmt: skip


def test_released_migrations_never_change():
    assert [hashlib.sha256(script.encode()).hexdigest()[:12] for script in scripts()][: len(RELEASED)] == RELEASED


@pytest.mark.parametrize("version", old_databases.VERSIONS)
async def test_a_filled_database_of_each_version_opens_whole(tmp_path, version):
    settings = Settings(data=tmp_path / "old")
    before = old_databases.create(settings.database, version)
    async with open_services(settings, lambda: 10) as services:
        assert [stars for _, stars in (await services.snapshots.get(10)).raters(1)] == [4.5, 2]
    old_databases.assert_kept(settings.database, before)
    assert len(backups.list_all(settings.database)) == (version < len(scripts()))


async def test_starter_films_merge_with_the_guides_and_members_own_wait_for_an_admin(tmp_path):
    settings = Settings(data=tmp_path / "old")
    old_databases.create(settings.database, 4)
    with closing(sqlite3.connect(settings.database)) as db, db:
        db.executemany(
            "INSERT INTO films (id, guild_id, title, year, director, renown, genres, aliases, rating_count) "
            "VALUES (?, ?, ?, ?, ?, ?, '', '', 0)",
            [
                (2, None, "The Matrix", 1999, "The Wachowskis", 3),
                (3, 10, "Longlegs", None, None, 1),
                (4, 10, "Heretic", 2024, None, 0),
                (5, 10, "Cinderella", None, None, 1),  # the guide has several, so it stays apart
            ],
        )
        db.executemany("INSERT INTO ratings VALUES (1, ?, 4, 5, 'discord', NULL)", [(2,), (3,), (4,), (5,)])
    async with open_services(settings, lambda: 1_800_000_000) as services:
        snapshot = await services.snapshots.get(10)
        asked_about = await services.db.read.column("SELECT DISTINCT own_id FROM possible_duplicates")
    rated = [snapshot.catalog[film] for film in snapshot.members[1].history.films]
    assert {film.label for film in rated if film.premise} == {"The Matrix (1999)"} and {3, 4} <= set(asked_about)
    assert len(rated) == 5 and snapshot.catalog.resolve("The Matrix").sure.id == 2


async def test_nights_that_were_open_carry_on(tmp_path):
    settings = Settings(data=tmp_path / "old")
    old_databases.create(settings.database, 4)
    with closing(sqlite3.connect(settings.database)) as db, db:
        db.executescript(
            """UPDATE nights SET outcome = 'most_votes', turn_id = 2, deadline = 20, due_at = 20;
            INSERT INTO nights (guild_id, host_id, channel_id, starts_at, scheduled, vote_seconds, repeat_weeks, genre,
                phase, deadline, due_at, post, revision)
                VALUES (10, 1, 7, 20, 1, 600, 1, 'War', 'voting', 20, 20, 2, 2);
            INSERT INTO seats VALUES (2, 1, 1, 0, 1, 0, 0, NULL, NULL);
            INSERT INTO ballot_entries VALUES (2, 0, 1, 4, 4, 90, 5, 1, NULL, NULL, 'on');
            INSERT INTO votes VALUES (2, 1, 1);"""
        )
    async with open_services(settings, lambda: 30) as services:
        rated, voted = [
            await recommender_steps.advance(services, night, 30) for night in await nights.open_in(services.db.read, 10)
        ]
    assert (rated.phase, rated.seats[1].stars, rated.entries[0].votes, rated.chooser_id) == ("revealed", 3, 1, None)
    war = FilmFilter.any_of(Aspect.GENRE, "War").id
    assert (voted.phase, voted.outcome, voted.filter_id, voted.series_filter_id) == ("picked", "most_votes", war, war)


async def test_filters_that_were_stored_as_words_mean_the_same(tmp_path):
    settings = Settings(data=tmp_path / "old")
    old_databases.create(settings.database, 8)
    with closing(sqlite3.connect(settings.database)) as db, db:
        db.execute("UPDATE nights SET theme = 'not Comedy, gory, Florence Pugh or Korean, under 100 min'")
        db.execute("UPDATE nights SET series_theme = 'for kids, Monsters, Inc., 1990s or from 2015'")
        db.execute("UPDATE suggestions SET theme = 'christmas, Mission Impossible, christmas'")
        db.executemany("INSERT OR IGNORE INTO liked_kinds VALUES (1, ?)", [(kind,) for kind in WORDED_KINDS.split(";")])
    for _ in range(2):
        async with open_services(settings, lambda: 10) as services:
            night = await nights.get(services.db.read, 1)
            ids = [night.filter_id, night.series_filter_id]
            theme, series_theme = [await stored_filters.load(services.db.read, filter_id) for filter_id in ids]
            queue = await suggesting.ranked(services, 10)
        assert wording(theme) == "gory, Florence Pugh or Korean, under 100 min, not Comedy"
        assert wording(series_theme) == "for kids, Monsters, Inc., 1990s or from 2015"
        assert wording(queue.tags[1]) == "christmas, Mission: Impossible"
        assert set(queue.snapshot.members[1].kinds) == set(quiz.KINDS)


async def test_a_draft_that_was_waiting_can_be_confirmed(tmp_path):
    settings = Settings(data=tmp_path / "old")
    old_databases.create(settings.database, 4)
    draft = [
        ["IMDb", 10, "watchlist", [], {"nosferatu|None|None|None": 0}],
        [
            "a line 2",
            "Alien",
            1979,
            9.0,
            None,
            1700000000,
            None,
            None,
            78748,
            None,
            117,
            "Horror",
            "Ridley Scott",
            None,
        ],
        ["a line 3", "Nosferatu", None, None, None, None, None, None, None, None, None, "", None, None],
    ]
    with closing(sqlite3.connect(settings.database)) as db, db:
        db.execute("UPDATE drafts SET contents = ?", ["\n".join(map(json.dumps, draft))])
    async with open_services(settings, lambda: 1_800_000_000) as services:
        person = await people.get(services.db.read, 1)
        await storing.store_draft(services, person, storing.Confirmation(1, channel_id=7, is_admin=False))
        stored = await services.db.read.rows(
            """SELECT title, stars, rated_at, source FROM films JOIN ratings ON film_id = id WHERE id > 1
            UNION SELECT title, year, NULL, kind FROM films JOIN marks ON film_id = id WHERE id > 1"""
        )
    assert stored == [("Alien", 4.5, 1700000000, "IMDb"), ("Nosferatu", None, None, "watchlist")]
