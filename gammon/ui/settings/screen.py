"""The Settings screen, including backup, restore and desktop launcher installation."""

import contextlib
import tkinter as tk
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, Union

from gammon.application.tasks import Task
from gammon.events.backups import AUTOMATIC_COPIES, write_backup
from gammon.events.log import EventLog
from gammon.events.storage import OpenMode
from gammon.i18n import gettext, ngettext
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import Screen, create_button_row
from gammon.ui.settings import groups
from gammon.ui.settings.launcher import add_launcher
from gammon.ui.settings.recovery import choose_and_restore
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, configure_equal_columns, create_card, create_frame
from gammon.ui.widgets.controls import Button, Dropdown, SegmentedButton, Switch
from gammon.ui.widgets.tooltip import add_glossary_tooltip

DROPDOWN_WIDTH = 170
GLOSSARY_TERMS = {"pip_counts": "pip", "show_match_winning_chances": "mwc"}


class SettingsScreen(Screen):
    section = ScreenId.SETTINGS

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self.controls: dict[str, Union[Dropdown[Any], Switch]] = {}
        self._pages: dict[str, tk.Frame] = {}
        tab_titles = {"general": gettext("General"), "play": gettext("Play and analysis")}
        heading = self.create_heading(gettext("Settings"))
        self._tabs = SegmentedButton(heading, tab_titles, "general", self._show_page)
        self._tabs.pack(side="right")
        self._show_page()

    def on_show(self) -> None:
        for name, control in self.controls.items():
            control.set_value(getattr(self.app.settings, name))

    def on_error(self) -> None:
        self.on_show()

    def get_initial_focus(self) -> tk.Misc:
        return self.controls["appearance" if self._tabs.value == "general" else "click_mode"]

    def _show_page(self) -> None:
        for page in self._pages.values():
            page.pack_forget()
        if self._tabs.value not in self._pages:
            self._pages[self._tabs.value] = self._create_page(self._tabs.value)
        self._pages[self._tabs.value].pack(fill="both", expand=True)
        self.on_show()

    def _create_page(self, page_id: str) -> tk.Frame:
        page = create_frame(self)
        configure_equal_columns(page, 2)
        left_column, right_column = create_frame(page), create_frame(page)
        left_column.grid(row=0, column=0, sticky="new", padx=(0, scale_pixels(6)))
        right_column.grid(row=0, column=1, sticky="new", padx=(scale_pixels(6), 0))
        if page_id == "general":
            self._add_group(left_column, groups.get_window_group())
            self._add_data_card(left_column)
            self._add_group(right_column, groups.get_board_group())
        else:
            self._add_group(left_column, groups.get_play_group())
            self._add_group(right_column, groups.get_analysis_group())
        return page

    def _add_group(self, parent: tk.Misc, group: groups.SettingGroup) -> None:
        card, content = create_card(parent, group.title)
        card.pack(fill="x", pady=(0, scale_pixels(12)))
        content.columnconfigure(0, weight=1)
        for index, (name, title, options, description) in enumerate(group.rows):
            on_change = partial(self._change_setting, name)
            control = self.controls[name] = (
                Dropdown(content, options, on_change, DROPDOWN_WIDTH)
                if options
                else Switch(content, "", False, on_change)
            )
            label = Label(content, title, wrap=True)
            label.grid(row=2 * index, column=0, sticky="ew", padx=scale_pixels(2))
            control.grid(row=2 * index, column=1, sticky="e")
            content.rowconfigure(2 * index, minsize=scale_pixels(40))
            if name in GLOSSARY_TERMS:
                add_glossary_tooltip(label, GLOSSARY_TERMS[name])
            if description:
                Label(content, description, 12, muted=True, wrap=True).grid(
                    row=2 * index + 1,
                    columnspan=2,
                    sticky="ew",
                    padx=scale_pixels(2),
                    pady=(0, scale_pixels(6)),
                )

    def _add_data_card(self, parent: tk.Misc) -> None:
        card, content = create_card(parent, gettext("Your data"))
        card.pack(fill="x")
        text = ngettext(
            "A copy of your history is made each day that you open Gammon, and the last {count} "
            "is kept. Restoring one keeps the file that it replaces.",
            "A copy of your history is made each day that you open Gammon, and the last {count} "
            "are kept. Restoring one keeps the file that it replaces.",
            AUTOMATIC_COPIES,
        )
        Label(content, text.format(count=AUTOMATIC_COPIES), 13, muted=True, wrap=True).pack(
            fill="x", padx=scale_pixels(2), pady=(0, scale_pixels(10))
        )
        row = create_frame(content)
        row.pack(fill="x")
        restore_backup = partial(choose_and_restore, self.app)
        create_button_row(
            row, {gettext("Back up..."): self._write_backup, gettext("Restore..."): restore_backup}
        )
        Button(content, gettext("Add a desktop launcher"), self._add_launcher).pack(
            fill="x", padx=scale_pixels(2), pady=(scale_pixels(4), 0)
        )

    def _change_setting(self, name: str) -> None:
        self.app.change_settings(**{name: self.controls[name].value})

    def _write_backup(self) -> None:
        def copy_history(backup_path: Path, _: Task) -> str:
            with contextlib.closing(EventLog(self.app.path, OpenMode.EXISTING)) as log:
                write_backup(log, backup_path)
            return gettext("Saved {path}.").format(path=backup_path)

        file_type = gettext("Gammon history"), "*.db"
        if path := self.ask_save_path(f"gammon-{date.today()}.db", file_type):
            self.app.io_executor.submit(partial(copy_history, path), self.app.show_message)

    def _add_launcher(self) -> None:
        self.app.show_message(add_launcher())
