"""Tests of backward compatibility, with one fixture database per format version."""

import contextlib
import json
import shutil

import pytest

from gammon.events.base import Event, encode_json
from gammon.events.codec import SCHEMA_VERSION, decode_event, encode_event
from gammon.events.log import EventLog
from gammon.events.match import RetryOffered, Rolled
from gammon.events.storage import FORMAT_VERSION
from gammon.projections.tables import list_match_ids
from tests.helpers.history import invoke_cli, invoke_json_command, read_events
from tests.helpers.matches import ROOT, create_won_game

FROZEN_DIRECTORY = ROOT / "tests/frozen"


def read_format_version(path):
    with contextlib.closing(EventLog(path)) as log:
        return log.query_rows("PRAGMA user_version")[0][0]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_frozen_log_produces_recorded_output(path, version):
    shutil.copy(FROZEN_DIRECTORY / f"format-{version}.db", path)
    expected_outputs = json.loads((FROZEN_DIRECTORY / f"format-{version}.json").read_text("utf-8"))
    for command, expected_rows in expected_outputs.items():
        rows = invoke_json_command(path, command)
        assert [{key: row[key] for key in expected_rows[0]} for row in rows] == expected_rows
    assert "sound" in invoke_cli(path, "verify")


def test_latest_frozen_log_contains_every_event_type():
    events = read_events(FROZEN_DIRECTORY / f"format-{FORMAT_VERSION}.db")
    assert {event_type for _, _, _, event_type, *_ in events} == set(Event.types)


def test_every_event_type_is_documented():
    documentation_text = (ROOT / "docs/events.md").read_text("utf-8")
    assert [name for name in Event.types if f"`{name}`" not in documentation_text] == []


def test_format_version_is_upgraded_only_on_first_append(path):
    shutil.copy(FROZEN_DIRECTORY / "format-1.db", path)
    old_events = read_events(path)
    for command in ("history", "rebuild", "verify"):
        invoke_cli(path, command)
    with contextlib.closing(EventLog(path)) as log:
        with pytest.raises(ZeroDivisionError), log.begin_transaction():
            create_won_game(log)
            raise ZeroDivisionError
        assert read_format_version(path) == 1
        create_won_game(log)
    assert read_format_version(path) == FORMAT_VERSION
    assert read_events(path)[: len(old_events)] == old_events


def test_older_schema_is_upcast_and_newer_schema_is_rejected():
    assert decode_event("second_try_offered", 1, b"{}") == RetryOffered(choice="unknown")
    with pytest.raises(ValueError, match="choice: field required"):
        decode_event("second_try_offered", 2, b"{}")
    with pytest.raises(ValueError, match="schema version"):
        decode_event("hint_shown", SCHEMA_VERSION + 1, b"{}")


def test_only_streams_with_match_events_are_matches(log):
    match = create_won_game(log)
    log.append_events("other", 0, [decode_event("lesson_completed", 1, b'{"lesson":"goal"}')])
    assert list_match_ids(log) == list_match_ids(log, after_position=1) == [match.id]


@pytest.mark.parametrize("fields", [{}, {"opening": True}, {"entries": (1, 4)}])
def test_rolls_that_differ_only_in_game_and_turn_decode_to_their_own(fields):
    for game, turn in [(1, 1), (1, 20), (12, 3), (0, 0)]:
        event = Rolled(by="auto", side=1, game=game, turn=turn, dice=(6, 1), **fields)
        data = encode_event(event).encode()
        assert decode_event("rolled", SCHEMA_VERSION, data) == event
        with pytest.raises(ValueError, match="dice"):
            decode_event("rolled", SCHEMA_VERSION, data.replace(b"[6,1]", b"[7,1]"))


def test_template_of_a_roll_encodes_every_field():
    event = Rolled(by="auto", side=1, game=2, turn=3, dice=(6, 1), opening=True, entries=(1,))
    assert None not in vars(event).values()
    assert encode_event(event) == encode_json(event)
