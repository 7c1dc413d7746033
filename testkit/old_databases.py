"""A filled database of each schema version. A new migration adds its rows here, and its checksum once released."""

import sqlite3
from contextlib import closing

from bot.storage.schema import scripts

ROWS = [
    """INSERT INTO guilds VALUES (10);
    INSERT INTO people (guild_id, user_id, name, active_at) VALUES (10, 20, 'first', 5), (10, NULL, 'member01', 5);
    INSERT INTO films (guild_id, title, year, genres, aliases, renown, rating_count)
        VALUES (10, 'Sample Reel', 2020, 'War', '', 1, 0);
    INSERT INTO film_redirects VALUES (9999, 1);
    INSERT INTO meta VALUES ('commands', '"old"');
    INSERT INTO ratings VALUES (1, 1, 4.5, 5, 'IMDb', '9/10'), (2, 1, 2, NULL, 'table', NULL);""",
    """INSERT INTO marks VALUES (1, 1, 'watchlist');
    INSERT INTO offers VALUES (1, 1, 5);""",
    """UPDATE guilds SET timezone = 'Europe/London', vote_minutes = 3;
    INSERT INTO suggestions VALUES (1, 1, 1, 5);
    INSERT INTO nights (guild_id, host_id, channel_id, starts_at, scheduled, vote_seconds, repeat_weeks, phase,
        film_id, post, revision, shown_revision) VALUES (10, 1, 7, 5, 0, 600, 0, 'rating', 1, 1, 1, 1);
    INSERT INTO seats VALUES (1, 1, 1, 0, 1, 0, 1, 3.9, NULL);
    INSERT INTO ballot_entries VALUES (1, 0, 1, 4, 4, 90, 5, 1, NULL, NULL, 'on');
    INSERT INTO votes VALUES (1, 1, 1);
    INSERT INTO sealed_ratings VALUES (1, 1, 3);""",
    """UPDATE guilds SET country = 'GB';
    UPDATE people SET table_name = name WHERE user_id IS NULL;
    INSERT INTO drafts VALUES (1, 1, 4000000000, '["IMDb", 10, "seen", [], {}]');
    INSERT INTO lookups VALUES ('Q1', 'null', 4000000000);
    INSERT INTO runtimes VALUES (1, 90);
    INSERT INTO wanted_facts VALUES (1);""",
    """INSERT INTO statements VALUES (1, 10, 'admin', '{"runtime_minutes": 91}');
    INSERT INTO refresh_films VALUES (1, 20, 1, NULL);""",
    "INSERT INTO liked_kinds VALUES (1, 'Horror');",
    "INSERT INTO held_texts VALUES (1, 1, 4000000000, 'Still funny');",
    """INSERT INTO imports VALUES (1, 10, 1, 4000000000, 'IMDb', 2);
    INSERT INTO imported_ratings VALUES (1, 1, 1, 4.5, 5, 'IMDb', NULL, NULL);
    INSERT INTO imported_marks VALUES (1, 1, 'watchlist', 1);
    INSERT INTO title_answers VALUES (1, 'reel|None|None|None', 1, 1);
    INSERT INTO claims VALUES (1, 1, 4000000000);
    INSERT INTO claimed_ratings VALUES (1, 1, 3, NULL, '3/5');""",
    "INSERT INTO marks VALUES (1, 1, 'seen', 5);",
    "INSERT INTO suggestions VALUES (2, 2, 1, 5, NULL, 1);",
    """INSERT INTO films (guild_id, title, genres, aliases, rating_count) VALUES (10, 'Sample Reel', '', '', 0);
    INSERT INTO possible_duplicates VALUES (1, last_insert_rowid(), 1);
    INSERT INTO film_merges VALUES (9999, 1, 10, 1, '{}');
    INSERT INTO merged_rows VALUES (9999, 1, 'marks', '{}', 1, NULL, NULL);""",
    """INSERT INTO imported_nights VALUES (1, 1);
    INSERT INTO imported_scores VALUES (1, 1, 1, 4, 3);""",
    "INSERT INTO replaced_messages VALUES (8, 7, 1);",
    "INSERT INTO other_table_names VALUES (1, 'Robert', NULL);",
    """INSERT INTO filters VALUES (1, '[[{"aspect": "genre", "name": "War"}]]');
    UPDATE liked_kinds SET filter_id = 1;
    DELETE FROM worded_filters;""",
    "INSERT INTO limits VALUES (1, 'gore');",
    """INSERT INTO library_films VALUES (10, 'list', 1, 1, NULL, NULL);
    INSERT INTO imported_suggestions VALUES (1, 1);
    INSERT INTO subscriptions VALUES (1, 'GB', '["netflix"]');
    INSERT INTO streaming_checks VALUES ('GB', 1, 4000000000, 4000000000);
    INSERT INTO streaming_offers VALUES ('GB', 'netflix', 'subscription', 1, 'Netflix', NULL, 4000000000);
    INSERT INTO streaming_charts VALUES ('GB', 'netflix', '', 4000000000, 1, NULL);
    INSERT INTO streaming_requests VALUES (4000000000, 'night', 1);
    INSERT INTO feeds VALUES (1, 'sample', 1, 4000000000, 0);
    INSERT INTO feed_entries VALUES (1, 'letterboxd-watch-1', 4, NULL);
    INSERT INTO removed_ratings VALUES (1, 1, 5);""",
    """INSERT INTO date_polls VALUES (1, 10, 1, 7, '{}', '[5, 6]', 'called_off', NULL, 1, NULL, 1, NULL, NULL, 1, 1);
    INSERT INTO poll_answers VALUES (1, 1, '[5]', '[]');
    INSERT INTO typed_films VALUES (1, 1);
    INSERT INTO blocks VALUES (10, 'sample', NULL, 0, NULL);""",
    "INSERT INTO filters VALUES (2, '[]', 4000000000);",
]
VERSIONS = range(1, len(scripts()) + 1)
_MOVES_BY_ITSELF = {"meta", "catalog_revisions", "sqlite_sequence", "worded_filters", "active_at", "name"}
# By other columns or formats, which have tests of their own.
_REPLACED = {"renown", "genre", "turn_id", "contents", "theme", "series_theme", "liked_kinds.kind"}


def create(path, version):
    """Returns each query with the rows that it must still give after any upgrade."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db:
        for number in range(version):
            db.executescript(f"BEGIN; {scripts()[number]} {ROWS[number]} PRAGMA user_version = {number + 1}; COMMIT;")
        queries = {}
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [
                name
                for _, name, *_ in db.execute(f"PRAGMA table_info({table})")
                if (_MOVES_BY_ITSELF | _REPLACED).isdisjoint([name, f"{table}.{name}"])
            ]
            if table not in _MOVES_BY_ITSELF:
                query = f"SELECT {', '.join(columns)} FROM {table}"
                queries[query] = set(db.execute(query))
                assert queries[query], f"{table} needs a row in ROWS"
        return queries


def assert_kept(path, queries):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (VERSIONS[-1],)
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        for query, rows in queries.items():
            assert rows <= set(db.execute(query)), query
