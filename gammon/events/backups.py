"""Writes, lists and restores backups of a log. No operation deletes an event."""

import contextlib
import shutil
import sqlite3
from datetime import date, datetime
from pathlib import Path
from typing import Any, Optional

from gammon.errors import GammonError
from gammon.events.connection import (
    CorruptFileError,
    StorageError,
    connect_database,
    translate_storage_errors,
)
from gammon.events.log import EventLog
from gammon.events.storage import (
    SIDECAR_SUFFIXES,
    OpenMode,
    format_uri,
    get_file_size,
    get_sidecar_path,
    is_history_file,
    list_pending_journals,
)
from gammon.files import open_replacement, remove_abandoned_files, stage_file
from gammon.i18n import gettext

AUTOMATIC_COPIES = 5
DATE_LENGTH = len("YYYY-MM-DD")

_EVENT_COLUMNS = ("stream", "version", "type", "time", "data")
_MISSING_EVENT_SQL = f"""SELECT 1 FROM previous.events AS old
    LEFT JOIN main.events AS new USING (position)
    WHERE {" OR ".join(f"old.{column} IS NOT new.{column}" for column in _EVENT_COLUMNS)} LIMIT 1"""


def get_backup_directory(path: Path) -> Path:
    return path.with_name(f"{path.name}-backups")


def list_backups(path: Path) -> list[Path]:
    """Return the automatic backups of the log at `path`, newest first."""
    backups = (file for file in get_backup_directory(path).glob("*.db") if file.is_file())
    return sorted(
        backups, key=lambda file: (file.name[:DATE_LENGTH], file.stat().st_mtime), reverse=True
    )


def find_newest_sound_backup(path: Path) -> Optional[Path]:
    """Return the newest backup that holds events and passes its integrity check."""
    for backup_path in list_backups(path):
        with contextlib.suppress(StorageError), _open_read_only(backup_path) as backup:
            if backup.get_last_position() and not backup.find_file_corruption():
                return backup_path
    return None


def write_backup(log: EventLog, target_path: Path) -> None:
    """Back up `log` online. An existing `target_path` must be an earlier backup of `log`."""
    log.reject_own_file(target_path)
    with translate_storage_errors(target_path):
        _reject_unless_replaceable(target_path)
        remove_abandoned_files(target_path.resolve().parent)
        with stage_file(target_path.resolve()) as staged_path:
            _copy_database(log, staged_path)
            if get_file_size(target_path) and not _contains_all_events(staged_path, target_path):
                message = gettext(
                    "{target} is not an earlier copy of {path}: it has events that would be lost. "
                    "It was left untouched. `gammon restore` replaces a history."
                )
                raise GammonError(message.format(target=target_path, path=log.path))


def write_daily_backup(path: Path) -> None:
    """Write today's backup of `path`, and retain the newest AUTOMATIC_COPIES daily backups."""
    directory = get_backup_directory(path)
    target_path = directory / f"{date.today()}-daily.db"
    with translate_storage_errors(directory):
        _remove_abandoned_copies(path)
        with contextlib.closing(EventLog(path, OpenMode.EXISTING)) as log:
            if target_path.exists() or log.is_read_only or not log.get_last_position():
                return
            directory.mkdir(exist_ok=True)
            write_backup(log, target_path)
            first_event = _read_first_event(log)
        # Backups of a replaced history are retained: they may be its only copies.
        older_copies = [
            backup_path
            for backup_path in sorted(directory.glob("*-daily.db"), reverse=True)
            if backup_path != target_path and _starts_with_event(backup_path, first_event)
        ]
        for expired_copy in older_copies[AUTOMATIC_COPIES - 1 :]:
            expired_copy.unlink()


def restore_backup(backup_path: Path, path: Path) -> Optional[Path]:
    """Restore `backup_path` to the closed log at `path`. Return the archive path, if any."""
    with translate_storage_errors(path), _open_verified_backup(backup_path) as backup:
        if path.exists() and path.samefile(backup_path):
            raise GammonError(gettext("That file is the history itself; choose a backup."))
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_copies(path)
        with stage_file(path.resolve()) as staged_path:
            _copy_database(backup, staged_path)
            reject_if_in_use(path)
            return _archive_replaced_file(path)


