"""Passing file paths to the running window, over a real pipe or socket."""

import queue
import subprocess
import sys
from pathlib import Path

import pytest

from gammon.application.open_requests import create_listener, send_request, serve_requests
from tests.helpers.matches import ROOT

TIMEOUT_SECONDS = 60


@pytest.fixture
def requests(path):
    received_requests = queue.Queue()
    with create_listener(path) as listener:
        serve_requests(listener, received_requests.put)
        yield received_requests


def test_request_reaches_only_the_window_of_the_same_history(path, requests):
    assert not send_request(path.with_name("other.db"), [Path("a.mat")])
    assert create_listener(path) is None
    assert send_request(path.parent / "." / path.name, [Path("матч 1.xg"), path])
    assert requests.get(timeout=TIMEOUT_SECONDS) == [Path.cwd() / "матч 1.xg", path]
    assert requests.empty()


def test_gammon_window_passes_its_files_to_the_running_window_and_exits(path, requests):
    script = "from gammon.cli import main_window; main_window()"
    command = [sys.executable, "-c", script, "--db", path, "a.mat", "b.xg"]
    subprocess.run(command, cwd=ROOT, check=True, timeout=TIMEOUT_SECONDS)
    assert requests.get(timeout=TIMEOUT_SECONDS) == [ROOT / "a.mat", ROOT / "b.xg"]


def test_next_window_listens_after_a_window_is_killed(path):
    script = (
        "import os, sys; from gammon.application.open_requests import create_listener;"
        "listener = create_listener(sys.argv[1]); os._exit(listener is None)"
    )
    subprocess.run([sys.executable, "-c", script, path], cwd=ROOT, check=True)
    assert not send_request(path, [Path("a.mat")])
    with create_listener(path):
        assert send_request(path, [Path("a.mat")])
