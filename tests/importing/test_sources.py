"""Directories, ZIP archives, the watched directory and files of positions."""

import os
import threading
import zipfile

import pytest

from gammon.analysis.collections import list_saved_positions, remove_position
from gammon.errors import GammonError
from gammon.formats.position_ids import format_xgid
from gammon.importing import loading, sources
from gammon.importing.importer import import_paths
from gammon.importing.watching import import_new_files
from gammon.projections.history import list_matches
from gammon.rules.position_record import PositionRecord
from tests.helpers.importing import (
    PLAIN,
    SAMPLE_DIRECTORY,
    get_messages,
    import_content,
    pack_zip,
    write_file,
)
from tests.helpers.matches import create_position


@pytest.fixture
def archive_directory(tmp_path):
    directory = tmp_path / "archive"
    (directory / "2021/.trash").mkdir(parents=True)
    (directory / "a.mat").write_bytes(bytes(range(256)))
    (directory / "Thumbs.db").write_bytes(b"\1")
    (directory / "2021/.trash/c.mat").write_text(PLAIN.replace("Bob", "Di"))
    (directory / "2021/b.xg").write_text(PLAIN + PLAIN.replace("Bob", "Cy"))
    return directory


@pytest.mark.parametrize("in_process_size", [0, loading.MAX_IN_PROCESS_SIZE])
def test_directory_import_skips_invalid_file_and_is_idempotent(
    log, archive_directory, monkeypatch, in_process_size
):
    monkeypatch.setattr(loading, "MAX_IN_PROCESS_SIZE", in_process_size)
    progress = []
    assert (
        import_paths(log, [archive_directory], progress.append).summary
        == "Imported 2 matches; 1 file refused."
    )
    assert [update.percentage for update in progress] == [0, 50, 75]
    last_position = log.get_last_position()
    assert (
        import_paths(log, [archive_directory / "2021"]).summary
        == "Imported 0 matches; 2 already here."
    )
    assert log.get_last_position() == last_position


def test_history_in_an_imported_directory_is_not_read(log, path):
    assert import_paths(log, [path.parent]).summary == "Imported 0 matches."
    assert "the history itself" in import_paths(log, [path]).failures[0]


def test_cancelled_import_stores_complete_matches_and_is_resumable(log, tmp_path):
    paths = [write_file(tmp_path, PLAIN.replace("Bob", f"Bob {index}")) for index in range(10)]
    cancel_event = threading.Event()

    def cancel_at_50_percent(progress):
        if progress.percentage >= 50:
            cancel_event.set()

    report = import_paths(log, paths, cancel_at_50_percent, cancel_event=cancel_event)
    assert report.summary == "Imported 5 matches. The import was stopped."
    assert import_paths(log, paths).summary == "Imported 5 matches; 5 already here."


def test_watched_directory_imports_only_new_and_changed_files(log, archive_directory):
    assert import_new_files(log, archive_directory).summary == "Imported 2 matches."
    assert import_new_files(log, archive_directory).summary == "Imported 0 matches."
    (archive_directory / "new.mat").write_text(PLAIN.replace("Bob", "Di").replace("24/18", "23/17"))
    assert import_new_files(log, archive_directory).summary == "Imported 0 matches; 1 file refused."
    (archive_directory / "new.mat").write_text(PLAIN.replace("Bob", "Di"))
    os.utime(archive_directory / "new.mat", (0, 0))
    assert import_new_files(log, archive_directory).summary == "Imported 1 match."
    with pytest.raises(GammonError, match="cannot be found"):
        import_new_files(log, archive_directory / "missing")


def test_session_over_game_limit_is_split(log, tmp_path, monkeypatch):
    for module in ("formats.readers.mat_syntax", "importing.identity"):
        monkeypatch.setattr(f"gammon.{module}.MAX_GAME_COUNT", 10)
    games = [
        f"Game {index + 1}\nAnn : {index}  Bob : 0\n1) 31: 8/5 6/5\n      Wins 1 point\n"
        for index in range(15)
    ]
    text = "0 point match\n" + "".join(games)
    assert "another begins with game 11" in get_messages(import_content(log, tmp_path, text))
    assert import_content(log, tmp_path, text).known_count == 2
    assert [row.games for row in list_matches(log)] == [10, 5]


def test_xgid_text_is_added_to_collection_once(log):
    sample_path = SAMPLE_DIRECTORY / "xgid-with-text.txt"
    summary = import_paths(log, [sample_path, sample_path]).summary
    assert summary == "Imported 0 matches; 1 position saved; 1 already here."
    [saved_position] = list_saved_positions(log)
    assert (saved_position.collection, sorted(saved_position.record.position.dice)) == (
        "Imported",
        [1, 3],
    )


