"""Tests that the public names of release 1.0.0, in `frozen/interface-1.json`, still exist."""

import json
import shutil
import sqlite3

import pytest

from gammon.cli import gammon
from gammon.events.base import Event
from tests.helpers.matches import ROOT, START, create_blundered_game, run_cli

EXPECTED_PATH = ROOT / "tests/frozen/interface-1.json"


def list_field_paths(model, prefix):
    for name, field in model.__fields__.items():
        yield f"{prefix}.{name}"
        for field_type in {field.type_, *(sub_field.type_ for sub_field in field.sub_fields or ())}:
            if hasattr(field_type, "__fields__"):
                yield from list_field_paths(field_type, f"{prefix}.{name}")
            for value in getattr(field_type, "__args__", ()):
                if isinstance(value, (str, int)):
                    yield f"{prefix}.{name}={value}"


def list_key_paths(value, prefix):
    if isinstance(value, list):
        for item in value:
            yield from list_key_paths(item, prefix)
    elif isinstance(value, dict):
        for key, item in value.items():
            if not key[0].isdigit():
                yield f"{prefix}.{key}"
                yield from list_key_paths(item, f"{prefix}.{key}")


def list_event_names(log, path):
    return [
        field_path
        for name, model in Event.types.items()
        for field_path in list_field_paths(model, name)
    ]


def list_option_names(log, path):
    return [
        " ".join([name, flag, choice]).strip()
        for name, command in {"": gammon, **gammon.commands}.items()
        for parameter in command.params
        for flag in [*parameter.opts, *parameter.secondary_opts]
        if flag.startswith("-")
        for choice in ["", *getattr(parameter.type, "choices", ())]
    ] + list(gammon.commands)


def list_column_names(log, path):
    copy_path = shutil.copy(ROOT / "tests/frozen/format-1.db", path.with_name("copy.db"))
    assert run_cli("--db", copy_path, "rebuild").returncode == 0
    connection = sqlite3.connect(copy_path)
    return [
        f"{table}.{column[1]}"
        for table in ("events", "matches", "games", "dice")
        for column in connection.execute(f"PRAGMA table_info({table})")
    ]


def list_json_names(log, path):
    match_id = create_blundered_game(log).id
    names = []
    for command in (["history"], ["results"], ["dice"], ["analyse", match_id]):
        output = run_cli("--db", path, *command, "--json").stdout
        names += list_key_paths(json.loads(output), command[0])
    lines = run_cli("--db", path, "export", match_id, "--format", "jsonl").stdout.splitlines()
    return names + [f"jsonl.{key}" for line in lines for key in json.loads(line)]


def list_protocol_names(log, path):
    request = {"variant": "backgammon", "me": START, "opp": START, "dice": [3, 1], "depth": 0}
    request |= {"style": "balanced", "cube": {"value": 2, "owner": "me"}, "jacoby": False}
    request |= {"match": {"length": 7, "score": [1, 2], "crawford": False}}
    lines = [
        json.dumps(request | {"ask": request_type})
        for request_type in ("moves", "play", "cube", "unknown")
    ]
    replies = run_cli("engine", input="\n".join(lines)).stdout.splitlines()
    return [
        name
        for index, reply in enumerate(replies)
        for name in list_key_paths(json.loads(reply), f"reply{index}")
    ]


NAME_SOURCES = {
    "events": list_event_names,
    "options": list_option_names,
    "columns": list_column_names,
    "json": list_json_names,
    "protocol": list_protocol_names,
}


@pytest.mark.parametrize("kind", NAME_SOURCES)
def test_released_names_still_exist(kind, log, path):
    expected = json.loads(EXPECTED_PATH.read_text())[kind]
    assert set(expected) - set(NAME_SOURCES[kind](log, path)) == set()
