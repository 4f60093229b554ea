"""The list of the current game's moves."""

import tkinter as tk
from typing import Callable, Optional

from PIL import ImageTk

from gammon.projections.move_list import MoveListEntry, build_move_list, format_move_list_entry
from gammon.projections.timeline import Timeline
from gammon.ui.board.sprite_images import draw_checker
from gammon.ui.board.theme import BoardTheme
from gammon.ui.widgets.table import Cell, Column, Table


class GameMoveList(Table[MoveListEntry]):
    """Each row identifies its player by a checker icon, because a name would overflow."""

    def __init__(
        self, parent: tk.Misc, theme: BoardTheme, on_activate: Callable[[MoveListEntry], object]
    ) -> None:
        super().__init__(
            parent,
            [Column("", self._format_entry, min_width=1, wraps=True)],
            on_activate=on_activate,
        )
        self._icons = [
            ImageTk.PhotoImage(draw_checker(theme.scale_pixels(14), colours), master=self)
            for colours in theme.colours.checkers
        ]
        self._listed_head: Optional[tuple[str, int]] = None
        self.bind("<Configure>", lambda _: self.scroll_to_end(), "+")

    def show_game(self, timeline: Timeline) -> None:
        if self._listed_head != (timeline.id, timeline.head):
            self._listed_head = timeline.id, timeline.head
            entries = build_move_list(timeline.get_game_line())
            entries = [entry for entry in entries if entry.kind != "unplayed"]
            if entries != self.rows:
                self.set_rows(entries)
                self.scroll_to_end()

    def _format_entry(self, entry: MoveListEntry) -> Cell:
        colour = "accent" if entry.kind == "result" else ""
        return Cell(format_move_list_entry(entry), colour, icon=self._icons[entry.side])
