"""Exports the selected match, or every listed one, in the background."""

import contextlib
import tkinter as tk
from functools import partial
from pathlib import Path
from tkinter import filedialog
from typing import Optional, Sequence

from gammon.application.tasks import Task
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.formats import exporter
from gammon.i18n import gettext, ngettext
from gammon.projections.history import MatchRow
from gammon.rules.variants import VARIANTS
from gammon.ui.screen import Screen
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import ProgressBar, get_background_colour, set_visible
from gammon.ui.widgets.controls import Action, Button
from gammon.ui.widgets.menu_button import MenuButton


class ExportTools(tk.Frame):
    def __init__(self, parent: tk.Misc, screen: Screen) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._screen, self._app = screen, screen.app
        self._selected_row: Optional[MatchRow] = None
        self._rows: Sequence[MatchRow] = ()
        self._task: Optional[Task] = None
        self._export_button = Button(self, gettext("Export..."), self._export_selected_match)
        self._export_button.grid(row=0, column=0, padx=scale_pixels(4))
        self.export_all_button = MenuButton(
            self, gettext("Export all listed..."), self._list_actions, is_compact=False
        )
        self.export_all_button.grid(row=0, column=1)
        self._progress_frame: Optional[tk.Frame] = None

    def set_matches(self, selected_row: Optional[MatchRow], rows: Sequence[MatchRow]) -> None:
        self._selected_row, self._rows = selected_row, rows
        self._export_button.set_enabled(selected_row)
        self.export_all_button.set_enabled(rows)

    def _open_log(self) -> "contextlib.closing[EventLog]":
        return contextlib.closing(EventLog(self._app.path, OpenMode.EXISTING))

    def _export_selected_match(self) -> None:
        row = self._selected_row
        assert row
        formats = exporter.list_export_formats()
        if not VARIANTS[row.variant].has_exchange_formats:
            formats.sort(key=lambda export_format: export_format.name != exporter.LOSSLESS_FORMAT)
        file_types = [
            (gettext(export_format.title), f"*{export_format.suffix}") for export_format in formats
        ]
        if path := self._screen.ask_save_path(row.id + formats[0].suffix, *file_types):
            self._app.io_executor.submit(
                partial(self._save_match, row.id, path), self._app.show_message
            )

    def _save_match(self, match_id: str, path: Path, _: Task) -> str:
        with self._open_log() as log:
            exporter.save_match(log, match_id, path)
        return gettext("Saved {path}.").format(path=path)

    def _list_actions(self) -> list[Action]:
        return [
            Action(
                f"{gettext(export_format.title)} ({export_format.suffix})",
                partial(self._export_all_matches, export_format.name),
            )
            for export_format in exporter.list_export_formats()
        ]

    def _export_all_matches(self, format_name: str) -> None:
        selected_path = filedialog.askdirectory(parent=self, title=gettext("Export to a folder"))
        if not selected_path:
            return
        match_ids, progress_bar = [row.id for row in self._rows], self._show_progress()

        def save_matches(task: Task) -> exporter.ExportReport:
            progress = task.create_progress_callback(progress_bar.set_progress)
            with self._open_log() as log:
                return exporter.save_matches(
                    log, match_ids, Path(selected_path), format_name, progress, task.cancelled
                )

        self._task = self._app.io_executor.submit(
            save_matches, self._show_report, self._hide_progress
        )

    def _show_progress(self) -> ProgressBar:
        set_visible(self.export_all_button, False)
        frame = self._progress_frame = tk.Frame(self, bg=get_background_colour(self))
        frame.grid(row=0, column=1)
        progress_bar = ProgressBar(frame)
        progress_bar.set_progress(0, 1)
        progress_bar.pack(side="left", padx=scale_pixels(8))
        Button(frame, gettext("Stop"), self._stop_export).pack(side="left")
        return progress_bar

    def _hide_progress(self) -> None:
        if self._progress_frame and self.winfo_exists():  # a theme change destroys the screen
            self._progress_frame.destroy()
            set_visible(self.export_all_button, True)
        self._progress_frame = None

    def _stop_export(self) -> None:
        assert self._task
        self._task.cancel()
        self.after(0, self._hide_progress)  # not from within a button that it destroys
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
