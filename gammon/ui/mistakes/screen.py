"""Searches the mistakes of every analysed game."""

import tkinter as tk
from typing import Iterator, Optional

from gammon.analysis.mistakes import (
    Mistake,
    MistakeFilter,
    MistakeOrder,
    count_mistakes,
    search_mistakes,
)
from gammon.application.analysis_queue import QueueStatus
from gammon.events.log import parse_local_time
from gammon.i18n import gettext, ngettext, pgettext
from gammon.lessons.puzzles import create_mistake_puzzles
from gammon.play.live_hints import record_hint_if_live
from gammon.rules.notation import format_dice
from gammon.rules.players import WHITE
from gammon.text.analysis_names import format_best_choice, format_choice, format_position_type
from gammon.ui.analysis_panel.tables import get_error_colour_name
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.mistakes.browser import BrowserScreen
from gammon.ui.mistakes.filters import MistakeFilterMenus
from gammon.ui.scenes import build_arrows
from gammon.ui.study.match_heading import SEPARATOR
from gammon.ui.study.position_tools import PositionSource
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_frame
from gammon.ui.widgets.controls import Action, Button, Dropdown
from gammon.ui.widgets.fitted_table import FittedTableView
from gammon.ui.widgets.table_view import Column

PAGE_SIZE = 200
MAX_DRILL_LENGTH = 1000
MIN_NAME_WIDTH = 110


