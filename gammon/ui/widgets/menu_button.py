"""A button that opens a menu of actions."""

import tkinter as tk
from typing import Callable, Sequence

from gammon.ui.theme import theme
from gammon.ui.widgets.controls import Action, Button


class MenuButton(Button):
    """`get_actions` is called each time the menu opens."""

    def __init__(
        self,
        parent: tk.Misc,
        text: str,
        get_actions: Callable[[], Sequence[Action]],
        is_compact: bool = True,
    ) -> None:
        super().__init__(parent, text, self._open_menu, is_compact=is_compact)
        colours = theme.colours
        self._get_actions = get_actions
        self.menu = tk.Menu(self, tearoff=False, font=theme.get_font(), relief="solid")
        self.menu.configure(bg=colours.control, fg=colours.text, bd=1, activeborderwidth=0)
        self.menu.configure(activebackground=colours.selection, activeforeground=colours.text)

    def populate_menu(self) -> None:
        self.menu.delete(0, "end")
        for action in self._get_actions():
            self.menu.add_command(label=action.text, command=action.run)
        self.menu.update_idletasks()

    def _open_menu(self) -> None:
        self.populate_menu()
        window, menu_height = self.winfo_toplevel(), self.menu.winfo_reqheight()
        y = self.winfo_rooty() + self.winfo_height()
        if y + menu_height > window.winfo_rooty() + window.winfo_height():
            y = self.winfo_rooty() - menu_height
        self.menu.tk_popup(self.winfo_rootx(), y)
