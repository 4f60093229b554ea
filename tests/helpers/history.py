"""Invokes CLI commands in-process, and reads or modifies history files with SQL."""

import contextlib
import json
import sqlite3

from click.testing import CliRunner

from gammon.cli import gammon
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode


def invoke_cli(path, *arguments):
    """Return the standard output. A GammonError propagates."""
    arguments = ["--db", str(path), *map(str, arguments)]
    result = CliRunner(mix_stderr=False).invoke(gammon, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def invoke_json_command(path, *arguments):
    return json.loads(invoke_cli(path, *arguments, "--json"))


def modify_events(path, sql):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        for trigger in ("events_no_update", "events_no_delete"):
            connection.execute(f"DROP TRIGGER IF EXISTS {trigger}")
        connection.executescript(sql)


def read_events(path):
    with contextlib.closing(EventLog(path, OpenMode.READ_ONLY)) as log:
        return log.query_rows("SELECT * FROM events")
