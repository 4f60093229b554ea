"""Tests that no command deletes events or implicitly creates a history file."""

import contextlib
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from freezegun import freeze_time

from gammon.errors import GammonError
from gammon.events import relocation
from gammon.events.backups import find_newest_sound_backup, list_backups, write_daily_backup
from gammon.events.log import EventLog
from gammon.events.storage import is_history_file
from tests.helpers.history import invoke_cli, invoke_json_command, read_events
from tests.helpers.matches import ROOT, create_won_game, run_cli

UNPRIVILEGED_USER_ID = 65534


def add_game(path):
    with contextlib.closing(EventLog(path)) as log:
        return create_won_game(log).id


def read_files(directory):
    return {
        file_path: file_path.read_bytes()
        for file_path in directory.rglob("*")
        if file_path.is_file()
    }


def read_histories(directory):
    return {
        file_path: read_events(file_path)
        for file_path in directory.rglob("*.db")
        if is_history_file(file_path)
    }


@pytest.mark.parametrize("seed", range(4))
def test_random_command_sequence_loses_no_event_and_creates_no_unexpected_file(tmp_path, seed):
    generator = random.Random(seed)
    paths = [tmp_path / f"{name}.db" for name in "abcde"]
    match_id = add_game(paths[0])
    add_game(paths[1])
    paths[2].write_text("plain text")
    for _ in range(40):
        path, other_path = generator.choices(paths, k=2)
        if is_history_file(path) and generator.random() < 0.3:
            add_game(path)
        command, created_path = generator.choice(
            [(["backup", other_path], other_path)] * 3
            + [(["restore", other_path], path)] * 2
            + [([name], None) for name in ("history", "results", "dice", "verify", "rebuild")]
            + [(["export", match_id, "-o", other_path], other_path)]
        )
        histories, existing_paths = read_histories(tmp_path), set(filter(Path.exists, paths))
        try:
            invoke_cli(path, *command)
        except GammonError:
            created_path = None
            assert read_histories(tmp_path) == histories
        assert set(filter(Path.exists, paths)) - existing_paths <= {created_path}
        remaining_histories = read_histories(tmp_path).values()
        for events in histories.values():
            assert any(
                candidate[: len(events)] == events for candidate in remaining_histories
            ), command


def test_read_only_commands_create_no_files(tmp_path):
    path = tmp_path / "typo" / "gammon.db"
    for command in ("history", "results", "dice"):
        assert invoke_json_command(path, command) == []
    for command in (["verify"], ["rebuild"], ["backup", tmp_path / "copy.db"]):
        with pytest.raises(GammonError, match=re.escape(f"no history at {path}")):
            invoke_cli(path, *command)
    assert list(tmp_path.iterdir()) == []


def test_backup_overwrites_older_copy_and_rejects_newer_or_diverged_copy(path, tmp_path):
    copy_path = tmp_path / "copy.db"
    for _ in range(2):
        add_game(path)
        invoke_cli(path, "backup", copy_path)
    assert read_events(copy_path) == read_events(path)
    add_game(path)
    for _ in range(2):
        contents_by_path = read_files(tmp_path)
        with pytest.raises(GammonError, match="not an earlier copy"):
            invoke_cli(copy_path, "backup", path)
        assert (
            path.read_bytes() == contents_by_path[path]
            and read_files(tmp_path).keys() == contents_by_path.keys()
        )
        add_game(copy_path)


@pytest.mark.parametrize("has_main_file", [True, False])
def test_backup_rejects_target_with_stale_journal(log, path, tmp_path, has_main_file):
    create_won_game(log)
    directory = tmp_path / "crashed"
    directory.mkdir()
    (directory / "target.db-wal").write_bytes(Path(f"{path}-wal").read_bytes())
    if has_main_file:
        invoke_cli(path, "backup", tmp_path / "copy.db")
        shutil.copy(tmp_path / "copy.db", directory / "target.db")
    contents_by_path = read_files(directory)
    with pytest.raises(GammonError, match="was not closed"):
        invoke_cli(path, "backup", directory / "target.db")
    assert read_files(directory) == contents_by_path


