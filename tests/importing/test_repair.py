"""Importing a file again recognises and corrects what an earlier release made of it."""

import json
import shutil

import pytest

from gammon.application.maintenance import find_integrity_errors
from gammon.events.log import EventLog
from gammon.events.profile import PLAYERS, PlayerNamed
from gammon.formats.record_builder import build_match_record
from gammon.importing.importer import import_paths
from gammon.play.aggregate import MatchAggregate
from gammon.play.profile import append_event
from gammon.projections.actions import list_actions
from gammon.projections.history import list_matches
from gammon.projections.profile import PlayerRegistry
from tests.helpers.importing import (
    PLAIN,
    SAMPLE_DIRECTORY,
    get_only_record,
    import_content,
    invoke_command,
    list_comments,
    query_json,
)
from tests.helpers.matches import ROOT

MISREAD_DIRECTORY = SAMPLE_DIRECTORY / "misread"
RELEASE_2_NAMES = [
    *("overpaid-resignation.mat", "set-pos-silent.mat", "spec-game1.sgf", "crawford-double.mat"),
    *("misread/galaxy.mat", "misread/whole.mat", "misread/undated.mat"),
]
# Each frozen history is that release's import of these files, with a note on each match.
# Gammon 2.1.0 imported galaxy.mat twice: in the time zone of London, and in that of Paris.
IMPORTS_BY_RELEASE = {
    1: [[MISREAD_DIRECTORY], [MISREAD_DIRECTORY / "greek.mat", "--encoding", "cp1253"]],
    2: [[SAMPLE_DIRECTORY / name for name in RELEASE_2_NAMES]],
}


def open_frozen_history(path, release):
    shutil.copy(ROOT / f"tests/frozen/misread-imports-{release}.db", path)
    return EventLog(path)


def is_misnumbered(log, match_id):
    return build_match_record(log, match_id).games[0].number == 2


def describe_row(row):
    """Leave out the id, the time of day, and the streaks, which follow the order of storing."""
    values = {name: value for name, value in row.items() if name != "id" and "streak" not in name}
    return json.dumps({**values, "started": (row.get("started") or "")[:10]})


@pytest.mark.parametrize("zone_name", ["UTC", "Asia/Tokyo"])
@pytest.mark.parametrize("release", IMPORTS_BY_RELEASE)
def test_repaired_history_equals_a_new_one(path, time_zone, release, zone_name):
    time_zone(zone_name)
    log, reference_path = open_frozen_history(path, release), path.with_name("new.db")
    old_ids = {row.id for row in list_matches(log)}
    for log_path in (path, reference_path):
        for arguments in IMPORTS_BY_RELEASE[release]:
            assert invoke_command(log_path, "import", *arguments).exit_code == 0
    for command in ("history", "results", "dice"):
        repaired_rows, expected_rows = (
            sorted(map(describe_row, query_json(log_path, command)))
            for log_path in (path, reference_path)
        )
        assert repaired_rows == expected_rows
    records = [build_match_record(log, row.id) for row in list_matches(log)]
    assert {record.gammon_id for record in records} < old_ids
    notes = "\n".join(comment for record in records for comment in list_comments(record))
    assert sorted(notes.splitlines()) == sorted(f"Note {match_id}" for match_id in old_ids)
    assert list(find_integrity_errors(log)) == []
    last_position = log.get_last_position()
    invoke_command(path, "import", *IMPORTS_BY_RELEASE[release][0])
    assert log.get_last_position() == last_position


def test_copies_made_in_two_time_zones_are_found_and_joined(path):
    log = open_frozen_history(path, 2)
    [error] = find_integrity_errors(log)
    assert "is a copy of match" in error
    [match_id] = import_paths(log, [MISREAD_DIRECTORY / "galaxy.mat"]).updated_ids
    assert build_match_record(log, match_id).source.timeline.start_time == "2024-06-09T20:13:00"
    assert list(find_integrity_errors(log)) == []


def test_ignored_position_is_set_up(path):
    log = open_frozen_history(path, 2)
    [match_id] = import_paths(log, [SAMPLE_DIRECTORY / "set-pos-silent.mat"]).updated_ids
    assert build_match_record(log, match_id).source.timeline.state.config.setup


def test_misnumbered_sgf_games_are_renumbered_with_their_notes(path):
    log, sgf_path = open_frozen_history(path, 2), SAMPLE_DIRECTORY / "spec-game1.sgf"
    [match_id] = [row.id for row in list_matches(log) if is_misnumbered(log, row.id)]
    match = MatchAggregate(log, match_id)
    match.write_note(list_actions(match.timeline)[1].version, "On the first roll")
    assert import_paths(log, [sgf_path]).updated_ids == [match_id]
    games = build_match_record(log, match_id).games
    assert [(game.number, game.score) for game in games] == [(1, (0, 0)), (2, (1, 0))]
    assert "On the first roll" in games[0].actions[0].comment
    assert import_paths(log, [sgf_path]).known_count == 1


@pytest.mark.parametrize(
    "old, new", [("2021.03.04", "2021.03.06"), ("Tom", "Tim"), ("8/5 6/5", "24/23 13/10")]
)
def test_another_short_match_does_not_repair_an_old_one(path, tmp_path, old, new):
    text = (MISREAD_DIRECTORY / "whole.mat").read_text(encoding="ascii").replace(old, new)
    assert len(import_content(open_frozen_history(path, 2), tmp_path, text).added_ids) == 1


def test_equivalent_player_names_of_release_1_are_merged(log, tmp_path):
    import_content(log, tmp_path, PLAIN.replace("Ann", "IŞIK"))
    match_events = list(log.read_stream(get_only_record(log).gammon_id))
    old_log = EventLog(None)
    old_log.append_stored_events(PLAYERS, 0, log.read_stream(PLAYERS))
    append_event(old_log, PLAYERS, PlayerNamed(player="other", name="ışık"))
    old_log.append_stored_events("abc", 0, [match_events[0], *match_events[2:]])  # not described
    import_content(old_log, tmp_path, PLAIN.replace("Ann", "IŞIK"))
    players = PlayerRegistry(old_log)
    assert players.get_merged_names(players.find_player("ışık")) == {"other": "ışık"}