def test_deleted_position_stays_deleted(log):
    sample_path = SAMPLE_DIRECTORY / "xgid-with-text.txt"
    [record] = import_paths(log, [sample_path]).positions
    [saved_position] = list_saved_positions(log)
    assert record.position[:2] == saved_position.record.position[:2]
    remove_position(log, saved_position)
    assert "stays deleted" in get_messages(import_paths(log, [sample_path]))
    assert list_saved_positions(log) == []


def test_list_of_400_ids_is_imported(log, tmp_path):
    positions = (
        create_position(owner="centre", length=21, score=divmod(index, 20)) for index in range(400)
    )
    text = "".join(f"{format_xgid(PositionRecord(position))}\n" for position in positions)
    assert import_content(log, tmp_path, text, text).summary == (
        "Imported 0 matches; 400 positions saved; 400 already here."
    )


@pytest.mark.parametrize("in_process_size", [0, loading.MAX_IN_PROCESS_SIZE])
def test_zip_is_read_like_a_directory(log, tmp_path, monkeypatch, in_process_size):
    monkeypatch.setattr(loading, "MAX_IN_PROCESS_SIZE", in_process_size)
    members = {
        "2021/": "",
        "2021/a.mat": PLAIN,
        "2021/readme.txt": "Dear diary",
        "2021/.hidden.mat": PLAIN.replace("Bob", "Ed"),
        "__MACOSX/a.mat": "\1",
        "../b.mat": PLAIN.replace("Bob", "Cy"),
        "inner.zip": pack_zip({"c.mat": PLAIN.replace("Bob", "Di"), "empty.zip": pack_zip({})}),
    }
    zip_path, progress = write_file(tmp_path, pack_zip(members)), []
    report = import_paths(log, [zip_path], progress.append)
    assert report.summary == "Imported 3 matches; 1 file refused."
    assert [file.path for file in report.files if file.failure] == [zip_path / "2021/readme.txt"]
    assert progress[-1][:3] == (zip_path / "inner.zip/c.mat", 3, 4)


def test_one_member_of_a_zip_can_be_named(log, tmp_path):
    zip_path = write_file(tmp_path, pack_zip({"a.mat": PLAIN, "b.mat": PLAIN.replace("Bob", "Cy")}))
    report = import_paths(log, [zip_path / "a.mat", zip_path / "c.mat"])
    assert len(report.added_ids) == 1 and "has no such file" in report.failures[0]


def test_watched_directory_reads_a_zip(log, tmp_path):
    (directory := tmp_path / "watched").mkdir()
    write_file(directory, pack_zip({"a.mat": PLAIN, "readme.txt": "Dear diary"}))
    write_file(directory, pack_zip({"[Content_Types].xml": ""}))
    assert import_new_files(log, directory).summary == "Imported 1 match."
    assert import_new_files(log, directory).summary == "Imported 0 matches."


def nest_zip(content, depth):
    return nest_zip(pack_zip({"a.mat": PLAIN, "b": content}), depth - 1) if depth else content


@pytest.mark.parametrize(
    "content, cause",
    [
        (nest_zip(PLAIN, 4), "nested more than 3 deep"),
        (pack_zip({f"{index}.mat": PLAIN for index in range(9)}), "limit of 8 files"),
        (nest_zip(pack_zip({f"{index}.mat": PLAIN for index in range(7)}), 1), "limit of 8 files"),
        (nest_zip(" " * 1_000_000, 2), "limit of 1 MB"),
        (pack_zip({"a.mat": PLAIN})[:-30], "damaged or incomplete"),
        (pack_zip({"a.mat": PLAIN}, zipfile.ZIP_STORED).replace(b"Ann", b"Amy"), "damaged"),
        (pack_zip({"a.mat": PLAIN}, zipfile.ZIP_BZIP2), "not Deflate"),
        (pack_zip({"a.mat": PLAIN}).replace(b"\x14\0\0\0\x08", b"\x14\0\1\0\x08"), "password"),
        (pack_zip({"[Content_Types].xml": "", "a.mat": PLAIN}), "office document"),
        (b"PK\3\4", "damaged or incomplete"),
    ],
    ids=range(10),
)
def test_zip_is_refused_with_the_cause(log, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(sources, "MAX_MEMBER_COUNT", 8)
    monkeypatch.setattr(sources, "MAX_UNPACKED_SIZE", 1_000_000)
    [failure] = import_content(log, tmp_path, content).failures
    assert cause in failure and log.get_last_position() == 0


def test_zip_at_the_limits_is_read(log, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_MEMBER_COUNT", 6)
    assert import_content(log, tmp_path, nest_zip(PLAIN, 3)).known_count == 3
