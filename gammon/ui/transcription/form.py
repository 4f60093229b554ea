"""The form that starts a transcription, or corrects a recorded match's players, rules and event."""

import tkinter as tk
from typing import Any, Optional, TypeVar

from gammon.application.transcription.details import (
    MatchDetails,
    TranscriptionRow,
    correct_match_details,
    list_transcriptions,
    read_match_details,
    start_transcription,
    suggest_match_details,
)
from gammon.events.base import MAX_LABEL_LENGTH
from gammon.i18n import gettext
from gammon.play.aggregate import MatchAggregate
from gammon.projections.history import format_match_length
from gammon.projections.profile import COMPUTER
from gammon.projections.timeline import Timeline
from gammon.rules.variants import VARIANTS
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.screen import Screen, get_variant_titles
from gammon.ui.study.match_heading import SEPARATOR, format_match_title
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame, set_visible
from gammon.ui.widgets.controls import Button, Dropdown, Entry, Switch
from gammon.ui.widgets.name_entry import NameEntry
from gammon.ui.widgets.table import Cell, Column, Table

WidgetT = TypeVar("WidgetT", bound=tk.Widget)
FIELD_WIDTH = 360
MAX_OFFERED_LENGTH = 25


class TranscriptionFormScreen(Screen):
    section = ScreenId.HISTORY

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._match_id: Optional[str] = None  # None for a new match
        self.create_heading(gettext("Transcribe a match"))
        form_card, self._form = create_card(self)
        form_card.pack(side="left", fill="y", padx=(0, scale_pixels(12)))
        self._form.columnconfigure(1, minsize=scale_pixels(FIELD_WIDTH))
        self._create_fields(self._form)
        list_card, list_frame = create_card(self, gettext("Unfinished transcriptions"))
        list_card.pack(fill="both", expand=True)
        self.unfinished_table: Table[TranscriptionRow] = Table(
            list_frame,
            [Column("", self._format_match, min_width=100)],
            gettext("A transcription that you leave waits here."),
            on_activate=lambda row: app.show_screen(ScreenId.TRANSCRIPTION, match_id=row.id),
            activates_on_click=True,
        )
        self.unfinished_table.pack(fill="both", expand=True)

    def _create_fields(self, form: tk.Frame) -> None:
        self.name_entries = [
            self._add_row(title, NameEntry(form, self._list_player_names))
            for title in (gettext("Bottom player"), gettext("Top player"))
        ]
        self.variant_menu = self._add_row(
            gettext("Game"), Dropdown(form, get_variant_titles(), self._handle_variant_change)
        )
        self.length_menu: Dropdown[int] = self._add_row(
            gettext("Length"), Dropdown(form, {0: ""}, self._update_switches)
        )
        rules_frame = self._add_row(gettext("Rules"), create_frame(form))
        self.switches = {
            field_name: Switch(rules_frame, text, False, self._update_switches)
            for field_name, text in (
                ("doubling", gettext("Cube")),
                ("sport_rules", gettext("Sport rules")),
                ("jacoby", gettext("Jacoby rule")),
                ("allows_beavers", gettext("Beavers")),
            )
        }
        for index, switch in enumerate(self.switches.values()):
            switch.grid(row=index // 2, column=index % 2, sticky="w", padx=(0, scale_pixels(8)))
        self._no_cube_label = Label(rules_frame, gettext("No cube"))
        self._no_cube_label.grid(row=0, column=0)
        self.entries = {
            field_name: self._add_row(title, Entry(form, max_length=MAX_LABEL_LENGTH))
            for field_name, title in (
                ("date_text", gettext("Date")),
                ("event", gettext("Event")),
                ("round", gettext("Round")),
            )
        }
        self._fields: dict[str, Any] = {**self.switches, **self.entries}  # by `MatchDetails` field
        for entry in self.entries.values():
            entry.bind_key("<Return>", self._submit_form)
        self._add_row("", Button(form, gettext("Enter the moves"), self._submit_form, primary=True))

    def set_arguments(self, match_id: str) -> None:
        self._match_id = match_id

    def on_show(self) -> None:
        """A new match starts with the variant, length and event of the last transcription."""
        log, rows = self.app.log, list_transcriptions(self.app.log)
        self.unfinished_table.set_rows([row for row in rows if not row.finished])
        if self._match_id:
            details = read_match_details(Timeline.load_match(log, self._match_id), self.app.players)
        else:
            details = suggest_match_details(rows[0] if rows else None)
        self._load_details(details)

    def on_hide(self) -> None:
        self._match_id = None

    def get_initial_focus(self) -> tk.Misc:
        return self.name_entries[0].get_input_widget()

    def _add_row(self, title: str, widget: WidgetT) -> WidgetT:
        row, padding = self._form.grid_size()[1], (scale_pixels(10 if title else 22), 0)
        label = Label(self._form, title, muted=True)
        label.grid(row=row, column=0, sticky="w", padx=(0, scale_pixels(12)), pady=padding)
        widget.grid(row=row, column=1, sticky="ew", pady=padding)
        return widget

    def _list_player_names(self) -> list[str]:
        players = self.app.players
        return sorted(name for player, name in players.names.items() if player != COMPUTER)

    def _format_match(self, row: TranscriptionRow) -> Cell:
        details = (
            format_match_length(row.length, 2),
            f"{row.white_score}-{row.black_score}",
            row.event,
        )
        player_names = self.app.players.get_name(row.white), self.app.players.get_name(row.black)
        return Cell(format_match_title(player_names), detail=SEPARATOR.join(filter(None, details)))

    def _load_details(self, details: MatchDetails) -> None:
        for entry, name in zip(self.name_entries, details.player_names):
            entry.set_value(name)
        self.variant_menu.set_value(details.variant)
        lengths = [*range(MAX_OFFERED_LENGTH + 1), details.length]
        self.length_menu.set_options({length: format_match_length(length, 2) for length in lengths})
        self.length_menu.set_value(details.length)
        for field_name, field in self._fields.items():
            field.set_value(getattr(details, field_name))
        self._update_switches()

    def _handle_variant_change(self) -> None:
        self.switches["doubling"].set_value(VARIANTS[self.variant_menu.value].has_cube_by_default)
        self._update_switches()

    def _update_switches(self) -> None:
        variant, switches = VARIANTS[self.variant_menu.value], self.switches
        if variant.has_sport_rules and switches["sport_rules"].value:
            switches["doubling"].set_value(True)  # sport rules include the cube
        is_money_cube = switches["doubling"].value and not self.length_menu.value
        set_visible(self._no_cube_label, not variant.allows_cube)
        set_visible(switches["doubling"], variant.allows_cube)
        set_visible(switches["sport_rules"], variant.has_sport_rules)
        set_visible(switches["jacoby"], is_money_cube)
        set_visible(switches["allows_beavers"], is_money_cube)

    def _submit_form(self) -> None:
        app, match_id = self.app, self._match_id
        details = MatchDetails(
            (self.name_entries[0].value, self.name_entries[1].value),
            self.variant_menu.value,
            self.length_menu.value,
            **{name: field.value for name, field in self._fields.items()},
        )
        if match_id:
            correct_match_details(MatchAggregate(app.log, match_id), app.players, details)
        else:
            match_id = start_transcription(app.log, app.players, details)
        app.show_screen(ScreenId.TRANSCRIPTION, match_id=match_id)
