"""Everything held about one Discord user, to export or to delete."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from bot.storage import date_polls, diary, nights, private_films
from bot.storage.database import Sql

# Each column that points at a person, with what of its row is theirs. A test compares this with the schema.
MEMBER_DATA = {
    ("ratings", "person_id"): "film_id, stars, rated_at, source, source_value, review, reviewed_at",
    ("marks", "person_id"): "film_id, kind, answered_at",
    ("liked_kinds", "person_id"): "filter_id",
    ("limits", "person_id"): "name",
    ("subscriptions", "person_id"): "country, services",
    ("feeds", "person_id"): "username, checked_at, is_missing",
    ("feed_entries", "person_id"): "guid, stars, waiting",
    ("removed_ratings", "person_id"): "film_id, removed_at",
    ("offers", "person_id"): "film_id, offered_at",
    ("suggestions", "person_id"): "film_id, suggested_at, filter_id, night_id",
    ("seats", "person_id"): (
        "night_id, going, maybe, in_voice, voted, vetoed, answered, predicted, stars, invited, passed, replaced, "
        "warning, lost_vote, knows_the_news"
    ),
    ("votes", "person_id"): "night_id, film_id",
    ("sealed_ratings", "person_id"): "night_id, stars, review, is_imported",
    ("poll_answers", "person_id"): "poll_id, can, maybe",
    ("typed_films", "person_id"): "film_id",
    ("blocks", "person_id"): "hides_by_choice, cleared",
    ("held_texts", "person_id"): "held_at, text",
    ("drafts", "person_id"): "created_at, contents",
    ("imports", "person_id"): "id, made_at, source, size",
    ("imported_ratings", "person_id"): (
        "import_id, film_id, stars, rated_at, source, source_value, review, replaces, earlier, is_claimed"
    ),
    ("imported_scores", "person_id"): "import_id, night_id, stars, earlier",
    ("imported_marks", "person_id"): "import_id, film_id, kind",
    ("title_answers", "person_id"): "title, film_id",
    ("other_table_names", "person_id"): "other_name",
    ("claims", "person_id"): "made_at",
    ("claimed_ratings", "person_id"): "film_id, stars, rated_at, source_value, is_set_aside",
    ("merged_rows", "person_id"): "old_id, table_name, old_row, displaced",
    ("films", "added_by"): "id, title, year",
    ("nights", "host_id"): "id, starts_at",
    ("date_polls", "host_id"): "id, times",
    ("nights", "chooser_id"): "id, starts_at",
    ("ballot_entries", "suggester_id"): "night_id, film_id",
    ("ballot_entries", "fan_id"): "night_id, film_id, fan_film",
}
_PERSON = "guild_id, user_id, name, table_name, active_at, hidden"


async def everything(sql: Sql, person_id: int) -> AsyncIterator[tuple[str, Iterator[dict[str, Any]]]]:
    """Yield a person's rows, a table at a time, under names such as "ratings" and "nights as host"."""
    sources = {("people", "id"): _PERSON, **MEMBER_DATA}
    for (table, person_column), their_columns in sources.items():
        rows = await sql.rows(f"SELECT {their_columns} FROM {table} WHERE {person_column} = ?", person_id)
        keys = their_columns.split(", ")
        yield _section_name(table, person_column), (dict(zip(keys, row, strict=True)) for row in rows)


def _section_name(table: str, person_column: str) -> str:
    if person_column in ("id", "person_id"):
        return table
    if person_column == "added_by":
        return f"{table} added"
    role = person_column.removesuffix("_id")
    return f"{table} as {role}"


async def guilds_of(sql: Sql, user_id: int) -> list[int]:
    return await sql.column("SELECT guild_id FROM people WHERE user_id = ?", user_id)


async def forget(sql: Sql, person_id: int) -> None:
    """Delete a person. The foreign keys take whatever isn't named here."""
    await nights.clear_estimates_of(sql, person_id)
    await diary.mark_verdicts_stale(sql, person_id)
    await sql.run("UPDATE ballot_entries SET fan_film = NULL WHERE fan_id = ?", person_id)
    await date_polls.show_again(sql, person_id)
    await sql.run("UPDATE blocks SET cleared = NULL, hides_by_choice = 0 WHERE person_id = ?", person_id)
    await private_films.remove_or_reassign(sql, person_id)
    await sql.run("DELETE FROM people WHERE id = ?", person_id)
