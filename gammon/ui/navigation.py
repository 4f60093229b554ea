"""The side navigation, and the banner that shows messages."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional

from PIL import ImageTk

from gammon.i18n import gettext, gettext_noop
from gammon.ui.context import ScreenId
from gammon.ui.icons import draw_app_icon, draw_navigation_icon
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.controls import Button

WIDTH = 148
BANNER_TIMEOUT_MS = 5000
SECTION_TITLES = {
    ScreenId.PLAY: gettext_noop("Play"),
    ScreenId.NEW_GAME: gettext_noop("New game"),
    ScreenId.HISTORY: gettext_noop("History"),
    ScreenId.RESULTS: gettext_noop("Results"),
    ScreenId.DICE: gettext_noop("Dice"),
    ScreenId.LEARN: gettext_noop("Learn"),
    ScreenId.EDITOR: gettext_noop("Position"),
    ScreenId.MISTAKES: gettext_noop("Mistakes"),
    ScreenId.SETTINGS: gettext_noop("Settings"),
    ScreenId.ABOUT: gettext_noop("About"),
}
_NUMBERED_SECTIONS = [section for section in SECTION_TITLES if section is not ScreenId.MISTAKES]
SECTION_SHORTCUTS = {
    **{
        f"Control-{key_number}": section for key_number, section in enumerate(_NUMBERED_SECTIONS, 1)
    },
    "Control-0": ScreenId.MISTAKES,
    "F1": ScreenId.ABOUT,
}


class Navigation(tk.Frame):
    def __init__(self, parent: tk.Misc, on_select: Callable[[ScreenId], object]) -> None:
        super().__init__(
            parent,
            bg=theme.colours.side,
            width=scale_pixels(WIDTH),
            padx=scale_pixels(8),
            pady=scale_pixels(12),
        )
        self.pack_propagate(False)
        self._logo = ImageTk.PhotoImage(draw_app_icon(scale_pixels(28)), master=self)
        title_label = Label(self, " Gammon", 18, bold=True)
        title_label.configure(image=self._logo, compound="left")
        title_label.pack(fill="x", padx=scale_pixels(4), pady=(scale_pixels(4), scale_pixels(16)))
        self._notice_label = Label(self, size=12, muted=True, wrap=True)
        self._notice_label.configure(anchor="sw")
        self._active_section: Optional[ScreenId] = None
        self.buttons: dict[ScreenId, Button] = {}
        for section, text in SECTION_TITLES.items():
            if section is ScreenId.SETTINGS:
                self._notice_label.pack(
                    fill="both", expand=True, padx=scale_pixels(6), pady=scale_pixels(10)
                )
            icon = draw_navigation_icon(section.name, scale_pixels(18), theme.colours.accent)
            photo_image = ImageTk.PhotoImage(icon, master=self)
            button = Button(self, gettext(text), partial(on_select, section), image=photo_image)
            button.grid_columnconfigure(0, weight=0)
            button.set_style(False, theme.colours.side)
            button.pack(fill="x", pady=scale_pixels(2))
            self.buttons[section] = button

    def highlight_section(self, section: Optional[ScreenId]) -> None:
        if self._active_section:
            self.buttons[self._active_section].set_style(False, theme.colours.side)
        if section:
            self.buttons[section].set_style(False, theme.colours.highlight)
        self._active_section = section

    def set_notice(self, text: str) -> None:
        self._notice_label.set_text(text, theme.colours.warning)


class Banner(tk.Label):
    """A message label that is hidden on a click or after a timeout (longer for errors)."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(
            parent,
            font=theme.get_font(),
            padx=scale_pixels(18),
            pady=scale_pixels(10),
            justify="left",
        )
        self.configure(wraplength=scale_pixels(620), fg=theme.colours.page, cursor="hand2")
        self._timer_id: Optional[str] = None
        self.bind("<Button-1>", lambda _: self.place_forget())

    def show_message(self, text: str, is_error: bool) -> None:
        self._cancel_timer()
        self.configure(text=text, bg=theme.colours.bad if is_error else theme.colours.text)
        self.place(relx=0.5, rely=1, x=scale_pixels(WIDTH / 2), y=-scale_pixels(64), anchor="s")
        self.lift()
        self._timer_id = self.after(BANNER_TIMEOUT_MS * (4 if is_error else 1), self.place_forget)

    def destroy(self) -> None:
        self._cancel_timer()
        super().destroy()

    def _cancel_timer(self) -> None:
        if self._timer_id:
            self.after_cancel(self._timer_id)
