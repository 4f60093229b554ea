"""Compares one player's dice statistics with the expected values for fair dice."""

import tkinter as tk
from functools import partial
from typing import Callable, Sequence

from gammon.analysis.statistics import query_total_luck
from gammon.i18n import gettext, ngettext
from gammon.projections.dice import DiceCounts
from gammon.projections.fairness import FairnessStatistic
from gammon.text.records import format_statistic, format_verdict
from gammon.ui.context import AppContext
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, create_card
from gammon.ui.widgets.chart import Chart
from gammon.ui.widgets.controls import Dropdown
from gammon.ui.widgets.fitted_table import FittedTableView
from gammon.ui.widgets.table_view import Column

STATISTIC_COUNT = 6
OwnerKey = tuple[str, str]  # player id, source of dice
NO_OWNER: OwnerKey = ("", "")


def _format_cell(index: int, statistic: FairnessStatistic) -> str:
    return format_statistic(statistic)[index]


class DiceCard:
    def __init__(self, parent: tk.Misc, app: AppContext, on_change: Callable[[], object]) -> None:
        self._app = app
        self._threshold = 0.0
        self.frame, content = create_card(parent)
        self.owner_menu: Dropdown[OwnerKey] = Dropdown(content, {NO_OWNER: ""}, on_change)
        self.owner_menu.pack(fill="x")
        self._verdict_label = Label(content, bold=True, wrap=True)
        self._verdict_label.pack(
            fill="x", padx=scale_pixels(4), pady=(scale_pixels(6), scale_pixels(2))
        )
        self._luck_label = Label(content, size=13, muted=True, wrap=True)
        self._luck_label.pack(fill="x", padx=scale_pixels(4))
        self.table: FittedTableView[FairnessStatistic] = FittedTableView(
            content,
            {
                "title": Column(gettext("Figure"), 120, partial(_format_cell, 0)),
                "observed": Column(gettext("Seen"), 0, partial(_format_cell, 1), align_right=True),
                "expected": Column(
                    gettext("Fair dice"), 0, partial(_format_cell, 2), align_right=True
                ),
            },
            empty_text=gettext("Rolls are counted from your first game on."),
            height=STATISTIC_COUNT,
            get_style=lambda row: "bad" if row.is_significant(self._threshold) else "",
        )
        self.table.pack(fill="x")
        self.chart = Chart(content, app.chart_executor)
        self.chart.pack(fill="both", expand=True, pady=(scale_pixels(4), 0))

    def show_statistics(
        self, counts: DiceCounts, statistics: Sequence[FairnessStatistic], threshold: float
    ) -> None:
        self._threshold = threshold
        has_significant_statistic = any(
            statistic.is_significant(threshold) for statistic in statistics
        )
        colour = theme.colours.bad if has_significant_statistic else None
        self._verdict_label.set_text(format_verdict(statistics, threshold), colour)
        luck, game_count = query_total_luck(
            self._app.log, self._app.players, counts.id, counts.source
        )
        luck_text = ngettext(
            "Total luck {luck:+.2f} in {count:,} analysed game; 0 is fair.",
            "Total luck {luck:+.2f} in {count:,} analysed games; 0 is fair.",
            game_count,
        ).format(luck=luck, count=game_count)
        self._luck_label.set_text(
            luck_text if game_count else gettext("Luck is measured once a game is analysed.")
        )
        self.table.set_rows(statistics)
