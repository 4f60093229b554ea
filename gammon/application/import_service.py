"""Runs the window's imports in the background, so that they outlive the Import screen."""

import contextlib
import threading
from pathlib import Path
from typing import Callable, Optional, Sequence

from gammon.application.tasks import Scheduler, Task, TaskExecutor
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.importing.report import ImportProgress, ImportReport, ProgressListener

_ImportFunction = Callable[[EventLog, ProgressListener, threading.Event], ImportReport]


class ImportService:
    """`on_finished` receives each report, except an empty one from a watched directory."""

    def __init__(
        self, log_path: Path, scheduler: Scheduler, on_finished: Callable[[ImportReport], object]
    ) -> None:
        self.executor = TaskExecutor(scheduler)
        self.progress: Optional[ImportProgress] = None
        self.report: Optional[ImportReport] = None  # of the last import
        self.on_change: Callable[[], object] = lambda: None
        self._log_path = log_path
        self._on_finished = on_finished
        self._cancel_events: list[threading.Event] = []  # one for each running or queued import

    @property
    def is_running(self) -> bool:
        return bool(self._cancel_events)

    def import_paths(
        self,
        paths: Sequence[Path],
        encoding: Optional[str] = None,
        on_imported: Callable[[ImportReport], object] = lambda report: None,
    ) -> None:
        """`on_imported` receives the report after `on_finished`."""

        def run_import(
            log: EventLog, on_progress: ProgressListener, cancel_event: threading.Event
        ) -> ImportReport:
            from gammon.importing.importer import import_paths

            return import_paths(log, paths, on_progress, encoding, cancel_event)

        self._submit_import(run_import, on_imported)

    def import_watched_directory(self, directory: str) -> None:
        """Import the new files in `directory`; a no-op if `directory` is an empty string."""

        def run_import(
            log: EventLog, on_progress: ProgressListener, cancel_event: threading.Event
        ) -> ImportReport:
            from gammon.importing.watching import import_new_files

            return import_new_files(log, Path(directory), on_progress, cancel_event)

        if directory:
            self._submit_import(run_import)

    def stop_imports(self) -> None:
        """Cancel all running and queued imports. Stored matches are retained and reported."""
        for cancel_event in self._cancel_events:
            cancel_event.set()

    def shutdown(self) -> None:
        """Cancel without a report, and close the connection. The service is not reusable."""
        self.stop_imports()
        self.executor.shutdown()

    def _submit_import(
        self,
        run_import: _ImportFunction,
        on_imported: Optional[Callable[[ImportReport], object]] = None,
    ) -> None:
        """Without `on_imported`, an import that changes and refuses nothing is not reported."""
        cancel_event = threading.Event()

        def run_task(task: Task) -> ImportReport:
            with contextlib.closing(EventLog(self._log_path, OpenMode.EXISTING)) as log:
                return run_import(
                    log,
                    lambda progress: task.post_callback(self._set_progress, progress),
                    cancel_event,
                )

        def finish_import(report: Optional[ImportReport] = None) -> None:
            self._cancel_events.remove(cancel_event)
            if report and (on_imported or report.has_changes or report.failures):
                self.report = report
                self._on_finished(report)
            self._set_progress(None)
            if report and on_imported:
                on_imported(report)

        self._cancel_events.append(cancel_event)
        self.executor.submit(run_task, finish_import, finish_import)
        self.on_change()

    def _set_progress(self, progress: Optional[ImportProgress]) -> None:
        self.progress = progress
        self.on_change()
