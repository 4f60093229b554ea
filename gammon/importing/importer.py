"""Imports files and directory trees into the log."""

import contextlib
import os
import threading
from pathlib import Path
from typing import Callable, Iterable, Iterator, Optional

from gammon.analysis.collections import add_imported_position
from gammon.events.log import EventLog
from gammon.events.storage import SIDECAR_SUFFIXES, get_sidecar_path
from gammon.formats.decoding import normalise_encoding
from gammon.formats.record import ImportedPosition
from gammon.i18n import gettext
from gammon.importing.loading import LoadedFile, LoadedItem, load_files
from gammon.importing.preparation import PreparedMatch
from gammon.importing.report import FileReport, ImportProgress, ImportReport, ReportProgress
from gammon.importing.storing import MatchStore
from gammon.projections.tables import update_projections
from gammon.rules.variants import VARIANTS

POSITION_COLLECTION = "Imported"  # stored, so never translated
_SYSTEM_FILE_NAMES = {"thumbs.db", "desktop.ini", "__macosx"}


def import_paths(
    log: EventLog,
    paths: Iterable[Path],
    progress: Optional[ReportProgress] = None,
    encoding: Optional[str] = None,
    cancel_event: Optional[threading.Event] = None,
) -> ImportReport:
    """Import `paths` into `log`. An invalid file is skipped entirely, and the import continues.

    `encoding` applies to text that is not Unicode.
    """
    report, cancel_event = ImportReport(), cancel_event or threading.Event()
    encoding = normalise_encoding(encoding) if encoding else None
    file_paths = list(list_files(log, paths, report))
    match_store = MatchStore(log, report)
    last_percentage = None

    def report_progress(file_index: int, file_fraction: float) -> None:
        nonlocal last_percentage
        percentage = int(100 * (file_index + file_fraction) / len(file_paths))
        if progress and percentage != last_percentage:
            last_percentage = percentage
            progress(
                ImportProgress(file_paths[file_index], file_index, len(file_paths), percentage)
            )

    if file_paths:
        report_progress(0, 0)
    with contextlib.closing(load_files(file_paths, encoding, cancel_event)) as loaded_files:
        for file_index, loaded_file in enumerate(loaded_files):
            file_report = FileReport(
                loaded_file.path,
                loaded_file.failure,
                loaded_file.failure_kind,
                loaded_file.code_page,
            )
            report_progress(file_index, 0)
            for item_index, item in enumerate(loaded_file.iterate_items()):
                if cancel_event.is_set():
                    break
                _add_warnings(file_report, item, loaded_file)
                if isinstance(item, PreparedMatch):
                    match_store.store_match(item, file_report)
                else:
                    _store_position(log, item, report)
                report_progress(file_index, item_index / loaded_file.item_count)
            if file_report.failure or file_report.messages:
                report.files.append(file_report)
            if cancel_event.is_set():
                break
    match_store.flush_matches()
    update_projections(log)
    report.is_stopped = cancel_event.is_set()
    return report


def list_files(log: EventLog, paths: Iterable[Path], report: ImportReport) -> Iterator[Path]:
    """Yield the files in `paths`, recursing into directories and skipping hidden entries."""

    def report_failure(error: OSError) -> None:
        cause = gettext("it cannot be read ({cause}).").format(cause=error.strerror)
        report.files.append(FileReport(Path(error.filename), cause))

    for path in paths:
        if _is_history_file(log, path):
            report.files.append(FileReport(path, gettext("it is the history itself.")))
        elif os.path.isdir(path):
            tree_files = _walk_directory(path, report_failure)
            yield from (file for file in tree_files if not _is_history_file(log, file))
        else:
            yield path


def _walk_directory(root: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    for directory, directory_names, file_names in os.walk(root, onerror=on_error):
        directory_names[:] = sorted(filter(_is_visible, directory_names))
        file_paths = (Path(directory, name) for name in sorted(filter(_is_visible, file_names)))
        yield from filter(os.path.isfile, file_paths)


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _SYSTEM_FILE_NAMES


def _is_history_file(log: EventLog, path: Path) -> bool:
    """Compare `path` by name: closing a handle on the database would release its locks."""
    if not log.path or not path.name.startswith(log.path.name):
        return False
    return any(
        path.resolve() == get_sidecar_path(log.path, suffix) for suffix in ("", *SIDECAR_SUFFIXES)
    )


def _add_warnings(file_report: FileReport, item: LoadedItem, loaded_file: LoadedFile) -> None:
    white_name, black_name = item.names
    if loaded_file.code_page:
        message = (
            gettext(
                "The text is not Unicode, so {encoding} is assumed, which gives the names {white} "
                "and "
                "{black}. If that is wrong, import it again with another encoding (--encoding)."
            )
            if loaded_file.is_encoding_assumed
            else gettext("Read as {encoding}, the names are {white} and {black}.")
        )
        file_report.add_message(
            message.format(encoding=loaded_file.code_page, white=white_name, black=black_name)
        )
    is_multi_match_file = loaded_file.item_count > 1 and isinstance(item, PreparedMatch)
    template = gettext("{white} against {black}: {warning}") if is_multi_match_file else "{warning}"
    for warning in item.warnings:
        file_report.add_message(
            template.format(white=white_name, black=black_name, warning=warning)
        )


def _store_position(log: EventLog, item: ImportedPosition, report: ImportReport) -> None:
    # Unpickling made a copy of the variant, which is compared by identity.
    position = item.position_record.position
    position = position._replace(variant=VARIANTS[position.variant.name])
    position_record = item.position_record._replace(position=position)
    if add_imported_position(log, position_record, POSITION_COLLECTION, item.comment):
        report.position_count += 1
    else:
        report.known_count += 1
