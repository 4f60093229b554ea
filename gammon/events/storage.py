"""Opens the SQLite file of a log. An invalid file is never modified."""

import contextlib
import enum
import os
import shutil
import sqlite3
import tempfile
import urllib.parse
from pathlib import Path
from typing import Optional

from gammon.events.connection import (
    CORRUPT_MESSAGE,
    NOT_A_DATABASE_MESSAGE,
    CorruptFileError,
    LogConnection,
    StorageError,
    connect_database,
    translate_storage_errors,
)
from gammon.events.network_mounts import is_on_network
from gammon.i18n import gettext

APPLICATION_ID = 0x47414D4E  # "GAMN"
FORMAT_VERSION = 3
SIDECAR_SUFFIXES = ("-wal", "-shm", "-journal")

_APPLICATION_ID_OFFSET = 68
_ABORT_SQL = "BEGIN SELECT RAISE(ABORT, 'events are append-only'); END"
_SCHEMA = (
    """CREATE TABLE events (
        position INTEGER PRIMARY KEY,
        stream TEXT NOT NULL,
        version INTEGER NOT NULL,
        type TEXT NOT NULL,
        schema INTEGER NOT NULL,
        time TEXT NOT NULL,
        data TEXT NOT NULL,
        UNIQUE (stream, version)
    )""",
    f"CREATE TRIGGER events_no_update BEFORE UPDATE ON events {_ABORT_SQL}",
    f"CREATE TRIGGER events_no_delete BEFORE DELETE ON events {_ABORT_SQL}",
    # INSERT OR REPLACE would bypass the two above.
    f"""CREATE TRIGGER events_no_replace BEFORE INSERT ON events
        WHEN EXISTS (SELECT 1 FROM events WHERE position = NEW.position)
        OR EXISTS (SELECT 1 FROM events WHERE stream = NEW.stream AND version = NEW.version)
        {_ABORT_SQL}""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class OpenMode(enum.Enum):
    CREATE = enum.auto()  # a missing file is created
    EXISTING = enum.auto()  # a missing file is an error
    EMPTY_IF_MISSING = enum.auto()  # a missing file reads as an empty log, and is not created
    READ_ONLY = enum.auto()  # like EXISTING, and no byte of the file changes


def get_sidecar_path(path: Path, suffix: str) -> Path:
    """Return the SQLite sidecar path for `suffix`, after resolving symlinks in `path`."""
    return Path(f"{path.resolve()}{suffix}")


def is_writable(path: Path) -> bool:
    """Whether SQLite can write to the existing file `path`, and create its journal."""
    return all(_has_write_access(checked_path) for checked_path in (path, path.resolve().parent))


def list_pending_journals(path: Path) -> list[str]:
    """Return the suffixes of the sidecar files without which `path` is incomplete."""
    return [
        suffix for suffix in ("-wal", "-journal") if get_file_size(get_sidecar_path(path, suffix))
    ]


def is_history_file(path: Path) -> bool:
    """Whether `path` has a Gammon history's header. Closing it drops this process's locks on it."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        header = file.read(_APPLICATION_ID_OFFSET + 4)
    return header.startswith(b"SQLite") and header.endswith(APPLICATION_ID.to_bytes(4, "big"))


def open_database(path: Optional[Path], mode: OpenMode) -> tuple[LogConnection, bool]:
    """Return a connection to `path`, and whether appends to it must be refused."""
    with translate_storage_errors(path), contextlib.ExitStack() as cleanup_stack:
        file_exists = path is not None and path.exists()
        if path and not file_exists and mode in (OpenMode.EXISTING, OpenMode.READ_ONLY):
            raise StorageError(gettext("There is no history at {path}.").format(path=path))
        if path and get_file_size(path) == 1:  # SQLite would treat it as empty
            raise StorageError(gettext(NOT_A_DATABASE_MESSAGE).format(path=path))
        if not path or (mode is OpenMode.EMPTY_IF_MISSING and not get_file_size(path)):
            connection = connect_database(":memory:")
            _create_schema(connection)
            return connection, path is not None
        is_read_only = file_exists and (mode is OpenMode.READ_ONLY or not is_writable(path))
        connection = _connect_read_only(path) if is_read_only else _connect_writable(path)
        cleanup_stack.callback(connection.close)
        if mode is OpenMode.CREATE and _is_uninitialised(connection):
            _create_schema(connection)
        _check_format(connection, path)
        if not is_read_only:
            _configure_durability(connection, path)
        cleanup_stack.pop_all()
    return connection, is_read_only


def copy_to_temporary_database(source: sqlite3.Connection) -> LogConnection:
    """Return a private, writable copy of `source`, which SQLite deletes when it is closed."""
    copy_connection = connect_database("")
    source.backup(copy_connection)
    return copy_connection


def find_file_corruption(connection: sqlite3.Connection) -> Optional[str]:
    """Return the first integrity check error of `connection`, or None."""
    report = str(connection.execute("PRAGMA integrity_check(1)").fetchone()[0])
    return None if report == "ok" else report.splitlines()[-1]


def read_pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def format_uri(path: Path, query: str = "") -> str:
    # Not Path.as_uri: SQLite rejects the host that it gives to a Windows network path.
    absolute_path = os.fsencode(path.resolve().as_posix())
    prefix = "file://" if absolute_path.startswith(b"/") else "file:///"
    return f"{prefix}{urllib.parse.quote(absolute_path, safe='/:')}?{query}"


def get_file_size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def _has_write_access(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _connect_writable(path: Path) -> LogConnection:
    path.parent.mkdir(parents=True, exist_ok=True)
    for suffix in SIDECAR_SUFFIXES:
        # SQLite gives these the permissions that the file had when they were created.
        sidecar_path = get_sidecar_path(path, suffix)
        if not _has_write_access(sidecar_path):
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(path, sidecar_path)
    return connect_database(format_uri(path))


def _connect_read_only(path: Path) -> LogConnection:
    """Open `path` without creating sidecar files, including commits pending in its journal."""
    journal_suffixes = list_pending_journals(path)
    if not journal_suffixes:
        return connect_database(format_uri(path, "immutable=1"))
    if get_sidecar_path(path, "-shm").exists():
        return connect_database(format_uri(path, "mode=ro"))
    with tempfile.TemporaryDirectory() as directory:
        copy_path = Path(directory, "copy.db")
        for suffix in ("", *journal_suffixes):
            shutil.copyfile(get_sidecar_path(path, suffix), f"{copy_path}{suffix}")
        with contextlib.closing(connect_database(format_uri(copy_path))) as recovered_connection:
            return copy_to_temporary_database(recovered_connection)


def _is_uninitialised(connection: LogConnection) -> bool:
    return not any(read_pragma(connection, name) for name in ("application_id", "schema_version"))


def _create_schema(connection: LogConnection) -> None:
    with connection.begin_transaction():
        if _is_uninitialised(connection):  # another process may have created it meanwhile
            for statement in _SCHEMA:
                connection.execute(statement)


def _check_format(connection: LogConnection, path: Path) -> None:
    if read_pragma(connection, "application_id") != APPLICATION_ID:
        message = gettext("{path} is not a Gammon history, so it was left untouched.")
    elif read_pragma(connection, "user_version") > FORMAT_VERSION:
        message = gettext("{path} comes from a newer Gammon; upgrade to open it.")
    elif _is_truncated(connection, path):
        raise CorruptFileError(gettext(CORRUPT_MESSAGE).format(path=path))
    else:
        return
    raise StorageError(message.format(path=path))


def _is_truncated(connection: LogConnection, path: Path) -> bool:
    """Return whether `path` ends in a partial page, which SQLite would pad with zeros."""
    if not get_file_size(path) % read_pragma(connection, "page_size"):
        return False
    # A checkpoint onto a full disk also leaves a partial page, which the journal still holds.
    return not list_pending_journals(path) or find_file_corruption(connection) is not None


def _configure_durability(connection: LogConnection, path: Path) -> None:
    # WAL needs shared memory, which two computers on a network file system do not have.
    journal_mode = "DELETE" if is_on_network(path) else "WAL"
    with contextlib.suppress(sqlite3.OperationalError):  # locked: the next opening changes it
        connection.execute(f"PRAGMA journal_mode = {journal_mode}")
    connection.execute("PRAGMA synchronous = FULL")
    # On macOS a plain fsync leaves the data in the drive's cache.
    connection.execute("PRAGMA fullfsync = ON")
    connection.execute("PRAGMA checkpoint_fullfsync = ON")
