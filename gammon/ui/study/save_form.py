"""The form that saves a position in a collection, with a note and tags."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional

from gammon.analysis.collections import SavedPosition, list_collections, parse_tags
from gammon.application.saving import PositionDraft, save_draft
from gammon.events.base import MAX_NAME_LENGTH
from gammon.i18n import gettext
from gammon.ui.screen import Screen
from gammon.ui.study.note_editor import NoteEditor
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_frame
from gammon.ui.widgets.controls import Action, Button, Entry
from gammon.ui.widgets.keyboard import Event
from gammon.ui.widgets.menu_button import MenuButton

WIDTH = 420


class SaveForm(tk.Frame):
    """An overlay on `screen`, whose shortcuts are disabled while the form is open."""

    def __init__(self, screen: Screen, on_saved: Callable[[SavedPosition], object]) -> None:
        colours, padding = theme.colours, scale_pixels(16)
        super().__init__(screen, bg=colours.card, padx=padding, pady=padding)
        self.configure(highlightthickness=scale_pixels(2), highlightbackground=colours.accent)
        self.configure(highlightcolor=colours.accent)
        self._screen, self._on_saved = screen, on_saved
        self._draft: Optional[PositionDraft] = None
        self._screen_shortcuts = screen.shortcuts
        Label(self, gettext("Save the position"), 17, bold=True)
        Label(self, gettext("Note"), 12, muted=True)
        self.note_editor = NoteEditor(self, screen.app, "", self.submit_form, min_line_count=3)
        self.note_editor.bind("<Escape>", self._handle_escape)
        Label(self, gettext("Tags, separated by commas"), 12, muted=True)
        self.tags_entry = Entry(self)
        Label(self, gettext("Collection"), 12, muted=True)
        collection_row = create_frame(self)
        self.collection_entry = Entry(collection_row, max_length=MAX_NAME_LENGTH)
        self.collection_entry.pack(side="left", fill="x", expand=True, padx=(0, scale_pixels(4)))
        MenuButton(collection_row, gettext("Choose"), self._get_collection_actions).pack(
            side="left"
        )
        button_row = create_frame(self)
        for button in (
            Button(button_row, gettext("Save"), self.submit_form, primary=True),
            Button(button_row, gettext("Cancel"), self.close_form),
        ):
            button.pack(side="left", fill="x", expand=True, padx=2, pady=(scale_pixels(10), 0))
        for entry in (self.tags_entry, self.collection_entry):
            entry.bind_key("<Return>", self.submit_form)
            entry.bind_key("<Escape>", self.close_form)
        for widget in self.winfo_children():
            widget.pack(fill="x", pady=scale_pixels(3))

    @property
    def is_edited(self) -> bool:
        return self._draft is not None and self._read_fields(self._draft) != self._draft

    def open_form(self, draft: PositionDraft) -> None:
        if self.is_edited:
            self.submit_form()
        self._draft = draft
        self.note_editor.load_text(draft.note)
        self.tags_entry.set_value(", ".join(draft.tags))
        self.collection_entry.set_value(draft.collection)
        self._screen.shortcuts = {"Escape": self.close_form}
        self.place(relx=0.5, rely=0.45, anchor="center", width=scale_pixels(WIDTH))
        self.lift()
        self.note_editor.focus_set()

    def submit_form(self) -> None:
        """Save the draft and close the form. If `save_draft` raises, the form stays open."""
        if self._draft:
            saved_position = save_draft(self._screen.app.log, self._read_fields(self._draft))
            self.close_form()
            message = gettext("Saved in {collection}.").format(collection=saved_position.collection)
            self._screen.app.show_message(message)
            self._on_saved(saved_position)

    def close_form(self) -> None:
        if self._draft:
            self._draft, self._screen.shortcuts = None, self._screen_shortcuts
            self.place_forget()
            self._screen.get_initial_focus().focus_set()

    def _handle_escape(self, _: Event) -> str:
        self.close_form()
        return "break"

    def _read_fields(self, draft: PositionDraft) -> PositionDraft:
        return draft._replace(
            collection=self.collection_entry.value.strip() or draft.collection,
            note=self.note_editor.value.strip(),
            tags=tuple(parse_tags(self.tags_entry.value)),
        )

    def _get_collection_actions(self) -> list[Action]:
        collection_names = list(list_collections(self._screen.app.log)) or [
            self.collection_entry.value
        ]
        return [
            Action(name, partial(self.collection_entry.set_value, name))
            for name in collection_names
        ]