def test_backup_and_export_do_not_overwrite_history_journal_or_unrelated_file(path, tmp_path):
    match_id, text_file_path = add_game(path), tmp_path / "unrelated.txt"
    add_game(tmp_path / "other.db")
    text_file_path.write_text("plain text")
    os.link(path, tmp_path / "link.db")  # a symbolic link needs a privilege on Windows
    for target_path in (path, tmp_path / "link.db", f"{path}-wal"):
        for command in (["backup"], ["export", match_id, "--format", "jsonl", "-o"]):
            with pytest.raises(GammonError, match="history itself"):
                invoke_cli(path, *command, target_path)
    with pytest.raises(GammonError, match="is a Gammon history"):
        invoke_cli(path, "export", match_id, "--format", "jsonl", "-o", tmp_path / "other.db")
    with pytest.raises(GammonError, match="not a copy"):
        invoke_cli(path, "backup", text_file_path)
    assert text_file_path.read_text() == "plain text"


def test_restore_backs_up_replaced_history_and_rejects_open_history(log, path, tmp_path):
    copy_path = tmp_path / "copy.db"
    create_won_game(log)
    invoke_cli(path, "backup", copy_path)
    copy_bytes = copy_path.read_bytes()
    create_won_game(log)
    with pytest.raises(GammonError, match="in use"):
        invoke_cli(path, "restore", copy_path)
    log.close()
    output = invoke_cli(path, "restore", copy_path)
    [replaced_history_path] = list_backups(path)
    assert str(replaced_history_path) in output and copy_path.read_bytes() == copy_bytes
    assert [
        len(invoke_json_command(file_path, "history"))
        for file_path in (path, replaced_history_path)
    ] == [1, 2]


@pytest.mark.parametrize(
    "corrupt_file, expected_message",
    [
        (Path.unlink, "no history at"),
        (lambda path: os.truncate(path, 0), "not a Gammon history"),
        (lambda path: os.truncate(path, path.stat().st_size - 100), "not restored"),
        (lambda path: os.truncate(path, 8192), "not restored"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + bytes(4096)), "not restored"),
    ],
)
def test_restore_rejects_missing_or_corrupt_backup(path, tmp_path, corrupt_file, expected_message):
    add_game(path)
    invoke_cli(path, "backup", tmp_path / "copy.db")
    corrupt_file(tmp_path / "copy.db")
    contents_by_path = read_files(tmp_path)
    with pytest.raises(GammonError, match=expected_message):
        invoke_cli(path, "restore", tmp_path / "copy.db")
    assert read_files(tmp_path) == contents_by_path


def test_newest_backup_lookup_skips_corrupt_files(path):
    add_game(path)
    with freeze_time("2022-07-01"):
        write_daily_backup(path)
    [daily_path] = list_backups(path)
    for corrupt_bytes in (b"invalid" * 999, daily_path.read_bytes()[:-4096] + bytes(4096)):
        path.write_bytes(corrupt_bytes)
        assert find_newest_sound_backup(path) == daily_path
        invoke_cli(path, "restore", daily_path)
    assert len(list_backups(path)) == 3 and find_newest_sound_backup(path) == daily_path


def test_daily_backup_rotation_retains_backups_of_deleted_history(path):
    for day in range(1, 10):
        if day <= 2:
            path.unlink(missing_ok=True)
            add_game(path)
        with freeze_time(f"2022-07-0{day}"):
            write_daily_backup(path)
    assert [backup_path.name[:10] for backup_path in list_backups(path)] == [
        f"2022-07-0{day}" for day in "987651"
    ]


@pytest.fixture
def world_writable_directory():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@contextlib.contextmanager
def drop_privileges():
    """Switch to `UNPRIVILEGED_USER_ID` if running as root, which bypasses file permissions."""
    user_id = os.geteuid()
    os.seteuid(user_id or UNPRIVILEGED_USER_ID)
    try:
        yield
    finally:
        os.seteuid(user_id)


