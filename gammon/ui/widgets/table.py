"""A table whose columns fit their texts. It formats and draws only the visible rows."""

import tkinter as tk
from functools import lru_cache, partial
from itertools import accumulate
from typing import Callable, Iterator, Optional, Sequence

from PIL import ImageTk

from gammon.ui.drawing import mix_colours
from gammon.ui.icons import draw_sort_icon
from gammon.ui.theme import Font, scale_pixels, theme
from gammon.ui.widgets.keyboard import TkEvent, has_focus
from gammon.ui.widgets.row_list import Row, RowList
from gammon.ui.widgets.table_layout import Cell, Column, fit_columns, fit_text, iterate_cells
from gammon.ui.widgets.tooltip import Tooltip, format_glossary_terms

__all__ = ["Cell", "Column", "Table"]

HEADING_HEIGHT = 26
LINE_HEIGHT = 18
CELL_PADDING = 6
BAR_WIDTH = 60
BAR_THICKNESS = 8
SORT_ICON_SIZE = 10
MEASURED_ROW_COUNT = 40  # later rows can widen a column once they are visible


class Table(RowList[Row]):
    """If it has no `on_select`, a focusable table shows its selection only while focused."""

    def __init__(
        self,
        parent: tk.Misc,
        columns: Sequence[Column],
        empty_text: str = "",
        *,
        on_activate: Optional[Callable[[Row], object]] = None,
        on_select: Optional[Callable[[], object]] = None,
        get_colour: Optional[Callable[[Row], str]] = None,
        visible_row_count: int = 1,
        activates_on_click: bool = False,
        allows_marking: bool = False,
        takes_focus: bool = True,
        row_height: int = 26,
    ) -> None:
        super().__init__(
            parent, on_activate, on_select, activates_on_click, allows_marking, takes_focus
        )
        self.highlighted_column_indices: Sequence[int] = ()  # of the selected row; empty for all
        self.empty_text, self._get_colour = empty_text, get_colour
        self._row_height, self._visible_row_count = scale_pixels(row_height), visible_row_count
        self._sort_order: Optional[tuple[int, bool]] = None  # column index, is descending
        self._cell_fonts = theme.get_font(13), theme.get_font(13, True)
        self._heading_font, self._detail_font = theme.get_font(12, True), theme.get_font(12)
        # Tk unloads a font that no item uses, and loads it again for each measurement.
        for font in (*self._cell_fonts, self._heading_font, self._detail_font):
            self.create_text(0, 0, font=font, tags="font")
        self._measure_text = lru_cache(maxsize=4096)(partial(self.tk.call, "font", "measure"))
        self.tooltip = Tooltip(self, self._get_tooltip_text)
        self.set_columns(columns)
        if any(column.get_sort_key for column in columns):
            self.bind("<Button-1>", self._handle_heading_click, "+")
            self.bind("<Right>", partial(self._cycle_sort_order, 1))
            self.bind("<Left>", partial(self._cycle_sort_order, -1))

    def set_rows(self, rows: Sequence[Row]) -> None:
        if self._sort_order and (get_key := self.columns[self._sort_order[0]].get_sort_key):
            rows = sorted(rows, key=get_key, reverse=self._sort_order[1])
        super().set_rows(rows)
        self.redraw_rows()

    def set_columns(self, columns: Sequence[Column]) -> None:
        if self._sort_order and len(columns) != len(self.columns):
            self._sort_order = None
        self.columns: Sequence[Column] = columns
        self.set_visible_row_count(self._visible_row_count)
        self.redraw_rows()

    def set_empty_text(self, text: str) -> None:
        self.empty_text = text
        self._schedule_drawing()

    def set_visible_row_count(self, row_count: int) -> None:
        """Request the height of `row_count` single-line rows."""
        self._visible_row_count = row_count
        self.configure(height=self._get_heading_height() + row_count * self._row_height)

    def redraw_rows(self) -> None:
        """Format the cells again."""
        self._cells: dict[int, list[Cell]] = {}
        self._text_widths = [
            self._measure_text(self._heading_font, column.title)
            + scale_pixels(SORT_ICON_SIZE + 2) * self._is_sorted_by(index)
            for index, column in enumerate(self.columns)
        ]
        self._column_spans: dict[int, tuple[int, int]] = {}  # left and right x of the texts
        self._schedule_drawing()

    def sort_by_column(self, column_index: int) -> None:
        """Sort in ascending order, or reverse the order if it is that already."""
        self._set_sort_order(column_index, self._sort_order == (column_index, False))

    def iterate_cells(self) -> Iterator[list[str]]:
        return iterate_cells(self.columns, self.rows)

    def get_cell_centre(self, row_index: int, column_index: int = 0) -> tuple[int, int]:
        return sum(self._column_spans[column_index]) // 2, sum(self._row_spans[row_index]) // 2

    def _is_sorted_by(self, column_index: int) -> bool:
        return self._sort_order is not None and self._sort_order[0] == column_index

    def _set_sort_order(self, column_index: int, is_descending: bool) -> None:
        self._sort_order = column_index, is_descending
        icon = draw_sort_icon(scale_pixels(SORT_ICON_SIZE), is_descending)
        self._sort_icon = ImageTk.PhotoImage(icon, master=self)
        self.set_rows(self.rows)

    def _cycle_sort_order(self, offset: int, _: TkEvent) -> str:
        orders = [
            (index, is_descending)
            for index in self._column_spans
            if self.columns[index].get_sort_key
            for is_descending in (False, True)
        ]
        if self._sort_order in orders:
            self._set_sort_order(*orders[(orders.index(self._sort_order) + offset) % len(orders)])
        elif orders:
            self._set_sort_order(*orders[min(offset, 0)])
        return "break"

    def _handle_heading_click(self, event: TkEvent) -> None:
        index = self.find_column(event.x)
        is_heading = event.y < self._get_heading_height()
        if is_heading and index is not None and self.columns[index].get_sort_key:
            self.sort_by_column(index)

    def find_column(self, x: int) -> Optional[int]:
        return next((index for index, (_, right) in self._column_spans.items() if x <= right), None)

    def _get_tooltip_text(self, x: int, y: int) -> str:
        """Return a heading's glossary entry, or the text of a truncated cell."""
        row_index, column_index = self.find_row(y), self.find_column(x)
        if column_index is None:
            return ""
        column = self.columns[column_index]
        if y < self._get_heading_height() and column.glossary_term:
            return format_glossary_terms(column.glossary_term)
        if row_index is None or column.wraps:
            return ""
        cell = self._get_cells(row_index)[column_index]
        full_text = "\n".join(filter(None, (cell.text, cell.detail)))
        lines = self._fit_cell(cell, column_index)
        return "" if full_text == "\n".join(text for text, _ in lines) else full_text

    def _get_cells(self, row_index: int) -> list[Cell]:
        if row_index not in self._cells:
            row = self.rows[row_index]
            self._cells[row_index] = [column.format_cell(row) for column in self.columns]
            cell_widths = map(self._measure_cell, self._cells[row_index])
            self._text_widths = list(map(max, self._text_widths, cell_widths))
        return self._cells[row_index]

    def _measure_cell(self, cell: Cell) -> int:
        if cell.bar is not None:
            return scale_pixels(BAR_WIDTH)
        text_width: int = self._measure_text(self._cell_fonts[cell.is_bold], cell.text)
        detail_width: int = self._measure_text(self._detail_font, cell.detail)
        return max(text_width, detail_width) + _get_icon_width(cell)

    def _fit_cell(self, cell: Cell, column_index: int) -> list[tuple[str, Font]]:
        """Return the text and font of each line of `cell`."""
        left, right = self._column_spans[column_index]
        width, wraps = right - left - _get_icon_width(cell), self.columns[column_index].wraps
        texts = (cell.text, self._cell_fonts[cell.is_bold]), (cell.detail, self._detail_font)
        return [
            (line, font)
            for text, font in texts
            if text
            for line in fit_text(text, width, partial(self._measure_text, font), wraps)
        ]

    def _get_heading_height(self) -> int:
        return scale_pixels(HEADING_HEIGHT) * any(column.title for column in self.columns)

    def _measure_row(self, index: int) -> int:
        cells, line_count = self._get_cells(index), 1
        for column_index in self._column_spans:
            if cells[column_index].detail or self.columns[column_index].wraps:
                lines = self._fit_cell(cells[column_index], column_index)
                line_count = max(line_count, len(lines))
        return self._row_height + (line_count - 1) * scale_pixels(LINE_HEIGHT)

    def _draw_list(self) -> None:
        for index in range(min(len(self.rows), MEASURED_ROW_COUNT)):
            self._get_cells(index)
        fitted_widths = None
        while fitted_widths != self._text_widths:  # a newly visible row can widen a column
            fitted_widths = self._text_widths
            self._fit_columns()
            super()._draw_list()

    def _fit_columns(self) -> None:
        padding = scale_pixels(CELL_PADDING)
        padded_widths = [width + 2 * padding for width in self._text_widths]
        widths = fit_columns(self.columns, padded_widths, self._get_row_width())
        self._column_spans = {
            index: (right - widths[index] + padding, right - padding)
            for index, right in zip(widths, accumulate(widths.values()))
        }

    def _draw_rows(self) -> None:
        self.delete("!font")
        if not self.rows:
            centre = self.winfo_width() / 2, self.winfo_height() / 2
            item_id = self._draw_text(*centre, self.empty_text, self._cell_fonts[False], "muted")
            self.itemconfigure(item_id, anchor="center", justify="center", width=centre[0] * 1.8)
            return
        for column_index in self._column_spans if self._get_heading_height() else ():
            self._draw_heading(column_index)
        for row_index, (top, bottom) in self._row_spans.items():
            self._draw_highlight(row_index, top, bottom)
            colour = self._get_colour(self.rows[row_index]) if self._get_colour else ""
            cells = self._get_cells(row_index)
            for column_index in self._column_spans:
                cell = cells[column_index]
                self._draw_cell(cell, column_index, top, cell.colour or colour)

    def _draw_heading(self, column_index: int) -> None:
        column, y = self.columns[column_index], self._get_heading_height() // 2
        left, right = self._column_spans[column_index]
        x, anchor = (right, "e") if column.align_right else (left, "w")
        measure_width = partial(self._measure_text, self._heading_font)
        [title] = fit_text(column.title, right - left, measure_width, wraps=False)
        self._draw_text(x, y, title, self._heading_font, "muted", anchor)
        if self._is_sorted_by(column_index):
            offset = measure_width(title) + scale_pixels(3)
            x += -offset if column.align_right else offset
            self.create_image(x, y, image=self._sort_icon, anchor=anchor)

    def _draw_highlight(self, row_index: int, top: int, bottom: int) -> None:
        colours, outline = theme.colours, ""
        left, right = 1, self._get_row_width() - 1
        is_selected = row_index == self.selected_index
        if is_selected and (self._on_select or not self._takes_focus or has_focus(self)):
            fill, outline = colours.selection, colours.focus * self._has_focus_ring
            indices = self._column_spans.keys() & self.highlighted_column_indices
            if indices:
                left = self._column_spans[min(indices)][0] - scale_pixels(CELL_PADDING - 1)
                right = self._column_spans[max(indices)][1] + scale_pixels(CELL_PADDING - 1)
        elif row_index == self._hovered_index or (
            row_index in self.marked_indices and not is_selected
        ):
            fill = mix_colours(self.cget("bg"), colours.selection, 0.45)
        else:
            return
        box = left, top + 1, right, bottom - 1
        self.create_rectangle(box, fill=fill, outline=outline, width=scale_pixels(2))

    def _draw_cell(self, cell: Cell, column_index: int, top: int, colour: str) -> None:
        (left, right), y = self._column_spans[column_index], top + self._row_height // 2
        if cell.bar is not None:
            half_thickness, length = scale_pixels(BAR_THICKNESS) // 2, cell.bar * (right - left)
            box = left, y - half_thickness, left + max(length, 2), y + half_thickness
            self.create_rectangle(box, fill=getattr(theme.colours, colour or "accent"), width=0)
            return
        if cell.icon:
            self.create_image(left, y, image=cell.icon, anchor="w")
        is_right_aligned = self.columns[column_index].align_right
        x, anchor = (right, "e") if is_right_aligned else (left + _get_icon_width(cell), "w")
        for text, font in self._fit_cell(cell, column_index):
            is_detail = font is self._detail_font
            self._draw_text(x, y, text, font, "muted" if is_detail else colour or "text", anchor)
            y += scale_pixels(LINE_HEIGHT)

    def _draw_text(
        self, x: float, y: float, text: str, font: Font, colour: str, anchor: str = "w"
    ) -> int:
        # `create_text` is twice as slow.
        fill = getattr(theme.colours, colour)
        options = "-text", text, "-font", font, "-fill", fill, "-anchor", anchor
        return int(self.tk.call(self, "create", "text", x, y, *options))


def _get_icon_width(cell: Cell) -> int:
    return int(cell.icon.width()) + scale_pixels(CELL_PADDING) if cell.icon else 0
