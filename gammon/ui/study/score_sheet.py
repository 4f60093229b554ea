"""A game's moves in two columns, one for each player, as on a score sheet."""

import tkinter as tk
from functools import partial
from typing import Callable, NamedTuple, Optional, Sequence

from gammon.rules.players import BLACK, WHITE
from gammon.ui.widgets.keyboard import TkEvent
from gammon.ui.widgets.table import Cell, Column, Table

MIN_MOVE_WIDTH = 110
ROW_HEIGHT = 22
_COLUMN_INDICES = {WHITE: (1, 2), BLACK: (3, 4)}  # a side's move and its annotation


class SheetEntry(NamedTuple):
    side: int
    text: str
    colour: str = ""  # a `Palette` field name
    annotation: str = ""
    is_numbered: bool = True  # False for an entry that a match file would not have


class SheetLine(NamedTuple):
    number: str
    entry_indices: dict[int, int]  # by side


def build_sheet_lines(entries: Sequence[SheetEntry]) -> list[SheetLine]:
    """Number the lines as a match file does: a new number follows each entry of Black."""
    lines: list[SheetLine] = []
    number, numbered_side = 0, BLACK
    for index, entry in enumerate(entries):
        if not lines or max(lines[-1].entry_indices) >= entry.side:
            lines.append(SheetLine("", {}))
        if entry.is_numbered:
            if numbered_side >= entry.side:
                number += 1
                lines[-1] = lines[-1]._replace(number=str(number))
            numbered_side = entry.side
        lines[-1].entry_indices[entry.side] = index
    return lines


class ScoreSheet(Table[SheetLine]):
    """`on_click` receives the index of an entry. The sheet never takes the focus."""

    def __init__(
        self, parent: tk.Misc, on_click: Callable[[int], object], empty_text: str = ""
    ) -> None:
        super().__init__(parent, [], empty_text, takes_focus=False, row_height=ROW_HEIGHT)
        self.entries: Sequence[SheetEntry] = ()
        self._on_click = on_click
        self.bind("<Button-1>", self._handle_click)

    def set_player_names(self, player_names: tuple[str, str]) -> None:
        columns = [Column("", lambda line: Cell(line.number, "muted"), align_right=True)]
        for side, name in enumerate(player_names):
            columns += [
                Column(
                    name,
                    partial(self._get_cell, side, "text"),
                    min_width=MIN_MOVE_WIDTH,
                    wraps=True,
                ),
                Column("", partial(self._get_cell, side, "annotation"), align_right=True),
            ]
        self.set_columns(columns)

    def set_entries(self, entries: Sequence[SheetEntry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.set_rows(build_sheet_lines(entries))

    def select_entry(self, index: Optional[int]) -> None:
        """With no such entry, select nothing and show the last line."""
        for line_index, line in enumerate(self.rows):
            if index is not None and index in line.entry_indices.values():
                self.highlighted_column_indices = _COLUMN_INDICES[self.entries[index].side]
                is_upwards = line_index < (self.selected_index or 0)
                self.select_row(line_index)
                adjacent_index = line_index - 1 if is_upwards else line_index + 1
                self.scroll_to_row(max(min(adjacent_index, len(self.rows) - 1), 0))
                return
        self.select_row(None)
        self.scroll_to_end()

    def _get_cell(self, side: int, field_name: str, line: SheetLine) -> Cell:
        if side not in line.entry_indices:
            return Cell("")
        entry = self.entries[line.entry_indices[side]]
        default_colour = "muted" if field_name == "annotation" else ""
        return Cell(getattr(entry, field_name), entry.colour or default_colour)

    def _handle_click(self, event: TkEvent) -> None:
        if (line_index := self.find_row(event.y)) is not None:
            indices = self.rows[line_index].entry_indices
            side = WHITE if self.find_column(event.x) in (0, *_COLUMN_INDICES[WHITE]) else BLACK
            self._on_click(indices.get(side, min(indices.values())))
