"""The Collections screen: saved positions, filtered by collection, tag and note text."""

import tkinter as tk
from functools import partial
from typing import Optional

from gammon.analysis.collections import (
    SavedPosition,
    list_collections,
    list_saved_positions,
    remove_position,
    rename_collection,
)
from gammon.application.saving import PositionDraft, save_draft
from gammon.i18n import gettext, ngettext, pgettext
from gammon.importing.importer import POSITION_COLLECTION
from gammon.lessons.puzzles import Puzzle, create_collection_puzzles
from gammon.projections.history import format_match_length
from gammon.projections.profile import fold_name
from gammon.rules.notation import format_dice
from gammon.text.records import format_date
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.mistakes.browser import BrowserScreen
from gammon.ui.study.match_heading import SEPARATOR
from gammon.ui.study.note_editor import MAX_LINE_COUNT, NoteEditor
from gammon.ui.study.position_tools import PositionSource
from gammon.ui.study.record_scene import get_side_names
from gammon.ui.widgets.controls import Button, Dropdown, SearchEntry
from gammon.ui.widgets.filter_button import Filter
from gammon.ui.widgets.menu_button import MenuAction, MenuItem
from gammon.ui.widgets.table import Column, Table

MAX_NOTE_CELL_LENGTH = 200


class CollectionsScreen(BrowserScreen):
    screen_id = ScreenId.COLLECTIONS

    def __init__(self, app: AppContext) -> None:
        super().__init__(app, gettext("Collections"), gettext("Mistakes"), ScreenId.MISTAKES)
        self._removed_positions: list[SavedPosition] = []
        self.collection_menu: Dropdown[Optional[str]] = Dropdown(
            self.toolbar, {None: ""}, self.update_view, 160
        )
        self.search_entry = SearchEntry(
            self.toolbar, gettext("Search the notes"), self.update_view, width=170
        )
        self.complete_toolbar({"tag": Filter("", {None: ""})})
        self.table: Table[SavedPosition] = Table(
            self.list_frame,
            [
                Column(gettext("Decision"), _format_decision, _format_decision),
                Column(gettext("Note"), _format_note, _format_note, min_width=200),
                Column(gettext("Tags"), _format_tags, _format_tags, min_width=80, drop_order=2),
                Column(
                    gettext("Collection"),
                    _format_collection,
                    _format_collection,
                    min_width=100,
                    drop_order=1,
                ),
            ],
            gettext("No saved positions here. Save position, in Review or Position, adds one."),
            on_activate=lambda _: self.open_editor(),
            on_select=self._show_selected_position,
        )
        self.table.pack(fill="both", expand=True)
        self._undo_button = Button(
            self.list_footer, gettext("Undo the removal"), self._undo_removal
        )
        self.note_view = NoteEditor(
            self.text_frame, app, gettext("No note"), min_line_count=MAX_LINE_COUNT
        )
        self.note_view.pack(fill="x")
        self.tools.on_saved = lambda _: self.on_show()
        self.shortcuts |= {
            "Control-s": self._edit_position,
            "Delete": self._remove_position,
            "Control-z": self._undo_removal,
        }

    def on_show(self) -> None:
        log = self.app.log
        self.collection_menu.set_options(
            {None: gettext("All collections")}
            | {
                name: f"{_translate_name(name)} ({count})"
                for name, count in list_collections(log).items()
            }
        )
        tags = {fold_name(tag): tag for row in list_saved_positions(log) for tag in row.tags}
        tag_labels = dict([(None, gettext("Any tag")), *sorted(tags.items())])
        self.filter_button.set_filters({"tag": Filter(gettext("Tags"), tag_labels)})
        super().on_show()

    def get_initial_focus(self) -> tk.Misc:
        return self.table

    def update_view(self) -> None:
        collection, tag = self.collection_menu.value, self.filter_button.values["tag"]
        rows = list_saved_positions(self.app.log, collection, tag, self.search_entry.value)
        index = self.table.selected_index or 0
        self.table.set_rows(rows)
        if not self.table.selected_row:
            self.table.select_row(min(index, len(rows) - 1), notify=False)
        self._show_selected_position()
        template = ngettext("{count:,} position.", "{count:,} positions.", len(rows))
        self.count_label.set_text(template.format(count=len(rows)))
        if self._removed_positions:
            self._undo_button.pack(side="right")
        else:
            self._undo_button.pack_forget()

    def list_menu_items(self) -> list[MenuItem]:
        name = self.collection_menu.value or ""
        rename = partial(self._rename_collection, name)
        ask_name = partial(
            self.prompt.ask_name, gettext("New name"), gettext("Rename"), rename, name
        )
        return [MenuAction(gettext("Rename the collection..."), ask_name, is_enabled=bool(name))]

    def list_position_items(self) -> list[MenuItem]:
        _, *share_actions = self.tools.list_menu_items()  # Edit replaces Save position
        return [
            MenuAction(gettext("Edit"), self._edit_position, key_hint="Ctrl+S"),
            MenuAction(gettext("Remove"), self._remove_position, key_hint="Delete"),
            None,
            *share_actions,
        ]

    def list_puzzles(self) -> list[Puzzle]:
        return create_collection_puzzles(self.table.rows)

    def _show_selected_position(self) -> None:
        saved_position = self.table.selected_row
        if not saved_position:
            self.show_preview(None)
            return
        position = saved_position.record.position
        caption_parts = (
            _format_collection(saved_position),
            gettext(position.variant.title),
            format_match_length(position.scoring_context.length),
            format_date(saved_position.time),
            _format_tags(saved_position),
        )
        source = PositionSource(
            saved_position.record,
            get_side_names(),
            saved_position.match_id,
            saved_position.version,
            saved_position.note,
        )
        self.show_preview(source, SEPARATOR.join(filter(None, caption_parts)))
        self.note_view.load_text(saved_position.note)

    def _edit_position(self) -> None:
        if saved_position := self.table.selected_row:
            self.tools.edit_draft(PositionDraft.from_saved(saved_position))

    def _remove_position(self) -> None:
        if saved_position := self.table.selected_row:
            remove_position(self.app.log, saved_position)
            self._removed_positions.append(saved_position)
            self.on_show()

    def _undo_removal(self) -> None:
        if self._removed_positions:
            save_draft(self.app.log, PositionDraft.from_saved(self._removed_positions[-1]))
            self._removed_positions.pop()
            self.table.focus_set()
            self.on_show()

    def _rename_collection(self, old_name: str, new_name: str) -> None:
        rename_collection(self.app.log, old_name, new_name)
        self.on_show()


def _translate_name(collection: str) -> str:
    """The collection of imported positions is stored under its English name."""
    return pgettext("positions", "Imported") if collection == POSITION_COLLECTION else collection


def _format_collection(saved_position: SavedPosition) -> str:
    return _translate_name(saved_position.collection)


def _format_note(saved_position: SavedPosition) -> str:
    return " ".join(saved_position.note[:MAX_NOTE_CELL_LENGTH].split())


def _format_tags(saved_position: SavedPosition) -> str:
    return ", ".join(saved_position.tags)


def _format_decision(saved_position: SavedPosition) -> str:
    record = saved_position.record
    if dice := record.position.dice:
        return gettext("Play {dice}").format(dice=format_dice(dice))
    return gettext("Take?") if record.is_doubled else gettext("Double?")
