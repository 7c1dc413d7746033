"""Date polls, each read and written whole, and what Discord is known to show of them."""

import json
from typing import Any, NamedTuple

from bot.nights.date_poll import Answer, DatePoll, PollState
from bot.nights.request import NightRequest
from bot.storage.database import Sql

_SAVED = "guild_id, host_id, channel_id, plan, times, state, deadline, post, quiet_post, revision"
_LOAD = f"""SELECT id, {_SAVED}, (SELECT json_group_array(json_array(person_id, json(can), json(maybe)))
    FROM poll_answers WHERE poll_id = date_polls.id) FROM date_polls"""


class ShownPoll(NamedTuple):
    message_channel_id: int | None
    message_id: int | None
    shown_post: int
    shown_revision: int


async def get(sql: Sql, poll_id: int) -> DatePoll | None:
    rows = await sql.rows(f"{_LOAD} WHERE id = ?", poll_id)
    return _poll_from(rows[0]) if rows else None


async def open_in(sql: Sql, guild_id: int) -> list[DatePoll]:
    """Return a server's undecided polls, the first to close first."""
    rows = await sql.rows(f"{_LOAD} WHERE guild_id = ? AND deadline NOT NULL ORDER BY deadline", guild_id)
    return [_poll_from(row) for row in rows]


async def save(sql: Sql, poll: DatePoll) -> None:
    """Write a poll. A new one is given its id."""
    poll.id = await sql.value(
        f"""INSERT INTO date_polls (id, {_SAVED}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
        ON CONFLICT DO UPDATE SET ({_SAVED}) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) RETURNING id""",
        poll.id or None,
        poll.guild_id,
        poll.host_id,
        poll.channel_id,
        poll.plan.to_json(),
        json.dumps(poll.times),
        poll.state,
        poll.deadline,
        poll.post,
        poll.quiet_post,
        poll.revision,
    )
    await sql.run("DELETE FROM poll_answers WHERE poll_id = ?", poll.id)
    rows = [
        (poll.id, person_id, json.dumps(sorted(can)), json.dumps(sorted(maybe)))
        for person_id, (can, maybe) in poll.answers.items()
    ]
    await sql.insert("INSERT INTO poll_answers", [*rows, *((poll.id, each, None, None) for each in poll.awaited)])


async def due(sql: Sql, now: int) -> list[int]:
    return await sql.column("SELECT id FROM date_polls WHERE deadline <= ?", now)


async def next_due(sql: Sql, after: int) -> int | None:
    return await sql.value("SELECT min(deadline) FROM date_polls WHERE deadline > ?", after)


async def unshown(sql: Sql) -> list[int]:
    return await sql.column("SELECT id FROM date_polls WHERE shown_revision < revision")


async def shown(sql: Sql, poll_id: int) -> ShownPoll | None:
    rows = await sql.rows(f"SELECT {', '.join(ShownPoll._fields)} FROM date_polls WHERE id = ?", poll_id)
    return ShownPoll(*rows[0]) if rows else None


async def save_shown(sql: Sql, poll_id: int, state: ShownPoll) -> None:
    await sql.run(f"UPDATE date_polls SET ({', '.join(state._fields)}) = (?, ?, ?, ?) WHERE id = ?", *state, poll_id)


async def show_again(sql: Sql, person_id: int) -> None:
    """Have the undecided polls that name someone redrawn."""
    await sql.run(
        """UPDATE date_polls SET revision = revision + 1 WHERE deadline NOT NULL
        AND (host_id = ?1 OR id IN (SELECT poll_id FROM poll_answers WHERE person_id = ?1))""",
        person_id,
    )


async def remove_finished(sql: Sql, before: int) -> None:
    """Delete the polls that are over, and whose last time is past."""
    await sql.run("DELETE FROM date_polls WHERE deadline IS NULL AND json_extract(times, '$[#-1]') < ?", before)


def _poll_from(row: tuple[Any, ...]) -> DatePoll:
    poll_id, guild_id, host_id, channel_id, plan, times, state, deadline, post, quiet_post, revision, answers = row
    rows = json.loads(answers)
    return DatePoll(
        id=poll_id,
        guild_id=guild_id,
        host_id=host_id,
        channel_id=channel_id,
        plan=NightRequest.from_json(plan),
        times=json.loads(times),
        state=PollState(state),
        deadline=deadline,
        post=post,
        quiet_post=quiet_post,
        revision=revision,
        answers={
            person_id: Answer(frozenset(can), frozenset(maybe)) for person_id, can, maybe in rows if can is not None
        },
        awaited={person_id for person_id, can, _ in rows if can is None},
    )
