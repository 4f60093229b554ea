"""Atomic file writes: a failure leaves the previous file intact."""

import contextlib
import os
import re
import uuid
from pathlib import Path
from typing import BinaryIO, Iterator

from gammon.errors import GammonError
from gammon.i18n import gettext


@contextlib.contextmanager
def stage_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` if the block succeeds."""
    temporary_path = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.gammon-{os.getpid()}")
    try:
        yield temporary_path
        os.replace(temporary_path, path)
    finally:
        temporary_path.unlink(missing_ok=True)


def remove_abandoned_files(directory: Path) -> None:
    """Delete what `stage_file` left in `directory` in processes that were killed."""
    import psutil

    for path in directory.glob(".*.gammon-*"):
        staged_name = re.search(r"\.gammon-(\d{1,9})(-\w+)?$", path.name)  # or SQLite's journal
        if staged_name and not psutil.pid_exists(int(staged_name[1])):
            with contextlib.suppress(OSError):
                path.unlink()


@contextlib.contextmanager
def open_replacement(path: Path) -> Iterator[BinaryIO]:
    with stage_file(path) as temporary_path, temporary_path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())  # before the rename, or a power failure can leave an empty file


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    try:
        with open_replacement(path) as file:
            file.write(data)
    except OSError as error:
        message = gettext("Cannot write {path}: {cause}.")
        raise GammonError(message.format(path=path, cause=error.strerror)) from error
