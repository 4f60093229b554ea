"""The ranked plays or cube actions, with their equities and probabilities."""

import tkinter as tk
from functools import partial
from typing import Any, Callable, Iterable, NamedTuple, Optional, Sequence

from gammon.ui.drawing import mix_colours
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import (
    create_scrollbar,
    get_background_colour,
    measure_text,
    set_visible,
)
from gammon.ui.widgets.keyboard import Event
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

ROW_HEIGHT = 40
HEADER_HEIGHT = 34
LINE_HEIGHT = 17
CHECKBOX_WIDTH = 24
LOSS_WIDTH = 54
EQUITY_WIDTH = 56
MAX_PROBABILITY_WIDTH = 44
MIN_PROBABILITY_WIDTH = 34  # for the larger of the two fonts


class CandidateRow(NamedTuple):
    """The cell texts of one data row or of the header row."""

    title: str
    equity: str
    loss: str
    depth: str = ""
    probabilities: Sequence[str] = ()  # win, gammon and backgammon, for each side
    loss_colour_name: str = ""  # a `Palette` field name
    badge: str = ""  # label of the played action


class CandidateList(tk.Frame):
    """A multi-select list. The row at `current_index` is displayed on the board."""

    def __init__(
        self, parent: tk.Misc, on_change: Callable[[], object], on_activate: Callable[[], object]
    ) -> None:
        background = get_background_colour(parent)
        super().__init__(parent, bg=background)
        self.rows: Sequence[CandidateRow] = ()
        self.current_index = 0
        self.selected_indices: set[int] = set()
        self._header = CandidateRow("", "", "")
        self.footer_text = ""
        self._has_checkboxes = True
        self._content_height = self._depth_width = 0
        self._row_bottoms: list[int] = []
        self._drawn_header_key: object = None
        self._drawn_rows_key: object = None
        self._focus_colour = ""
        self._on_change = on_change
        options: dict[str, Any] = {"bg": background, "highlightthickness": 0, "width": 1}
        self._header_canvas = tk.Canvas(self, height=scale_pixels(HEADER_HEIGHT), **options)
        self.canvas = tk.Canvas(self, height=1, takefocus=1, **options)
        self._scrollbar = create_scrollbar(self, self.canvas)
        self.canvas.configure(yscrollcommand=self._handle_scroll)
        self.canvas.configure(yscrollincrement=scale_pixels(ROW_HEIGHT) // 4)
        self._header_canvas.grid(row=0, column=0, sticky="ew")
        self.canvas.grid(row=1, column=0, sticky="nsew")
        self._scrollbar.grid(row=1, column=1, sticky="ns")
        self.columnconfigure(0, weight=1)
        self.columnconfigure(1, minsize=scale_pixels(10))
        self.rowconfigure(1, weight=1)
        Tooltip(self._header_canvas, self._get_tooltip_text)
        self._bind_events(on_activate)

    def _bind_events(self, on_activate: Callable[[], object]) -> None:
        bind = self.canvas.bind
        bind("<Configure>", lambda _: self._redraw_canvases())
        bind("<Button-1>", self._handle_click)
        bind("<Control-Button-1>", partial(self._handle_click, should_toggle=True))
        bind("<Shift-Button-1>", partial(self._handle_click, should_extend=True))
        bind("<Double-1>", lambda event: self._handle_double_click(event, on_activate))
        for key, offset in (("Up", -1), ("Down", 1)):
            bind(f"<{key}>", partial(self._handle_arrow, offset, False))
            bind(f"<Shift-{key}>", partial(self._handle_arrow, offset, True))
        bind("<space>", lambda _: self.toggle_row(self.current_index))
        for key in ("<Return>", "<KP_Enter>"):
            bind(key, lambda _: on_activate())
        bind("<<TraverseIn>>", lambda _: self._draw_focus_ring(theme.colours.focus))
        bind("<FocusOut>", lambda _: self._draw_focus_ring(""))
        bind("<Button-4>", lambda _: self._scroll_rows(-1))
        bind("<Button-5>", lambda _: self._scroll_rows(1))
        bind("<MouseWheel>", lambda event: self._scroll_rows(-1 if event.delta > 0 else 1))

    def set_rows(
        self,
        header: CandidateRow,
        rows: Sequence[CandidateRow],
        current_index: int,
        selected_indices: Optional[Iterable[int]],
        footer_text: str,
    ) -> None:
        """With `selected_indices` None, the rows have no checkboxes."""
        self._header, self.rows, self.current_index = header, rows, current_index
        depth_texts = {row.depth for row in (header, *rows)}
        self._depth_width = max(measure_text(self, text, 12) for text in depth_texts)
        self._has_checkboxes, self.footer_text = selected_indices is not None, footer_text
        self.selected_indices = set(selected_indices or ())
        self._redraw_canvases()

    def select_row(self, index: int, should_extend: bool = False) -> None:
        if 0 <= index < len(self.rows):
            first_index, last_index = sorted((self.current_index, index))
            extended_selection = self.selected_indices | set(range(first_index, last_index + 1))
            self._change_selection(index, extended_selection if should_extend else {index})

    def toggle_row(self, index: int) -> None:
        if 0 <= index < len(self.rows):
            self._change_selection(index, self.selected_indices ^ {index})

    def _change_selection(self, current_index: int, selected_indices: set[int]) -> None:
        self.current_index, self.selected_indices = current_index, selected_indices
        self._redraw_canvases()
        self._on_change()

    def _find_row_index(self, y: int) -> int:
        canvas_y = self.canvas.canvasy(y)
        return sum(canvas_y >= bottom for bottom in self._row_bottoms)

    def _handle_click(
        self, event: Event, should_toggle: bool = False, should_extend: bool = False
    ) -> None:
        self.canvas.focus_set()
        if should_toggle or event.x < self._get_title_x():
            self.toggle_row(self._find_row_index(event.y))
        else:
            self.select_row(self._find_row_index(event.y), should_extend)

    def _handle_double_click(self, event: Event, on_activate: Callable[[], object]) -> None:
        if event.x < self._get_title_x():
            self._handle_click(event)
        elif self._find_row_index(event.y) == self.current_index:
            on_activate()

    def _handle_arrow(self, offset: int, should_extend: bool, _: Event) -> str:
        self.select_row(self.current_index + offset, should_extend)
        return "break"

    def _scroll_rows(self, row_count: int) -> None:
        self.canvas.yview_scroll(4 * row_count, "units")

    def _handle_scroll(self, top_fraction: float, bottom_fraction: float) -> None:
        self._scrollbar.set(top_fraction, bottom_fraction)
        set_visible(self._scrollbar, float(bottom_fraction) - float(top_fraction) < 1)

    def _get_tooltip_text(self, x: int, y: int) -> str:
        if y > scale_pixels(HEADER_HEIGHT) / 2:
            is_depth = x < self._get_title_x() + self._depth_width
            return format_glossary_terms(*(("ply", "rollout") if is_depth else ("gammon",)))
        is_equity = x > self.canvas.winfo_width() - scale_pixels(LOSS_WIDTH + EQUITY_WIDTH)
        return format_glossary_terms("equity") if is_equity else ""

    def _get_title_x(self) -> int:
        return scale_pixels(CHECKBOX_WIDTH if self._has_checkboxes else 6)

    def _draw_focus_ring(self, colour: str) -> None:
        self._focus_colour = colour
        self.canvas.itemconfigure("current_row", outline=colour)

    def _redraw_canvases(self) -> None:
        width = self.canvas.winfo_width()
        if width <= 1:
            return
        header_key = width, self._header, self._has_checkboxes, self._depth_width
        if header_key != self._drawn_header_key:
            self._drawn_header_key = header_key
            self._header_canvas.delete("all")
            self._draw_texts(self._header_canvas, self._header, -scale_pixels(3), is_header=True)
        rows_key = width, self.rows, self.current_index, self.selected_indices, self.footer_text
        if rows_key != self._drawn_rows_key:
            self._drawn_rows_key = rows_key
            self._draw_rows()
        height = self.canvas.winfo_height()
        total_height = max(height, self._content_height)
        self.canvas.configure(scrollregion=(0, 0, width, total_height))
        if self.rows:
            self._scroll_to_current_row(height, total_height)

    def _draw_rows(self) -> None:
        # Delete the old items last: Tk unloads a font when its reference count reaches zero.
        self.canvas.addtag_all("old")
        self._row_bottoms, top = [], 0
        for index, row in enumerate(self.rows):
            bottom = self._draw_texts(self.canvas, row, top)
            self._draw_selection(index, top, bottom)
            self._row_bottoms.append(top := bottom)
        if self.footer_text:
            left = self._get_title_x()
            item_id = self.canvas.create_text(left, top + scale_pixels(6), text=self.footer_text)
            self.canvas.itemconfigure(item_id, anchor="nw", width=self.canvas.winfo_width() - left)
            self.canvas.itemconfigure(item_id, font=theme.get_font(12), fill=theme.colours.text)
            top = self.canvas.bbox(item_id)[3]
        self._content_height = top
        self.canvas.delete("old")

    def _scroll_to_current_row(self, visible_height: int, total_height: int) -> None:
        top, bottom = [0, *self._row_bottoms][self.current_index : self.current_index + 2]
        visible_top = self.canvas.canvasy(0)
        if top < visible_top:
            self.canvas.yview_moveto(top / total_height)
        elif bottom > visible_top + visible_height:
            margin = scale_pixels(ROW_HEIGHT) // 8  # the canvas rounds to its scroll increment
            self.canvas.yview_moveto((bottom + margin - visible_height) / total_height)

    def _draw_selection(self, index: int, top: int, bottom: int) -> None:
        canvas, colours = self.canvas, theme.colours
        is_selected = self._has_checkboxes and index in self.selected_indices
        bounding_box = 1, top + 1, canvas.winfo_width() - 1, bottom - 1
        if index == self.current_index:
            item_id = canvas.create_rectangle(
                bounding_box, fill=colours.selection, tags="current_row"
            )
            canvas.itemconfigure(item_id, outline=self._focus_colour, width=scale_pixels(2))
            canvas.tag_lower(item_id)
        elif is_selected:
            fill = mix_colours(colours.card, colours.selection, 0.35)
            canvas.tag_lower(canvas.create_rectangle(bounding_box, fill=fill, outline=""))
        if self._has_checkboxes:
            x, y, checkbox_size = scale_pixels(6), top + scale_pixels(6), scale_pixels(11)
            fill = colours.accent if is_selected else ""
            canvas.create_rectangle(
                x, y, x + checkbox_size, y + checkbox_size, fill=fill, outline=fill or colours.muted
            )
            if is_selected:
                checkmark_points = [
                    (x + checkbox_size * dx, y + checkbox_size * dy)
                    for dx, dy in ((0.2, 0.5), (0.45, 0.8), (0.85, 0.25))
                ]
                canvas.create_line(checkmark_points, fill=colours.on_accent, width=scale_pixels(2))

    def _draw_texts(
        self, canvas: tk.Canvas, row: CandidateRow, top: int, is_header: bool = False
    ) -> int:
        """Draw `row` at y coordinate `top` and return its bottom y, allowing for wrapped text."""
        colours = theme.colours
        left, right = self._get_title_x(), self.canvas.winfo_width() - scale_pixels(6)
        colour = colours.muted if is_header else colours.text
        font = theme.get_font(12, True) if is_header else theme.get_font(13)
        small_font = theme.get_font(11 if is_header else 12)

        def draw_text(
            x: float, y: float, text: str, anchor: str, font: object, fill: str, width: int = 0
        ) -> int:
            # `create_text` is twice as slow, and each Review redraw creates 80 text items.
            options = (
                "-text",
                text,
                "-anchor",
                anchor,
                "-font",
                font,
                "-fill",
                fill,
                "-width",
                width,
            )
            return int(canvas.tk.call(canvas, "create", "text", x, y, *options))

        y = top + scale_pixels(4)
        title_right = right - scale_pixels(LOSS_WIDTH + EQUITY_WIDTH)
        title_font = font if is_header else theme.get_font(13, True)
        title_id = draw_text(left, y, row.title, "nw", title_font, colour, title_right - left)
        draw_text(right - scale_pixels(LOSS_WIDTH), y, row.equity, "ne", font, colour)
        draw_text(right, y, row.loss, "ne", font, getattr(colours, row.loss_colour_name, colour))
        _, _, text_right, text_bottom = canvas.bbox(title_id)
        if row.badge:
            x = text_right + scale_pixels(6)
            badge_id = draw_text(x, y + 1, row.badge, "nw", small_font, colours.warning)
            if canvas.bbox(badge_id)[2] > title_right:
                canvas.coords(badge_id, left, text_bottom)
                text_bottom = canvas.bbox(badge_id)[3]
        y = max(y + scale_pixels(LINE_HEIGHT), text_bottom)
        if not row.depth and not row.probabilities:
            return y + scale_pixels(5)
        draw_text(left, y, row.depth, "nw", small_font, colours.muted)
        column_width = (right - left - self._depth_width - scale_pixels(10)) / 6
        column_width = min(column_width, scale_pixels(MAX_PROBABILITY_WIDTH))
        if column_width < scale_pixels(MIN_PROBABILITY_WIDTH):
            small_font = theme.get_font(10)
        for index, text in enumerate(row.probabilities):
            # Columns are grouped by side; only the win column uses the unmuted colour.
            column_x = right - column_width * (5 - index - 0.08 * (2 - index % 3))
            fill = colours.muted if index % 3 else colour
            draw_text(column_x, y, text, "ne", small_font, fill)
        return y + scale_pixels(ROW_HEIGHT - LINE_HEIGHT - 4)
