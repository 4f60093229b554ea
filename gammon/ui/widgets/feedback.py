"""Shows whether an answer is correct, by colour, icon and heading."""

import tkinter as tk

from PIL import ImageTk

from gammon.i18n import gettext
from gammon.ui.drawing import XY, AntialiasedImage, PilImage, mix_colours
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label

ICON_SIZE = 20
_CORRECT_COLOURS = {"dark": "#6fcf97", "light": "#1c7440"}
_TICK_STROKES: list[list[XY]] = [[(5.5, 10.5), (8.7, 13.7), (14.5, 7)]]
_CROSS_STROKES: list[list[XY]] = [[(6.5, 6.5), (13.5, 13.5)], [(13.5, 6.5), (6.5, 13.5)]]


class FeedbackBox(tk.Frame):
    def __init__(self, parent: tk.Misc, appearance: str) -> None:
        super().__init__(parent, padx=scale_pixels(10), pady=scale_pixels(8))
        self.configure(highlightthickness=scale_pixels(1))
        self._correct_colour = _CORRECT_COLOURS[appearance]
        self._icon_label = Label(self)
        self.heading_label = Label(self, size=15, bold=True, wrap=True)
        self.text_label = Label(self, wrap=True)
        self._icon_label.grid(row=0, column=0, padx=(0, scale_pixels(6)))
        self.heading_label.grid(row=0, column=1, sticky="ew")
        self.text_label.grid(row=1, columnspan=2, sticky="ew", pady=(scale_pixels(4), 0))
        self.columnconfigure(1, weight=1)

    def set_verdict(self, is_correct: bool, text: str) -> None:
        colour = self._correct_colour if is_correct else theme.colours.bad
        background = mix_colours(theme.colours.card, colour, 0.12)
        self.configure(bg=background, highlightbackground=colour, highlightcolor=colour)
        for label in (self._icon_label, self.heading_label, self.text_label):
            label.configure(bg=background)
        icon = _draw_icon(_TICK_STROKES if is_correct else _CROSS_STROKES, colour, background)
        self._icon = ImageTk.PhotoImage(icon, master=self)
        self._icon_label.configure(image=self._icon)
        self.heading_label.set_text(
            gettext("Correct") if is_correct else gettext("Not quite"), colour
        )
        self.text_label.set_text(text)


def _draw_icon(strokes: list[list[XY]], colour: str, background: str) -> PilImage:
    image = AntialiasedImage((ICON_SIZE, ICON_SIZE), theme.scale, background)
    image.draw_disc((ICON_SIZE / 2, ICON_SIZE / 2), ICON_SIZE / 2 - 0.5, colour)
    for stroke in strokes:
        image.draw_line(stroke, background, 2.2)
    return image.to_image()
