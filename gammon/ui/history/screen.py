"""The History screen: the match table, with search, filters and export."""

import tkinter as tk
from functools import partial
from typing import Callable, Optional

from gammon.analysis.statistics import query_match_prs
from gammon.i18n import gettext, ngettext, pgettext
from gammon.play.profile import set_match_removed
from gammon.projections.history import (
    MatchRow,
    format_match_length,
    list_corrupt_matches,
    list_matches,
    search_matches,
)
from gammon.rules.players import BLACK, SIDE_NAMES, WHITE
from gammon.rules.variants import VARIANTS
from gammon.text.analysis_names import format_pr
from gammon.text.level_names import get_level_names
from gammon.text.records import format_match_event, format_match_status, format_start_time
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.history.export_tools import ExportTools
from gammon.ui.screen import (
    Screen,
    create_right_frame,
    get_variant_filter_titles,
    pack_horizontally,
)
from gammon.ui.study.queue_status import QueueStatusView
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame
from gammon.ui.widgets.controls import Action, Button, Dropdown, Entry
from gammon.ui.widgets.fitted_table import FittedTableView
from gammon.ui.widgets.table_view import PAGE_SIZE, Column

MIN_NAME_WIDTH = 200
MIN_EVENT_WIDTH = 240
MAX_QUERY_LENGTH = 100
_STATUS_PREDICATES: dict[str, Callable[[MatchRow], object]] = {
    "finished": lambda row: row.finished,
    "unfinished": lambda row: not row.finished,
    "played": lambda row: row.source != "imported",
    "imported": lambda row: row.source == "imported",
}
_UNRATED = (None, None)


