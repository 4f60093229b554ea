"""Exports one match, or many, in the background."""

import contextlib
import tkinter as tk
from functools import partial
from pathlib import Path
from tkinter import filedialog
from typing import Optional, Sequence

from gammon.application import exporter
from gammon.application.tasks import Task
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.i18n import gettext, ngettext
from gammon.projections.history import MatchRow
from gammon.rules.variants import VARIANTS
from gammon.ui.screen import Screen
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import ProgressBar, create_frame
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.menu_button import MenuAction


class ExportTools:
    """The progress of a long export is shown in `progress_parent`."""

    def __init__(self, screen: Screen, progress_parent: tk.Misc) -> None:
        self._screen, self._app, self._progress_parent = screen, screen.app, progress_parent
        self._progress_frame: Optional[tk.Frame] = None

    def export_match(self, row: MatchRow) -> None:
        formats = exporter.list_export_formats()
        if not VARIANTS[row.variant].has_exchange_formats:
            formats.sort(key=lambda export_format: export_format.name != exporter.LOSSLESS_FORMAT)
        file_types = [
            (gettext(export_format.title), f"*{export_format.suffix}") for export_format in formats
        ]
        file_name = exporter.suggest_file_name(self._app.log, row.id, formats[0].suffix)
        if path := self._screen.ask_save_path(file_name, *file_types):
            self._app.io_executor.submit(
                partial(self._save_match, row.id, path), self._app.show_message
            )

    def list_format_actions(self, rows: Sequence[MatchRow]) -> list[MenuAction]:
        """Return one action for each format, which exports all `rows`."""
        return [
            MenuAction(
                f"{gettext(export_format.title)} ({export_format.suffix})",
                partial(self._export_matches, rows, export_format.name),
                is_enabled=bool(rows) and not self._progress_frame,
            )
            for export_format in exporter.list_export_formats()
        ]

    def _open_log(self) -> "contextlib.closing[EventLog]":
        return contextlib.closing(EventLog(self._app.path, OpenMode.EXISTING))

    def _save_match(self, match_id: str, path: Path, _: Task) -> str:
        with self._open_log() as log:
            exporter.save_match(log, match_id, path)
        return gettext("Saved {path}.").format(path=path)

    def _export_matches(self, rows: Sequence[MatchRow], format_name: str) -> None:
        directory = filedialog.askdirectory(
            parent=self._screen, title=gettext("Export to a folder")
        )
        if not directory:
            return
        frame = self._progress_frame = create_frame(self._progress_parent)
        frame.pack(side="left")
        progress_bar = ProgressBar(frame)
        progress_bar.set_progress(0, 1)
        progress_bar.pack(side="left", padx=scale_pixels(8))
        match_ids = [row.id for row in rows]

        def save_matches(task: Task) -> exporter.ExportReport:
            on_progress = task.create_progress_callback(progress_bar.set_progress)
            with self._open_log() as log:
                return exporter.save_matches(
                    log, match_ids, Path(directory), format_name, on_progress, task.cancelled
                )

        task = self._app.io_executor.submit(save_matches, self._show_report, self._hide_progress)
        Button(frame, gettext("Stop"), partial(self._stop_export, task)).pack(side="left")

    def _hide_progress(self) -> None:
        if self._progress_frame and self._screen.winfo_exists():  # a theme change destroys it
            self._progress_frame.destroy()
        self._progress_frame = None

    def _stop_export(self, task: Task) -> None:
        task.cancel()
        self._hide_progress()
        self._app.show_message(gettext("Stopped. The files written so far are kept."))

    def _show_report(self, report: exporter.ExportReport) -> None:
        self._hide_progress()
        sentences = [report.summary, *report.failures[:1]]
        if (extra_failure_count := len(report.failures) - 1) > 0:
            failure_message = ngettext(
                "{count:,} more match had a problem too.",
                "{count:,} more matches had a problem too.",
                extra_failure_count,
            )
            sentences.append(failure_message.format(count=extra_failure_count))
        self._app.show_message(" ".join(sentences))
