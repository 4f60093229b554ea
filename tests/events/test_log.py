import contextlib
import os
import sqlite3
import threading
import time
from pathlib import Path

import pytest
from freezegun import freeze_time
from pydantic import ValidationError

from gammon.errors import GammonError
from gammon.events.log import EventLog, VersionConflictError
from gammon.events.match import HintShown, Moved
from gammon.events.network_mounts import is_on_network
from gammon.play.aggregate import MatchAggregate
from tests.helpers.matches import create_move, create_position, create_won_game, start_match


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE events SET data = '{}'",
        "DELETE FROM events",
        "INSERT OR REPLACE INTO events SELECT * FROM events",
        "REPLACE INTO events SELECT NULL, stream, version, type, schema, time, '{}' FROM events",
    ],
)
def test_external_connection_cannot_modify_events(log, path, sql):
    start_match(log)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sqlite3.connect(path).execute(sql)


def test_commits_are_durable(log):
    assert log.query_rows("PRAGMA journal_mode") == [("wal",)]
    assert log.query_rows("PRAGMA synchronous") == [(2,)]
    assert (
        log.query_rows("PRAGMA fullfsync")
        == log.query_rows("PRAGMA checkpoint_fullfsync")
        == [(1,)]
    )


@pytest.mark.posix
@pytest.mark.parametrize(
    "mount_type, expected_mode", [("nfs4", "delete"), ("smbfs", "delete"), ("ext4", "wal")]
)
def test_network_file_system_uses_rollback_journal(path, monkeypatch, mount_type, expected_mode):
    EventLog(path).close()
    mounts = {Path("/"): "cifs", path.parent.resolve(): mount_type}
    monkeypatch.setattr("gammon.events.network_mounts.read_mount_table", lambda: mounts)
    log = EventLog(path)
    assert create_won_game(log).state.finished
    assert log.query_rows("PRAGMA journal_mode") == [(expected_mode,)]


@pytest.mark.windows
def test_unc_path_is_on_the_network_and_a_local_drive_is_not(path, monkeypatch):
    assert not is_on_network(path)
    monkeypatch.setattr(Path, "resolve", lambda path: path)  # so that no host is looked up
    assert is_on_network(Path(r"\\server\share\gammon.db"))


def test_special_characters_in_the_path_are_not_read_as_uri_syntax(tmp_path):
    path = tmp_path / "Аня 100% #1" / ("a.db" if os.name == "nt" else "a?mode=ro.db")
    create_won_game(EventLog(path)).log.close()
    assert [child_path.name for child_path in path.parent.iterdir()] == [path.name]


def test_sqlite_utils_does_not_commit_the_enclosing_transaction(log):
    with pytest.raises(ZeroDivisionError), log.begin_transaction():
        start_match(log)
        log.db["scratch"].insert({"value": 1})
        raise ZeroDivisionError
    assert log.get_last_position() == 0 and "scratch" not in log.db.table_names()


def test_continuous_writer_does_not_starve_another_connection(log, path):
    has_started, should_stop = threading.Event(), threading.Event()

    def append_events_continuously():
        writer_log = EventLog(path)
        for version in range(500):
            with writer_log.begin_transaction():
                writer_log.append_events("bulk", version, [HintShown()])
                has_started.set()
                if should_stop.wait(0.01):
                    break

    writer_thread = threading.Thread(target=append_events_continuously)
    writer_thread.start()
    has_started.wait()
    log.append_events("move", 0, [HintShown()])
    should_stop.set()
    writer_thread.join()
    assert log.get_stream_version("bulk") < 100


@pytest.mark.parametrize("invalid_fields", [{"die": 1.0}, {"die": True}, {"die": 7}, {"extra": 1}])
def test_event_fields_are_validated_strictly(invalid_fields):
    fields = {"by": "human", "side": 0, "point": 8, "die": 1}
    assert Moved(**fields).die == 1
    with pytest.raises(ValidationError):
        Moved(**fields | invalid_fields)


def test_event_timestamps_are_utc(log):
    with freeze_time("2022-06-30 23:30:00"):
        log.append_events("x", 0, [HintShown()])
    assert next(log.read_stream("x")).time == "2022-06-30T23:30:00.000Z"


def test_version_conflict_reloads_aggregate(log, path):
    first_aggregate = start_match(log, create_position(dice=(3, 1)))
    second_aggregate = MatchAggregate(EventLog(path), first_aggregate.id)
    first_aggregate.execute_command(create_move((8, 3)))
    with pytest.raises(VersionConflictError, match="Another window"):
        second_aggregate.execute_command(create_move((13, 3)))
    assert second_aggregate.state == first_aggregate.state
    second_aggregate.execute_command(create_move((6, 1)))


def test_wait_for_the_write_lock_ends_at_a_deadline_however_long_a_sleep_is(log, path, monkeypatch):
    with contextlib.closing(EventLog(path)) as other_log, other_log.begin_transaction():
        with freeze_time() as frozen_time:
            monkeypatch.setattr("time.sleep", lambda seconds: frozen_time.tick(0.5))
            start_seconds = time.monotonic()
            with pytest.raises(GammonError, match="another program"), log.begin_transaction():
                pass
            assert time.monotonic() - start_seconds == 10.5
