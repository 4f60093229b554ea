"""The Dice screen: observed and expected distributions for two players, and seed verification."""

from functools import partial
from typing import Iterator, Optional, Sequence

from gammon.analysis.statistics import query_total_luck
from gammon.events.log import EventLog
from gammon.i18n import gettext
from gammon.projections import fairness
from gammon.projections.dice import DiceCounts, query_dice_counts
from gammon.projections.history import find_latest_match_with_rolls
from gammon.projections.profile import PlayerRegistry
from gammon.rules.board import ROLLS
from gammon.text.records import format_statistic, list_displayed_statistics
from gammon.ui.context import AppContext, ScreenId
from gammon.ui.dice.card import DiceCard, DiceOwner, DiceReport
from gammon.ui.dice.seed_check import SeedCheckCard
from gammon.ui.records_screen import RecordsScreen, get_variant_filter
from gammon.ui.theme import scale_pixels, theme
from gammon.ui.widgets.basic import Label, configure_equal_columns, create_frame
from gammon.ui.widgets.chart import Bar
from gammon.ui.widgets.controls import SegmentedButton
from gammon.ui.widgets.menu_button import MenuAction, MenuItem


class DiceScreen(RecordsScreen):
    section = ScreenId.DICE

    def __init__(self, app: AppContext) -> None:
        super().__init__(app, gettext("Dice"))
        self._followed_match_id: Optional[str] = None
        self._reports: list[Optional[DiceReport]] = []
        Label(self.toolbar, gettext("Bars: seen. Lines: fair dice."), 13, muted=True)
        chart_titles = {"rolls": gettext("The 21 rolls"), "faces": gettext("Each face")}
        self.chart_selector = SegmentedButton(
            self.toolbar, chart_titles, "rolls", self._draw_charts
        )
        self.complete_toolbar({"variant": get_variant_filter()})
        row = create_frame(self)
        row.rowconfigure(0, weight=1)
        configure_equal_columns(row, 2)
        self.cards = [DiceCard(row, app, self.update_view) for _ in range(2)]
        gap = scale_pixels(10)
        for column, card in enumerate(self.cards):
            card.frame.grid(row=0, column=column, sticky="nsew", padx=(gap * column, 0))
        self._seed_check = SeedCheckCard(self, app)
        self._seed_check.frame.pack(side="bottom", fill="x", pady=(gap, 0))
        row.pack(fill="both", expand=True)

    def on_show(self) -> None:
        match = find_latest_match_with_rolls(self.app.log)
        if match and match.id != self._followed_match_id:
            self._followed_match_id = match.id
            self.filter_button.set_values(variant=match.variant)
            for card, player in zip(self.cards, (match.white, match.black)):
                card.set_owner(DiceOwner(player, match.source))
        self._seed_check.update_matches()
        super().on_show()

    def update_view(self) -> None:
        owners, variant = [card.owner for card in self.cards], self.filter_button.values["variant"]
        self.run_query(partial(_query_reports, owners, variant), self._show_reports)

    def list_menu_items(self) -> list[MenuItem]:
        return [
            MenuAction(
                gettext("Save as CSV..."), lambda: self.save_table("dice", self._iterate_cells())
            )
        ]

    def _show_reports(self, reports: list[Optional[DiceReport]]) -> None:
        self._reports = reports
        all_statistics = [report.statistics for report in reports if report]
        threshold = fairness.compute_significance_threshold(all_statistics)
        for card, report in zip(self.cards, reports):
            card.show_report(report, threshold)
        self._draw_charts()

    def _draw_charts(self) -> None:
        all_bars = [self._create_bars(report.counts) if report else [] for report in self._reports]
        values = [max(bar.value, bar.expected_value) for bars in all_bars for bar in bars]
        for card, bars, colour in zip(self.cards, all_bars, theme.colours.series):
            card.chart.set_bars(bars, colour, max(values, default=0))

    def _create_bars(self, counts: DiceCounts) -> list[Bar]:
        if self.chart_selector.value == "faces":
            mean_count = sum(counts.face_counts) / 6
            return [
                Bar(str(face), count, mean_count)
                for face, count in enumerate(counts.face_counts, 1)
            ]
        return [
            Bar("{}\n{}".format(*roll), count, probability * counts.ordinary_roll_count)
            for roll, count, probability in zip(ROLLS, counts.by_roll, fairness.ROLL_PROBABILITIES)
        ]

    def _iterate_cells(self) -> Iterator[tuple[object, ...]]:
        yield (
            *(gettext("Player"), gettext("Source"), gettext("Rolls")),
            *(gettext("Figure"), gettext("Seen"), gettext("Fair dice")),
        )
        variant = self.filter_button.values["variant"]
        for counts in query_dice_counts(self.app.log, self.app.players, variant):
            for row in list_displayed_statistics(fairness.compute_fairness_statistics(counts)):
                yield counts.player, counts.source, counts.roll_count, *format_statistic(row)


def _query_reports(
    owners: Sequence[Optional[DiceOwner]],
    variant: Optional[str],
    log: EventLog,
    players: PlayerRegistry,
) -> list[Optional[DiceReport]]:
    reports_by_owner: dict[Optional[DiceOwner], DiceReport] = {}
    player_ids = [owner.player for owner in owners if owner]
    for counts in query_dice_counts(log, players, variant, player_ids):
        if (owner := DiceOwner(counts.id, counts.source)) in owners:
            reports_by_owner[owner] = DiceReport(
                counts,
                fairness.compute_fairness_statistics(counts),
                query_total_luck(log, players, *owner, variant),
            )
    return list(map(reports_by_owner.get, owners))