class MistakesScreen(BrowserScreen):
    def __init__(self, app: AppContext) -> None:
        super().__init__(app, gettext("Mistakes"), gettext("Collections"), ScreenId.COLLECTIONS)
        self._row_limit = PAGE_SIZE
        self._create_queue_status()
        self.filters = MistakeFilterMenus(self.filter_row, self._start_search)
        order_labels: dict[MistakeOrder, str] = {
            "worst": gettext("Worst first"),
            "newest": gettext("Newest first"),
        }
        self.order_menu = Dropdown(self.filter_row, order_labels, self._start_search)
        self._columns = self._build_columns()
        self.table: FittedTableView[Mistake] = FittedTableView(
            self.list_frame,
            self._columns,
            optional_keys=("opponent", "date", "type", "best"),
            empty_text=gettext(
                "No analysed game has such a mistake. Play or import a match, or widen the search."
            ),
            on_activate=lambda _: self.open_game(),
            on_select=self._show_selected_mistake,
        )
        self.table.grid(row=0, sticky="nsew")
        self.table.lower()  # first in the Tab order
        button_row = self.list_buttons
        Button(
            button_row,
            gettext("Drill these"),
            self._start_results_drill,
            primary=True,
            is_compact=True,
        )
        self._more_button = Button(
            button_row, gettext("Show more"), self._show_more_rows, is_compact=True
        )
        Button(button_row, gettext("Clear the search"), self._clear_search, is_compact=True)
        Button(button_row, gettext("Save as CSV"), self._save_results, is_compact=True)
        self._played_label, self._best_label = (
            Label(self.text_frame, size=13, wrap=True) for _ in range(2)
        )
        self._played_label.pack(fill="x")
        self._best_label.pack(fill="x")
        self.create_tools()

    def _create_queue_status(self) -> None:
        self._queue_frame = create_frame(self.heading_row)
        self._queue_label = Label(self._queue_frame, size=13, muted=True)
        self._queue_button = Button(
            self._queue_frame, gettext("Pause"), self._toggle_queue, is_compact=True
        )
        self._queue_label.pack(side="left")
        self._queue_button.pack(side="left", padx=scale_pixels(10))

    def _build_columns(self) -> dict[str, Column]:
        get_name = self.app.players.get_name
        return {
            "player": Column(gettext("Player"), MIN_NAME_WIDTH, lambda row: get_name(row.player)),
            "opponent": Column(
                gettext("Opponent"), MIN_NAME_WIDTH, lambda row: get_name(row.opponent)
            ),
            "date": Column(gettext("Date"), 0, lambda row: row.time or "", _format_date),
            "type": Column(
                gettext("Kind of position"), 0, lambda row: format_position_type(row.position_type)
            ),
            "played": Column(pgettext("column", "Played"), 0, _format_played_action),
            "best": Column(
                pgettext("column", "Best"),
                0,
                lambda row: format_best_choice(row.best, row.cube_action),
            ),
            "loss": Column(
                gettext("Loss"),
                0,
                lambda row: row.loss,
                lambda row: f"{row.loss:.3f}",
                align_right=True,
            ),
        }

    def set_arguments(self, mistake_filter: MistakeFilter) -> None:
        self.filters.update_players(self.app.players)
        self.filters.load_filter(mistake_filter)
        self.order_menu.set_value("worst")
        self._row_limit = PAGE_SIZE
        self.table.set_rows([])

    def on_show(self) -> None:
        self.filters.update_players(self.app.players)
        self._update_results()
        self._show_queue_status(self.app.analysis_queue.status)
        self.app.analysis_queue.add_listener(self._handle_queue_change)

    def on_hide(self) -> None:
        self.app.analysis_queue.remove_listener(self._handle_queue_change)
        super().on_hide()

    def get_initial_focus(self) -> tk.Misc:
        return self.table.tree

    def _search_mistakes(self, row_limit: Optional[int]) -> list[Mistake]:
        mistake_filter, order = self.filters.mistake_filter, self.order_menu.value
        return search_mistakes(self.app.log, self.app.players, mistake_filter, row_limit, order)

    def _start_search(self) -> None:
        self._row_limit = PAGE_SIZE
        self.table.tree.selection_set([])
        self._update_results()

    def _clear_search(self) -> None:
        self.filters.load_filter(MistakeFilter())
        self._start_search()

    def _show_more_rows(self) -> None:
        self._row_limit *= 3
        self._update_results()

    def _update_results(self) -> None:
        rows = self._search_mistakes(self._row_limit)
        mistake_count = len(rows)
        if mistake_count == self._row_limit:
            mistake_count = count_mistakes(
                self.app.log, self.app.players, self.filters.mistake_filter
            )
        self.table.set_rows(rows)
        self.table.select_row(self.table.selected_index or 0)
        self._show_selected_mistake()
        if mistake_count > len(rows):
            template = ngettext(
                "The first {shown:,} of {count:,} mistake.",
                "The first {shown:,} of {count:,} mistakes.",
                mistake_count,
            )
        else:
            template = ngettext("{count:,} mistake.", "{count:,} mistakes.", mistake_count)
        sentences = [template.format(shown=len(rows), count=mistake_count)]
        if self.filters.has_hidden_conditions:
            sentences.append(gettext("The other filters of Results apply too."))
        self.count_label.set_text(" ".join(sentences))
        self.list_buttons.set_child_visible(self._more_button, mistake_count > len(rows))
        self.list_buttons.update_layout()

    def _show_selected_mistake(self) -> None:
        mistake = self.table.selected_row
        if not mistake:
            self.show_preview(None)
            return
        record_hint_if_live(self.app.log, mistake.record.position)
        player, opponent = map(self.app.players.get_name, (mistake.player, mistake.opponent))
        player_names = (player, opponent) if mistake.side == WHITE else (opponent, player)
        caption_parts = (
            format_position_type(mistake.position_type),
            _format_date(mistake),
            gettext("Game {game}, turn {turn}").format(game=mistake.game, turn=mistake.turn),
        )
        self.show_preview(
            PositionSource(mistake.record, player_names, mistake.match_id, mistake.version),
            SEPARATOR.join(caption_parts),
            build_arrows(mistake.side, mistake.choice.steps, "played")
            + build_arrows(mistake.side, mistake.best.steps),
        )
        played_text = gettext("Played: {action} (loses {loss:.3f})").format(
            action=format_choice(mistake.choice), loss=mistake.loss
        )
        self._played_label.set_text(
            played_text, getattr(theme.colours, get_error_colour_name(mistake.loss))
        )
        self._best_label.set_text(
            gettext("Best: {action}").format(
                action=format_best_choice(mistake.best, mistake.cube_action)
            )
        )

    def _start_results_drill(self) -> None:
        self.start_drill(
            create_mistake_puzzles(self._search_mistakes(MAX_DRILL_LENGTH)), ScreenId.MISTAKES
        )

    def _save_results(self) -> None:
        def generate_cells() -> Iterator[list[object]]:
            yield [column.title for column in self._columns.values()]
            for mistake in self._search_mistakes(None):
                yield [column.format_cell(mistake) for column in self._columns.values()]

        self.save_table("mistakes", generate_cells())

    def _toggle_queue(self) -> None:
        self.app.change_settings(background_analysis=self.app.analysis_queue.status.is_paused)

    def _handle_queue_change(self, status: QueueStatus) -> None:
        self._show_queue_status(status)
        # Do not refresh a non-empty table while the queue runs, so that its row order is stable.
        if not status.is_running or not self.table.rows:
            self._update_results()

    def _show_queue_status(self, status: QueueStatus) -> None:
        if not status.remaining_count:
            self._queue_frame.pack_forget()
            return
        remaining_count = status.remaining_count
        template = ngettext(
            "{count:,} game to analyse", "{count:,} games to analyse", remaining_count
        )
        self._queue_label.set_text(template.format(count=remaining_count))
        text = gettext("Resume") if status.is_paused else gettext("Pause")
        self._queue_button.set_action(Action(text, self._toggle_queue))
        self._queue_frame.pack(side="right")


def _format_played_action(mistake: Mistake) -> str:
    dice, text = mistake.record.position.dice, format_choice(mistake.choice)
    return f"{format_dice(dice)}  {text}" if dice and mistake.choice.kind == "play" else text


def _format_date(mistake: Mistake) -> str:
    return f"{parse_local_time(mistake.time):%Y-%m-%d}" if mistake.time else gettext("Undated")
