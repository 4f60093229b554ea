"""The input for real dice: six faces, of which two are clicked or typed."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional

from PIL import ImageTk

from gammon.rules.board import Dice
from gammon.rules.players import WHITE
from gammon.ui.board.sprite_images import draw_die
from gammon.ui.board.theme import BoardTheme
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import configure_equal_columns, get_background_colour

FACES = range(1, 7)
DIE_PIXELS = 34


class DicePicker(tk.Frame):
    """The second face calls `on_roll`. `on_change` reports any other change of `first_face`."""

    def __init__(
        self,
        parent: tk.Misc,
        theme: BoardTheme,
        on_roll: Callable[[Dice], object],
        on_change: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(parent, bg=get_background_colour(parent))
        self.first_face: Optional[int] = None
        self.face_labels: dict[int, tk.Label] = {}
        self._on_roll, self._on_change = on_roll, on_change
        draw_face = partial(draw_die, scale_pixels(DIE_PIXELS), theme.colours.checkers[WHITE])
        self._images = {
            face: ImageTk.PhotoImage(draw_face(face, False, False), master=self) for face in FACES
        }
        configure_equal_columns(self, len(FACES))
        for face, image in self._images.items():
            label = tk.Label(self, image=image, bg=self["bg"], bd=0, cursor="hand2")
            label.configure(activebackground=theme.active_text)
            label.grid(row=0, column=face - 1)
            label.bind("<Button-1>", partial(self._handle_click, face))
            self.face_labels[face] = label

    def enter_face(self, face: int) -> None:
        if first_face := self.first_face:
            self.clear_face()
            self._on_roll((first_face, face))
        else:
            self.first_face = face
            self.face_labels[face].configure(state="active")
            self._on_change()

    def clear_face(self) -> None:
        if self.first_face:
            self.face_labels[self.first_face].configure(state="normal")
            self.first_face = None
            self._on_change()

    def _handle_click(self, face: int, _event: object) -> None:
        self.enter_face(face)
