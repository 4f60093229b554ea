"""A small form that is shown over a screen."""

import tkinter as tk
from typing import Callable

from gammon.i18n import gettext
from gammon.ui.screen import Screen
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_frame
from gammon.ui.widgets.controls import Button

WIDTH = 420


class OverlayForm(tk.Frame):
    """The shortcuts of `screen` are disabled while the form is open."""

    def __init__(self, screen: Screen, title: str) -> None:
        colours, padding = theme.colours, scale_pixels(16)
        super().__init__(screen, bg=colours.card, padx=padding, pady=padding)
        self.configure(highlightthickness=scale_pixels(2), highlightbackground=colours.accent)
        self.configure(highlightcolor=colours.accent)
        self._screen = screen
        # While another form is open, `screen.shortcuts` are that form's.
        forms = [form for form in screen.winfo_children() if isinstance(form, OverlayForm)]
        self._screen_shortcuts: dict[str, Callable[[], object]] = (
            screen.shortcuts if forms[0] is self else forms[0]._screen_shortcuts
        )
        Label(self, title, 17, bold=True)

    def close_form(self) -> None:
        if self.winfo_manager():
            self._screen.shortcuts = self._screen_shortcuts
            self.place_forget()
            self._screen.get_initial_focus().focus_set()

    def _add_buttons(self, submit_text: str, submit_form: Callable[[], object]) -> Button:
        """Lay out the fields with the buttons below them, and return the submit button."""
        button_row = create_frame(self)
        submit_button = Button(button_row, submit_text, submit_form, primary=True)
        for button in (submit_button, Button(button_row, gettext("Cancel"), self.close_form)):
            button.pack(side="left", fill="x", expand=True, padx=2, pady=(scale_pixels(10), 0))
        for widget in self.winfo_children():
            widget.pack(fill="x", pady=scale_pixels(3))
        return submit_button

    def _show_form(self, focused_widget: tk.Misc) -> None:
        self._screen.shortcuts = {"Escape": self.close_form}
        self.place(relx=0.5, rely=0.45, anchor="center", width=scale_pixels(WIDTH))
        self.lift()
        focused_widget.focus_set()
