"""A horizontal bar chart whose bars can be activated, by a click or from the keyboard."""

import tkinter as tk
from functools import partial
from typing import Callable, Generic, NamedTuple, Optional, Sequence, TypeVar

from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import get_background_colour
from gammon.ui.widgets.keyboard import Event, bind_activation, has_focus

Key = TypeVar("Key")
MAX_ROW_HEIGHT = 44
MIN_HEIGHT = 130
TEXT_PADDING = 8
BAR_THICKNESS = 4


class Bar(NamedTuple):
    label: str
    value: float
    value_text: str
    is_highlighted: bool = False
    is_muted: bool = False


class BarList(tk.Canvas, Generic[Key]):
    def __init__(self, parent: tk.Misc, on_activate: Callable[[Key], object]) -> None:
        super().__init__(parent, bg=get_background_colour(parent), highlightthickness=0)
        self.configure(width=1, height=scale_pixels(MIN_HEIGHT))
        self.bars: dict[Key, Bar] = {}
        self._on_activate = on_activate
        self._empty_text = ""
        self._focused_index = 0
        self._hovered_index: Optional[int] = None
        for sequence in ("<Configure>", "<FocusIn>", "<FocusOut>"):
            self.bind(sequence, lambda _: self._draw_bars())
        self.bind("<Motion>", lambda event: self._set_hovered_index(self._find_index(event)))
        self.bind("<Leave>", lambda _: self._set_hovered_index(None))
        self.bind("<Button-1>", lambda event: self._activate_bar(self._find_index(event)))
        self.bind("<Up>", partial(self._move_focus, -1))
        self.bind("<Down>", partial(self._move_focus, 1))
        bind_activation(self, lambda: self._activate_bar(self._focused_index))

    @property
    def row_height(self) -> float:
        return min(self.winfo_height() / max(len(self.bars), 1), scale_pixels(MAX_ROW_HEIGHT))

    def set_bars(self, bars: Sequence[tuple[Key, Bar]], empty_text: str = "") -> None:
        self.bars, self._empty_text = dict(bars), empty_text
        self._focused_index = min(self._focused_index, max(len(bars) - 1, 0))
        self.configure(takefocus=bool(bars))
        self._draw_bars()

    def _find_index(self, event: Event) -> Optional[int]:
        index = int(event.y // self.row_height)
        return index if 0 <= index < len(self.bars) else None

    def _activate_bar(self, index: Optional[int]) -> None:
        if index is not None and self.bars:
            self._on_activate(list(self.bars)[index])

    def _set_hovered_index(self, index: Optional[int]) -> None:
        if index != self._hovered_index:
            self._hovered_index = index
            self.configure(cursor="" if index is None else "hand2")
            self._draw_bars()

    def _move_focus(self, offset: int, _: Event) -> str:
        self._focused_index = (self._focused_index + offset) % max(len(self.bars), 1)
        self._draw_bars()
        return "break"

    def _draw_bars(self) -> None:
        self.delete("all")
        width = self.winfo_width()
        if not self.bars:
            item_id = self.create_text(width / 2, self.winfo_height() / 2, text=self._empty_text)
            self.itemconfigure(item_id, font=theme.get_font(13), fill=theme.colours.muted)
            self.itemconfigure(item_id, width=width * 0.9, justify="center")
        max_value = max((bar.value for bar in self.bars.values()), default=0) or 1
        for index, bar in enumerate(self.bars.values()):
            self._draw_bar(index, bar, bar.value / max_value)

    def _draw_bar(self, index: int, bar: Bar, fraction: float) -> None:
        """Draw `bar` in row `index` at `fraction` of the width, below its full-width label."""
        colours, width, height = theme.colours, self.winfo_width(), self.row_height
        top, left = index * height, scale_pixels(TEXT_PADDING)
        is_focused = has_focus(self) and index == self._focused_index
        if is_focused or index == self._hovered_index:
            outline = colours.focus if is_focused else ""
            bounding_box = 1, top + 1, width - 2, top + height - 1
            self.create_rectangle(*bounding_box, fill=colours.control, outline=outline)
        is_tall_row = height >= scale_pixels(32)
        thickness = scale_pixels(BAR_THICKNESS * (2 if is_tall_row else 1))
        font_size = 13 if is_tall_row else 12 if height >= scale_pixels(22) else 10
        text_height = scale_pixels(font_size + (7 if is_tall_row else 4))
        text_top = top + (height - text_height - thickness) / 2
        for x, anchor, text in ((left, "w", bar.label), (width - left, "e", bar.value_text)):
            item_id = self.create_text(x, text_top + text_height / 2, text=text)
            self.itemconfigure(
                item_id, anchor=anchor, font=theme.get_font(font_size, bar.is_highlighted)
            )
            self.itemconfigure(item_id, fill=colours.muted if bar.is_muted else colours.text)
        bar_top, bar_right = text_top + text_height, left + max(fraction * (width - 2 * left), 2)
        fill = colours.hover if bar.is_muted else colours.series[0 if bar.is_highlighted else 1]
        self.create_rectangle(left, bar_top, bar_right, bar_top + thickness, fill=fill, width=0)
