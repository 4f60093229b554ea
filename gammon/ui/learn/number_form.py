"""The fields in which a pip count or a take point is typed."""

import tkinter as tk
from functools import partial
from typing import Callable, Sequence

from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import (
    Label,
    configure_equal_columns,
    get_background_colour,
    set_visible,
)
from gammon.ui.widgets.controls import Entry

MAX_FIELD_COUNT = 2
MAX_ANSWER_LENGTH = 12


class NumberForm(tk.Frame):
    """Enter moves to the next field, and in the last field calls `on_submit`."""

    def __init__(self, parent: tk.Misc, on_submit: Callable[[], object]) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self._on_submit = on_submit
        self._labels = [Label(self, size=13, muted=True) for _ in range(MAX_FIELD_COUNT)]
        self._all_entries = [Entry(self, "", 60, MAX_ANSWER_LENGTH) for _ in self._labels]
        self.entries: list[Entry] = []
        configure_equal_columns(self, MAX_FIELD_COUNT)
        for index, (label, entry) in enumerate(zip(self._labels, self._all_entries)):
            label.grid(row=0, column=index, sticky="w", padx=scale_pixels(2))
            entry.grid(row=1, column=index, sticky="ew", padx=scale_pixels(2))
            for key in ("<Return>", "<KP_Enter>"):
                entry.bind_key(key, partial(self._leave_field, index))

    def set_fields(self, titles: Sequence[str]) -> None:
        """Show an empty field for each of `titles`."""
        self.entries = self._all_entries[: len(titles)]
        for label, entry, title in zip(self._labels, self.entries, titles):
            label.set_text(title)
            entry.set_value("")
        for label, entry in zip(self._labels, self._all_entries):
            set_visible(label, entry in self.entries)
            set_visible(entry, entry in self.entries)

    def focus_field(self, index: int) -> None:
        """Focus the field and select its text, so that typing replaces it."""
        self.entries[index].focus_and_select()

    def _leave_field(self, index: int) -> None:
        if index + 1 < len(self.entries):
            self.focus_field(index + 1)
        else:
            self._on_submit()