@pytest.mark.posix
@pytest.mark.parametrize("file_mode, directory_mode", [(0o444, 0o777), (0o666, 0o555)])
def test_read_only_history_without_projection_tables_is_readable_and_unmodified(
    world_writable_directory, path, file_mode, directory_mode
):
    def run_commands(path, output_directory):
        invoke_cli(path, "backup", output_directory / "copy.db")
        commands = ["history"], ["results"], ["dice"], ["verify"], ["export", "04b516f125e5"]
        return [invoke_cli(path, *command) for command in commands]

    expected_outputs = run_commands(
        shutil.copy(ROOT / "tests/frozen/format-1.db", path), path.parent
    )
    directory = world_writable_directory / "archive"
    directory.mkdir()
    read_only_path = Path(shutil.copy(ROOT / "tests/frozen/format-1.db", directory))
    EventLog(read_only_path).close()  # leaves it in WAL mode, like any history that has been used
    contents_by_path = read_files(directory)
    read_only_path.chmod(file_mode)
    directory.chmod(directory_mode)
    with drop_privileges():
        assert run_commands(read_only_path, world_writable_directory) == expected_outputs
        with pytest.raises(GammonError, match="read-only"):
            add_game(read_only_path)
    assert read_files(directory) == contents_by_path


@pytest.mark.posix
def test_read_only_history_includes_commits_in_wal_file(log, path, world_writable_directory):
    create_won_game(log)
    for suffix in ("", "-wal"):
        Path(shutil.copy(f"{path}{suffix}", world_writable_directory)).chmod(0o444)
    with drop_privileges():
        events = read_events(world_writable_directory / path.name)
    assert events == log.query_rows("SELECT * FROM events")


@pytest.mark.posix
def test_history_accepts_writes_after_write_permission_is_restored(world_writable_directory, path):
    add_game(path)  # triggers the lazy imports before privileges are dropped
    path = world_writable_directory / "gammon.db"
    with drop_privileges():
        add_game(path)
        path.chmod(0o444)
        for suffix in ("-wal", "-shm"):  # SQLite creates these when reading a read-only file
            Path(f"{path}{suffix}").touch(0o444)
        with contextlib.closing(EventLog(path)) as log:
            with pytest.raises(GammonError, match="read-only"):
                create_won_game(log)
            path.chmod(0o644)
            create_won_game(log)
    assert len(invoke_json_command(path, "history")) == 2


def test_store_package_history_and_backups_are_relocated_when_closed(tmp_path, monkeypatch):
    old_path, new_path = tmp_path / "package" / "gammon.db", tmp_path / "home" / "gammon.db"
    monkeypatch.setattr(relocation, "get_redirected_log_path", lambda: old_path)
    monkeypatch.setattr(relocation, "get_default_log_path", lambda: new_path)
    assert relocation.resolve_default_log_path() == new_path and not new_path.parent.exists()
    with contextlib.closing(EventLog(old_path)) as log:
        create_won_game(log)
        write_daily_backup(old_path)
        assert relocation.resolve_default_log_path() == old_path
    events = read_events(old_path)
    assert relocation.resolve_default_log_path() == new_path and not old_path.exists()
    assert [read_events(file_path) for file_path in (new_path, *list_backups(new_path))] == [
        events,
        events,
    ]


KILLED_COPY_SCRIPT = """
import os, sys
from gammon.cli import gammon
os.replace = lambda *paths: os._exit(9)
gammon(sys.argv[1:])
"""


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_copy_of_a_killed_process_is_removed_by_the_next(log, path, tmp_path, command):
    create_won_game(log)
    log.close()
    copy_path = tmp_path / "copy.db"
    invoke_cli(path, "backup", copy_path)
    arguments = [sys.executable, "-c", KILLED_COPY_SCRIPT, "--db", path, command, copy_path]
    assert subprocess.run(arguments, cwd=ROOT).returncode == 9 and list(tmp_path.rglob(".*"))
    assert run_cli("--db", path, command, copy_path).returncode == 0
    assert list(tmp_path.rglob(".*")) == []
