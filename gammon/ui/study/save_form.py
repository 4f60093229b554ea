"""The form that saves a position in a collection, with a note and tags."""

from functools import partial
from typing import Callable, Optional

from gammon.analysis.collections import SavedPosition, list_collections, parse_tags
from gammon.application.saving import PositionDraft, save_draft
from gammon.events.base import MAX_NAME_LENGTH
from gammon.i18n import gettext
from gammon.ui.screen import Screen
from gammon.ui.study.note_editor import NoteEditor
from gammon.ui.study.overlay_form import OverlayForm
from gammon.ui.study.unsaved_text import UnsavedTextHolder
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_frame
from gammon.ui.widgets.controls import Entry
from gammon.ui.widgets.keyboard import TkEvent
from gammon.ui.widgets.menu_button import MenuAction, MenuButton


class SaveForm(OverlayForm, UnsavedTextHolder):
    def __init__(self, screen: Screen, on_saved: Callable[[SavedPosition], object]) -> None:
        super().__init__(screen, gettext("Save the position"))
        self._on_saved = on_saved
        self._draft: Optional[PositionDraft] = None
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
        self._add_buttons(gettext("Save"), self.submit_form)
        for entry in (self.tags_entry, self.collection_entry):
            entry.bind_key("<Return>", self.submit_form)
            entry.bind_key("<Escape>", self.close_form)

    @property
    def is_edited(self) -> bool:
        return self._draft is not None and self._read_fields(self._draft) != self._draft

    def get_unsaved_text(self) -> str:
        return self.note_editor.value if self.is_edited else ""

    def open_form(self, draft: PositionDraft) -> None:
        if self.is_edited:
            self.submit_form()
        self._draft = draft
        self.note_editor.load_text(draft.note)
        self.tags_entry.set_value(", ".join(draft.tags))
        self.collection_entry.set_value(draft.collection)
        self._show_form(self.note_editor)

    def submit_form(self) -> None:
        """Save the draft and close the form. If `save_draft` raises, the form stays open."""
        if self._draft:
            saved_position = save_draft(self._screen.app.log, self._read_fields(self._draft))
            self.close_form()
            message = gettext("Saved in {collection}.").format(collection=saved_position.collection)
            self._screen.app.show_message(message)
            self._on_saved(saved_position)

    def close_form(self) -> None:
        self._draft = None
        super().close_form()

    def _handle_escape(self, _: TkEvent) -> str:
        self.close_form()
        return "break"

    def _read_fields(self, draft: PositionDraft) -> PositionDraft:
        return draft._replace(
            collection=self.collection_entry.value.strip() or draft.collection,
            note=self.note_editor.value.strip(),
            tags=tuple(parse_tags(self.tags_entry.value)),
        )

    def _get_collection_actions(self) -> list[MenuAction]:
        collection_names = list(list_collections(self._screen.app.log)) or [
            self.collection_entry.value
        ]
        return [
            MenuAction(name, partial(self.collection_entry.set_value, name))
            for name in collection_names
        ]
