"""A card below a screen's heading that asks for a name or a confirmation."""

import tkinter as tk
from typing import Callable, Iterable, Optional

from gammon.i18n import gettext
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.name_entry import NameEntry


class PromptBar:
    """It closes once its callback has returned, so an exception leaves it open."""

    def __init__(self, heading: tk.Frame) -> None:
        self._heading = heading
        self._card: Optional[tk.Frame] = None
        self.entry: Optional[NameEntry] = None

    def ask_name(
        self,
        text: str,
        button_text: str,
        on_submit: Callable[[str], object],
        initial_name: str = "",
        get_names: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        def submit_name() -> None:
            self._run_and_close(lambda: on_submit(entry.value))

        row = self._create_row(text)
        entry = self.entry = NameEntry(row, get_names, width=220)
        entry.pack(side="left", padx=scale_pixels(4))
        entry.set_value(initial_name)
        entry.focus_and_select()
        entry.bind_key("<Return>", submit_name)
        entry.bind_key("<Escape>", self.close_prompt)
        self._add_buttons(row, button_text, submit_name)

    def ask_confirmation(
        self, text: str, button_text: str, on_confirm: Callable[[], object]
    ) -> None:
        row = self._create_row(text)
        self._add_buttons(row, button_text, lambda: self._run_and_close(on_confirm)).focus_set()

    def close_prompt(self) -> None:
        if self._card:
            self._card.destroy()
            self._heading.master.focus_set()
        self._card = self.entry = None

    def _create_row(self, text: str) -> tk.Frame:
        self.close_prompt()
        self._card, row = create_card(self._heading.master)
        self._card.pack(after=self._heading, fill="x", pady=(0, scale_pixels(10)))
        Label(row, text, wrap=True).pack(side="left", fill="x", expand=True)
        return row

    def _add_buttons(self, row: tk.Frame, text: str, run: Callable[[], object]) -> Button:
        button = Button(row, text, run, primary=True)
        button.pack(side="left", padx=scale_pixels(4))
        Button(row, gettext("Cancel"), self.close_prompt).pack(side="left")
        return button

    def _run_and_close(self, run: Callable[[], object]) -> None:
        card = self._card
        run()
        if self._card is card:  # otherwise `run` has opened another prompt
            self.close_prompt()
