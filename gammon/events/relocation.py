"""Moves a history out of Microsoft Store Python's package, which is deleted on uninstalling."""

import contextlib
import os
import shutil
from pathlib import Path

from gammon.errors import GammonError
from gammon.events.backups import get_backup_directory, reject_if_in_use, write_backup
from gammon.events.log import EventLog
from gammon.events.storage import SIDECAR_SUFFIXES, OpenMode, get_sidecar_path
from gammon.files import stage_file
from gammon.paths import get_default_log_path, get_redirected_log_path


def resolve_default_log_path() -> Path:
    """Return the default history's path, first moving it there if necessary."""
    path, redirected_path = get_default_log_path(), get_redirected_log_path()
    if not redirected_path or path.exists() or not redirected_path.exists():
        return path
    try:
        move_history(redirected_path, path)
    except (GammonError, OSError):
        if not path.exists():
            return redirected_path  # locked or corrupt; the next launch retries
    return path


def move_history(source_path: Path, target_path: Path) -> None:
    """Copy `source_path` and its backups to `target_path`, then rename it. Safe to interrupt."""
    reject_if_in_use(source_path)
    backup_directory = get_backup_directory(target_path)
    backup_directory.mkdir(parents=True, exist_ok=True)
    for backup_path in get_backup_directory(source_path).glob("*.db*"):
        with stage_file(backup_directory / backup_path.name) as staged_path:
            shutil.copy2(backup_path, staged_path)
    with contextlib.closing(EventLog(source_path, OpenMode.READ_ONLY)) as log:
        write_backup(log, target_path)
    for suffix in (*SIDECAR_SUFFIXES, ""):
        with contextlib.suppress(FileNotFoundError):
            os.replace(get_sidecar_path(source_path, suffix), f"{source_path}.moved{suffix}")
