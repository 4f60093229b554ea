"""Imports files, directories and ZIP archives into the log."""

import contextlib
import threading
from pathlib import Path
from typing import Iterable, Iterator, Optional

from gammon.events.log import EventLog
from gammon.formats.decoding import normalise_encoding
from gammon.i18n import gettext
from gammon.importing.loading import LoadedFile, LoadedItem, load_files
from gammon.importing.report import (
    FileRejectedError,
    FileReport,
    ImportProgress,
    ImportReport,
    ProgressListener,
)
from gammon.importing.sources import InputFile, find_archive_path, iterate_files, list_paths
from gammon.importing.storing import ImportStore
from gammon.projections.tables import update_projections

POSITION_COLLECTION = "Imported"  # stored, so never translated


def import_paths(
    log: EventLog,
    paths: Iterable[Path],
    on_progress: Optional[ProgressListener] = None,
    encoding: Optional[str] = None,
    cancel_event: Optional[threading.Event] = None,
) -> ImportReport:
    """Import `paths` into `log`. An invalid file is skipped entirely, and the import continues.

    A path may name a member of an archive. `encoding` applies to text that is not Unicode.
    """
    report, cancel_event = ImportReport(), cancel_event or threading.Event()
    encoding = normalise_encoding(encoding) if encoding else None
    selection = _FileSelection(list(list_paths(log, paths, report.files)), report.files)
    store = ImportStore(log, report, POSITION_COLLECTION)
    file_count, last_percentage = len(selection.files), None

    def report_progress(file_index: int, file_fraction: float) -> None:
        nonlocal last_percentage
        if on_progress and file_index < file_count:
            percentage = int(100 * (file_index + file_fraction) / file_count)
            if percentage != last_percentage:
                last_percentage, path = percentage, selection.files[file_index].path
                on_progress(ImportProgress(path, file_index, file_count, percentage))

    report_progress(0, 0)
    total_size = sum(file.size for file in selection.files)
    loaded_files = load_files(selection.iterate_files(), total_size, encoding, cancel_event)
    with contextlib.closing(loaded_files):
        for file_index, loaded_file in enumerate(loaded_files):
            report.files.append(loaded_file.report)
            report_progress(file_index, 0)
            for item_index, item in enumerate(loaded_file.iterate_items()):
                if cancel_event.is_set():
                    break
                _add_warnings(loaded_file, item)
                store.add_item(item, loaded_file.report)
                report_progress(file_index, item_index / len(loaded_file.packed_items))
            if cancel_event.is_set():
                break
    store.commit_items()
    update_projections(log)
    report.files = [file for file in report.files if file.failure or file.messages]
    report.is_stopped = cancel_event.is_set()
    return report


class _FileSelection:
    """Lists every archive first, so that one over a limit is refused before any of it is stored."""

    def __init__(self, paths: list[Path], failures: list[FileReport]) -> None:
        self._paths = set(paths)
        self._failures = failures
        member_paths = [path for path in paths if find_archive_path(path) != path]
        self._disk_paths = [path for path in paths if find_archive_path(path) == path]
        self._disk_paths += dict.fromkeys(map(find_archive_path, member_paths))
        self.files: list[InputFile] = []
        for path in list(self._disk_paths):
            try:
                self.files += list(self._select_files(path))
            except FileRejectedError as error:
                failures.append(error.create_report(path))
                self._disk_paths.remove(path)
        for path in sorted(set(member_paths) - {file.path for file in self.files}):
            failures.append(FileReport(path, gettext("its archive has no such file.")))

    def iterate_files(self) -> Iterator[InputFile]:
        """Yield `files` again, each while its archive is open."""
        for path in self._disk_paths:
            try:
                yield from self._select_files(path)
            except FileRejectedError as error:  # it has changed since it was listed
                self._failures.append(error.create_report(path))

    def _select_files(self, path: Path) -> Iterator[InputFile]:
        return (file for file in iterate_files(path) if self._paths & {path, file.path})


def _add_warnings(loaded_file: LoadedFile, item: LoadedItem) -> None:
    file_report, (white_name, black_name) = loaded_file.report, item.names
    if file_report.encoding:
        message = (
            gettext(
                "The text is not Unicode, so {encoding} is assumed, which gives the names {white} "
                "and {black}. If that is wrong, import it again with another encoding (--encoding)."
            )
            if loaded_file.is_encoding_assumed
            else gettext("Read as {encoding}, the names are {white} and {black}.")
        )
        file_report.add_message(
            message.format(encoding=file_report.encoding, white=white_name, black=black_name)
        )
    is_ambiguous = len(loaded_file.packed_items) > 1 and any(item.names)
    template = gettext("{white} against {black}: {warning}") if is_ambiguous else "{warning}"
    for warning in item.warnings:
        file_report.add_message(
            template.format(white=white_name, black=black_name, warning=warning)
        )
