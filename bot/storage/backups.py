"""Copies of the database, in `backups/` beside it. Models and MovieLens are left out: they can be made again."""

import json
import logging
import re
import sqlite3
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from bot.core.clock import DAY, HOUR, LONGEST_USUAL_GAP, NEARLY_A_DAY, jump_between
from bot.core.errors import UserError
from bot.storage import database_files

log = logging.getLogger(__name__)
KEPT_DAYS = 14
_NAME = re.compile(r"(?P<made>\d{8}T\d{6}Z)-[\w-]+\.db")


@dataclass
class BackupState:
    """What the daily job remembers, in a file beside the database so that a restore doesn't reset it."""

    ran_at: int | None = None
    made: dict[str, int] = field(default_factory=dict)  # by name; moved along with any jump of the clock
    held_until: int = 0  # until this moment, backups age no further than `held_at`
    held_at: int = 0
    failure: str | None = None  # why the last copy failed

    @classmethod
    def load(cls, database: Path) -> Self:
        """Read the state. Without its file, the backups' names give their dates."""
        try:
            return cls(**json.loads(_state_path(database).read_text("utf-8")))
        except (OSError, ValueError, TypeError):
            return cls()

    def save(self, database: Path) -> None:
        _state_path(database).write_text(json.dumps(asdict(self)), "utf-8")  # in place, which works on a full disk too


def _state_path(database: Path) -> Path:
    return database.with_name("backups.json")


def make(database: Path, reason: str, now: int) -> Path:
    """Back up the database, and return the copy's path. It is safe while the bot runs."""
    target = _backup_path(database, reason, now)
    target.parent.mkdir(exist_ok=True, mode=0o700)
    database_files.copy(database, target)
    return target


def list_all(database: Path) -> dict[Path, int]:
    """List the backups with when each was made, oldest first."""
    recorded = BackupState.load(database).made
    made = {}
    for path in sorted(_folder(database).glob("*.db")):
        name = _NAME.fullmatch(path.name)
        if name:
            made[path] = recorded.get(path.name) or int(datetime.fromisoformat(name["made"]).timestamp())
    return dict(sorted(made.items(), key=lambda pair: pair[1]))


def latest(database: Path, now: int) -> Path:
    """Return the newest backup, trusting no date in the future.

    One that a restore set aside doesn't count, or restoring twice would undo itself.
    """
    made = {
        path: at for path, at in list_all(database).items() if not path.stem.endswith(("before-restore", "damaged"))
    }
    if not made:
        raise UserError(f"There are no backups in {_folder(database)}. Name a file to restore.")
    return max(reversed(made), key=lambda path: (made[path] <= now + HOUR, made[path]))


def run_daily(database: Path, now: int) -> None:
    """Make the day's backup if it is due, and delete old ones even if that fails.

    A clock can be wrong. So a gap doesn't count until a day later, and a very long one never does.
    """
    state = BackupState.load(database)
    made = list_all(database)
    ran_at = state.ran_at or max(made.values(), default=now)
    jump = jump_between(ran_at, now)
    made = {path: jump.applied_to(moment) for path, moment in made.items()}
    if abs(now - ran_at) > LONGEST_USUAL_GAP:
        state.held_until = now + NEARLY_A_DAY
        state.held_at = now if jump.seconds else min(ran_at, now)
    if now < state.held_until:
        _delete_old(database, made, min(state.held_at, now))
    else:
        made = {path: min(moment, now) for path, moment in made.items()}
        _delete_old(database, made, now)

    try:
        if jump.seconds or not any(0 <= now - moment < NEARLY_A_DAY for moment in made.values()):
            backup = make(database, "daily", now)
            made[backup] = now
            state.failure = None
            log.info("Backed up to %s", backup)
    except (OSError, sqlite3.Error) as error:
        state.failure = str(error)
        log.error("The daily backup failed (%s). `movienight doctor` may say why", error)
    state.ran_at = now
    state.made = {path.name: moment for path, moment in made.items() if path.exists()}
    state.save(database)


def editions(database: Path) -> set[str]:
    """Return the versions of MovieLens that the backups use."""
    return {version for path in list_all(database) if (version := database_files.edition_version(path))}


def restore(database: Path, backup: Path, now: int) -> Path | None:
    """Replace the database with a backup that has been made ready, and return where the replaced one was kept.

    Nothing else may have the database open.
    """
    kept = _set_aside(database, now)
    for suffix in ("-wal", "-shm"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    backup.replace(database)
    return kept


def _delete_old(database: Path, made: dict[Path, int], now: int) -> None:
    for path, moment in made.items():
        if now - moment >= (KEPT_DAYS - 1) * DAY:  # a day early, since this runs once a day
            path.unlink()
    for unfinished in _folder(database).glob("*.partial"):
        if now - unfinished.stat().st_mtime >= DAY:
            unfinished.unlink()


def _set_aside(database: Path, now: int) -> Path | None:
    """Keep a database that is about to be replaced: a copy if it is sound, or else the file itself."""
    if not database.exists():
        return None
    if not database_files.problem_with(database):
        return make(database, "before-restore", now)
    kept = _backup_path(database, "damaged", now)
    kept.parent.mkdir(exist_ok=True)
    database.replace(kept)
    return kept


def _folder(database: Path) -> Path:
    return database.parent / "backups"


def _backup_path(database: Path, reason: str, now: int) -> Path:
    made = datetime.fromtimestamp(now, UTC)
    return _folder(database) / f"{made:%Y%m%dT%H%M%SZ}-{reason}.db"
