"""Passes file paths from a new process to the window that already shows the same history."""

import contextlib
import hashlib
import json
import os
import sys
import threading
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Callable, Optional, Sequence

from gammon.paths import get_cache_directory


def send_request(log_path: Path, file_paths: Sequence[Path]) -> bool:
    """Return whether a window of `log_path` received `file_paths`."""
    try:
        with Client(_get_address(log_path)) as connection:
            connection.send_bytes(
                json.dumps([os.path.abspath(path) for path in file_paths]).encode()
            )
    except OSError:
        return False
    return True


def create_listener(log_path: Path) -> Optional[Listener]:
    """Return None if another window already listens for `log_path`, or if none can."""
    if send_request(log_path, []):
        return None
    address = _get_address(log_path)
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            Path(address).parent.mkdir(parents=True, exist_ok=True)
            Path(address).unlink(missing_ok=True)  # the socket file of a killed window
        return Listener(address, backlog=64)
    return None


def serve_requests(listener: Listener, on_request: Callable[[list[Path]], object]) -> None:
    """Start a thread that calls `on_request` with the file paths of each request."""

    def receive_requests() -> None:
        with contextlib.suppress(OSError):  # `listener` is closed
            while True:
                with listener.accept() as connection, contextlib.suppress(EOFError, OSError):
                    if file_names := json.loads(connection.recv_bytes()):
                        on_request(list(map(Path, file_names)))

    threading.Thread(target=receive_requests, daemon=True).start()


def _get_address(log_path: Path) -> str:
    """Return a named pipe or a Unix socket, neither of which is a network port."""
    canonical_path = os.fsencode(os.path.normcase(os.path.realpath(log_path)))
    name = f"gammon-{hashlib.sha256(canonical_path).hexdigest()[:16]}"
    return rf"\\.\pipe\{name}" if sys.platform == "win32" else str(get_cache_directory() / name)
