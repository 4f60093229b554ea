"""An entry that lists the known names that match the typed text."""

import tkinter as tk
from functools import partial
from typing import Callable, Iterable, Optional

from gammon.events.base import MAX_NAME_LENGTH
from gammon.projections.profile import fold_name
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.controls import Entry
from gammon.ui.widgets.keyboard import TkEvent
from gammon.ui.widgets.table import Column, Table

VISIBLE_NAME_COUNT = 7


def filter_names(names: Iterable[str], text: str) -> list[str]:
    """Return the `names` that contain `text`: an equal one first, then those that begin with it."""
    query = fold_name(text)
    folded_names = {name: fold_name(name) for name in names}
    return sorted(
        (name for name, folded_name in folded_names.items() if query in folded_name),
        key=lambda name: (folded_names[name] != query, not folded_names[name].startswith(query)),
    )


class NameEntry(Entry):
    """`on_choose` receives a listed name; if `allows_new`, Enter also passes any other text."""

    def __init__(
        self,
        parent: tk.Misc,
        get_names: Callable[[], Iterable[str]],
        placeholder: str = "",
        on_choose: Optional[Callable[[str], object]] = None,
        allows_new: bool = True,
        width: int = 180,
    ) -> None:
        super().__init__(parent, placeholder, width, MAX_NAME_LENGTH)
        self._get_names, self._on_choose, self._allows_new = get_names, on_choose, allows_new
        self.name_list: Optional[Table[str]] = None
        self._previous_text = self._chosen_name = ""
        handlers: dict[str, Callable[[TkEvent], object]] = {
            "<KeyPress>": self._record_text,
            "<ButtonRelease-1>": self._handle_click,
            "<Down>": partial(self._move_selection, 1),
            "<Up>": partial(self._move_selection, -1),
            "<Return>": self._handle_return,
            "<KP_Enter>": self._handle_return,
            "<Escape>": self._hide_names,
            "<FocusOut>": self._handle_focus_out,
            "<Destroy>": self._hide_names,
        }
        for sequence, handler in handlers.items():
            self.get_input_widget().bind(sequence, handler, "+")

    def set_value(self, text: str) -> None:
        super().set_value(text)
        self._chosen_name = text

    def _handle_focus_out(self, _: TkEvent) -> None:
        self._hide_names()
        if not self._allows_new:  # discard text that chose no name
            self.set_value(self._chosen_name)

    def _handle_click(self, _: TkEvent) -> None:
        if not self._allows_new:  # typing replaces the chosen name
            self.focus_and_select()
        self._show_names("")

    def _record_text(self, _: TkEvent) -> None:
        self._previous_text = self.value
        self.after_idle(self._handle_text_change)

    def _handle_text_change(self) -> None:
        if self.winfo_exists() and self.value != self._previous_text:
            self._show_names(self.value)

    def _show_names(self, text: str) -> None:
        self._hide_names()
        if not (names := filter_names(self._get_names(), text)):
            return
        window = self.winfo_toplevel()
        frame = tk.Frame(window, bg=theme.colours.control)
        frame.configure(highlightthickness=scale_pixels(1), highlightbackground=theme.colours.hover)
        self.name_list = Table(
            frame,
            [Column("", str, min_width=1)],
            on_activate=self._choose_name,
            takes_focus=False,
            visible_row_count=min(len(names), VISIBLE_NAME_COUNT),
            activates_on_click=True,
        )
        self.name_list.set_rows(names)
        self.name_list.select_row(0 if text and not self._allows_new else None)
        self.name_list.pack(fill="x")
        x, y = self.winfo_rootx() - window.winfo_rootx(), self.winfo_rooty() - window.winfo_rooty()
        if y + self.winfo_height() + self.name_list.winfo_reqheight() < window.winfo_height():
            frame.place(x=x, y=y + self.winfo_height(), width=self.winfo_width())
        else:
            frame.place(x=x, y=y, width=self.winfo_width(), anchor="sw")

    def _hide_names(self, _: object = None) -> None:
        if self.name_list:
            self.name_list.master.destroy()
        self.name_list = None

    def _move_selection(self, offset: int, _: TkEvent) -> str:
        if not self.name_list:
            self._show_names("")
        if self.name_list:
            index = self.name_list.selected_index
            self.name_list.select_row(0 if index is None else index + offset)
        return "break"

    def _handle_return(self, _: TkEvent) -> Optional[str]:
        if self.name_list and self.name_list.selected_row:
            self._choose_name(self.name_list.selected_row)
            return "break"
        self._hide_names()
        if self._allows_new and self._on_choose:
            self._on_choose(self.value)
        return None

    def _choose_name(self, name: str) -> None:
        self._hide_names()
        self.set_value(name)
        if self._on_choose:
            self._on_choose(name)
