"""Restoring a backup, without bringing back the forgotten, showing the hidden or using any id twice."""

import asyncio
import shutil
from pathlib import Path

from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.services.servers import privacy
from bot.storage import backups, database_files, people
from bot.storage.database import open_database

# Ids that are skipped in each table, so that no posted button comes to mean another film or night. A database that
# was lost can't say how many it used.
SPARE_IDS = 250_000


async def restore(settings: Settings, backup: Path, now: int) -> Path | None:
    """Replace the database, and return where the replaced one was kept. It is all or nothing."""
    if problem := database_files.problem_with(backup):
        raise UserError(f"{backup} can't be restored: {problem}. Try another backup.")
    workshop = settings.data / "restoring"
    shutil.rmtree(workshop, ignore_errors=True)
    workshop.mkdir(mode=0o700)
    try:
        incoming = workshop / settings.database.name
        await asyncio.to_thread(database_files.copy, backup, incoming)
        async with open_database(incoming) as db:
            await privacy.apply_privacy_log(db, settings.data, now)
            async with db.write() as sql:  # the log lacks those who hid under version 8, until the bot next starts
                for guild_id, user_id in database_files.hidden_members(settings.database):
                    if person := await people.find(sql, guild_id, user_id):
                        await people.set_hidden(sql, person.id, True)
        database_files.continue_ids(incoming, [settings.database, *backups.list_all(settings.database)], SPARE_IDS)
        return backups.restore(settings.database, incoming, now)
    finally:
        shutil.rmtree(workshop)
