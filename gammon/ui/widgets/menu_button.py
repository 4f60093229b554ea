"""Buttons that open a menu of actions."""

import tkinter as tk
from functools import partial
from typing import Any, Callable, NamedTuple, Sequence, Union

from PIL import ImageTk

from gammon.i18n import gettext
from gammon.ui.desktop import get_windowing_system
from gammon.ui.drawing import AntialiasedImage, PilImage
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.controls import Button
from gammon.ui.widgets.icon_button import IconButton

SUBMENU_MARK = "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"


class MenuAction(NamedTuple):
    text: str
    run: Callable[[], object]
    is_enabled: bool = True
    is_checked: bool = False
    key_hint: str = ""


class Submenu(NamedTuple):
    text: str
    items: Sequence[Any]  # of MenuItem; mypy does not support recursive types


MenuItem = Union[MenuAction, Submenu, None]  # None is a separator


class PopupMenu(tk.Menu):
    """`get_items` is called each time the menu opens."""

    def __init__(self, parent: tk.Misc, get_items: Callable[[], Sequence[MenuItem]]) -> None:
        super().__init__(parent, tearoff=False, font=theme.get_font(), relief="flat")
        colours = theme.colours
        self.get_items = get_items
        self.configure(bg=colours.control, fg=colours.text, bd=scale_pixels(3), activeborderwidth=0)
        self.configure(activebackground=colours.selection, activeforeground=colours.text)
        self.configure(disabledforeground=colours.muted)

    def populate_entries(self) -> None:
        self.delete(0, "end")
        # Entries have no padding option, so each has an image: a blank one, or a check mark.
        self._images = [
            ImageTk.PhotoImage(_draw_check_mark(is_checked), master=self)
            for is_checked in (False, True)
        ]
        for submenu in self.winfo_children():
            submenu.destroy()
        for item in self.get_items():
            if item is None:
                self.add_separator()
            elif isinstance(item, Submenu):
                self._add_submenu(item)
            else:
                self._add_action(item)

    def open_below(self, widget: tk.Misc) -> None:
        """Open the menu below `widget`, moved as necessary to stay inside the window."""
        self.populate_entries()
        self.update_idletasks()
        window = widget.winfo_toplevel()
        right = window.winfo_rootx() + window.winfo_width() - scale_pixels(16)
        y = widget.winfo_rooty() + widget.winfo_height()
        if y + self.winfo_reqheight() > window.winfo_rooty() + window.winfo_height():
            y = widget.winfo_rooty() - self.winfo_reqheight()
        self.tk_popup(min(widget.winfo_rootx(), right - self.winfo_reqwidth()), y)

    def _add_submenu(self, submenu: Submenu) -> None:
        menu = PopupMenu(self, lambda: submenu.items)
        if get_windowing_system(self) == "x11":
            # Tk draws a cascade's arrow in Motif's style, so the submenu replaces its parent.
            open_submenu = partial(menu.open_below, self.master)
            self._add_action(MenuAction(submenu.text, open_submenu, key_hint=SUBMENU_MARK))
            return
        menu.populate_entries()
        self.add_cascade(
            label=f"{submenu.text}  ", menu=menu, image=self._images[False], compound="left"
        )

    def _add_action(self, action: MenuAction) -> None:
        self.add_command(
            label=f"{action.text}  ",
            image=self._images[bool(action.is_checked)],
            compound="left",
            command=action.run,
            accelerator=action.key_hint,
            state=tk.NORMAL if action.is_enabled else tk.DISABLED,
        )


def _draw_check_mark(is_checked: bool) -> PilImage:
    image = AntialiasedImage((18, 22), theme.scale)
    if is_checked:
        image.draw_line([(3, 11), (7, 15), (14, 7)], theme.colours.accent, 2)
    return image.to_image()


class MenuButton(Button):
    def __init__(
        self,
        parent: tk.Misc,
        text: str,
        get_items: Callable[[], Sequence[MenuItem]],
        is_compact: bool = True,
    ) -> None:
        super().__init__(parent, text, lambda: self.menu.open_below(self), is_compact=is_compact)
        self.menu: PopupMenu = PopupMenu(self, get_items)


class IconMenuButton(IconButton):
    def __init__(
        self,
        parent: tk.Misc,
        get_items: Callable[[], Sequence[MenuItem]],
        icon_name: str = "more",
        description: str = "",
        is_compact: bool = False,
    ) -> None:
        super().__init__(
            parent,
            icon_name,
            description or gettext("More"),
            lambda: self.menu.open_below(self),
            is_compact=is_compact,
        )
        self.menu: PopupMenu = PopupMenu(self, get_items)
