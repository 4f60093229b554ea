"""The append-only log of events."""

import contextlib
import importlib
import sqlite3
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Any,
    Callable,
    Collection,
    ContextManager,
    Hashable,
    Iterable,
    Iterator,
    NamedTuple,
    Optional,
    Sequence,
    TypeVar,
)

from gammon.errors import GammonError
from gammon.events import storage
from gammon.events.base import CorruptStreamError, Event
from gammon.events.codec import (
    MATCH_EVENT_TYPES,
    SCHEMA_VERSION,
    decode_event,
    decode_events,
    encode_event,
)
from gammon.events.connection import (
    READ_ONLY_MESSAGE,
    StorageError,
    create_storage_error,
    translate_storage_errors,
)
from gammon.events.storage import FORMAT_VERSION, OpenMode
from gammon.events.times import format_timestamp
from gammon.i18n import gettext

if TYPE_CHECKING:
    from sqlite_utils import Database

Result = TypeVar("Result")
EncodedEvent = tuple[str, str, str]  # type, time, and the result of `encode_event`

# Seeks from each stream to the next in the index, instead of scanning every event.
_ALL_STREAMS_SQL = """WITH RECURSIVE streams (name) AS (
        SELECT min(stream) FROM events UNION ALL
        SELECT (SELECT min(stream) FROM events WHERE stream > name) FROM streams WHERE name NOT NULL
    ) SELECT name FROM streams WHERE name NOT NULL"""
_ALL_MATCHES_SQL = f"""SELECT name, (SELECT position FROM events WHERE stream = name
        AND type IN {MATCH_EVENT_TYPES} ORDER BY version LIMIT 1) AS first_position
    FROM ({_ALL_STREAMS_SQL}) WHERE first_position NOT NULL ORDER BY first_position"""
# Without NOT INDEXED, SQLite would scan the whole index of streams to find a few new events.
_CHANGED_MATCHES_SQL = f"""SELECT stream, min(position) AS first_position FROM events NOT INDEXED
    WHERE position > ? AND type IN {MATCH_EVENT_TYPES} GROUP BY stream ORDER BY first_position"""


class StoredEvent(NamedTuple):
    version: int
    time: str
    event: Event


class VersionConflictError(GammonError):
    """The stream's version differs from `expected_version`."""

    def __init__(self) -> None:
        super().__init__(gettext("Another window changed this first, so it has been reloaded."))


