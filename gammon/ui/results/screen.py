"""The Results screen: each player's results and PR history."""

import tkinter as tk
from datetime import date
from operator import attrgetter
from typing import Optional

from gammon.analysis.statistics import query_player_statistics
from gammon.i18n import gettext
from gammon.projections.profile import COMPUTER
from gammon.projections.results import (
    GameFilter,
    Origin,
    PlayerResults,
    list_played_variants,
    query_results,
)
from gammon.text.analysis_names import format_pr
from gammon.text.level_names import get_level_names
from gammon.text.records import (
    format_match_record,
    format_player_label,
    get_game_count_titles,
    get_period_labels,
    get_total_titles,
    get_win_titles,
)
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.results.player_tools import PlayerTools, sort_player_names
from gammon.ui.results.skill_charts import SkillCharts
from gammon.ui.screen import Screen, create_right_frame, get_variant_filter_titles
from gammon.ui.study.queue_status import QueueStatusView
from gammon.ui.theme import scale_pixels
from gammon.ui.widgets.basic import create_card, create_frame, set_visible
from gammon.ui.widgets.controls import Button, Dropdown, SegmentedButton, Switch
from gammon.ui.widgets.fitted_table import FittedTableView
from gammon.ui.widgets.flow_row import FlowRow
from gammon.ui.widgets.table_view import Column

MIN_NAME_WIDTH = 130
MIN_MENU_WIDTH = 100


