"""An auto-resizing text field for notes, with a limit on their length."""

import tkinter as tk
from typing import Callable, Optional

from gammon.events.base import MAX_MERGED_NOTE_LENGTH, MAX_NOTE_LENGTH
from gammon.i18n import gettext
from gammon.ui.context import Navigator
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label
from gammon.ui.widgets.keyboard import TkEvent, has_focus

MAX_LINE_COUNT = 4


class NoteEditor(tk.Text):
    """Enter calls `on_submit`; Shift+Enter inserts a newline. Read-only without `on_submit`."""

    def __init__(
        self,
        parent: tk.Misc,
        navigator: Navigator,
        placeholder: str = "",
        on_submit: Optional[Callable[[], object]] = None,
        min_line_count: int = 1,
    ) -> None:
        colours = theme.colours
        super().__init__(parent, width=1, height=min_line_count, wrap="word", bd=0)
        self.configure(font=theme.get_font(13), padx=scale_pixels(8), pady=scale_pixels(6))
        self.configure(bg=colours.page, fg=colours.text, insertbackground=colours.text)
        self.configure(selectbackground=colours.selection, selectforeground=colours.text)
        self.configure(highlightthickness=scale_pixels(2), highlightcolor=colours.focus)
        self.configure(highlightbackground=colours.control, takefocus=True)
        self.configure(state="normal" if on_submit else "disabled")
        self._navigator, self._on_submit = navigator, on_submit
        self._min_line_count = min_line_count
        self._loaded_text, self._max_length = "", MAX_NOTE_LENGTH
        self._placeholder = Label(self, placeholder, 13, muted=True)
        self._placeholder.configure(cursor="xterm", padx=0, pady=0)
        self._placeholder.bind("<Button-1>", lambda _: self.focus_set())
        self.bind("<<Modified>>", lambda _: self._handle_modification())
        for sequence in ("<FocusIn>", "<FocusOut>", "<Configure>"):
            self.bind(sequence, lambda _: self._update_appearance())
        for key in ("<Return>", "<KP_Enter>", "<Escape>"):
            self.bind(key, self._submit_text)
        self.bind("<Shift-Return>", lambda _: None)
        self.bind("<Tab>", lambda _: self._move_focus("tk_focusNext"))
        self.bind("<<PrevWindow>>", lambda _: self._move_focus("tk_focusPrev"))

    @property
    def value(self) -> str:
        self._enforce_limit()
        return self.get("1.0", "end-1c")

    @property
    def is_edited(self) -> bool:
        return self.value != self._loaded_text

    def load_text(self, text: str) -> None:
        """Set the content to `text`, which becomes the baseline for `is_edited`."""
        is_merged = len(text) > MAX_NOTE_LENGTH  # a merge of two histories keeps both texts whole
        if text != self.get("1.0", "end-1c"):
            self.configure(state="normal")
            self.replace("1.0", "end", text)
            self.configure(state="normal" if self._on_submit else "disabled")
            self.see("1.0")
        self._max_length = MAX_MERGED_NOTE_LENGTH if is_merged else MAX_NOTE_LENGTH
        self._loaded_text = self.value

    def mark_saved(self) -> None:
        self._loaded_text = self.value

    def _submit_text(self, _: TkEvent) -> str:
        if self._on_submit:
            self._on_submit()
        return "break"

    def _move_focus(self, command: str) -> str:
        self.tk.call("tk::TabToWindow", self.tk.call(command, self))
        return "break"

    def _handle_modification(self) -> None:
        if self.edit_modified():
            self._enforce_limit()
            self.edit_modified(False)
            self._update_appearance()

    def _enforce_limit(self) -> None:
        """Truncate to `_max_length` by deleting the characters before the insertion cursor."""
        prefix, suffix = self.get("1.0", "insert"), self.get("insert", "end-1c")
        if len(prefix) + len(suffix) <= self._max_length:
            return
        self.replace("1.0", "end", suffix[: self._max_length])
        self.mark_set("insert", "1.0")
        self.insert("insert", prefix[: max(self._max_length - len(suffix), 0)])
        self.see("insert")
        message = gettext("A note holds at most {limit:,} characters.")
        self._navigator.show_message(message.format(limit=self._max_length), True)

    def _update_appearance(self) -> None:
        if self.value or has_focus(self):
            self._placeholder.place_forget()
        else:
            self._placeholder.place(x=0, y=0)
        line_count = self.tk.call(self, "count", "-update", "-displaylines", "1.0", "end")
        if self.winfo_width() > 1:
            self.configure(height=min(max(line_count, self._min_line_count), MAX_LINE_COUNT))