class EventLog:
    """One connection, for one thread. With `path` None the log is in memory."""

    def __init__(self, path: Optional[Path], mode: OpenMode = OpenMode.CREATE) -> None:
        self.path = path
        self._mode = mode
        self._database: Optional["Database"] = None
        self._open_database()

    @property
    def db(self) -> "Database":
        """The connection, for sqlite-utils. Write through it only inside `begin_transaction`."""
        from sqlite_utils import Database  # it imports numpy, which most commands do not need

        if not self._database or self._database.conn is not self.connection:
            self._database = Database(self.connection)
        return self._database

    def close(self) -> None:
        self.connection.close()

    def find_file_corruption(self) -> Optional[str]:
        """Run SQLite's integrity check; return the first error message, or None."""
        with translate_storage_errors(self.path):
            return storage.find_file_corruption(self.connection)

    def reject_overwrite(self, target: Path) -> None:
        """Raise GammonError if writing to `target` would destroy this history or any other."""
        with translate_storage_errors(target):
            self.reject_own_file(target)
            if storage.is_history_file(target):
                message = gettext("{path} is a Gammon history; choose another name.")
                raise GammonError(message.format(path=target))

    def reject_if_read_only(self) -> None:
        if self.is_read_only:
            raise StorageError(gettext(READ_ONLY_MESSAGE).format(path=self.path))

    def reject_own_file(self, target: Path) -> None:
        """Raise GammonError if writing to `target` would destroy this log or its journal."""
        if not self.path:
            return
        for suffix in ("", *storage.SIDECAR_SUFFIXES):
            log_file_path = storage.get_sidecar_path(self.path, suffix)
            if target.resolve() == log_file_path or (
                target.exists() and log_file_path.exists() and target.samefile(log_file_path)
            ):
                raise GammonError(gettext("That file is the history itself; choose another name."))

    @contextlib.contextmanager
    def begin_transaction(self, is_write: bool = True) -> Iterator[None]:
        """Run the block atomically. A nested transaction joins the outer one."""
        with translate_storage_errors(self.path):
            if is_write and self.is_read_only and not self.connection.in_transaction:
                self._prepare_read_only_write()
            with self.connection.begin_transaction(is_write):
                yield

    def begin_schema_change(self) -> ContextManager[None]:
        """Begin a transaction that uses `db`, without holding the lock during its slow import."""
        importlib.import_module("sqlite_utils")
        return self.begin_transaction()

    def query_rows(self, sql: str, parameters: Any = ()) -> list[Any]:
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise create_storage_error(self.path, error) from error

    def get_stream_version(self, stream: str) -> int:
        """Return the number of events in `stream`."""
        sql = "SELECT max(version) FROM events WHERE stream = ?"
        return self.query_rows(sql, [stream])[0][0] or 0

    def get_last_position(self) -> int:
        """Return the position of the newest event, or 0."""
        return self.query_rows("SELECT max(position) FROM events")[0][0] or 0

    def list_streams(self) -> list[str]:
        return [stream for stream, in self.query_rows(_ALL_STREAMS_SQL)]

    def find_changed_matches(self, after_position: int = 0) -> dict[str, int]:
        """Map each match with events after `after_position` to the first such position."""
        if not after_position:
            return dict(self.query_rows(_ALL_MATCHES_SQL))
        return dict(self.query_rows(_CHANGED_MATCHES_SQL, [after_position]))

    def append_events(
        self,
        stream: str,
        expected_version: int,
        events: Sequence[Event],
        time: Optional[str] = None,
    ) -> list[StoredEvent]:
        """Append `events` atomically, provided that `stream` is at `expected_version`."""
        time = time or format_timestamp()
        stored_events = [
            StoredEvent(version, time, event)
            for version, event in enumerate(events, expected_version + 1)
        ]
        self.append_stored_events(stream, expected_version, stored_events)
        return stored_events

    def append_stored_events(
        self, stream: str, expected_version: int, stored_events: Iterable[StoredEvent]
    ) -> None:
        """Like `append_events`, keeping each event's own time."""
        encoded_events = [
            (event.type, time, encode_event(event)) for _, time, event in stored_events
        ]
        self.append_encoded_events(stream, expected_version, encoded_events)

    def append_encoded_events(
        self, stream: str, expected_version: int, encoded_events: Sequence[EncodedEvent]
    ) -> None:
        """Like `append_events`, for events that were encoded beforehand."""
        with self.begin_transaction():
            self.reject_if_read_only()
            if self.get_stream_version(stream) != expected_version:
                raise VersionConflictError()
            # Upgrade `user_version` only on append, so that older releases can read until then.
            if (
                encoded_events
                and storage.read_pragma(self.connection, "user_version") < FORMAT_VERSION
            ):
                self.connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            self.connection.executemany(
                f"INSERT INTO events VALUES (NULL, ?, ?, ?, {SCHEMA_VERSION}, ?, ?)",
                [
                    (stream, version, *encoded_event)
                    for version, encoded_event in enumerate(encoded_events, expected_version + 1)
                ],
            )

    def read_stream(
        self,
        stream: str,
        after_version: int = 0,
        skips_corrupt_events: bool = False,
        event_types: Collection[str] = (),
    ) -> Iterator[StoredEvent]:
        """Return the events of `stream` after `after_version`, filtered by any `event_types`."""
        type_condition = f"AND type IN ({', '.join('?' * len(event_types))})" if event_types else ""
        rows = self.query_rows(
            "SELECT version, type, schema, time, CAST(data AS BLOB) FROM events "
            f"WHERE stream = ? AND version > ? {type_condition} ORDER BY version",
            [stream, after_version, *event_types],
        )
        if not rows:
            return iter(())
        versions, type_names, schema_versions, timestamps, data = zip(*rows)
        allows_gaps = skips_corrupt_events or bool(event_types)
        if allows_gaps or versions[-1] == after_version + len(rows):
            with contextlib.suppress(ValueError):
                # Column-wise `map` loops run in C; verification reads millions of events.
                events = decode_events(zip(type_names, schema_versions, data))
                return map(StoredEvent, versions, timestamps, events)
        return _decode_corrupt_rows(stream, after_version, rows, skips_corrupt_events, allows_gaps)

    def read_encoded_events(self, stream: str) -> list[EncodedEvent]:
        """Return the events of `stream` as stored, in whichever schema version."""
        sql = "SELECT type, time, data FROM events WHERE stream = ? ORDER BY version"
        return self.query_rows(sql, [stream])

    def compute_once(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Return `compute()`. A `SnapshotLog`, which cannot change, remembers it by `key`."""
        return compute()

    def _open_database(self) -> None:
        self.connection, self.is_read_only = storage.open_database(self.path, self._mode)
        self._is_private_copy = False

    def _prepare_read_only_write(self) -> None:
        """Reopen a file that has become writable; otherwise write caches to a private copy."""
        assert self.path
        previous_connection = self.connection
        if self._mode is not OpenMode.READ_ONLY and storage.is_writable(self.path):
            self._open_database()
        elif not self._is_private_copy:
            self.connection = storage.copy_to_temporary_database(previous_connection)
            self._is_private_copy = True
        if self.connection is not previous_connection:
            previous_connection.close()


def _decode_corrupt_rows(
    stream: str,
    after_version: int,
    rows: Iterable[Any],
    skips_corrupt_events: bool,
    allows_gaps: bool,
) -> Iterator[StoredEvent]:
    """Yield the valid events; unless skipped, the first invalid or missing one raises."""
    for expected_version, (version, event_type, schema_version, time, data) in enumerate(
        rows, after_version + 1
    ):
        if version != expected_version and not allows_gaps:
            raise CorruptStreamError(stream, expected_version, gettext("it is missing"))
        try:
            yield StoredEvent(version, time, decode_event(event_type, schema_version, data))
        except ValueError as error:
            if not skips_corrupt_events:
                raise CorruptStreamError(stream, version, error) from error
