"""A button that shows an icon, and its description in a tooltip."""

import tkinter as tk
from typing import Callable, Optional

from PIL import ImageTk

from gammon.ui.icons import draw_icon
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.tooltip import Tooltip

ICON_SIZE = 18


class IconButton(Button):
    def __init__(
        self,
        parent: tk.Misc,
        icon_name: str,
        description: str,
        run: Callable[[], object],
        primary: bool = False,
        is_compact: bool = False,
    ) -> None:
        super().__init__(parent, "", run, primary, is_compact)
        self.set_icon(icon_name, description)
        self.tooltip = Tooltip(self, lambda x, y: self.description)

    def set_icon(self, icon_name: str, description: str) -> None:
        self._icon_name, self.description = icon_name, description
        self._draw_icon()

    def set_style(self, primary: bool, background: Optional[str] = None) -> None:
        super().set_style(primary, background)
        self._draw_icon()

    def _draw_icon(self) -> None:
        colours = theme.colours
        colour = colours.on_accent if self.primary else colours.text
        icon = draw_icon(
            self._icon_name, scale_pixels(ICON_SIZE), colour if self.is_enabled else colours.muted
        )
        photo = ImageTk.PhotoImage(icon, master=self)
        self.set_image(photo)
        self._photo = photo  # replaced last: Tk fails if the label names a deleted image
