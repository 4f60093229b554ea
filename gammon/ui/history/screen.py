"""The History screen: the table of matches, with search, filters and export."""

import tkinter as tk
from functools import partial
from operator import attrgetter
from typing import Callable, Optional

from gammon.analysis.ratings import MIN_RATED_DECISION_COUNT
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
from gammon.ui.records_screen import RecordsScreen, get_variant_filter
from gammon.ui.screen import create_right_frame, pack_horizontally
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import Label, create_card, create_frame
from gammon.ui.widgets.controls import Button, SearchEntry
from gammon.ui.widgets.filter_button import SEPARATOR, Filter
from gammon.ui.widgets.menu_button import MenuAction, MenuItem, Submenu
from gammon.ui.widgets.table import Cell, Column, Table
from gammon.ui.widgets.table_layout import iterate_cells

PAGE_SIZE = 100  # the PR of later rows is loaded when first needed
MIN_NAME_WIDTH = 140
UNTRUNCATED_WIDTH = 300  # a `min_width` above the width of any date, number or label
MIN_EVENT_WIDTH = 120
_CSV_COLUMN_KEYS = "date white white_pr black black_pr score length variant status event".split()
_STATUS_PREDICATES: dict[str, Callable[[MatchRow], object]] = {
    "finished": lambda row: row.finished,
    "unfinished": lambda row: not row.finished,
    "played": lambda row: row.source != "imported" and not row.practice,
    "imported": lambda row: row.source == "imported" and not row.transcribed,
    "transcribed": lambda row: row.transcribed,
    "practice": lambda row: row.practice,
}


