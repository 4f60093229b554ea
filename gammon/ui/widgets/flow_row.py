"""A flow layout that wraps its controls onto multiple lines."""

import tkinter as tk
from typing import Optional

from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import create_frame, get_background_colour

GAP_PIXELS = 4
Lines = list[list[tk.Widget]]


class FlowRow(tk.Frame):
    """Lays out its children in creation order. With `stretch`, each line fills the width."""

    def __init__(self, parent: tk.Misc, stretch: bool = True) -> None:
        super().__init__(parent, bg=get_background_colour(parent), width=1, height=1)
        self._stretch = stretch
        self._observed_widgets: set[tk.Widget] = set()
        self._line_frames: list[tk.Frame] = []
        self._layout_cache_key: object = None
        self._timer_id: Optional[str] = None
        self.bind("<Configure>", self._schedule_layout)

    def _update_layout(self) -> None:
        available_width, gap_pixels = self.winfo_width(), scale_pixels(GAP_PIXELS)
        if available_width <= 1:
            return
        widths = {
            widget: widget.winfo_reqwidth() + gap_pixels
            for widget in self.children.values()
            if widget not in self._line_frames
        }
        lines = _balance_lines(widths, available_width + gap_pixels)
        line_height = max((widget.winfo_reqheight() for widget in widths), default=0)
        if (lines, line_height) != self._layout_cache_key:
            self._layout_cache_key = lines, line_height
            self._arrange_lines(lines, line_height, gap_pixels)

    def destroy(self) -> None:
        if self._timer_id:
            self.after_cancel(self._timer_id)
        super().destroy()

    def _schedule_layout(self, _: object) -> None:
        # <Configure> fires during geometry management, when `pack_forget` would crash Tk.
        if not self._line_frames:
            self._update_layout()
        elif not self._timer_id:
            self._timer_id = self.after(0, self._run_scheduled_layout)

    def _run_scheduled_layout(self) -> None:
        self._timer_id = None
        self._update_layout()

    def _arrange_lines(self, lines: Lines, line_height: int, gap_pixels: int) -> None:
        while len(self._line_frames) < len(lines):
            self._line_frames.append(create_frame(self))
            self._line_frames[-1].lower()
        for frame in self._line_frames:
            for widget in frame.pack_slaves():
                tk.Pack.pack_forget(widget)
        for index, (frame, line) in enumerate(zip(self._line_frames, lines)):
            frame.place(y=index * (line_height + gap_pixels), relwidth=1, height=line_height)
            for widget in line:
                padding = 0 if widget is line[0] else gap_pixels, 0
                options = {"side": "left", "fill": "both", "expand": self._stretch, "padx": padding}
                # The base class's methods, because CustomTkinter's would rescale the arguments.
                tk.Pack.pack_configure(widget, {"in": frame, **options})
                if widget not in self._observed_widgets:  # its requested width may change
                    self._observed_widgets.add(widget)
                    tk.Misc.bind(widget, "<Configure>", self._schedule_layout, "+")
        self.configure(height=max(len(lines) * (line_height + gap_pixels) - gap_pixels, 1))


def _balance_lines(widths: dict[tk.Widget, int], max_width: int) -> Lines:
    """Minimise the line count for `max_width`, then minimise the maximum line width."""
    lines = _break_lines(widths, max_width)
    while len(lines) > 1:
        max_line_width = max(sum(widths[widget] for widget in line) for line in lines)
        candidate_lines = _break_lines(widths, min(max_line_width - 1, max_width))
        if len(candidate_lines) > len(lines) or candidate_lines == lines:
            break
        lines = candidate_lines
    return lines


def _break_lines(widths: dict[tk.Widget, int], max_width: int) -> Lines:
    lines: Lines = []
    line_width = 0
    for widget, width in widths.items():
        if not lines or line_width + width > max_width:
            lines.append([])
            line_width = 0
        lines[-1].append(widget)
        line_width += width
    return lines
