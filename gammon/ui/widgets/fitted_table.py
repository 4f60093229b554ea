"""A table whose columns are sized to their text, in any language."""

import tkinter as tk
from typing import Any, Collection, Iterator, Mapping, Sequence

from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import measure_text
from gammon.ui.widgets.table_view import Column, Row, TableView

COLUMN_PADDING = 14
SCROLLBAR_WIDTH = 16
MEASURED_CELL_COUNT = 3  # the longest in each column; measuring every cell is slow


class FittedTableView(TableView[Row]):
    """Columns are keyed. If they overflow, `optional_keys` are hidden in order.

    A column with a non-zero `Column.width` may shrink to it, and tooltips then show the full text.
    """

    def __init__(
        self,
        parent: tk.Misc,
        columns: Mapping[str, Column],
        optional_keys: Sequence[str] = (),
        **options: Any,
    ) -> None:
        self._keys = list(columns)
        self._optional_keys = optional_keys
        self._hidden_keys: Collection[str] = ()
        self._applied_widths: dict[str, int] = {}
        self._text_widths: dict[tuple[str, bool], int] = {}
        super().__init__(parent, list(columns.values()), **options)
        for index in range(len(columns)):
            self.tree.column(str(index), width=1, minwidth=0, stretch=False)
        self.bind("<Configure>", lambda _: self._fit_columns())

    @property
    def visible_keys(self) -> list[str]:
        return list(self._applied_widths)

    def set_hidden_keys(self, keys: Collection[str]) -> None:
        self._hidden_keys = keys
        self._fit_columns()

    def set_titles(self, titles: Mapping[str, str]) -> None:
        self._columns = [
            column._replace(title=titles.get(key, column.title))
            for key, column in zip(self._keys, self._columns)
        ]
        for index, column in enumerate(self._columns):
            self.tree.heading(str(index), text=column.title)

    def has_room_for(self, keys: Collection[str]) -> bool:
        return sum(self._measure_column(key) for key in keys) <= self._available_width

    def iterate_columns(self, keys: Collection[str]) -> Iterator[list[object]]:
        """Like `iterate_cells`, for the columns `keys` only."""
        for cells in self.iterate_cells():
            yield [cell for key, cell in zip(self._keys, cells) if key in keys]

    @property
    def _available_width(self) -> int:
        return self.winfo_width() - scale_pixels(SCROLLBAR_WIDTH)

    def _draw_rows(self, row_count: int) -> None:
        super()._draw_rows(row_count)
        self._fit_columns()

    def _fit_columns(self) -> None:
        available_width = self._available_width
        if available_width <= 0:  # not laid out yet
            return
        widths = {
            key: self._measure_column(key) for key in self._keys if key not in self._hidden_keys
        }
        min_widths = {
            key: scale_pixels(column.width) for key, column in zip(self._keys, self._columns)
        }
        for key in self._optional_keys:
            if (
                sum(
                    min(width, min_widths[column_key] or width)
                    for column_key, width in widths.items()
                )
                > available_width
            ):
                widths.pop(key, None)
        excess_widths = {
            key: max(width - (min_widths[key] or width), 0) for key, width in widths.items()
        }
        remaining_width = available_width - sum(widths.values())
        for key in widths:
            if remaining_width >= 0:
                widths[key] += remaining_width // len(widths)
            elif excess_widths[key]:
                widths[key] += max(
                    remaining_width * excess_widths[key] // sum(excess_widths.values()),
                    -excess_widths[key],
                )
        if widths != self._applied_widths:
            self._applied_widths = widths
            column_ids = [str(self._keys.index(key)) for key in widths]
            self.tree.configure(displaycolumns=column_ids)
            for column_id, width in zip(column_ids, widths.values()):
                self.tree.column(column_id, width=width)

    def _measure_column(self, key: str) -> int:
        index = self._keys.index(key)
        cells = sorted({cells[index] for cells, _ in self._drawn_rows}, key=len)
        heading_width = self._measure_text(self._columns[index].title, is_heading=True)
        if self._sort_order and self._sort_order[0] == index:
            heading_width += scale_pixels(COLUMN_PADDING)  # for the sort icon
        cell_widths = (self._measure_text(cell) for cell in cells[-MEASURED_CELL_COUNT:])
        return max([heading_width, *cell_widths]) + scale_pixels(COLUMN_PADDING)

    def _measure_text(self, text: str, is_heading: bool = False) -> int:
        if (text, is_heading) not in self._text_widths:
            font_size = 12 if is_heading else 13
            self._text_widths[text, is_heading] = measure_text(self, text, font_size, is_heading)
        return self._text_widths[text, is_heading]
