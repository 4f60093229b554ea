"""The `Screen` base class and shared layout helpers."""

import contextlib
import tkinter as tk
from pathlib import Path
from tkinter import filedialog
from typing import Any, Callable, Iterable, Optional, Sequence, TypeVar

from gammon.application.tasks import Task
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.formats.position_ids import format_xgid
from gammon.formats.spreadsheet import save_csv
from gammon.i18n import gettext
from gammon.projections.profile import PlayerRegistry
from gammon.rules.position_record import PositionRecord
from gammon.rules.variants import VARIANTS, VariantName
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_frame
from gammon.ui.widgets.controls import Button

T = TypeVar("T")


def get_variant_titles() -> dict[VariantName, str]:
    return {variant.name: gettext(variant.title) for variant in VARIANTS.values()}


class Screen(tk.Frame):
    """Base class of screens. Each is instantiated lazily and cached."""

    section: Optional[ScreenId] = None  # the entry to highlight in the side navigation

    def __init__(self, app: AppContext) -> None:
        super().__init__(
            app.screen_container,
            bg=theme.colours.page,
            padx=scale_pixels(16),
            pady=scale_pixels(12),
        )
        self.app: AppContext = app
        self.shortcuts: dict[str, Callable[[], object]] = {}
        self._task: Optional[Task] = None  # cancelled when the screen is hidden

    def on_show(self) -> None:
        """Called when the screen becomes visible, or its arguments change."""

    def on_hide(self) -> None:
        """Called before the screen is hidden."""
        self._cancel_task()

    def on_error(self) -> None:
        """Called after one of its callbacks has raised an exception."""

    def get_initial_focus(self) -> tk.Misc:
        return self

    def create_heading(self, title: str) -> tk.Frame:
        """Create and return the heading row, with `title` aligned left."""
        row = create_frame(self)
        row.pack(fill="x", pady=(0, scale_pixels(10)))
        Label(row, title, 24, bold=True).pack(side="left")
        return row

    def run_query(
        self, query: Callable[[EventLog, PlayerRegistry], T], on_result: Callable[[T], object]
    ) -> None:
        """Run `query` on a worker thread. A later query or hiding the screen cancels it."""

        def run_task(_: Task) -> T:
            with contextlib.closing(EventLog(self.app.path, OpenMode.EXISTING)) as log:
                return query(log, PlayerRegistry(log))

        self._cancel_task()
        self._task = self.app.query_executor.submit(run_task, on_result)

    def ask_save_path(self, file_name: str, *file_types: tuple[str, str]) -> Optional[Path]:
        selected_path = filedialog.asksaveasfilename(
            parent=self,
            initialfile=file_name,
            defaultextension=Path(file_name).suffix,
            filetypes=file_types,
        )
        return Path(selected_path) if selected_path else None

    def save_table(self, file_stem: str, rows: Iterable[Sequence[object]]) -> None:
        if path := self.ask_save_path(f"{file_stem}.csv", ("CSV", "*.csv")):
            self.app.log.reject_overwrite(path)
            save_csv(path, rows)
            self.app.show_message(gettext("Saved {path}.").format(path=path))

    def copy_text(self, text: str, confirmation: str) -> None:
        self.clipboard_clear()
        self.clipboard_append(text)
        self.app.show_message(confirmation)

    def copy_position(self, position_record: PositionRecord) -> None:
        self.copy_text(format_xgid(position_record), gettext("Copied the position as an XGID."))

    def _cancel_task(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None


def create_button_row(
    parent: tk.Misc, actions: dict[str, Callable[[], object]]
) -> dict[str, Button]:
    """Create one button per item of `actions`, distributed across the width of `parent`."""
    buttons = {text: Button(parent, text, callback) for text, callback in actions.items()}
    for button in buttons.values():
        button.pack(side="left", fill="x", expand=True, padx=scale_pixels(2))
    return buttons


def create_right_frame(row: tk.Misc) -> tk.Frame:
    """Create a right-aligned frame in `row`. Pack children left to right for the Tab order."""
    frame = create_frame(row)
    frame.pack(side="right")
    return frame


def pack_horizontally(*widgets: Any) -> None:
    for widget in widgets:
        widget.pack(side="left", padx=(0, scale_pixels(4)))
