"""A square grid of coloured cells, for the next roll's equity and the best action by score."""

import tkinter as tk
from typing import Callable, NamedTuple, Optional, Sequence

from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import get_background_colour
from gammon.ui.widgets.keyboard import TkEvent

HEADER_WIDTH, HEADER_HEIGHT = 32, 20
MIN_TEXT_WIDTH, MIN_TEXT_HEIGHT = 24, 12  # smaller cells show only their colour
SPARSE_HEADER_INTERVAL = 4
MAX_CELL_HEIGHT = 52
_ARROW_OFFSETS = {"Up": (-1, 0), "Down": (1, 0), "Left": (0, -1), "Right": (0, 1)}


class HeatMapCell(NamedTuple):
    text: str
    colour: str
    description: str  # shown below the grid while the cell is selected


class HeatMap(tk.Canvas):
    """Rows and columns have the same `headers`. A click or an arrow key selects a cell."""

    def __init__(self, parent: tk.Misc, on_select: Callable[[int, int], object]) -> None:
        super().__init__(
            parent,
            bg=get_background_colour(parent),
            highlightthickness=0,
            width=1,
            height=1,
            takefocus=1,
        )
        self.cells: Sequence[Sequence[HeatMapCell]] = ()
        self.selected_index: Optional[tuple[int, int]] = None
        self._headers: Sequence[str] = ()
        self._on_select = on_select
        self.bind("<Configure>", lambda _: self._draw_cells())
        self.bind("<Button-1>", self._handle_click)
        self.bind("<<TraverseIn>>", lambda _: self.select_cell(*(self.selected_index or (0, 0))))
        for key in _ARROW_OFFSETS:
            self.bind(f"<{key}>", self._handle_arrow)

    @property
    def selected_cell(self) -> Optional[HeatMapCell]:
        if self.selected_index is None:
            return None
        row, column = self.selected_index
        return self.cells[row][column]

    def set_cells(self, headers: Sequence[str], cells: Sequence[Sequence[HeatMapCell]]) -> None:
        if len(cells) != len(self.cells):
            self.selected_index = None
        self._headers, self.cells = headers, cells
        self._draw_cells()

    def select_cell(self, row: int, column: int) -> None:
        if 0 <= min(row, column) and max(row, column) < len(self.cells):
            self.selected_index = row, column
            self._draw_cells()
            self._on_select(row, column)

    def _get_cell_size(self) -> tuple[float, float]:
        row_count = max(len(self.cells), 1)
        width = (self.winfo_width() - scale_pixels(HEADER_WIDTH)) / row_count
        height = (self.winfo_height() - scale_pixels(HEADER_HEIGHT)) / row_count
        return max(width, 1), max(min(height, scale_pixels(MAX_CELL_HEIGHT)), 1)

    def _handle_click(self, event: TkEvent) -> None:
        self.focus_set()
        width, height = self._get_cell_size()
        x, y = event.x - scale_pixels(HEADER_WIDTH), event.y - scale_pixels(HEADER_HEIGHT)
        self.select_cell(int(y // height), int(x // width))

    def _handle_arrow(self, event: TkEvent) -> str:
        row, column = self.selected_index or (0, 0)
        row_offset, column_offset = _ARROW_OFFSETS[event.keysym]
        self.select_cell(row + row_offset, column + column_offset)
        return "break"

    def _draw_cells(self) -> None:
        self.delete("all")
        colours, (width, height) = theme.colours, self._get_cell_size()
        header_width, header_height = scale_pixels(HEADER_WIDTH), scale_pixels(HEADER_HEIGHT)
        has_texts = width >= scale_pixels(MIN_TEXT_WIDTH) and height >= scale_pixels(
            MIN_TEXT_HEIGHT
        )
        for index in range(0, len(self._headers), 1 if has_texts else SPARSE_HEADER_INTERVAL):
            for centre in (
                (header_width + (index + 0.5) * width, header_height / 2),
                (header_width / 2, header_height + (index + 0.5) * height),
            ):
                self.create_text(
                    centre,
                    text=self._headers[index],
                    fill=colours.muted,
                    font=theme.get_font(11, True),
                )
        for row, cells in enumerate(self.cells):
            for column, cell in enumerate(cells):
                left, top = header_width + column * width, header_height + row * height
                is_selected = (row, column) == self.selected_index
                self.create_rectangle(
                    (left + 1, top + 1, left + width - 2, top + height - 2),
                    fill=cell.colour,
                    outline=colours.focus if is_selected else cell.colour,
                    width=scale_pixels(2) if is_selected else 1,
                )
                if has_texts:
                    centre = left + width / 2, top + height / 2
                    self.create_text(
                        centre, text=cell.text, fill=colours.text, font=theme.get_font(11)
                    )