class ResultsScreen(Screen):
    section = ScreenId.RESULTS

    def __init__(self, app: AppContext) -> None:
        super().__init__(app)
        self._pr_by_player: dict[str, Optional[float]] = {}
        self._loaded_key: object = None
        self._columns = self._create_columns()
        self._unused_keys: set[str] = set()  # kinds of win that the shown variants do not have
        self._build_heading()
        self._build_filters()
        body = create_frame(self)
        body.pack(fill="both", expand=True)
        body.columnconfigure(0, weight=1)
        body.rowconfigure(0, weight=4, uniform="rows")
        body.rowconfigure(1, weight=6, uniform="rows")
        card, content = create_card(body)
        card.grid(row=0, column=0, sticky="nsew")
        self.table: FittedTableView[PlayerResults] = FittedTableView(
            content,
            self._columns,
            empty_text=gettext(
                "No finished games here yet. Play one, import some, or widen the filters."
            ),
            on_select=self._show_selected_player,
        )
        self.table.bind("<Configure>", lambda _: self._select_columns(), "+")
        self.player_tools = PlayerTools(content, app, self._update_results)
        self.player_tools.pack(side="bottom", fill="x", pady=(scale_pixels(6), 0))
        self.table.pack(fill="both", expand=True)
        self.charts = SkillCharts(body, app)
        self.charts.grid(row=1, column=0, sticky="nsew")

    @property
    def game_filter(self) -> GameFilter:
        return GameFilter(
            variant=self.variant_menu.value or None,
            opponent=self.opponent_menu.value or None,
            level=self.level_menu.value or None,
            period=self.period_menu.value,
            origin=self.origin_menu.value,
            assisted=self.assisted_switch.value,
        )

    def get_initial_focus(self) -> tk.Misc:
        return self.table.tree

    def on_show(self) -> None:
        self._queue_view.start_listening()
        if self._loaded_key == self._get_data_key():
            self._update_ratings()
        else:
            self._update_results()

    def on_hide(self) -> None:
        self._queue_view.stop_listening()
        self.charts.cancel_task()

    def _build_heading(self) -> None:
        heading = self.create_heading(gettext("Results"))
        self._queue_view = QueueStatusView(heading, self.app, self._update_ratings)
        toolbar = create_right_frame(heading)
        self._queue_view.pack(side="left", padx=scale_pixels(8))
        view_titles = {"totals": gettext("Totals"), "wins": gettext("Kinds of win")}
        self.view_selector = SegmentedButton(toolbar, view_titles, "totals", self._select_columns)
        self.view_selector.grid(row=0, column=0, padx=scale_pixels(8))
        Button(toolbar, gettext("Save as CSV..."), self._save_csv).grid(row=0, column=1)

    def _build_filters(self) -> None:
        row = FlowRow(self, stretch=False)
        row.pack(fill="x", pady=(0, scale_pixels(10)))
        levels = {"": gettext("Any level")} | get_level_names()
        origins: dict[Origin, str] = {
            "all": gettext("All sources"),
            "played": gettext("Played here"),
            "imported": gettext("Imported"),
        }
        update_results = self._update_results
        self.variant_menu = Dropdown(
            row, get_variant_filter_titles(), update_results, width=MIN_MENU_WIDTH
        )
        self.opponent_menu = Dropdown(
            row, {"": gettext("Any opponent")}, update_results, width=MIN_MENU_WIDTH
        )
        self.level_menu = Dropdown(row, levels, update_results, width=MIN_MENU_WIDTH)
        self.period_menu = Dropdown(row, get_period_labels(), update_results, width=MIN_MENU_WIDTH)
        self.origin_menu = Dropdown(row, origins, update_results, width=MIN_MENU_WIDTH)
        self.assisted_switch = Switch(create_frame(row), gettext("Assisted"), True, update_results)
        self.assisted_switch.pack(expand=True)  # centred within the height of its line

    def _create_columns(self) -> dict[str, Column]:
        count_titles = get_game_count_titles() | get_win_titles([]) | get_total_titles()
        return {
            "player": Column(gettext("Player"), MIN_NAME_WIDTH, format_player_label),
            "pr": Column(
                gettext("PR"),
                0,
                lambda row: (
                    self._pr_by_player.get(row.id) is None,
                    self._pr_by_player.get(row.id),
                ),
                lambda row: format_pr(self._pr_by_player.get(row.id)),
                align_right=True,
                glossary_term="pr",
            ),
            "matches": Column(
                gettext("Matches"),
                0,
                lambda row: (row.matches_won, -row.matches_lost),
                format_match_record,
                align_right=True,
            ),
            **{
                field: Column(title, 0, attrgetter(field), align_right=True)
                for field, title in count_titles.items()
            },
        }

    def _select_columns(self) -> None:
        """Show every column if all fit, and otherwise those of the selected view."""
        keys = self._columns.keys() - self._unused_keys
        all_columns_fit = self.table.has_room_for(keys)
        set_visible(self.view_selector, not all_columns_fit)
        win_keys = get_win_titles([]).keys()
        if all_columns_fit:
            visible_keys = keys
        elif self.view_selector.value == "wins":
            visible_keys = keys & {"player", "won", *win_keys}
        else:
            visible_keys = keys - win_keys
        self.table.set_hidden_keys(self._columns.keys() - visible_keys)

    def _get_data_key(self) -> object:
        return self.app.log, self.app.log.get_last_position(), date.today()

    def _update_results(self) -> None:
        self._loaded_key = self._get_data_key()
        log, players = self.app.log, self.app.players.load_new_events()
        self.opponent_menu.set_options({"": gettext("Any opponent")} | sort_player_names(players))
        game_filter = self.game_filter
        selected_id = self.table.selected_row and players.resolve_id(self.table.selected_row.id)
        win_titles = get_win_titles(list_played_variants(log, players, game_filter))
        self._unused_keys = get_win_titles([]).keys() - win_titles.keys()
        self.table.set_titles(win_titles)
        self._load_prs()
        self.table.set_rows(query_results(log, players, game_filter))
        self._select_columns()
        # The selected player stays selected; otherwise a human player is preferred to the computer.
        sort_keys = [(row.id != selected_id, row.id == COMPUTER) for row in self.table.rows]
        if sort_keys:
            self.table.select_row(sort_keys.index(min(sort_keys)))
        self._show_selected_player()

    def _load_prs(self) -> None:
        statistics = query_player_statistics(self.app.log, self.app.players, self.game_filter)
        self._pr_by_player = {
            player: player_statistics.pr for player, player_statistics in statistics.items()
        }

    def _update_ratings(self) -> None:
        self._load_prs()
        self.table.redraw_rows()
        self._show_selected_player()

    def _show_selected_player(self) -> None:
        player = self.table.selected_row.id if self.table.selected_row else None
        self.player_tools.set_player(player)
        self.charts.show_player(player, self.game_filter)

    def _save_csv(self) -> None:
        self.save_table(
            "results", self.table.iterate_columns(self._columns.keys() - self._unused_keys)
        )
