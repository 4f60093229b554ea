"""Compares one player's dice statistics with the expected values for fair dice."""

import tkinter as tk
from functools import partial
from typing import Callable, NamedTuple, Optional, Sequence

from gammon.analysis.statistics import TotalLuck
from gammon.i18n import gettext, ngettext, pgettext
from gammon.projections.dice import DiceCounts
from gammon.projections.fairness import FairnessStatistic
from gammon.text.analysis_names import format_result_value
from gammon.text.records import (
    format_roll_count,
    format_statistic,
    format_verdict,
    list_displayed_statistics,
    map_labels_to_players,
)
from gammon.ui.context import AppContext
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_card, create_frame
from gammon.ui.widgets.chart import BarChart
from gammon.ui.widgets.controls import Dropdown
from gammon.ui.widgets.name_entry import NameEntry
from gammon.ui.widgets.table import Column, Table


class DiceOwner(NamedTuple):
    player: str
    source: str


class DiceReport(NamedTuple):
    counts: DiceCounts
    statistics: list[FairnessStatistic]
    luck_totals: list[TotalLuck]


class DiceCard:
    def __init__(self, parent: tk.Misc, app: AppContext, on_change: Callable[[], object]) -> None:
        self._app, self._on_change = app, on_change
        self._player: Optional[str] = None
        self._threshold = 0.0
        self.frame, content = create_card(parent)
        row = create_frame(content)
        row.pack(fill="x")
        self.name_entry = NameEntry(
            row,
            lambda: map_labels_to_players(app.players),
            gettext("Find a player"),
            self._choose_name,
            allows_new=False,
            width=100,
        )
        source_labels = {
            "app": gettext("The app's dice"),
            "typed": pgettext("source", "Real dice"),
            "imported": gettext("Imported dice"),
        }
        self.source_menu = Dropdown(row, source_labels, on_change)
        self.source_menu.pack(side="right", padx=(scale_pixels(4), 0))
        self.name_entry.pack(side="left", fill="x", expand=True)
        padding = scale_pixels(6)
        self._verdict_label = Label(content, bold=True, wrap=True)
        self._verdict_label.pack(fill="x", padx=padding, pady=(padding, scale_pixels(2)))
        self._summary_label = Label(content, size=13, muted=True, wrap=True)
        self._summary_label.pack(fill="x", padx=padding)
        self.table: Table[FairnessStatistic] = Table(
            content,
            [
                Column(gettext("Figure"), partial(_format_cell, 0), min_width=120),
                Column(gettext("Seen"), partial(_format_cell, 1), align_right=True),
                Column(gettext("Fair dice"), partial(_format_cell, 2), align_right=True),
            ],
            gettext("Rolls are counted from your first game on."),
            get_colour=lambda row: "bad" if row.is_significant(self._threshold) else "",
            takes_focus=False,
            row_height=24,
        )
        self.chart = BarChart(content)
        self.chart.pack(fill="both", expand=True, padx=padding, pady=(padding, 0), side="bottom")
        self.table.pack(fill="x", before=self.chart)

    @property
    def owner(self) -> Optional[DiceOwner]:
        player = self._player and self._app.players.resolve_id(self._player)
        return DiceOwner(player, self.source_menu.value) if player else None

    def set_owner(self, owner: DiceOwner) -> None:
        self._player = owner.player
        self.source_menu.set_value(owner.source)

    def show_report(self, report: Optional[DiceReport], threshold: float) -> None:
        self._threshold = threshold
        self.name_entry.set_value(self._app.players.get_name(self._player) if self._player else "")
        statistics = list_displayed_statistics(report.statistics) if report else []
        is_unfair = any(statistic.is_significant(threshold) for statistic in statistics)
        self._verdict_label.set_text(
            format_verdict(statistics, threshold), theme.colours.bad if is_unfair else None
        )
        self._summary_label.set_text(
            f"{format_roll_count(report.counts)} {_format_luck(report.luck_totals)}"
            if report
            else ""
        )
        self.table.set_rows(statistics)
        self.table.set_visible_row_count(len(statistics) or 5)

    def _choose_name(self, label: str) -> None:
        self._player = map_labels_to_players(self._app.players)[label]
        self._on_change()


def _format_cell(index: int, statistic: FairnessStatistic) -> str:
    return format_statistic(statistic)[index]


def _format_luck(totals: Sequence[TotalLuck]) -> str:
    parts = [
        (
            ngettext("{luck} in {count:,} match game", "{luck} in {count:,} match games", count)
            if is_match
            else ngettext(
                "{luck} in {count:,} single game", "{luck} in {count:,} single games", count
            )
        ).format(luck=format_result_value(luck, is_match), count=count)
        for is_match, luck, count in totals
    ]
    if not parts:
        return gettext("Luck is measured once a game is analysed.")
    return gettext("Total luck: {totals}; 0 is fair.").format(totals=", ".join(parts))