class HistoryScreen(RecordsScreen):
    section = ScreenId.HISTORY

    def __init__(self, app: AppContext) -> None:
        super().__init__(app, gettext("History"))
        self._rows: list[MatchRow] = []  # newest first
        self._cache_key: object = None
        self._prs_by_match_id: dict[str, tuple[Optional[float], Optional[float]]] = {}
        self._level_names = get_level_names()
        self._columns = self._create_columns()
        placeholder = gettext("Name, event, round or place")
        self.search_entry = SearchEntry(self.toolbar, placeholder, self.update_view, width=260)
        status_labels = {
            "all": gettext("All matches"),
            "finished": pgettext("matches", "Finished"),
            "unfinished": pgettext("matches", "Unfinished"),
            "played": gettext("Played here"),
            "imported": pgettext("matches", "Imported"),
            "transcribed": pgettext("matches", "Transcribed"),
            "practice": pgettext("matches", "Practice"),
            "removed": pgettext("matches", "Removed"),
        }
        self.complete_toolbar(
            {"variant": get_variant_filter(), "status": Filter(gettext("Status"), status_labels)}
        )
        card, content = create_card(self)
        self.table: Table[MatchRow] = Table(
            content, [], on_activate=self._open_match, on_select=self._show_selection, row_height=28
        )
        self._details_label = Label(content, size=13, muted=True, wrap=True)
        self._count_label = Label(content, size=13, muted=True)
        self.table.grid(columnspan=2, sticky="nsew")
        self._details_label.grid(row=1, column=0, sticky="ew", padx=scale_pixels(6))
        self._count_label.grid(row=1, column=1, padx=scale_pixels(10))
        content.columnconfigure(0, weight=1)
        content.rowconfigure(0, weight=1)
        self._create_button_row()
        card.pack(fill="both", expand=True)

    def get_initial_focus(self) -> tk.Misc:
        return self.table

    def update_view(self) -> None:
        variant, status = self.filter_button.values["variant"], self.filter_button.values["status"]
        self._load_matches(shows_removed=status == "removed")
        rows = search_matches(self._rows, self.app.players, self.search_entry.value)
        if variant:
            rows = [row for row in rows if row.variant == variant]
        if status in _STATUS_PREDICATES:
            rows = list(filter(_STATUS_PREDICATES[status], rows))
        self.table.set_empty_text(
            gettext("No match fits these filters.")
            if self._rows or status == "removed"
            else gettext(
                "No matches yet. Start a new game, or import your matches from another program."
            )
        )
        is_shown_by_key = {
            "event": any(row.event or row.round or row.place for row in rows),
            "variant": len({row.variant for row in rows}) > 1,
        }
        self._prs_by_match_id.clear()
        self.table.set_columns(
            [column for key, column in self._columns.items() if is_shown_by_key.get(key, True)]
        )
        self.table.set_rows(rows)
        self.table.select_row(self.table.selected_index or 0, notify=False)
        count_text = ngettext("{count:,} match", "{count:,} matches", len(rows))
        self._count_label.set_text(count_text.format(count=len(rows)))
        self._show_selection()

    def update_ratings(self) -> None:
        self._prs_by_match_id.clear()
        self.table.redraw_rows()

    def list_menu_items(self) -> list[MenuItem]:
        items: list[MenuItem] = []
        if row := self.table.selected_row:
            show_report = partial(self.app.show_screen, ScreenId.MATCH_REPORT, match_id=row.id)
            items = [
                MenuAction(gettext("Match report"), show_report),
                MenuAction(gettext("Export..."), partial(self._export_tools.export_match, row)),
                MenuAction(
                    gettext("Restore") if row.removed else gettext("Remove"),
                    partial(self._toggle_removal, row),
                ),
                None,
            ]
            if row.source == "imported" and not row.removed:
                items.insert(1, MenuAction(gettext("Correct the moves"), self._resume_match))
        format_actions = self._export_tools.list_format_actions(self.table.rows)
        return [
            *items,
            Submenu(gettext("Export all listed"), format_actions),
            MenuAction(gettext("Save as CSV..."), self._save_csv),
        ]

    def _create_button_row(self) -> None:
        app, row = self.app, create_frame(self)
        row.pack(side="bottom", fill="x", pady=(scale_pixels(10), 0))
        self._review_button = Button(row, gettext("Review"), self._review_match, primary=True)
        self._resume_button = Button(row, gettext("Resume"), self._resume_match)
        pack_horizontally(self._review_button, self._resume_button)
        self._export_tools = ExportTools(self, row)
        frame = create_right_frame(row)
        for text, screen_id in (
            (gettext("Transcribe"), ScreenId.TRANSCRIPTION_FORM),
            (gettext("Import..."), ScreenId.IMPORT),
        ):
            button = Button(frame, text, partial(app.show_screen, screen_id))
            button.pack(side="left", padx=(scale_pixels(4), 0))

    def _create_columns(self) -> dict[str, Column]:
        def format_date(row: MatchRow) -> Cell:
            return Cell(format_start_time(row.started), "muted")

        def format_length(row: MatchRow) -> str:
            return format_match_length(row.length, row.games)

        def format_variant(row: MatchRow) -> str:
            return gettext(VARIANTS[row.variant].title)

        def format_status(row: MatchRow) -> Cell:
            return Cell(format_match_status(row), "muted" if row.finished else "warning")

        columns = {
            "date": Column(gettext("Date"), format_date, lambda row: row.started or ""),
            "white": self._create_player_column(WHITE),
            "black": self._create_player_column(BLACK),
            "score": Column(
                gettext("Score"),
                lambda row: Cell(f"{row.white_score} - {row.black_score}", is_bold=True),
                lambda row: row.white_score - row.black_score,
            ),
            "white_pr": self._create_pr_column(WHITE, gettext("White's PR")),
            "black_pr": self._create_pr_column(BLACK, gettext("Black's PR")),
            "length": Column(gettext("Length"), format_length, attrgetter("length")),
            "variant": Column(gettext("Game"), format_variant, format_variant, drop_order=2),
            "status": Column(
                gettext("Status"), format_status, format_match_status, min_width=100, drop_order=3
            ),
            "event": Column(
                gettext("Event"),
                format_match_event,
                format_match_event,
                min_width=MIN_EVENT_WIDTH,
                drop_order=1,
            ),
        }
        return {  # all are flexible, so that the spare width spaces them evenly
            key: column._replace(min_width=column.min_width or UNTRUNCATED_WIDTH)
            for key, column in columns.items()
        }

    def _create_player_column(self, side: int) -> Column:
        def format_name(row: MatchRow) -> str:
            name = self.app.players.get_name((row.white, row.black)[side])
            level = (row.white_level, row.black_level)[side]
            return f"{name} ({self._level_names[level]})" if level else name

        def format_cell(row: MatchRow) -> Cell:
            score = row.white_score, row.black_score
            return Cell(
                format_name(row), is_bold=bool(row.finished) and score[side] > score[1 - side]
            )

        return Column(gettext(SIDE_NAMES[side]), format_cell, format_name, min_width=MIN_NAME_WIDTH)

    def _create_pr_column(self, side: int, title: str) -> Column:
        def get_pr(row: MatchRow) -> Optional[float]:
            if row.id not in self._prs_by_match_id:
                is_first_miss = not self._prs_by_match_id
                self._load_prs([row, *self.table.rows[:PAGE_SIZE]] if is_first_miss else self._rows)
            return self._prs_by_match_id[row.id][side]

        return Column(
            title,
            lambda row: Cell(format_pr(get_pr(row)), "muted"),
            lambda row: (get_pr(row) is None, get_pr(row)),
            glossary_term="pr",
        )

    def _load_prs(self, rows: list[MatchRow]) -> None:
        match_ids = [row.id for row in rows]
        self._prs_by_match_id = dict.fromkeys(match_ids, (None, None))
        self._prs_by_match_id |= query_match_prs(self.app.log, match_ids, MIN_RATED_DECISION_COUNT)

    def _load_matches(self, shows_removed: bool) -> None:
        log = self.app.log
        cache_key = log, log.get_last_position(), shows_removed
        if self._cache_key == cache_key:
            return
        self._rows, self._cache_key = list_matches(log, shows_removed)[::-1], cache_key
        if corrupt_count := len(list_corrupt_matches(log)):
            message = ngettext(
                "{count:,} damaged match cannot be listed.",
                "{count:,} damaged matches cannot be listed.",
                corrupt_count,
            )
            self.app.show_message(message.format(count=corrupt_count), is_error=True)

    def _show_selection(self) -> None:
        """The details repeat the columns that a narrow window hides."""
        row, details = self.table.selected_row, []
        self._review_button.set_enabled(row)
        self._resume_button.set_enabled(row and _can_resume(row))
        if row:
            variant_title = gettext(VARIANTS[row.variant].title)
            details = [variant_title, format_match_status(row), format_match_event(row)]
        self._details_label.set_text(SEPARATOR.join(filter(None, details)))

    def _open_match(self, row: MatchRow) -> None:
        (self._resume_match if _can_resume(row) else self._review_match)()

    def _review_match(self) -> None:
        if row := self.table.selected_row:
            self.app.review_match(row.id)

    def _resume_match(self) -> None:
        if (row := self.table.selected_row) and row.source == "imported":
            self.app.show_screen(ScreenId.TRANSCRIPTION, match_id=row.id)
        elif row:
            self.app.play_match(row.id)

    def _toggle_removal(self, row: MatchRow) -> None:
        set_match_removed(self.app.log, row.id, not row.removed)
        self.app.forget_match(row.id)
        if row.removed:
            self.app.show_message(gettext("Restored."))
            self.app.analysis_queue.check_for_games()
        else:
            self.app.show_message(gettext("Removed. The Removed filter brings it back."))
        self.update_view()

    def _save_csv(self) -> None:
        columns = [self._columns[key] for key in _CSV_COLUMN_KEYS]
        self.save_table("history", iterate_cells(columns, self.table.rows))


def _can_resume(row: MatchRow) -> bool:
    return not (row.finished or row.removed) and (row.source != "imported" or row.transcribed)
