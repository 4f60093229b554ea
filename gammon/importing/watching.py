"""Imports the files of the watched directory that are new or have changed."""

import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from gammon.errors import GammonError
from gammon.events.log import EventLog
from gammon.i18n import gettext
from gammon.importing.importer import import_paths
from gammon.importing.report import ImportReport, ProgressListener
from gammon.importing.sources import list_paths
from gammon.projections.tables import create_table

_TABLE_NAME = "watched_files"  # only a cache: importing a file again is idempotent


@dataclass
class _WatchedFileRow:
    signature: bytes  # the path, the size and the modification time


def import_new_files(
    log: EventLog,
    directory: Path,
    on_progress: Optional[ProgressListener] = None,
    cancel_event: Optional[threading.Event] = None,
) -> ImportReport:
    """Import new or modified files in `directory`; the report omits unrecognised formats."""
    if not os.path.isdir(directory):
        raise GammonError(
            gettext("The watched folder {path} cannot be found.").format(path=directory)
        )
    create_table(log, _TABLE_NAME, _WatchedFileRow, pk="signature")
    known_signatures = {row[0] for row in log.query_rows(f"SELECT signature FROM {_TABLE_NAME}")}
    signatures = {
        path: signature
        for path in list_paths(log, [directory], [])
        if (signature := _compute_signature(path)) not in known_signatures
    }
    if not signatures:
        return ImportReport()
    report = import_paths(log, signatures, on_progress, cancel_event=cancel_event)
    report.files = [file for file in report.files if file.failure_kind != "format"]
    if not report.is_stopped:
        # A file that another program had locked is retried at the next launch.
        unreadable_paths = {file.path for file in report.files if file.failure_kind == "access"}
        with log.begin_transaction():
            log.connection.executemany(
                f"REPLACE INTO {_TABLE_NAME} VALUES (?)",
                [(signatures[path],) for path in signatures.keys() - unreadable_paths],
            )
    return report


def _compute_signature(path: Path) -> bytes:
    try:
        stat_result = path.stat()
    except OSError:
        return b""
    return os.fsencode(f"{path.absolute()} {stat_result.st_size} {stat_result.st_mtime_ns}")