class HistoryScreen(Screen):
    section = ScreenId.HISTORY

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._rows: list[MatchRow] = []  # newest first
        self._cache_key: object = None
        self._applied_query = ""
        self._prs_by_match_id: dict[str, tuple[Optional[float], Optional[float]]] = {}
        self._level_names = get_level_names()
        self._build_heading()
        self._build_filters()
        card, content = create_card(self)
        self.table: FittedTableView[MatchRow] = FittedTableView(
            content,
            self._create_columns(),
            optional_keys=("event", "status", "variant"),
            on_activate=self._open_match,
            on_select=self._show_selection,
        )
        self._details_label = Label(content, size=13, muted=True, wrap=True)
        self._details_label.pack(
            side="bottom", fill="x", padx=scale_pixels(6), pady=(scale_pixels(6), 0)
        )
        self.table.pack(fill="both", expand=True)
        self._build_actions()
        card.pack(fill="both", expand=True)

    def get_initial_focus(self) -> tk.Misc:
        return self.table.tree

    def on_show(self) -> None:
        self._queue_view.start_listening()
        self._load_matches()

    def on_hide(self) -> None:
        self._queue_view.stop_listening()

    @property
    def _selected_row(self) -> MatchRow:
        assert self.table.selected_row
        return self.table.selected_row

    def _build_heading(self) -> None:
        heading = self.create_heading(gettext("History"))
        self._queue_view = QueueStatusView(heading, self.app, self._update_ratings)
        toolbar = create_right_frame(heading)
        self._queue_view.pack(side="left", padx=scale_pixels(8))
        pack_horizontally(
            Button(toolbar, gettext("Import..."), partial(self.app.show_screen, ScreenId.IMPORT)),
            Button(
                toolbar,
                gettext("Save as CSV..."),
                lambda: self.save_table("history", self.table.iterate_cells()),
            ),
        )

    def _build_filters(self) -> None:
        row = create_frame(self)
        row.pack(fill="x", pady=(0, scale_pixels(10)))
        placeholder = gettext("Name, event, round or place")
        self.search_entry = Entry(row, placeholder, width=290, max_length=MAX_QUERY_LENGTH)
        for sequence in ("<KeyRelease>", "<ButtonRelease>"):  # a mouse button can paste text
            self.search_entry.bind_key(sequence, self._handle_query_change)
        self.variant_menu = Dropdown(
            row, get_variant_filter_titles(), self._apply_filters, width=170
        )
        status_labels = {
            "all": gettext("All matches"),
            "finished": pgettext("matches", "Finished"),
            "unfinished": pgettext("matches", "Unfinished"),
            "played": gettext("Played here"),
            "imported": gettext("Imported"),
            "removed": pgettext("matches", "Removed"),
        }
        self.status_menu = Dropdown(row, status_labels, self._load_matches, width=180)
        pack_horizontally(self.search_entry, self.variant_menu, self.status_menu)
        self._count_label = Label(row, muted=True)
        self._count_label.pack(side="right", padx=scale_pixels(4))

    def _build_actions(self) -> None:
        app, row = self.app, create_frame(self)
        row.pack(side="bottom", fill="x", pady=(scale_pixels(10), 0))
        self._resume_button = Button(
            row, gettext("Resume"), lambda: app.play_match(self._selected_row.id)
        )
        self._remove_button = Button(row, gettext("Remove"), self._toggle_removal)
        self._match_buttons = [
            Button(row, gettext("Review"), lambda: app.review_match(self._selected_row.id), True),
            Button(
                row,
                gettext("Report"),
                lambda: app.show_screen(ScreenId.MATCH_REPORT, match_id=self._selected_row.id),
            ),
            self._resume_button,
            self._remove_button,
        ]
        pack_horizontally(*self._match_buttons)
        for button in self._match_buttons:
            tk.Misc.lift(button)  # the stacking order is the Tab order
        self.export_tools = ExportTools(row, self)
        self.export_tools.pack(side="right")

    def _create_columns(self) -> dict[str, Column]:
        def create_player_column(side: int) -> Column:
            return Column(
                gettext(SIDE_NAMES[side]), MIN_NAME_WIDTH, partial(self._format_player, side)
            )

        def create_pr_column(side: int) -> Column:
            return Column(
                gettext("PR"),
                0,
                lambda row: (self._get_pr(side, row) is None, self._get_pr(side, row)),
                lambda row: format_pr(self._get_pr(side, row)),
                glossary_term="pr",
            )

        return {
            "date": Column(
                gettext("Date"),
                0,
                lambda row: row.started or "",
                lambda row: format_start_time(row.started),
            ),
            "white": create_player_column(WHITE),
            "white_pr": create_pr_column(WHITE),
            "black": create_player_column(BLACK),
            "black_pr": create_pr_column(BLACK),
            "score": Column(
                gettext("Score"),
                0,
                lambda row: row.white_score - row.black_score,
                lambda row: f"{row.white_score} - {row.black_score}",
            ),
            "length": Column(
                gettext("Length"),
                0,
                lambda row: row.length,
                lambda row: format_match_length(row.length, row.games),
            ),
            "variant": Column(gettext("Game"), 0, lambda row: gettext(VARIANTS[row.variant].title)),
            "status": Column(gettext("Status"), 0, format_match_status),
            "event": Column(gettext("Event"), MIN_EVENT_WIDTH, format_match_event),
        }

    def _format_player(self, side: int, row: MatchRow) -> str:
        name = row.get_player_names(self.app.players)[side]
        level = (row.white_level, row.black_level)[side]
        return f"{name} ({self._level_names[level]})" if level else name

    def _get_pr(self, side: int, row: MatchRow) -> Optional[float]:
        if row.id not in self._prs_by_match_id:  # cache miss: a row beyond the first page
            self._load_prs(self._rows)
        return self._prs_by_match_id[row.id][side]

    def _load_prs(self, rows: list[MatchRow]) -> None:
        match_ids = [row.id for row in rows]
        self._prs_by_match_id = dict.fromkeys(match_ids, _UNRATED)
        self._prs_by_match_id.update(query_match_prs(self.app.log, match_ids))

    def _update_ratings(self) -> None:
        self._load_prs(self.table.rows[:PAGE_SIZE])
        self.table.redraw_rows()

    def _load_matches(self) -> None:
        log, shows_removed = self.app.log, self.status_menu.value == "removed"
        cache_key = log, log.get_last_position(), shows_removed
        if self._cache_key != cache_key:
            self.app.players.load_new_events()
            self._rows, self._cache_key = list_matches(log, shows_removed)[::-1], cache_key
            if corrupt_count := len(list_corrupt_matches(log)):
                message = ngettext(
                    "{count:,} damaged match cannot be listed.",
                    "{count:,} damaged matches cannot be listed.",
                    corrupt_count,
                )
                self.app.show_message(message.format(count=corrupt_count), is_error=True)
        self._apply_filters()

    def _handle_query_change(self) -> None:
        if self.search_entry.value != self._applied_query:
            self._apply_filters()

    def _apply_filters(self) -> None:
        self._applied_query = self.search_entry.value
        rows = search_matches(self._rows, self.app.players, self._applied_query)
        if variant := self.variant_menu.value:
            rows = [row for row in rows if row.variant == variant]
        if predicate := _STATUS_PREDICATES.get(self.status_menu.value):
            rows = list(filter(predicate, rows))
        if self._rows or self.status_menu.value == "removed":
            self.table.empty.set_text(gettext("No match fits these filters."))
        else:
            self.table.empty.set_text(
                gettext(
                    "No matches yet. Start a new game, or import your matches from another program."
                )
            )
        self._load_prs(rows[:PAGE_SIZE])
        has_events = any(row.event or row.round or row.place for row in rows)
        column_visibility = {"event": has_events, "variant": len({row.variant for row in rows}) > 1}
        self.table.set_hidden_keys(
            [key for key, is_visible in column_visibility.items() if not is_visible]
        )
        self.table.set_rows(rows)
        count_text = ngettext("{count:,} match", "{count:,} matches", len(rows))
        self._count_label.set_text(count_text.format(count=len(rows)))
        if not self.table.selected_row:
            self.table.select_row(0)
        self._show_selection()

    def _show_selection(self) -> None:
        row = self.table.selected_row
        for button in self._match_buttons:
            button.set_enabled(row and (button is not self._resume_button or row.resumable))
        text = gettext("Restore") if self.status_menu.value == "removed" else gettext("Remove")
        self._remove_button.set_action(Action(text, self._toggle_removal))
        self.export_tools.set_matches(row, self.table.rows)
        # Repeat the values of the columns that are hidden in a narrow window.
        details = (
            [
                gettext(VARIANTS[row.variant].title),
                format_match_status(row),
                format_match_event(row),
            ]
            if row
            else []
        )
        self._details_label.set_text("  ·  ".join(filter(None, details)))

    def _open_match(self, row: MatchRow) -> None:
        if row.resumable:
            self.app.play_match(row.id)
        else:
            self.app.review_match(row.id)

    def _toggle_removal(self) -> None:
        row = self._selected_row
        set_match_removed(self.app.log, row.id, not row.removed)
        self.app.forget_match(row.id)
        if row.removed:
            self.app.show_message(gettext("Restored."))
            self.app.analysis_queue.check_for_games()
        else:
            self.app.show_message(gettext("Removed. The Removed filter brings it back."))
        self._load_matches()
