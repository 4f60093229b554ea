"""The selection, scrolling and keys of a list of rows on a canvas."""

import tkinter as tk
from functools import partial
from tkinter import ttk
from typing import Callable, Generic, Iterable, Optional, Sequence, TypeVar

from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import get_background_colour
from gammon.ui.widgets.keyboard import TkEvent, bind_activation, bind_tab

Row = TypeVar("Row")
SCROLLBAR_WIDTH = 10
WHEEL_ROW_COUNT = 3


class RowList(tk.Canvas, Generic[Row]):
    """A subclass measures and draws the rows. Only those from `_top_index` on are drawn."""

    def __init__(
        self,
        parent: tk.Misc,
        on_activate: Optional[Callable[[Row], object]],
        on_select: Optional[Callable[[], object]],
        activates_on_click: bool,
        allows_marking: bool,
        takes_focus: bool,
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent), highlightthickness=0, width=1)
        self.configure(takefocus=False)
        self.rows: list[Row] = []
        self.selected_index: Optional[int] = None
        self.marked_indices: set[int] = set()
        self._on_activate, self._on_select = on_activate, on_select
        self._activates_on_click, self._takes_focus = activates_on_click, takes_focus
        self._top_index = 0
        self._anchor_index: Optional[int] = None  # kept visible until the user scrolls
        self._hovered_index: Optional[int] = None
        self._has_focus_ring = False
        self._row_spans: dict[int, tuple[int, int]] = {}  # top and bottom y of each visible row
        self._timer_id: Optional[str] = None
        self._scrollbar = ttk.Scrollbar(self, command=self._handle_scrollbar, takefocus=False)
        self._bind_events()
        if allows_marking:
            self._bind_marking_events()

    @property
    def selected_row(self) -> Optional[Row]:
        return None if self.selected_index is None else self.rows[self.selected_index]

    def set_rows(self, rows: Sequence[Row]) -> None:
        """Replace the rows. An equal row stays selected, and `on_select` is not called."""
        selected_row, self.rows = self.selected_row, list(rows)
        is_kept = selected_row is not None and selected_row in self.rows
        self.selected_index = self.rows.index(selected_row) if is_kept else None  # type: ignore
        self.marked_indices = set()
        self._anchor_index, self._hovered_index = self.selected_index, None
        self._top_index = self._top_index if is_kept else 0
        self._row_spans = {}
        self.configure(takefocus=bool(rows) and self._takes_focus)
        self._schedule_drawing()

    def select_row(
        self,
        index: Optional[int],
        notify: bool = True,
        marked_indices: Optional[Iterable[int]] = None,
    ) -> None:
        """Select row `index` and scroll to it. By default, it is the only marked row."""
        if index is not None and not 0 <= index < len(self.rows):
            return
        default_indices = [] if index is None else [index]
        selection = index, set(default_indices if marked_indices is None else marked_indices)
        has_changed = selection != (self.selected_index, self.marked_indices)
        self.selected_index, self.marked_indices = selection
        self.scroll_to_row(index)
        if has_changed and notify and self._on_select:
            self._on_select()

    def activate_selected_row(self) -> None:
        if self._on_activate and self.selected_index is not None:
            self._on_activate(self.rows[self.selected_index])

    def scroll_to_row(self, index: Optional[int]) -> None:
        self._anchor_index = index
        self._schedule_drawing()

    def scroll_to_end(self) -> None:
        self.scroll_to_row(len(self.rows) - 1)

    def enable_row_tabbing(self) -> None:
        def move_selection(offset: int) -> bool:
            index = (self.selected_index or 0) + offset
            self.select_row(index)
            return self.selected_index == index

        bind_tab(self, move_selection)

    def destroy(self) -> None:
        if self._timer_id:
            self.after_cancel(self._timer_id)
        super().destroy()

    def _get_heading_height(self) -> int:
        raise NotImplementedError

    def _measure_row(self, index: int) -> int:
        """Return the height of row `index`."""
        raise NotImplementedError

    def _draw_rows(self) -> None:
        """Draw the rows in `_row_spans`."""
        raise NotImplementedError

    def _get_row_width(self) -> int:
        return self.winfo_width() - scale_pixels(SCROLLBAR_WIDTH)

    def _bind_events(self) -> None:
        self.bind("<Configure>", self._schedule_drawing)
        self.bind("<FocusIn>", self._handle_focus_in)
        # Only keyboard focus draws the ring; a click already highlights its row.
        self.bind("<<TraverseIn>>", partial(self._set_focus_ring, True))
        self.bind("<FocusOut>", partial(self._set_focus_ring, False))
        self.bind("<Button-1>", self._handle_press)
        if self._activates_on_click:
            self.bind("<ButtonRelease-1>", self._handle_activating_click)
            self.bind("<Motion>", lambda event: self._set_hovered_index(self.find_row(event.y)))
            self.bind("<Leave>", lambda _: self._set_hovered_index(None))
        else:
            self.bind("<Double-1>", self._handle_activating_click)
        bind_activation(self, self.activate_selected_row)
        for key, get_offset in {
            "<Up>": lambda: -1,
            "<Down>": lambda: 1,
            "<Prior>": lambda: -len(self._row_spans),
            "<Next>": lambda: len(self._row_spans),
        }.items():
            self.bind(key, partial(self._move_selection, get_offset, False))
        self.bind("<Button-4>", lambda _: self._scroll_rows(-WHEEL_ROW_COUNT))
        self.bind("<Button-5>", lambda _: self._scroll_rows(WHEEL_ROW_COUNT))
        self.bind(
            "<MouseWheel>",
            lambda event: self._scroll_rows(WHEEL_ROW_COUNT * (-1 if event.delta > 0 else 1)),
        )

    def _bind_marking_events(self) -> None:
        self.bind("<Control-Button-1>", lambda event: self._toggle_mark(self.find_row(event.y)))
        self.bind("<Shift-Button-1>", lambda event: self._extend_marks(self.find_row(event.y)))
        self.bind("<space>", lambda _: self._toggle_mark(self.selected_index))
        self.bind("<Shift-Up>", partial(self._move_selection, lambda: -1, True))
        self.bind("<Shift-Down>", partial(self._move_selection, lambda: 1, True))

    def find_row(self, y: int) -> Optional[int]:
        spans = self._row_spans.items()
        return next((index for index, (top, bottom) in spans if top <= y < bottom), None)

    def _handle_focus_in(self, _: TkEvent) -> None:
        if self.selected_index is None:
            self.select_row(self._top_index)
        self._schedule_drawing()

    def _set_focus_ring(self, has_focus_ring: bool, _: TkEvent) -> None:
        self._has_focus_ring = has_focus_ring
        self._schedule_drawing()

    def _set_hovered_index(self, index: Optional[int]) -> None:
        if index != self._hovered_index:
            self._hovered_index = index
            self.configure(cursor="" if index is None else "hand2")
            self._schedule_drawing()

    def _handle_press(self, event: TkEvent) -> None:
        if (index := self.find_row(event.y)) is not None:
            if self._takes_focus:
                self.focus_set()
            self.select_row(index)

    def _handle_activating_click(self, event: TkEvent) -> None:
        if self.find_row(event.y) == self.selected_index:
            self.activate_selected_row()

    def _move_selection(
        self, get_offset: Callable[[], int], extends_marks: bool, _: TkEvent
    ) -> str:
        index = 0 if self.selected_index is None else self.selected_index + get_offset()
        index = max(min(index, len(self.rows) - 1), 0)
        if extends_marks:
            self._extend_marks(index)
        else:
            self.select_row(index)
        return "break"

    def _toggle_mark(self, index: Optional[int]) -> str:
        if index is not None:
            self.focus_set()
            self.select_row(index, marked_indices=self.marked_indices ^ {index})
        return "break"

    def _extend_marks(self, index: Optional[int]) -> None:
        if index is not None:
            first_index, last_index = sorted((self.selected_index or 0, index))
            marked_indices = [*self.marked_indices, *range(first_index, last_index + 1)]
            self.select_row(index, marked_indices=marked_indices)

    def _handle_scrollbar(self, operation: str, amount: str, unit: str = "") -> None:
        if operation == "moveto":
            self._scroll_rows(round(float(amount) * len(self.rows)) - self._top_index)
        else:
            self._scroll_rows(int(amount) * (len(self._row_spans) if unit == "pages" else 1))

    def _scroll_rows(self, row_count: int) -> None:
        self._top_index = max(min(self._top_index + row_count, len(self.rows) - 1), 0)
        self.scroll_to_row(None)

    def _schedule_drawing(self, _: object = None) -> None:
        self._timer_id = self._timer_id or self.after_idle(self._draw_list)

    def _draw_list(self) -> None:
        self._timer_id = None
        if self._get_row_width() <= 0:  # not laid out yet
            return
        if self._anchor_index is not None and self.rows:
            min_top_index = self._find_min_top_index(self._anchor_index)
            self._top_index = min(max(self._top_index, min_top_index), self._anchor_index)
        if self._top_index:
            self._top_index = min(self._top_index, self._find_min_top_index(len(self.rows) - 1))
        self._row_spans, bottom = {}, self._get_heading_height()
        for index in range(self._top_index, len(self.rows)):
            top, bottom = bottom, bottom + self._measure_row(index)
            if bottom > self.winfo_height() and self._row_spans:
                break
            self._row_spans[index] = top, bottom
        self._draw_rows()
        self._update_scrollbar()

    def _find_min_top_index(self, bottom_index: int) -> int:
        """Return the lowest `_top_index` with which row `bottom_index` is visible."""
        free_height = self.winfo_height() - self._get_heading_height()
        for index in range(bottom_index, -1, -1):
            free_height -= self._measure_row(index)
            if free_height < 0:
                return min(index + 1, bottom_index)
        return 0

    def _update_scrollbar(self) -> None:
        if len(self._row_spans) == len(self.rows):
            self._scrollbar.place_forget()
            return
        end_index, top = self._top_index + len(self._row_spans), self._get_heading_height()
        self._scrollbar.set(self._top_index / len(self.rows), end_index / len(self.rows))
        self._scrollbar.place(relx=1, y=top, relheight=1, height=-top, anchor="ne")
