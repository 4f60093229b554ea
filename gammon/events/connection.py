"""SQLite connections and transactions, and translation of errors to user-facing messages."""

import contextlib
import sqlite3
import time
from pathlib import Path
from typing import Any, Iterator, Literal, Optional

from gammon.errors import GammonError
from gammon.i18n import gettext, gettext_noop

LOCK_TIMEOUT_SECONDS = 10
LOCK_POLL_SECONDS = 0.001
MAX_CONTINUOUS_WRITE_SECONDS = 0.01
LOCK_YIELD_SECONDS = 0.002

READ_ONLY_MESSAGE = gettext_noop("Gammon cannot use {path}: it is read-only.")
NOT_A_DATABASE_MESSAGE = gettext_noop(
    "Gammon cannot use {path}: it is not a Gammon history, or its start is damaged."
)
CORRUPT_MESSAGE = gettext_noop("Gammon cannot use {path}: it is damaged, so restore a backup.")
# Python 3.10 reports SQLite's error codes only as text.
_MESSAGES_BY_ERROR_TEXT = {
    "disk is full": gettext_noop("Gammon cannot use {path}: the disk is full."),
    "readonly": READ_ONLY_MESSAGE,
    "unable to open": gettext_noop(
        "Gammon cannot use {path}: it cannot be opened or created there."
    ),
    "locked": gettext_noop("Gammon cannot use {path}: another program is holding it."),
    "not a database": NOT_A_DATABASE_MESSAGE,
    "malformed": CORRUPT_MESSAGE,
    "I/O error": gettext_noop(
        "Gammon cannot use {path}: the disk refused to read or write, and may be full."
    ),
}


class StorageError(GammonError):
    """The file could not be read or written."""


class CorruptFileError(StorageError):
    """SQLite detected structural corruption in the file."""


def create_storage_error(path: Optional[Path], error: Exception) -> StorageError:
    """Convert an error of SQLite or of the operating system to one that names `path`."""
    cause = getattr(error, "strerror", None) or str(error)
    message = next(
        (message for error_text, message in _MESSAGES_BY_ERROR_TEXT.items() if error_text in cause),
        gettext_noop("Gammon cannot use {path}: {cause}."),
    )
    error_type = CorruptFileError if message == CORRUPT_MESSAGE else StorageError
    return error_type(gettext(message).format(path=path, cause=cause))


@contextlib.contextmanager
def translate_storage_errors(path: Optional[Path]) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise create_storage_error(path, error) from error


class LogConnection(sqlite3.Connection):
    """A connection whose transactions only `begin_transaction` ends."""

    _write_start_time = 0.0  # start of the current sequence of consecutive write transactions
    _write_end_time = 0.0

    def __exit__(self, *exception_info: Any) -> Literal[False]:
        """sqlite-utils wraps its writes in `with connection`, which would otherwise commit."""
        return False

    @contextlib.contextmanager
    def begin_transaction(self, is_write: bool = True) -> Iterator[None]:
        """Run the block atomically. A nested transaction joins the outer one."""
        if self.in_transaction:
            yield
            return
        if is_write:
            self._acquire_write_lock()
        else:
            self.execute("BEGIN DEFERRED")
        try:
            yield
            self.execute("COMMIT")
        finally:
            self.rollback()
            if is_write:
                self._write_end_time = time.monotonic()

    def _acquire_write_lock(self) -> None:
        """Poll for the lock, yielding after MAX_CONTINUOUS_WRITE_SECONDS to prevent starvation.

        SQLite's own busy handler has no queue, and backs off to 100 ms between attempts.
        """
        current_time = time.monotonic()
        if current_time - self._write_end_time >= LOCK_YIELD_SECONDS:
            self._write_start_time = current_time
        elif current_time - self._write_start_time >= MAX_CONTINUOUS_WRITE_SECONDS:
            time.sleep(LOCK_YIELD_SECONDS)
            self._write_start_time = time.monotonic()
        deadline = current_time + LOCK_TIMEOUT_SECONDS
        self.execute("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    self.execute("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    if "locked" not in str(error) or time.monotonic() > deadline:
                        raise
                time.sleep(LOCK_POLL_SECONDS)
        finally:
            self.execute(f"PRAGMA busy_timeout = {1000 * LOCK_TIMEOUT_SECONDS}")


def connect_database(target: str) -> LogConnection:
    """Connect in autocommit mode. `target` is a file URI, ":memory:" or "" (a temporary file)."""
    connection = sqlite3.connect(
        target, LOCK_TIMEOUT_SECONDS, isolation_level=None, factory=LogConnection, uri=True
    )
    assert isinstance(connection, LogConnection)
    return connection