def reject_if_in_use(path: Path) -> None:
    """Raise GammonError if `path` has an open connection, which would write to a stale file."""
    if not get_file_size(path):
        return
    with contextlib.closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as connection:
        try:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            if "locked" in str(error):
                message = gettext("{path} is in use; close other windows first.")
                raise GammonError(message.format(path=path)) from error


def _remove_abandoned_copies(path: Path) -> None:
    """Delete the partial copies that a killed restore or daily backup of `path` left."""
    for directory in (path.resolve().parent, get_backup_directory(path)):
        remove_abandoned_files(directory)


def _open_read_only(path: Path) -> "contextlib.closing[EventLog]":
    return contextlib.closing(EventLog(path, OpenMode.READ_ONLY))


def _open_verified_backup(path: Path) -> "contextlib.closing[EventLog]":
    with contextlib.suppress(CorruptFileError), _open_read_only(path) as backup:
        if not backup.find_file_corruption():
            return _open_read_only(path)
    raise GammonError(gettext("{path} is damaged, so it was not restored.").format(path=path))


def _copy_database(log: EventLog, target_path: Path) -> None:
    with contextlib.closing(sqlite3.connect(target_path)) as target_connection:
        target_connection.execute("PRAGMA fullfsync = ON")
        log.connection.backup(target_connection)
        try:
            # A backup is one self-contained file.
            target_connection.execute("PRAGMA journal_mode = DELETE")
            is_valid = target_connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
        except sqlite3.DatabaseError as error:
            if "malformed" not in str(error):
                raise
            is_valid = False
    if not is_valid:
        raise GammonError(gettext("{path} is damaged, so no copy was made.").format(path=log.path))


def _reject_unless_replaceable(target_path: Path) -> None:
    if list_pending_journals(target_path):
        # SQLite would apply the journal to the new copy, and corrupt it.
        message = gettext(
            "{path} is a history that is in use or was not closed, so it was left untouched."
        )
        raise GammonError(message.format(path=target_path))
    if not get_file_size(target_path):
        return
    if not is_history_file(target_path):
        message = gettext("{path} is not a copy of this history, so it was left untouched.")
        raise GammonError(message.format(path=target_path))
    with _open_read_only(target_path):  # rejects a truncated file or a newer format version
        pass
    if get_sidecar_path(target_path, "-wal").exists():
        reject_if_in_use(target_path)


def _contains_all_events(path: Path, previous_path: Path) -> bool:
    with contextlib.closing(connect_database(format_uri(path, "immutable=1"))) as connection:
        connection.execute("ATTACH ? AS previous", [format_uri(previous_path, "immutable=1")])
        return not connection.execute(_MISSING_EVENT_SQL).fetchall()


def _read_first_event(log: EventLog) -> list[Any]:
    return log.query_rows("SELECT stream, time, CAST(data AS BLOB) FROM events WHERE position = 1")


def _starts_with_event(path: Path, first_event: list[Any]) -> bool:
    with contextlib.suppress(StorageError), _open_read_only(path) as log:
        return _read_first_event(log) == first_event
    return False


def _archive_replaced_file(path: Path) -> Optional[Path]:
    """Copy `path` to the backup directory; an interrupted move could leave `path` missing."""
    suffixes = [
        suffix for suffix in ("", *SIDECAR_SUFFIXES) if get_sidecar_path(path, suffix).exists()
    ]
    if not suffixes:
        return None
    archive_path = get_backup_directory(path) / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}-replaced.db"
    archive_path.parent.mkdir(exist_ok=True)
    for suffix in suffixes:
        with open_replacement(Path(f"{archive_path}{suffix}")) as archive_file:
            with get_sidecar_path(path, suffix).open("rb") as file:
                shutil.copyfileobj(file, archive_file)
    for suffix in SIDECAR_SUFFIXES:
        get_sidecar_path(path, suffix).unlink(missing_ok=True)
    return archive_path
