"""Tooltips, displayed when the pointer hovers over a widget."""

import tkinter as tk
from typing import Callable, Optional

from gammon.text.glossary import get_glossary
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import iterate_descendants
from gammon.ui.widgets.keyboard import TkEvent

DELAY_MS = 400
WRAP_WIDTH = 320


class Tooltip:
    """`get_text` receives the pointer's x and y in `widget`, and returns "" for no tooltip."""

    def __init__(self, widget: tk.Misc, get_text: Callable[[int, int], str]) -> None:
        self._widget, self._get_text = widget, get_text
        self._timer_id: Optional[str] = None
        self.label: Optional[tk.Label] = None
        # CustomTkinter's widgets are covered by their descendants, which receive the events.
        for target in (widget, *iterate_descendants(widget)):
            tk.Misc.bind(target, "<Motion>", self._schedule_display, "+")
            for sequence in ("<Leave>", "<Unmap>", "<ButtonPress>", "<Button-1>", "<Destroy>"):
                tk.Misc.bind(target, sequence, self._hide_label, "+")

    def _schedule_display(self, event: TkEvent) -> None:
        self._hide_label()
        self._timer_id = self._widget.after(DELAY_MS, self._show_label, event.x_root, event.y_root)

    def _show_label(self, screen_x: int, screen_y: int) -> None:
        self._timer_id = None
        widget, root = self._widget, self._widget.winfo_toplevel()
        text = self._get_text(screen_x - widget.winfo_rootx(), screen_y - widget.winfo_rooty())
        if not text or not widget.winfo_viewable():
            return
        label = self.label = tk.Label(root, text=text, font=theme.get_font(13), justify="left")
        label.configure(
            bg=theme.colours.text, fg=theme.colours.page, wraplength=scale_pixels(WRAP_WIDTH)
        )
        label.configure(padx=scale_pixels(10), pady=scale_pixels(7))
        gap_pixels, height = scale_pixels(16), label.winfo_reqheight()
        x = min(
            screen_x - root.winfo_rootx(), root.winfo_width() - label.winfo_reqwidth() - gap_pixels
        )
        y = screen_y - root.winfo_rooty() + gap_pixels
        if y + height > root.winfo_height():
            y -= height + 2 * gap_pixels
        label.place(x=max(x, 0), y=max(y, 0))

    def _hide_label(self, _: object = None) -> None:
        if self._timer_id:
            self._widget.after_cancel(self._timer_id)
        if self.label:
            self.label.destroy()
        self._timer_id = self.label = None


def format_glossary_terms(*term_ids: str) -> str:
    glossary = get_glossary()
    return "\n\n".join(
        f"{glossary[term_id].title}\n{glossary[term_id].definition}" for term_id in term_ids
    )


def add_glossary_tooltip(widget: tk.Misc, *term_ids: str) -> Tooltip:
    return Tooltip(widget, lambda x, y: format_glossary_terms(*term_ids))
