"""A square grid of coloured cells, for the next roll's equity and the cube action by score."""

import tkinter as tk
from typing import Callable, NamedTuple, Optional, Sequence

from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import get_background_colour
from gammon.ui.widgets.keyboard import Event

HEADER_SIZE = 20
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
        header_size, row_count = scale_pixels(HEADER_SIZE), max(len(self.cells), 1)
        height = min((self.winfo_height() - header_size) / row_count, scale_pixels(MAX_CELL_HEIGHT))
        return max((self.winfo_width() - header_size) / row_count, 1), max(height, 1)

    def _handle_click(self, event: Event) -> None:
        self.focus_set()
        (width, height), header_size = self._get_cell_size(), scale_pixels(HEADER_SIZE)
        self.select_cell(
            int((event.y - header_size) // height), int((event.x - header_size) // width)
        )

    def _handle_arrow(self, event: Event) -> str:
        row, column = self.selected_index or (0, 0)
        row_offset, column_offset = _ARROW_OFFSETS[event.keysym]
        self.select_cell(row + row_offset, column + column_offset)
        return "break"

    def _draw_cells(self) -> None:
        self.delete("all")
        colours, header_size = theme.colours, scale_pixels(HEADER_SIZE)
        width, height = self._get_cell_size()
        for index, header in enumerate(self._headers):
            for centre in (
                (header_size + (index + 0.5) * width, header_size / 2),
                (header_size / 2, header_size + (index + 0.5) * height),
            ):
                self.create_text(
                    centre, text=header, fill=colours.muted, font=theme.get_font(12, True)
                )
        for row, cells in enumerate(self.cells):
            for column, cell in enumerate(cells):
                left, top = header_size + column * width, header_size + row * height
                is_selected = (row, column) == self.selected_index
                self.create_rectangle(
                    (left + 1, top + 1, left + width - 2, top + height - 2),
                    fill=cell.colour,
                    outline=colours.focus if is_selected else cell.colour,
                    width=scale_pixels(2) if is_selected else 1,
                )
                centre = left + width / 2, top + height / 2
                self.create_text(centre, text=cell.text, fill=colours.text, font=theme.get_font(12))
