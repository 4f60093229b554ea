"""The Collections screen: saved positions, filtered by collection, tag and note text."""

import textwrap
import tkinter as tk
from typing import Optional

from gammon.analysis.collections import (
    SavedPosition,
    list_collections,
    list_saved_positions,
    remove_position,
    rename_collection,
)
from gammon.application.saving import PositionDraft, save_draft
from gammon.events.base import MAX_NAME_LENGTH
from gammon.events.log import parse_local_time
from gammon.i18n import gettext, ngettext
from gammon.lessons.puzzles import create_collection_puzzles
from gammon.projections.history import format_match_length
from gammon.projections.profile import fold_name
from gammon.rules.notation import format_dice
from gammon.rules.position_record import PositionRecord
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.mistakes.browser import BrowserScreen
from gammon.ui.study.match_heading import SEPARATOR
from gammon.ui.study.note_editor import MAX_LINE_COUNT, NoteEditor
from gammon.ui.study.position_tools import PositionSource
from gammon.ui.study.record_scene import get_side_names
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.controls import Action, Button, Dropdown, Entry
from gammon.ui.widgets.fitted_table import FittedTableView
from gammon.ui.widgets.table_view import Column

MIN_NOTE_LENGTH = 20
TABLE_PIXELS_PER_NOTE_CHARACTER = 14  # the note occupies about half of the table width


class CollectionsScreen(BrowserScreen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app, gettext("Collections"), gettext("Mistakes"), ScreenId.MISTAKES)
        self._removed_positions: list[SavedPosition] = []
        filter_row = self.filter_row
        self.collection_menu: Dropdown[Optional[str]] = Dropdown(
            filter_row, {None: ""}, self._update_results, 220
        )
        self.tag_menu: Dropdown[Optional[str]] = Dropdown(
            filter_row, {None: ""}, self._update_results, 160
        )
        self.search_entry = Entry(filter_row, gettext("Search the notes"))
        self.search_entry.bind_key("<KeyRelease>", self._update_results)
        self.name_entry = Entry(filter_row, gettext("New name"), max_length=MAX_NAME_LENGTH)
        self.name_entry.bind_key("<Return>", self._rename_collection)
        self._rename_button = Button(filter_row, gettext("Rename"), self._rename_collection)
        self.table: FittedTableView[SavedPosition] = FittedTableView(
            self.list_frame,
            {
                "decision": Column(
                    gettext("Decision"),
                    0,
                    lambda saved_position: _format_decision(saved_position.record),
                ),
                "note": Column(gettext("Note"), 0, self._truncate_note),
                "tags": Column(
                    gettext("Tags"), 100, lambda saved_position: ", ".join(saved_position.tags)
                ),
                "collection": Column(
                    gettext("Collection"), 0, lambda saved_position: saved_position.collection
                ),
            },
            optional_keys=("collection", "tags"),
            empty_text=gettext(
                "No saved positions here. Save position, in Review or Position, adds one."
            ),
            on_activate=lambda _: self.open_editor(),
            on_select=self._show_selected_position,
        )
        self.table.grid(row=0, sticky="nsew")
        self.table.lower()  # first in the Tab order
        self.table.bind("<Configure>", lambda _: self.table.redraw_rows(), "+")
        Button(self.list_buttons, gettext("Drill these"), self._start_results_drill, True, True)
        self._undo_button = Button(
            self.list_buttons, gettext("Undo the removal"), self._undo_removal, is_compact=True
        )
        self.note_view = NoteEditor(
            self.text_frame, app, gettext("No note"), min_line_count=MAX_LINE_COUNT
        )
        self.note_view.pack(fill="x")
        Button(self.preview_buttons, gettext("Remove"), self._remove_position, is_compact=True)
        self.create_tools()
        self.tools.on_saved = lambda _: self.on_show()
        self.tools.save_button.set_action(Action(gettext("Edit"), self._edit_position))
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
                name: f"{name} ({position_count})"
                for name, position_count in list_collections(log).items()
            }
        )
        tags = {
            fold_name(tag): tag
            for saved_position in list_saved_positions(log)
            for tag in saved_position.tags
        }
        self.tag_menu.set_options({None: gettext("Any tag")} | dict(sorted(tags.items())))
        self._update_results()

    def get_initial_focus(self) -> tk.Misc:
        return self.table.tree

    def _truncate_note(self, saved_position: SavedPosition) -> str:
        """Truncate `saved_position.note` to a length proportional to the table width."""
        max_length = self.table.winfo_width() // scale_pixels(TABLE_PIXELS_PER_NOTE_CHARACTER)
        max_length = max(max_length, MIN_NOTE_LENGTH)
        return textwrap.shorten(
            saved_position.note[: 2 * max_length], max_length, placeholder="..."
        )

    def _update_results(self) -> None:
        collection, index = self.collection_menu.value, self.table.selected_index or 0
        rows = list_saved_positions(
            self.app.log, collection, self.tag_menu.value, self.search_entry.value
        )
        self.table.set_rows(rows)
        if not self.table.selected_row:
            self.table.select_row(min(index, len(rows) - 1))
        self._show_selected_position()
        template = ngettext("{count:,} position.", "{count:,} positions.", len(rows))
        self.count_label.set_text(template.format(count=len(rows)))
        self.list_buttons.set_child_visible(self._undo_button, self._removed_positions)
        self.list_buttons.update_layout()
        self.filter_row.set_child_visible(self.name_entry, collection)
        self.filter_row.set_child_visible(self._rename_button, collection)
        self.filter_row.update_layout()

    def _show_selected_position(self) -> None:
        saved_position = self.table.selected_row
        if not saved_position:
            self.show_preview(None)
            return
        position = saved_position.record.position
        caption_parts = (
            saved_position.collection,
            gettext(position.variant.title),
            format_match_length(position.scoring_context.length),
            f"{parse_local_time(saved_position.time):%Y-%m-%d}",
            ", ".join(saved_position.tags),
        )
        source = PositionSource(
            saved_position.record, get_side_names(), saved_position.match_id, saved_position.version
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
            self.table.tree.focus_set()
            self.on_show()

    def _rename_collection(self) -> None:
        if old_name := self.collection_menu.value:
            rename_collection(self.app.log, old_name, self.name_entry.value)
            self.name_entry.set_value("")
            self.collection_menu.focus_set()
            self.on_show()

    def _start_results_drill(self) -> None:
        self.start_drill(create_collection_puzzles(self.table.rows), ScreenId.COLLECTIONS)


def _format_decision(record: PositionRecord) -> str:
    if dice := record.position.dice:
        return gettext("Play {dice}").format(dice=format_dice(dice))
    return gettext("Take?") if record.doubled else gettext("Double?")
