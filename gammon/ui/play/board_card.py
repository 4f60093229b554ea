"""A card widget that overlays the centre of the board."""

import tkinter as tk
from typing import Sequence

from gammon.ui.board.sprite_images import draw_card
from gammon.ui.board.sprites import Sprite
from gammon.ui.board.view import BoardView
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_frame, set_visible
from gammon.ui.widgets.controls import Action, Button

CONTENT_WIDTH = 410
PADDING = 20


class BoardCard(tk.Frame):
    """Grid row 0 is the title, row 1 the message and row 9 the buttons; subclasses use 2 to 8."""

    def __init__(self, board: BoardView) -> None:
        super().__init__(board, bg=theme.colours.card)
        self._board = board
        self._buttons: list[Button] = []
        self.title_label = Label(self, size=24, bold=True, wrap=True)
        self.message_label = Label(self, wrap=True)
        self._button_row = create_frame(self)
        self.title_label.grid(row=0, sticky="ew")
        self.message_label.grid(row=1, sticky="ew", pady=(scale_pixels(6), scale_pixels(10)))
        self._button_row.grid(row=9, sticky="ew", pady=(scale_pixels(14), 0))
        self.columnconfigure(0, minsize=scale_pixels(CONTENT_WIDTH))
        self.bind("<Configure>", lambda _: self._draw_background())

    @property
    def is_open(self) -> bool:
        return bool(self.winfo_manager())

    def open_card(self, actions: Sequence[Action]) -> None:
        """Show one button per item of `actions`. Focus the card, so that Enter activates none."""
        while len(self._buttons) < len(actions):
            column = len(self._buttons)
            self._buttons.append(Button(self._button_row, *actions[column]))
            self._buttons[column].grid(row=0, column=column, sticky="ew", padx=scale_pixels(2))
        for column, button in enumerate(self._buttons):
            is_used = column < len(actions)
            if is_used:
                button.set_action(actions[column])
            set_visible(button, is_used)
            self._button_row.columnconfigure(column, weight=int(is_used))
        if not self.is_open:
            self.place(relx=0.5, rely=0.5, anchor="center")
            self.focus_set()
            self._draw_background()

    def close_card(self) -> None:
        if self.is_open:
            self.place_forget()
            self._board.set_overlay(None)
            self._board.focus_set()

    def _draw_background(self) -> None:
        """Draw the rounded border and shadow as a board overlay; `tk.Frame` supports neither."""
        if self.is_open:
            padding = 2 * scale_pixels(PADDING)
            card_size = self.winfo_width() + padding, self.winfo_height() + padding
            arguments = *card_size, theme.colours.card, theme.colours.accent
            self._board.set_overlay(Sprite((0, 0), draw_card, arguments))
