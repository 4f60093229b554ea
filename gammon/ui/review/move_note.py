"""The field that edits the note on Review's selected move."""

import tkinter as tk
from typing import Optional

from gammon.application.note_buffer import NoteBuffer, NoteDraft
from gammon.application.tasks import Callback
from gammon.errors import GammonError
from gammon.i18n import gettext
from gammon.play.aggregate import MatchAggregate
from gammon.ui.context import Navigator
from gammon.ui.study.note_editor import NoteEditor
from gammon.ui.study.unsaved_text import UnsavedTextHolder
from gammon.ui.widgets.basic import set_visible
from gammon.ui.widgets.keyboard import has_focus


class MoveNoteEditor(NoteEditor, UnsavedTextHolder):
    """Stores its text when it loses the focus or its move. `on_exit` must move the focus."""

    def __init__(
        self, parent: tk.Misc, navigator: Navigator, on_stored: Callback, on_exit: Callback
    ) -> None:
        super().__init__(
            parent, navigator, gettext("Write a note on this move"), self._finish_editing
        )
        self._on_stored, self._on_exit = on_stored, on_exit
        self._buffer = NoteBuffer()
        self._draft: Optional[NoteDraft] = None
        self.bind("<FocusOut>", lambda _: self.store_notes(), "+")

    def show_note(self, match: MatchAggregate, version: Optional[int]) -> None:
        """Load the note only if the move changed, to preserve unsaved input."""
        if self._draft and (self._draft.match, self._draft.version) == (match, version):
            return
        self.store_notes()
        self._draft = self._buffer.open_note(match, version) if version else None
        self.load_text(self._draft.text if self._draft else "")
        set_visible(self, self._draft)
        if not self._draft and has_focus(self):
            self._on_exit()

    def store_notes(self) -> None:
        if self._draft and self.is_edited:
            self._buffer.set_text(self._draft, self.value.strip())
            self.mark_saved()
        if not self._buffer.pending_texts:
            return
        try:
            self._buffer.write_notes()
        except GammonError as error:
            self._navigator.show_message(str(error), is_error=True)
        if self._draft:  # another process may have added text to the note
            self._draft = self._buffer.open_note(self._draft.match, self._draft.version)
            self.load_text(self._draft.text)
        self._on_stored()

    def get_unsaved_text(self) -> str:
        self.store_notes()
        return "\n\n".join(filter(None, self._buffer.pending_texts))

    def _finish_editing(self) -> None:
        self.store_notes()
        self._on_exit()
