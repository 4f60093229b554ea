"""Screens shown while the history database is being updated or cannot be opened."""

import contextlib
from functools import partial
from pathlib import Path
from tkinter import filedialog
from typing import Optional

from gammon.application.maintenance import update_tables
from gammon.application.tasks import Task
from gammon.events.backups import DATE_LENGTH, find_newest_sound_backup, get_backup_directory
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.i18n import gettext
from gammon.ui.context import AppContext
from gammon.ui.screen import Screen
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, ProgressBar, create_card, create_frame, set_visible
from gammon.ui.widgets.controls import Action, Button


def choose_and_restore(app: AppContext) -> None:
    backup_directory = get_backup_directory(app.path)
    selected_path = filedialog.askopenfilename(
        parent=app.screen_container,
        title=gettext("Restore a backup"),
        initialdir=backup_directory if backup_directory.is_dir() else Path.home(),
    )
    if selected_path:
        app.restore_history(Path(selected_path))


class RecoveryScreen(Screen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        card, content = create_card(self, gettext("Your history cannot be opened"))
        card.place(relx=0.5, rely=0.45, anchor="center", relwidth=0.72)
        self._cause_label = Label(content, wrap=True)
        self._cause_label.pack(fill="x", padx=scale_pixels(2), pady=(0, scale_pixels(16)))
        row = create_frame(content)
        row.pack(fill="x")
        buttons = [
            Button(row, gettext("Try again"), app.open_history, primary=True),
            Button(row, gettext("Restore"), lambda: None),
            Button(row, gettext("Choose a backup..."), partial(choose_and_restore, app)),
            Button(row, gettext("Quit"), app.close),
        ]
        for column, button in enumerate(buttons):
            button.grid(row=0, column=column, padx=(0, scale_pixels(4)))
        self._restore_button = buttons[1]

    def set_arguments(self, cause: str) -> None:
        explanation = gettext("It has not been changed. Restoring a backup keeps it too.")
        self._cause_label.set_text(f"{cause}\n\n{explanation}")

    def on_show(self) -> None:
        set_visible(self._restore_button, False)
        self._task = self.app.io_executor.submit(
            lambda _: find_newest_sound_backup(self.app.path), self._show_restore_button
        )

    def _show_restore_button(self, backup_path: Optional[Path]) -> None:
        if backup_path:
            text = gettext("Restore {date}").format(date=backup_path.name[:DATE_LENGTH])
            self._restore_button.set_action(
                Action(text, partial(self.app.restore_history, backup_path))
            )
            set_visible(self._restore_button, True)


class UpdatingScreen(Screen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        card, content = create_card(self, gettext("Bringing your records up to date"))
        card.place(relx=0.5, rely=0.45, anchor="center", relwidth=0.5)
        self.progress_bar = ProgressBar(content)
        self.progress_bar.pack(fill="x", pady=scale_pixels(12))

    def on_show(self) -> None:
        self.progress_bar.set_progress(0, 1)
        self.app.io_executor.submit(self._update_tables, self._reopen_history, self._reopen_history)

    def _update_tables(self, task: Task) -> None:
        with contextlib.closing(EventLog(self.app.path, OpenMode.EXISTING)) as log:
            if not log.is_read_only:  # read-only tables would be local to this connection
                update_tables(log, task.create_progress_callback(self.progress_bar.set_progress))

    def _reopen_history(self, _: object = None) -> None:
        """Reopen the history. If that fails, the recovery screen is shown."""
        self.app.open_history(may_wait=False)
