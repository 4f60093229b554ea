"""Fault tolerance: killed processes, full disks and corrupt files."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import time

import pytest
from freezegun import freeze_time

from gammon.application import maintenance
from gammon.application.exporter import export_match
from gammon.application.maintenance import find_integrity_errors
from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.events.storage import FORMAT_VERSION
from gammon.play.aggregate import MatchAggregate
from gammon.play.commands import Roll
from gammon.projections.history import find_latest_match, list_corrupt_matches, list_matches
from gammon.projections.tables import update_projections
from tests.helpers.history import invoke_cli, modify_events
from tests.helpers.matches import (
    GAMMON_COMMAND,
    ROOT,
    create_move,
    create_position,
    create_won_game,
    play_random_match,
    start_match,
)

WRITER_SCRIPT = """
import pathlib, random, sys
from tests.helpers.matches import choose_random_command, start_match
from gammon.events.log import EventLog
from gammon.projections.tables import update_projections
log = EventLog(pathlib.Path(sys.argv[1]))
match = start_match(log, length=25)
while True:
    match.execute_command(choose_random_command(match.state, random, 0))
    print(match.id, match.timeline.version, flush=True)
    update_projections(log)
"""
KILLED_REBUILD_SCRIPT = """
import os, pathlib, sys
from gammon.events.log import EventLog
from gammon.application.maintenance import rebuild_tables
from gammon.projections import tables
tables.MAX_BATCH_MATCH_COUNT = 1
rebuild_tables(
    EventLog(pathlib.Path(sys.argv[1])), lambda count, _: count == 6 and os._exit(9)
)
"""


def start_process(*command):
    return subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, cwd=ROOT)


def kill_process_when(process, condition):
    """Return whether `process` was still running."""
    while process.poll() is None and not condition():
        time.sleep(0.002)
    was_running = process.poll() is None
    process.kill()
    process.wait()
    return was_running


def test_killing_a_writer_loses_no_committed_event(path):
    rng = random.Random(1)
    for _ in range(10):
        writer = start_process(sys.executable, "-c", WRITER_SCRIPT, path)
        lines = [writer.stdout.readline()]
        time.sleep(rng.random() / 20)
        writer.kill()
        lines += [line for line in writer.communicate()[0].splitlines(True) if line[-1] == "\n"]
        match_id, version = lines[-1].split()
        log = EventLog(path)
        assert (
            log.get_stream_version(match_id) >= int(version)
            and list(find_integrity_errors(log)) == []
        )
        log.close()


@pytest.fixture
def match_ids(log, seeded_dice):
    return [
        play_random_match(start_match(log, length=3), random.Random(seed), 0).id
        for seed in range(12)
    ]


def test_killed_import_stores_only_complete_matches(log, match_ids, tmp_path):
    directory, other_log = tmp_path / "files", EventLog(tmp_path / "other.db")
    directory.mkdir()
    for match_id in match_ids:
        (directory / match_id).write_text(export_match(log, match_id, "mat"))
    assert kill_process_when(
        start_process(*GAMMON_COMMAND, "--db", other_log.path, "import", directory),
        other_log.get_last_position,
    )
    assert (
        all(row.finished for row in list_matches(other_log))
        and list(find_integrity_errors(other_log)) == []
    )
    invoke_cli(other_log.path, "import", directory)
    assert len(list_matches(other_log)) == len(match_ids)


def test_killed_rebuild_resumes_on_next_query(log, path, match_ids):
    expected_rows = list_matches(log)
    assert start_process(sys.executable, "-c", KILLED_REBUILD_SCRIPT, path).wait() == 9
    assert log.query_rows("SELECT count(*) FROM matches") == [(6,)]
    assert list_matches(log) == expected_rows and list(find_integrity_errors(log)) == []


def test_killed_analysis_preserves_completed_games(log, path, seeded_dice):
    match_id = play_random_match(start_match(log, length=15), random.Random(1), 0).id

    def has_stored_analysis():
        return "analyses" in log.db.table_names() and log.query_rows("SELECT 1 FROM analyses")

    assert kill_process_when(
        start_process(*GAMMON_COMMAND, "--db", path, "analyse", match_id), has_stored_analysis
    )
    assert has_stored_analysis() and list(find_integrity_errors(log)) == []


def test_disk_full_error_rolls_back_command_and_is_recoverable(log):
    match = start_match(log, create_position(dice=(3, 1)))
    log.query_rows("PRAGMA max_page_count = 1")
    with pytest.raises(GammonError, match="disk is full"):
        while True:
            match.execute_command(create_move((8, 3)))
            match.undo_action()
    assert match.state == MatchAggregate(log, match.id).state
    log.query_rows("PRAGMA max_page_count = 100000")
    match.execute_command(create_move((6, 1)))
    assert list(find_integrity_errors(log)) == []


def truncate_to_half(path):
    os.truncate(path, path.stat().st_size // 2)


def overwrite_middle_pages(path):
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(b"x" * (path.stat().st_size - 8192))


def replace_with_foreign_database(path):
    path.unlink()
    sqlite3.connect(path).executescript("CREATE TABLE events (x)").connection.close()


def set_newer_format(path):
    sqlite3.connect(path).executescript(
        f"PRAGMA user_version = {FORMAT_VERSION + 1}"
    ).connection.close()


@pytest.mark.parametrize(
    "damage, message",
    [
        (truncate_to_half, "damaged"),
        (lambda path: os.truncate(path, path.stat().st_size - 100), "damaged"),
        (lambda path: os.truncate(path, path.stat().st_size - 4096), "damaged"),
        (overwrite_middle_pages, "damaged"),
        (lambda path: path.write_text("Dear diary\n" * 99), "not a Gammon history"),
        (lambda path: path.write_text("x"), "not a Gammon history"),
        (replace_with_foreign_database, "not a Gammon history"),
        (set_newer_format, "newer Gammon"),
    ],
)
def test_invalid_database_file_is_not_overwritten(log, path, tmp_path, damage, message):
    match = play_random_match(start_match(log, length=3), random.Random(1), 0)
    (tmp_path / "match.mat").write_text(export_match(log, match.id, "mat"))
    log.close()
    damage(path)
    original_bytes = path.read_bytes()
    commands = (
        ["history"],
        ["verify"],
        ["import", tmp_path / "match.mat"],
        ["backup", tmp_path / "copy.db"],
    )
    for command in commands:
        with pytest.raises(GammonError, match=message):
            invoke_cli(path, *command)
    assert path.read_bytes() == original_bytes


@pytest.mark.parametrize("data", ["'nonsense'", "'{}'", "'[]'", "x'ff00'"])
def test_corrupt_event_affects_only_its_match(log, path, data):
    corrupt_match, valid_match = create_won_game(log), create_won_game(log)
    modify_events(
        path, f"UPDATE events SET data = {data} WHERE stream = '{corrupt_match.id}' AND version = 5"
    )
    assert [row.id for row in list_matches(log)] == [valid_match.id] and list_corrupt_matches(
        log
    ) == [corrupt_match.id]
    [error] = find_integrity_errors(log)
    assert f"Event 5 of {corrupt_match.id} is damaged" in error
    assert create_won_game(log).state.finished


def test_verify_detects_modified_dice_and_tables(log, path, monkeypatch):
    monkeypatch.setattr("gammon.play.aggregate.generate_seed", lambda: "0" * 64)
    match = start_match(log, first_side=0)
    match.execute_command(Roll())
    update_projections(log)
    altered_dice = json.dumps([die % 6 + 1 for die in match.state.dice])
    modify_events(
        path,
        f"UPDATE events SET data = json_set(data, '$.dice', json('{altered_dice}')) "
        "WHERE type = 'rolled'",
    )
    errors = " ".join(find_integrity_errors(log))
    assert "do not come from its seed" in errors and "dice table is wrong" in errors


def test_parallel_verify_reports_same_errors_as_serial(log, path, match_ids, monkeypatch):
    update_projections(log)
    modify_events(
        path, f"UPDATE events SET data = '{{}}' WHERE stream = '{match_ids[3]}' AND version = 9"
    )
    log.query_rows("DELETE FROM games WHERE match = ?", [match_ids[7]])
    log.query_rows("INSERT INTO damaged VALUES ('orphan')")
    expected_errors = sorted(find_integrity_errors(log))
    assert all(text in " ".join(expected_errors) for text in (match_ids[3], match_ids[7], "orphan"))
    monkeypatch.setattr(maintenance, "MIN_PARALLEL_EVENT_COUNT", 0)
    monkeypatch.setattr("gammon.projections.tables.MAX_BATCH_MATCH_COUNT", 5)
    assert sorted(find_integrity_errors(log)) == expected_errors


def test_invalid_timestamp_affects_only_its_match(log, path):
    corrupt_id, valid_id = create_won_game(log).id, create_won_game(log).id
    modify_events(path, f"UPDATE events SET time = 'yesterday' WHERE stream = '{corrupt_id}'")
    assert valid_id in invoke_cli(path, "history") and list_corrupt_matches(log) == [corrupt_id]
    [error] = find_integrity_errors(log)
    assert f"Event 1 of {corrupt_id} is damaged" in error


def test_verify_detects_missing_event(log, path):
    match = create_won_game(log)
    modify_events(path, f"DELETE FROM events WHERE stream = '{match.id}' AND version = 3")
    assert list(find_integrity_errors(log)) == [
        f"Event 3 of {match.id} is damaged (it is missing)."
    ]


def test_backward_clock_change_preserves_events(log):
    with freeze_time("2022-07-01"):
        match = start_match(log, create_position(dice=(3, 1)))
        start_match(log)
    with freeze_time("2001-01-01"):
        match.execute_command(create_move((8, 3)))
    assert (
        find_latest_match(log).id == match.id and MatchAggregate(log, match.id).state == match.state
    )
    assert list(find_integrity_errors(log)) == []


def test_parallel_rebuild_gives_the_rows_of_a_serial_one(log, match_ids, monkeypatch):
    def read_tables():
        return [log.query_rows(f"SELECT * FROM {table}") for table in ("matches", "games", "dice")]

    update_projections(log)
    expected_tables = read_tables()
    log.query_rows("DELETE FROM games")
    monkeypatch.setattr(maintenance, "MIN_PARALLEL_EVENT_COUNT", 0)
    monkeypatch.setattr("gammon.projections.tables.MAX_BATCH_MATCH_COUNT", 5)
    monkeypatch.setattr("gammon.projections.tables.update_projections", lambda *arguments: None)
    maintenance.rebuild_tables(log)
    assert read_tables() == expected_tables
